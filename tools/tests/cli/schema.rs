//! The schema against real files. A test beside the loader holds `every_key.toml` to the table of
//! keys, so a schema that accepts it lacks no key.

use crate::support::{Folder, NOVA};
use jsonschema::Validator;
use serde_json::{Value, json};
use std::fs;

const REPOSITORY: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/..");
const EVERY_KEY: &str = "sim/tests/loading/every_key.toml";

fn schema() -> Value {
    Folder::new().fracas("schema").exits(0).json()
}

fn fault(schema: &Validator, text: &str) -> Option<String> {
    let file: Value = toml::from_str(text).unwrap();
    schema.validate(&file).err().map(|error| format!("{}: {error}", error.instance_path()))
}

#[test]
fn every_scenario_file_is_valid() {
    let schema = jsonschema::draft7::new(&schema()).unwrap();
    let entries = walkdir::WalkDir::new(format!("{REPOSITORY}/scenarios")).into_iter();
    let paths = entries.map(|entry| entry.unwrap().into_path()).filter(|path| {
        path.extension().is_some_and(|it| it == "toml") && !path.ends_with("Cargo.toml")
    });
    let paths: Vec<_> = paths.chain([format!("{REPOSITORY}/{EVERY_KEY}").into()]).collect();
    assert!(paths.len() > 10);
    let fault = |path| Some((path, fault(&schema, &fs::read_to_string(path).unwrap())?));
    assert_eq!(paths.iter().filter_map(fault).collect::<Vec<_>>(), []);
}

#[test]
fn mistakes_are_invalid() {
    let schema = jsonschema::draft7::new(&schema()).unwrap();
    assert_eq!(fault(&schema, NOVA), None);
    let mistakes = [
        ("circle", "circel"),
        ("[1, 0]", "[1]"),
        ("= 2", "= true"),
        ("= 2", "= -2"),
        ("format = 1", ""),
        ("30", "3, to = 'x'"),
    ];
    for (right, wrong) in mistakes {
        assert!(fault(&schema, &NOVA.replace(right, wrong)).is_some(), "{wrong}");
    }
}

#[test]
fn keys_come_with_help_defaults_and_samples() {
    let tables = schema()["definitions"].take();
    for table in tables.as_object().unwrap().values() {
        for key in table["properties"].as_object().unwrap().values() {
            assert!(key["description"].as_str().is_some_and(|it| !it.contains("](")), "{key}");
        }
    }
    assert_eq!(tables["unit"]["properties"]["radius"]["default"], 0.5);
    let sector = json!({ "label": "sector", "body": { "sector": 2, "angle": 90 } });
    assert_eq!(tables["box"]["defaultSnippets"][2], sector);
    assert_eq!(tables["effect"]["defaultSnippets"][2]["body"], json!({ "buff": "" }));
}
