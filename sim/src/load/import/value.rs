//! A cell's text as a value of the type that its key takes. What does not fit the type goes on as
//! text, for the key's reader to take as a formula or to refuse.

use super::number::Number;
use super::sheet::Cell;
use crate::load::document::{TomlNode, TomlValue, parse};
use crate::load::reader::Type;
use crate::load::report::Report;

/// Spreadsheets write these in their user's language.
const FLAGS: [[&str; 2]; 10] = [
    ["false", "true"],
    ["no", "yes"],
    ["0", "1"],
    ["falsch", "wahr"],
    ["faux", "vrai"],
    ["falso", "verdadero"],
    ["falso", "verdadeiro"],
    ["falso", "vero"],
    ["onwaar", "waar"],
    ["ложь", "истина"],
];

pub fn read(cell: &Cell, takes: Type, mark: Option<char>, report: &Report) -> Option<TomlNode> {
    let (text, span) = (cell.text.as_str(), cell.span);
    let node = |value| TomlNode::new(value, span);
    if let Some(flag) = flag(text, takes) {
        return Some(node(TomlValue::Bool(flag)));
    }
    let value = match *takes.form() {
        Type::Text | Type::Name(_) | Type::Formula(..) => TomlValue::Text(text.to_owned()),
        Type::List(_) | Type::Few(..) if text.starts_with('{') => {
            return parse::value_at(&format!("[{text}]"), span, report);
        }
        _ if text.starts_with(['[', '{']) => return parse::value_at(text, span, report),
        Type::List(item) | Type::Few(item, _) if !matches!(item, Type::Table(_)) => {
            let items = text.split([',', ';', '\n']).map(|item| item.trim().trim_matches('"'));
            let items = items.filter(|item| !item.is_empty());
            TomlValue::List(items.map(|item| node(TomlValue::Text(item.to_owned()))).collect())
        }
        _ => match number(cell, takes) {
            Some(it) => it.value(text, mark).map_err(|cause| report.error(span, cause)).ok()?,
            None => TomlValue::Text(text.to_owned()),
        },
    };
    Some(node(value))
}

pub fn number(cell: &Cell, takes: Type) -> Option<Number> {
    let is_other = matches!(
        takes.form(),
        Type::Text | Type::Name(_) | Type::List(_) | Type::Few(..) | Type::Pair(..)
    );
    if is_other { None } else { Number::read(&cell.text) }
}

fn flag(text: &str, takes: Type) -> Option<bool> {
    let (Type::Flag | Type::FlagOr(_)) = takes else { return None };
    let text = text.to_lowercase();
    FLAGS.iter().find_map(|words| words.iter().position(|word| *word == text)).map(|nth| nth == 1)
}
