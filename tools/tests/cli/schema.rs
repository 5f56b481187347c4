//! The schema against the loader. `every_key.toml` is held to the loader's key lists by a test
//! beside them, so a schema that accepts it lacks no key.

use crate::support::{Folder, NOVA};
use fracas_sim::{Overrides, Scenario};
use serde_json::Value;
use std::collections::BTreeMap;
use std::fs;

const REPOSITORY: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/..");
const EVERY_KEY: &str = "sim/tests/loading/every_key.toml";

fn schema() -> Value {
    Folder::new().fracas("schema").exits(0).json()
}

fn read(path: &str) -> String {
    fs::read_to_string(format!("{REPOSITORY}/{path}")).unwrap()
}

/// Validates by the few keywords that the schema uses, and panics at any other.
struct Walk<'a> {
    root: &'a Value,
    /// For each definition, the dotted path of a table of its kind.
    examples: BTreeMap<&'a str, String>,
}

impl<'a> Walk<'a> {
    fn file(root: &'a Value, text: &str) -> Result<Self, String> {
        let mut walk = Self { root, examples: BTreeMap::from([("", String::new())]) };
        walk.value(root, &toml::from_str(text).unwrap(), "").map(|()| walk)
    }

    fn value(&mut self, schema: &'a Value, value: &Value, path: &str) -> Result<(), String> {
        for (keyword, rule) in schema.as_object().unwrap() {
            if !self.holds(keyword, rule, value, path)? {
                return Err(format!("{path} breaks {keyword} = {rule}"));
            }
        }
        for (key, entry) in value.as_object().into_iter().flatten() {
            match schema["properties"].get(key).or(schema.get("additionalProperties")) {
                Some(Value::Bool(false)) => {
                    return Err(format!("{path}{key} is not in the schema"));
                }
                Some(rule) => self.value(rule, entry, &format!("{path}{key}."))?,
                None => {}
            }
        }
        for (index, item) in value.as_array().into_iter().flatten().enumerate() {
            let path = format!("{path}{index}.");
            schema.get("items").map_or(Ok(()), |rule| self.value(rule, item, &path))?;
        }
        Ok(())
    }

    fn holds(
        &mut self,
        keyword: &str,
        rule: &'a Value,
        value: &Value,
        path: &str,
    ) -> Result<bool, String> {
        let (list, length) =
            (|| rule.as_array().unwrap(), value.as_array().map(|v| v.len() as u64));
        Ok(match keyword {
            "type" => has_type(value, rule.as_str().unwrap()),
            "enum" => list().contains(value),
            "minItems" => length >= rule.as_u64(),
            "maxItems" => length <= rule.as_u64(),
            "required" => list().iter().all(|key| value.get(key.as_str().unwrap()).is_some()),
            "allOf" => {
                list().iter().try_for_each(|one| self.value(one, value, path)).map(|()| true)?
            }
            "anyOf" => {
                let results: Vec<_> =
                    list().iter().map(|one| self.value(one, value, path)).collect();
                results.into_iter().reduce(Result::or).unwrap().map(|()| true)?
            }
            "$ref" => {
                let pointer = &rule.as_str().unwrap()[1..];
                self.value(self.root.pointer(pointer).unwrap(), value, path)?;
                self.examples.entry(pointer).or_insert_with(|| path.to_owned());
                true
            }
            "properties" | "additionalProperties" | "items" => true,
            "$schema" | "title" | "description" | "definitions" => true,
            other => panic!("unknown keyword {other}"),
        })
    }
}

fn has_type(value: &Value, name: &str) -> bool {
    match name {
        "string" => value.is_string(),
        "number" => value.is_number(),
        "integer" => value.as_f64().is_some_and(|number| number.fract() == 0.0),
        "boolean" => value.is_boolean(),
        "array" => value.is_array(),
        "object" => value.is_object(),
        other => panic!("unknown type {other}"),
    }
}

#[test]
fn every_scenario_file_is_valid() {
    let schema = schema();
    let entries = walkdir::WalkDir::new(format!("{REPOSITORY}/scenarios")).into_iter();
    let paths = entries.map(|entry| entry.unwrap().into_path()).filter(|path| {
        path.extension().is_some_and(|it| it == "toml") && !path.ends_with("Cargo.toml")
    });
    let paths: Vec<_> = paths.chain([format!("{REPOSITORY}/{EVERY_KEY}").into()]).collect();
    assert!(paths.len() > 10);
    let fault = |path| Some((path, Walk::file(&schema, &fs::read_to_string(path).unwrap()).err()?));
    assert_eq!(paths.iter().filter_map(fault).collect::<Vec<_>>(), []);
}

#[test]
fn mistakes_are_invalid() {
    let schema = schema();
    assert!(Walk::file(&schema, NOVA).is_ok());
    let mistakes = [
        ("circle", "circel"),
        ("[1, 0]", "[1]"),
        ("= 2", "= true"),
        ("format = 1", ""),
        ("30", "3, to = 'x'"),
    ];
    for (right, wrong) in mistakes {
        assert!(Walk::file(&schema, &NOVA.replace(right, wrong)).is_err(), "{wrong}");
    }
}

#[test]
fn the_loader_knows_every_key_of_the_schema() {
    let (schema, example) = (schema(), read(EVERY_KEY));
    let examples = Walk::file(&schema, &example).unwrap().examples;
    assert_eq!(
        examples.len(),
        1 + schema["definitions"].as_object().unwrap().len(),
        "{examples:?}"
    );
    let scenario = Scenario::from_toml(&example).unwrap();
    for (pointer, path) in examples {
        let properties = schema.pointer(pointer).unwrap()["properties"].as_object().unwrap();
        assert!(properties.values().all(|property| property["description"].is_string()));
        let keys = properties.keys().filter(|key| !["format", "include"].contains(&key.as_str()));
        let mut overrides = Overrides::default();
        overrides.sets = keys.chain([&"zzz".into()]).map(|key| format!("{path}{key}=0")).collect();
        let error = scenario.with(&overrides).unwrap_err();
        let messages = error.diagnostics().iter().map(|diagnostic| diagnostic.message());
        let unknown: Vec<_> = messages.filter(|text| text.starts_with("unknown key")).collect();
        assert!(matches!(unknown[..], [only] if only.contains("zzz")), "{path}: {unknown:?}");
    }
}
