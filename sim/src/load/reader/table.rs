//! A table with fixed keys.

use super::field::Field;
use super::key::{Absent, KeyRow, KeyTable};
use crate::load::document::TomlNode;
use crate::load::report::{Mark, Misspelling, alternatives, quoted};
use crate::model::Word;
use std::cell::{Cell, RefCell};

/// A table that is being read. As it is dropped, it reports each key that is unknown, and each
/// that is known but was not asked for, so that no value is ever ignored.
pub struct TableReader<'a> {
    field: Field<'a>,
    keys: &'static KeyTable,
    /// By the place of each key's first row.
    asked: Cell<u128>,
    /// The keys that [`Self::one_of`] found, which decide what else applies.
    chosen: RefCell<Vec<&'static str>>,
    opened: Mark,
}

impl<'a> Field<'a> {
    /// An absent table reads as an empty one in which nothing is required.
    pub fn table(self) -> TableReader<'a> {
        let keys = self.key_table().expect("its row gives it a table of keys");
        let node = self.node.filter(|node| node.entries().is_some());
        if node.is_none() && self.is_given() {
            self.expected::<()>(&format!("{}, written as a table", keys.what));
        }
        let field = Field { node, ..self };
        let opened = self.report().mark();
        TableReader { field, keys, asked: Cell::new(0), chosen: RefCell::default(), opened }
    }
}

/// For keys that have a default or are required.
impl TableReader<'_> {
    pub fn number(&self, key: &str) -> f64 {
        self.certain(key).number().unwrap_or_default()
    }

    pub fn single(&self, key: &str) -> f32 {
        self.number(key) as f32
    }

    pub fn whole<T: TryFrom<i128> + Default>(&self, key: &str) -> T {
        self.certain(key).whole().unwrap_or_default()
    }

    pub fn flag(&self, key: &str) -> bool {
        self.certain(key).flag().unwrap_or_default()
    }

    pub fn choice<T: Word>(&self, key: &str) -> T {
        self.certain(key).choice().unwrap_or(T::ALL[0])
    }

    fn certain(&self, key: &str) -> Field<'_> {
        debug_assert!(matches!(self.row(key).absent, Absent::Default(_) | Absent::Error), "{key}");
        self.get(key)
    }
}

impl<'a> TableReader<'a> {
    pub fn get(&self, key: &str) -> Field<'a> {
        let (row, node) = (self.row(key), self.ask(key));
        if node.is_none() && matches!(row.absent, Absent::Error) {
            self.lacks(&quoted(key));
        }
        self.field.of_row(row, node)
    }

    pub fn row(&self, key: &str) -> &'static KeyRow {
        let is_chosen = |main| self.chosen.borrow().contains(main);
        let mut rows = self.keys.rows().filter(|row| row.name == key);
        let row = rows.find(|row| row.with.is_empty() || row.with.iter().any(is_chosen));
        row.unwrap_or_else(|| panic!("`{key}` has no row in {}", self.keys.what))
    }

    /// Whether its keys are the [`KeyTable`] of this name.
    pub fn is_of(&self, table: &str) -> bool {
        self.keys.name == table
    }

    /// Whether the key is given. This does not count as asking for it.
    pub fn has(&self, key: &str) -> bool {
        self.field.entry(key).is_some()
    }

    pub fn alternatives(&self) -> Vec<&'static str> {
        let rows = self.keys.rows().filter(|row| matches!(row.absent, Absent::Alternative(_)));
        rows.map(|row| row.name).collect()
    }

    /// The one of the table's alternatives that is given.
    pub fn alternative(&self) -> Option<Field<'a>> {
        self.one_of(&self.alternatives())
    }

    /// The one of these keys that is given; none or several is an error.
    pub fn one_of(&self, keys: &[&'static str]) -> Option<Field<'a>> {
        let field = self.at_most_one_of(keys);
        if field.is_none() {
            self.lacks(&format!("one of {}", alternatives(keys.iter().copied())));
            self.skip_rest();
        }
        field
    }

    /// The first written of these keys. The others, unless they are asked for, are errors.
    pub fn at_most_one_of(&self, keys: &[&'static str]) -> Option<Field<'a>> {
        let given = keys.iter().filter_map(|&key| Some((self.field.entry(key)?.key_span, key)));
        let (_, key) = given.min_by_key(|&(span, _)| span)?;
        self.chosen.borrow_mut().push(key);
        Some(self.get(key))
    }

    /// Reports the key, if it is given: "`key` {reason}".
    pub fn refuse(&self, key: &str, reason: &str) {
        if let Some(node) = self.ask(key) {
            self.field.report().error(node.key_span, format!("`{key}` {reason}"));
        }
    }

    /// After an error that leaves open which keys apply.
    pub fn skip_rest(&self) {
        self.asked.set(u128::MAX);
    }

    /// Reports that the table needs something, unless a misspelled key may be what was meant.
    pub fn lacks(&self, what: &str) {
        let all_known = self.entries().all(|(key, _)| self.first_row(key).is_some());
        if self.field.is_given() && all_known {
            let message = format!("{} needs {what}", self.keys.what);
            self.field.report().error(self.field.key_span(), message);
        }
    }

    fn ask(&self, key: &str) -> Option<&'a TomlNode> {
        let node = self.field.entry(key)?;
        self.asked.set(self.asked.get() | 1 << self.first_row(key)?.0);
        Some(node)
    }

    fn first_row(&self, key: &str) -> Option<(usize, &'static KeyRow)> {
        self.keys.rows().enumerate().find(|(_, row)| row.name == key)
    }

    fn entries(&self) -> impl Iterator<Item = (&'a String, &'a TomlNode)> {
        self.field.node.and_then(TomlNode::entries).into_iter().flatten()
    }

    fn misplaced(&self, key: &str) -> String {
        match self.chosen.borrow().as_slice() {
            [] => format!("`{key}` does not apply here"),
            chosen => format!("`{key}` does not go with `{}`", chosen.join("` and `")),
        }
    }
}

impl Drop for TableReader<'_> {
    fn drop(&mut self) {
        let report = self.field.report();
        for (key, node) in self.entries() {
            let Some((place, row)) = self.first_row(key) else {
                let message = format!("unknown key {} in {}", quoted(key), self.keys.what);
                let known = Misspelling::new(key, self.keys.rows().map(|row| row.name));
                report.unknown(node.key_span, message, known);
                continue;
            };
            if let Some(needed) = row.needs.filter(|needed| !self.has(needed)) {
                report.error(node.key_span, format!("`{key}` needs `{needed}`"));
            } else if self.asked.get() >> place & 1 == 0 {
                report.error(node.key_span, self.misplaced(key));
            }
        }
        if let Some(node) = self.field.node {
            report.note_read(node.key_span, self.opened);
        }
    }
}

/// For the last arm of a match on keys or words: the table has one that its reader lacks.
pub fn unread(word: &str) -> ! {
    unreachable!("`{word}` has no reader")
}
