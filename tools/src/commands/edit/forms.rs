//! The table of keys, as the page's forms need it. `web/editor/api.d.ts` describes it.

use super::names;
use fracas_sim::tooling::{Absent, KeyRow, KeyTable, TABLES, Type};
use serde_json::{Map, Value, json};

pub fn tables() -> Value {
    let table = |keys: &KeyTable| {
        let rows = keys.groups.iter().flat_map(|group| group.iter().map(move |it| (it, *group)));
        (keys.name.to_owned(), rows.map(|(it, group)| row(keys, it, group)).collect())
    };
    Map::from_iter(TABLES[1..].iter().map(table)).into()
}

fn row(table: &KeyTable, row: &KeyRow, group: &[KeyRow]) -> Value {
    let value = |toml: &str| {
        let table = format!("it = {{ {} = {toml} }}", row.name).parse::<toml::Table>();
        json!(table.expect("the table of keys holds TOML")["it"])
    };
    let (default, sample) = match row.absent {
        Absent::Default(toml) => (value(toml)[row.name].take(), Value::Null),
        Absent::Alternative(toml) => (Value::Null, value(&toml.replace("\"NAME\"", "\"\""))),
        _ => Default::default(),
    };
    json!({
        "key": row.name,
        "takes": shape(&row.takes),
        "help": row.plain_help().replace('`', ""),
        "absent": row.default_in_words().replace(['`', '"'], ""),
        "default": default,
        "sample": sample,
        "required": matches!(row.absent, Absent::Error),
        "beside": beside(table, row, group),
        "names": names::of_values(table, row),
        "key_names": names::of_keys(row),
    })
}

/// The kinds of entry that take this key; none where all do.
fn beside(table: &KeyTable, row: &KeyRow, group: &[KeyRow]) -> Vec<&'static str> {
    let is_kind = |word: &&str| {
        table.rows().any(|it| it.name == *word && matches!(it.absent, Absent::Alternative(_)))
    };
    match (table.name, group[0].name, row.name) {
        _ if !row.with.is_empty() => row.with.to_vec(),
        ("effect", "per_level", _) => vec!["damage", "heal"],
        ("effect", "at", "at" | "count" | "scatter") => vec!["launch", "summon"],
        ("effect", "at", _) => vec!["launch"],
        ("effect", "lifetime", _) => vec!["summon"],
        // As in "For `damage`: the damage type."
        _ => (["For `", "With `"].iter())
            .filter_map(|lead| Some(row.help.strip_prefix(lead)?.split_once("`:")?.0))
            .filter(is_kind)
            .collect(),
    }
}

fn shape(takes: &Type) -> Value {
    let number = |hint| json!({ "is": "number", "hint": hint });
    match *takes {
        Type::Flag => json!({ "is": "flag" }),
        Type::Text | Type::Name(_) => json!({ "is": "text" }),
        Type::Number(..) | Type::Whole(..) => number("a number"),
        Type::Fraction(..) => number("a number, or 30%"),
        Type::Time(..) => number("ticks, or 0.5s"),
        Type::Formula(..) => json!({ "is": "text", "formula": true }),
        Type::Computed(plain) => {
            let mut shape = shape(plain);
            shape["formula"] = true.into();
            shape
        }
        Type::FlagOr(other) => shape(other),
        Type::Words(words) => json!({ "is": "word", "words": words }),
        Type::Or(other, words) => {
            let mut shape = shape(other);
            shape["words"] = words.into();
            shape
        }
        Type::Pair(form, item) => {
            let labels = Vec::from_iter(form.trim_matches(['[', ']']).split(", "));
            json!({ "is": "pair", "labels": labels, "item": shape(item) })
        }
        Type::List(item) | Type::Few(item, _) => json!({ "is": "list", "item": shape(item) }),
        Type::Map(item) => json!({ "is": "map", "item": shape(item) }),
        Type::Table(name) => json!({ "is": "table", "table": name }),
    }
}
