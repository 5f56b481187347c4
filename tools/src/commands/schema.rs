//! `fracas schema`.

use crate::io::failure::Failure;
use crate::io::output::Outputs;
use fracas_sim::tooling::{Absent, KeyRow, KeyTable, TABLES, Type};
use serde_json::{Map, Value, json};
use std::path::PathBuf;

/// Print a JSON Schema of scenario files, for completion in editors
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  fracas schema --out fracas.schema.json")]
pub struct Args {
    /// Write it to this file, in UTF-8 whatever the shell
    #[arg(long, value_name = "FILE", default_value = "-")]
    out: PathBuf,
}

pub fn execute(args: Args) -> Result<(), Failure> {
    let mut file = Outputs::default().open(&args.out)?;
    file.write(format!("{:#}\n", json_schema()))?;
    file.finish()
}

/// In draft 7, which editors know best.
fn json_schema() -> Value {
    let definitions = TABLES[1..].iter().map(|keys| (keys.name.to_owned(), table(keys)));
    let mut schema = table(&TABLES[0]);
    schema["$schema"] = json!("http://json-schema.org/draft-07/schema#");
    schema["title"] = json!("Fracas scenario");
    schema["definitions"] = definitions.collect::<Map<_, _>>().into();
    schema
}

fn table(keys: &KeyTable) -> Value {
    let (mut properties, mut snippets) = (Map::new(), Vec::new());
    for row in keys.rows() {
        let rows: Vec<_> = keys.rows().filter(|other| other.name == row.name).collect();
        properties.insert(row.name.to_owned(), property(&rows));
        if let Absent::Alternative(sample) = row.absent {
            let body = from_toml(row.name, &sample.replace("\"NAME\"", "\"\""));
            snippets.push(json!({ "label": row.name, "body": body }));
        }
    }
    let required = keys.rows().filter(|row| row.is_always_required()).map(|row| row.name);
    // An heir may leave a key to its base, and a base to its heirs, so only the loader can tell.
    let is_definition = properties.contains_key("extends");
    let mut schema = json!({
        "type": "object",
        "properties": properties,
        "additionalProperties": false,
    });
    schema[if is_definition { "x-required" } else { "required" }] = required.collect();
    if !snippets.is_empty() {
        schema["defaultSnippets"] = snippets.into();
    }
    schema
}

/// A key has several rows where its meaning depends on what stands beside it.
fn property(rows: &[&KeyRow]) -> Value {
    let mut schema = match rows {
        // Draft 7 ignores whatever stands beside a reference.
        [KeyRow { takes: takes @ Type::Table(_), .. }] => json!({ "allOf": [form(takes)] }),
        [row] => form(&row.takes),
        _ => json!({ "anyOf": rows.iter().map(|row| form(&row.takes)).collect::<Vec<_>>() }),
    };
    if let [KeyRow { absent: Absent::Default(value), name, .. }] = rows {
        schema["default"] = from_toml(name, value)[name].take();
    }
    let describe = |row: &&KeyRow| match row.default_in_words().as_str() {
        "" | "required" | "none" => row.plain_help(),
        default => format!("{} Default: {default}.", row.plain_help()),
    };
    schema["description"] = rows.iter().map(describe).collect::<Vec<_>>().join(" ").into();
    schema
}

fn form(takes: &Type) -> Value {
    let range = |name, least: Value, most: Value| json!({ "type": name, "minimum": least, "maximum": most });
    let list = |item, least, most| json!({ "type": "array", "items": form(item), "minItems": least, "maxItems": most });
    let or_text = |number| json!({ "anyOf": [form(&number), form(&Type::Text)] });
    match *takes {
        Type::Flag => json!({ "type": "boolean" }),
        Type::Text | Type::Name("") => json!({ "type": "string" }),
        Type::Name(section) => json!({ "type": "string", "x-names": section }),
        Type::Number(least, most) => range("number", least.into(), most.into()),
        Type::Whole(least, most) => range("integer", least.into(), most.into()),
        Type::Fraction(least, most) => or_text(Type::Number(least, most)),
        Type::Time(least, most) => or_text(Type::Whole(least.into(), most.into())),
        Type::Computed(plain @ (Type::Fraction(..) | Type::Time(..))) => form(plain),
        Type::Computed(number) => or_text(*number),
        Type::Formula(..) => form(&Type::Text),
        Type::FlagOr(other) => json!({ "anyOf": [form(&Type::Flag), form(other)] }),
        Type::Words(words) => json!({ "enum": words }),
        Type::Or(pair @ Type::Pair(..), words) => {
            json!({ "anyOf": [{ "enum": words }, form(pair)] })
        }
        Type::Or(other, words) => json!({ "anyOf": [form(other), { "enum": words }] }),
        Type::Pair(_, item) => list(item, 2, 2),
        Type::Few(item, most) => list(item, 1, most),
        Type::List(item) => json!({ "type": "array", "items": form(item) }),
        Type::Map(entry) => json!({ "type": "object", "additionalProperties": form(entry) }),
        Type::Table(name) => json!({ "$ref": format!("#/definitions/{name}") }),
    }
}

fn from_toml(key: &str, value: &str) -> Value {
    let table = format!("table = {{ {key} = {value} }}").parse::<toml::Table>();
    json!(table.expect("the table of keys holds TOML")["table"])
}
