//! A loaded scenario's files as one TOML document, comments and all.

use super::comments;
use fracas_sim::Scenario;
use std::collections::BTreeMap;
use toml_edit::{DocumentMut, Item, Table, Value};

/// More than any file has tables.
const TABLES_A_FILE: isize = 1 << 16;

pub fn flatten(scenario: &Scenario) -> Option<DocumentMut> {
    let mut walk = Walk { files: scenario.files().collect(), seen: Vec::new(), found: Vec::new() };
    walk.visit(scenario.files().next()?.0.to_owned())?;
    let (_, mut root) = walk.found.pop()?;
    // Each file goes in front of the later ones, as included lists come first.
    for (age, (path, mut file)) in (1..).zip(walk.found.into_iter().rev()) {
        let own = ["seed", "ticks"].into_iter().filter(|key| root.contains_key(key));
        let ignored = ["format", "name", "description"].into_iter().chain(own);
        let heading: String = ignored.map(|key| remove(&mut file, key)).collect();
        comments::put_above_first(&mut file, &format!("# From {path}.\n{heading}"));
        move_tables(file.as_item_mut(), -age * TABLES_A_FILE);
        let trailing = [&file, &root].map(|document| comments::within(Some(document.trailing())));
        root.set_trailing(trailing.concat());
        merge(&mut root, file.into_table())?;
    }
    Some(root)
}

struct Walk<'a> {
    files: BTreeMap<&'a str, &'a str>,
    seen: Vec<String>,
    /// Each file after those that it includes.
    found: Vec<(String, DocumentMut)>,
}

impl Walk<'_> {
    fn visit(&mut self, path: String) -> Option<()> {
        if self.seen.contains(&path) {
            return Some(());
        }
        self.seen.push(path.clone());
        let mut file: DocumentMut = self.files.get(path.as_str())?.parse().ok()?;
        for included in file.get("include").and_then(Item::as_array).into_iter().flatten() {
            self.visit(beside(&path, included.as_str()?))?;
        }
        let comment = remove(&mut file, "include");
        let (key, format) = file.get_key_value_mut("format")?;
        comments::put_above(key, format, &comment);
        self.draw_map(&path, &mut file)?;
        self.found.push((path, file));
        Some(())
    }

    /// Puts a map's rows in place of its path.
    fn draw_map(&self, path: &str, file: &mut Table) -> Option<()> {
        let world = file.get_mut("world").and_then(Item::as_table_like_mut);
        let Some(map) = world.and_then(|world| world.get_mut("map")?.as_value_mut()) else {
            return Some(());
        };
        if let Some(named) = map.as_str().filter(|text| !text.contains('\n')) {
            let lines = self.files.get(beside(path, named).as_str())?.lines().map(str::trim);
            let rows = lines.skip_while(|line| !line.eq_ignore_ascii_case("map")).skip(1);
            let rows: String =
                rows.filter(|row| !row.is_empty()).flat_map(|row| [row, "\n"]).collect();
            let decor = map.decor().clone();
            *map = Value::from(rows);
            *map.decor_mut() = decor;
        }
        Some(())
    }
}

fn beside(file: &str, relative: &str) -> String {
    let mut parts: Vec<_> = file.split('/').collect();
    parts.pop();
    for part in relative.split('/').filter(|part| *part != ".") {
        if part == ".." {
            parts.pop();
        } else {
            parts.push(part);
        }
    }
    parts.join("/")
}

/// Returns the comments that would go with the entry.
fn remove(table: &mut Table, key: &str) -> String {
    table.remove_entry(key).map_or_else(String::new, |(key, item)| comments::around(&key, &item))
}

/// Tables are written in the order of their positions.
fn move_tables(item: &mut Item, by: isize) {
    let shift = |table: &mut Table| {
        table.set_position(table.position().map(|position| position + by));
        table.iter_mut().for_each(|(_, item)| move_tables(item, by));
    };
    match item {
        Item::Table(table) => shift(table),
        Item::ArrayOfTables(tables) => tables.iter_mut().for_each(shift),
        _ => {}
    }
}

fn merge(root: &mut Table, mut earlier: Table) -> Option<()> {
    let names: Vec<_> = earlier.iter().map(|(name, _)| name.to_owned()).collect();
    for name in names {
        let (key, item) = earlier.remove_entry(&name)?;
        let Some((later_key, later)) = root.remove_entry(&name) else {
            root.insert_formatted(&key, item);
            continue;
        };
        // Their two keys or headers become one.
        let comment = comments::around(&key, &item) + &comments::around(&later_key, &later);
        root.insert(&name, join(item, later)?);
        let (key, joined) = root.get_key_value_mut(&name)?;
        comments::put_above(key, joined, &comment);
    }
    Some(())
}

fn join(earlier: Item, later: Item) -> Option<Item> {
    if earlier.is_table_like() {
        let mut joined = Table::new();
        for table in [earlier.into_table().ok()?, later.into_table().ok()?] {
            joined.set_position(joined.position().or(table.position()));
            for (name, _) in &table {
                let (key, item) = table.get_key_value(name)?;
                joined.insert_formatted(key, item.clone());
            }
        }
        joined.set_implicit(joined.get_values().is_empty());
        return Some(joined.into());
    }
    match (earlier, later) {
        (Item::ArrayOfTables(mut earlier), Item::ArrayOfTables(later)) => {
            earlier.extend(later);
            Some(earlier.into())
        }
        (earlier, later) => {
            let mut joined = toml_edit::Array::new();
            let mut pending = String::new();
            for (comment, value) in [earlier, later].into_iter().flat_map(entries) {
                pending += &comment;
                if let Some(mut value) = value {
                    value.decor_mut().set_prefix(indented(&std::mem::take(&mut pending)) + "  ");
                    joined.push_formatted(value);
                }
            }
            joined.set_trailing_comma(true);
            joined.set_trailing(indented(&pending));
            Some(toml_edit::value(joined))
        }
    }
}

/// A list's values in either of its forms, each after the comments that go with it.
fn entries(list: Item) -> Vec<(String, Option<Value>)> {
    let from_table = |table: Table| {
        let inner = table.iter().filter_map(|(name, _)| table.get_key_value(name));
        let inner: String = inner.map(|(key, item)| comments::around(key, item)).collect();
        (comments::within(table.decor().prefix()) + &inner, Some(table.into_inline_table().into()))
    };
    match list {
        Item::ArrayOfTables(tables) => tables.into_iter().map(from_table).collect(),
        Item::Value(Value::Array(values)) => {
            let last = (comments::within(Some(values.trailing())), None);
            let from_value = |value: Value| {
                let around = [value.decor().prefix(), value.decor().suffix()];
                (around.map(comments::within).concat(), Some(value.decorated("", "")))
            };
            values.into_iter().map(from_value).chain([last]).collect()
        }
        _ => Vec::new(),
    }
}

fn indented(comment: &str) -> String {
    comment.lines().fold("\n".to_owned(), |text, line| text + "  " + line + "\n")
}

#[cfg(test)]
mod tests {
    use super::*;
    use fracas_sim::{Overrides, Source};

    const MAIN: &str = r#"# c0
format = 1
include = ["rules/a.toml", "rules/b.toml"] # c1
ticks = 7
damage_types = ["holy"]
# c2
spawn = [
  # c3
  { unit = "x", faction = "red" }, # c4
]
# c5
units.z = {}
rules = { armor_cap = 0.5 } # c6
[[script]]
tick = 0
unit = "first"
face = 30
"#;
    const A: &str = r#"# c7
format = 1
name = "ignored"
ticks = 99
include = ["../rules/./b.toml"]
damage_types = ["void"]
# c8
[units.x]
radius = 0.25 # c9
# c10
[rules]
armor_factor = 2
# c11
[[spawn]]
# c12
unit = "z"
faction = "blue"
[[script]]
tick = 0
unit = "first"
face = 60
# c13
"#;
    const B: &str = r#"format = 1
seed = 3
spawn = [{ name = "first", unit = "y", faction = "red" }]
# c14
[units]
y = {}
"#;

    struct Files;

    impl Source for Files {
        fn read(&self, path: &str) -> std::io::Result<Vec<u8>> {
            let files = [("main.toml", MAIN), ("rules/a.toml", A), ("rules/b.toml", B)];
            Ok(BTreeMap::from(files)[path].into())
        }
    }

    #[test]
    fn every_way_to_write_a_table_or_a_list_merges_and_keeps_its_comments() {
        let original = Scenario::load("main.toml", &Files, &Overrides::default()).unwrap();
        let text = flatten(&original).unwrap().to_string();
        let flat = Scenario::from_toml(&text).unwrap_or_else(|error| panic!("{error}\n{text}"));
        assert_eq!((flat.fingerprint(), flat.ticks()), (original.fingerprint(), 7), "{text}");
        for number in 0..=14 {
            assert_eq!(text.matches(&format!("# c{number}\n")).count(), 1, "c{number} in\n{text}");
        }
    }
}
