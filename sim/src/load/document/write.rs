//! A document as one TOML text.

use super::tree::{TomlNode, TomlValue};
use crate::model::Model;
use serde::{Serialize, Serializer};
use std::collections::BTreeMap;

#[derive(Serialize)]
struct WrittenFile<'a> {
    format: u32,
    name: &'a str,
    seed: u64,
    ticks: u32,
    scale: Option<f64>,
    #[serde(flatten)]
    rest: BTreeMap<&'a str, &'a TomlNode>,
}

pub fn text(mut root: TomlNode, model: &Model, scale: f64) -> String {
    const LEFT_OUT: [&str; 5] = ["name", "seed", "ticks", "scale", "expect"];
    // Without a line break, a map of one row would be taken for a path.
    if let Some(TomlValue::Text(rows)) = super::map::node(&mut root).map(|map| &mut map.value) {
        rows.push('\n');
    }
    let entries = root.entries().into_iter().flatten();
    let entries = entries.map(|(key, node)| (key.as_str(), node));
    let file = WrittenFile {
        format: model.format,
        name: &model.name,
        seed: model.seed,
        ticks: model.ticks,
        scale: (scale != 1.0).then_some(scale),
        rest: entries.filter(|(key, _)| !LEFT_OUT.contains(key)).collect(),
    };
    toml::to_string(&file).expect("values that were read as TOML can be written as TOML")
}

impl Serialize for TomlNode {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match &self.value {
            TomlValue::Text(text) => serializer.serialize_str(text),
            TomlValue::Whole(number) => match i64::try_from(*number) {
                Ok(number) => serializer.serialize_i64(number),
                Err(_) => serializer.serialize_f64(*number as f64),
            },
            TomlValue::Decimal(number) => serializer.serialize_f64(*number),
            TomlValue::Bool(flag) => serializer.serialize_bool(*flag),
            // No key takes one, but an incomplete base may hold any value that its heirs replace.
            TomlValue::Date => {
                let midnight = "00:00:00".parse::<toml::value::Datetime>();
                midnight.map_err(serde::ser::Error::custom)?.serialize(serializer)
            }
            TomlValue::List(items) => serializer.collect_seq(items),
            TomlValue::Table(entries) => serializer.collect_map(entries),
        }
    }
}
