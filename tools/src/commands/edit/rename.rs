//! Gives a definition another name, wherever a file names it.

use super::names;
use fracas_sim::tooling::{KeyTable, TABLES, Type};
use serde::Deserialize;
use std::ops::Range;
use toml_edit::{Document, Item, Key, Value};

#[derive(Deserialize)]
pub struct Rename {
    pub section: String,
    pub from: String,
    pub to: String,
}

type Patch = (Range<usize>, String);

impl Rename {
    /// A text that is no TOML, such as a map, stays as it is.
    pub fn apply(&self, text: &str) -> Result<String, String> {
        let (mut text, mut is_toml) = (text.to_owned(), false);
        // A key that is written several times shows only one of its places at a time.
        while let Ok(document) = Document::parse(&*text) {
            let mut patches = Vec::new();
            self.table(&TABLES[0], document.as_item(), &mut patches);
            if patches.is_empty() {
                return Ok(text);
            }
            fracas_sim::tooling::cold_sort::by_key(&mut patches, |(range, _)| range.start);
            patches.dedup();
            patches.into_iter().rev().for_each(|(range, new)| text.replace_range(range, &new));
            is_toml = true;
        }
        let cannot = || format!("`{}` is written in a way that cannot be renamed here", self.from);
        if is_toml { Err(cannot()) } else { Ok(text) }
    }

    fn table(&self, table: &KeyTable, item: &Item, patches: &mut Vec<Patch>) {
        for row in table.rows() {
            let Some(value) = item.get(row.name) else { continue };
            if names::of_keys(row) == Some(&self.section) {
                let key = value.as_table_like().and_then(|it| it.key(&self.from)?.span());
                patches.extend(key.map(|span| (span, Key::new(&self.to).to_string())));
            }
            // An import's base is of the section that it goes into.
            let into = item.get("into").and_then(Item::as_str).filter(|_| row.name == "extends");
            let names_it = names::of_values(table, row).or(into) == Some(&self.section);
            self.value(&row.takes, names_it, value, patches);
        }
    }

    fn value(&self, takes: &Type, names_it: bool, item: &Item, patches: &mut Vec<Patch>) {
        let new = match (takes, item.as_str()) {
            (Type::Name(_), Some(name)) if names_it && name == self.from => Some(self.to.clone()),
            (Type::Computed(_) | Type::Formula(..), Some(formula)) => self.formula(formula),
            (Type::Or(inner, _), _) => return self.value(inner, names_it, item, patches),
            (Type::Table(name), _) => return self.table(names::table(name), item, patches),
            (Type::List(inner) | Type::Few(inner, _), _) => {
                let entries = (0..).map_while(|nth: usize| item.get(nth));
                return entries.for_each(|entry| self.value(inner, names_it, entry, patches));
            }
            (Type::Map(inner), _) => {
                let entries = item.as_table_like().into_iter().flat_map(|it| it.iter());
                return entries.for_each(|(_, entry)| self.value(inner, names_it, entry, patches));
            }
            _ => None,
        };
        patches.extend(item.span().zip(new.map(|text| Value::from(text).to_string())));
    }

    /// With the new name in each `stacks(BUFF)`, if there is one to change.
    fn formula(&self, formula: &str) -> Option<String> {
        let renamed = |after: &str| {
            let (name, rest) = after.trim_start().strip_prefix('(')?.split_once(')')?;
            (name.trim() == self.from).then(|| format!("({}){rest}", self.to))
        };
        let mut parts = formula.split("stacks");
        let first = parts.next().map(str::to_owned);
        let rest = parts.map(|after| renamed(after).unwrap_or_else(|| after.to_owned()));
        let new = Vec::from_iter(first.into_iter().chain(rest)).join("stacks");
        // No formula can hold such a name, and the loader then says so of the old one.
        let can_stand = !self.to.contains(')');
        (self.section == "buffs" && can_stand && new != formula).then_some(new)
    }
}
