//! Gives a text other values, by as few edits as it takes.

use super::splice::{self, Edit, Step};
use serde_json::{Map, Value};
use std::collections::BTreeSet;

/// `old` is what the text holds.
pub fn text(text: &str, old: &Value, new: &Value) -> Result<String, String> {
    let mut edits = Vec::new();
    compare(&[], old, new, &mut edits);
    edits.iter().try_fold(text.to_owned(), |text, edit| splice::apply(&text, edit))
}

fn compare(path: &[Step], old: &Value, new: &Value, edits: &mut Vec<Edit>) {
    let below = |step| [path, &[step]].concat();
    let is_table = |it: &Value| it.is_object() || it.is_null() && path.len() == 1;
    if old == new {
    } else if is_table(old) && is_table(new) {
        let tables = [old, new].into_iter().filter_map(Value::as_object);
        for key in BTreeSet::from_iter(tables.flat_map(Map::keys)) {
            compare(&below(Step::Key(key.clone())), &old[key], &new[key], edits);
        }
    } else if let (Value::Array(old), Value::Array(new)) = (old, new) {
        // The entries that go are those after which the two lists end alike.
        let ends = old.iter().rev().zip(new.iter().rev()).take_while(|(a, b)| a == b).count();
        let (spare, mut old) = (old.len().saturating_sub(new.len()), old.clone());
        let first = (old.len() - spare).saturating_sub(ends);
        for _ in old.drain(first..first + spare) {
            edits.push(Edit { path: below(Step::Index(first)), value: Value::Null });
        }
        for (nth, entry) in new.iter().enumerate() {
            compare(&below(Step::Index(nth)), old.get(nth).unwrap_or_default(), entry, edits);
        }
    } else {
        edits.push(Edit { path: path.to_vec(), value: new.clone() });
    }
}
