//! What each key of a scenario file takes and means, from `keys.toml`.

use serde::Deserialize;
use serde_json::{Map, Value, json};
use std::collections::BTreeMap;

const ROOT: &str = "scenario";

#[derive(Deserialize)]
pub struct Keys {
    tables: BTreeMap<String, Table>,
    groups: BTreeMap<String, Table>,
    types: BTreeMap<String, String>,
}

#[derive(Deserialize)]
struct Table {
    #[serde(default, rename = "_required")]
    required: Vec<String>,
    #[serde(default, rename = "_groups")]
    groups: Vec<String>,
    /// Each key's type and meaning.
    #[serde(flatten)]
    keys: BTreeMap<String, (String, String)>,
}

impl Keys {
    pub fn load() -> Self {
        toml::from_str(include_str!("keys.toml")).expect("keys.toml is valid")
    }

    /// Of a key at the top level.
    pub fn meaning(&self, key: &str) -> Option<&str> {
        self.tables[ROOT].keys.get(key).map(|(_, meaning)| meaning.as_str())
    }

    /// In draft 7, which editors know best.
    pub fn json_schema(&self) -> Value {
        let parts = self.tables.iter().filter(|(name, _)| *name != ROOT);
        let parts: Map<_, _> =
            parts.map(|(name, table)| (name.clone(), self.table(table))).collect();
        let mut schema = self.table(&self.tables[ROOT]);
        schema["$schema"] = json!("http://json-schema.org/draft-07/schema#");
        schema["title"] = json!("Fracas scenario, format 1");
        schema["definitions"] = parts.into();
        schema
    }

    fn table(&self, table: &Table) -> Value {
        let shared = table.groups.iter().flat_map(|group| &self.groups[group].keys);
        let property = |(key, (form, meaning)): (&String, &(String, String))| {
            let mut schema = self.form(form);
            // Draft 7 ignores whatever stands beside a reference.
            if schema.get("$ref").is_some() {
                schema = json!({ "allOf": [schema] });
            }
            schema["description"] = json!(meaning);
            (key.clone(), schema)
        };
        let properties: Map<_, _> = shared.chain(&table.keys).map(property).collect();
        json!({
            "type": "object",
            "properties": properties,
            "required": table.required,
            "additionalProperties": false,
        })
    }

    /// The top of `keys.toml` gives the notation.
    fn form(&self, form: &str) -> Value {
        let between = |open, close| form.strip_prefix(open)?.strip_suffix(close);
        if form.contains('|') {
            json!({ "anyOf": form.split('|').map(|one| self.form(one.trim())).collect::<Vec<_>>() })
        } else if let Some(item) = between('[', ']') {
            json!({ "type": "array", "items": self.form(item) })
        } else if let Some(item) = between('(', ')') {
            json!({ "type": "array", "items": self.form(item), "minItems": 2, "maxItems": 2 })
        } else if let Some(entry) = between('{', '}') {
            json!({ "type": "object", "additionalProperties": self.form(entry) })
        } else if let Some(words) = between('<', '>') {
            json!({ "enum": words.split(' ').collect::<Vec<_>>() })
        } else if let Some(meant) = self.types.get(form) {
            self.form(meant)
        } else if self.tables.contains_key(form) {
            json!({ "$ref": format!("#/definitions/{form}") })
        } else {
            json!({ "type": form })
        }
    }
}
