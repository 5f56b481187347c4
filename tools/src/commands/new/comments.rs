//! The comments above a TOML document's entries.

use toml_edit::{Decor, Item, KeyMut, RawString, Table};

/// Puts comment lines above the first line that shows of a table's entries.
fn put_above_first(table: &mut Table, comment: &str) {
    // A table's own values are written before the tables in it.
    let place = |item: &Item| match item {
        Item::Table(table) if !table.is_dotted() => Some(table.position().unwrap_or(isize::MAX)),
        Item::ArrayOfTables(_) => Some(isize::MAX),
        _ => None,
    };
    if let Some((key, item)) = table.iter_mut().min_by_key(|(_, item)| place(item)) {
        put_above(key, item, comment);
    }
}

pub fn put_above(mut key: KeyMut, item: &mut Item, comment: &str) {
    match item {
        Item::Table(table) if table.is_implicit() || table.is_dotted() => {
            put_above_first(table, comment);
        }
        Item::Table(table) => prepend(table.decor_mut(), comment),
        Item::ArrayOfTables(tables) => {
            tables.iter_mut().take(1).for_each(|table| prepend(table.decor_mut(), comment));
        }
        _ => prepend(key.leaf_decor_mut(), comment),
    }
}

fn prepend(decor: &mut Decor, comment: &str) {
    let rest = decor.prefix().and_then(RawString::as_str).unwrap_or("").trim_start();
    decor.set_prefix(format!("\n{comment}{rest}"));
}
