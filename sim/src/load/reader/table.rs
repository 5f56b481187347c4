//! A table with fixed keys.

use super::field::Field;
use crate::load::document::Node;
use crate::load::report::{Misspelling, alternatives, quoted};
use std::cell::{Cell, RefCell};

/// Every key that one kind of table takes: at most 128.
pub struct Keys {
    /// Such as `an attack`.
    pub what: &'static str,
    /// In groups, since some are shared between kinds of table.
    pub groups: &'static [&'static [&'static str]],
}

impl Keys {
    pub fn iter(&self) -> impl Iterator<Item = &'static str> {
        self.groups.iter().copied().flatten().copied()
    }

    fn bit(&self, key: &str) -> Option<u128> {
        self.iter().position(|known| known == key).map(|position| 1 << position)
    }
}

/// A table that is being read. As it is dropped, it reports each key that is unknown, and each
/// that is known but was not asked for, so that no value is ever ignored.
pub struct Fields<'a> {
    field: Field<'a>,
    keys: &'static Keys,
    asked: Cell<u128>,
    /// The keys that [`Self::one_of`] found, which decide what else applies.
    chosen: RefCell<Vec<&'static str>>,
}

impl<'a> Field<'a> {
    /// An absent table reads as an empty one in which nothing is required.
    pub fn table(self, keys: &'static Keys) -> Fields<'a> {
        let node = self.node.filter(|node| node.entries().is_some());
        if node.is_none() {
            self.expected::<()>(&format!("{}, written as a table", keys.what));
        }
        let field = Field { node, ..self };
        Fields { field, keys, asked: Cell::new(0), chosen: RefCell::default() }
    }
}

impl<'a> Fields<'a> {
    pub fn get(&self, key: &'static str) -> Field<'a> {
        let bit = self.keys.bit(key);
        debug_assert!(bit.is_some(), "`{key}` is not among the keys of {}", self.keys.what);
        self.asked.set(self.asked.get() | bit.unwrap_or(0));
        self.field.peek(key)
    }

    pub fn require(&self, key: &'static str) -> Field<'a> {
        let field = self.get(key);
        if !field.is_given() {
            self.lacks(&quoted(key));
        }
        field
    }

    /// Whether the key is given. This does not count as asking for it.
    pub fn has(&self, key: &'static str) -> bool {
        self.field.peek(key).is_given()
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
        let given = keys.iter().copied().filter(|key| self.has(key));
        let key = given.min_by_key(|key| self.field.peek(key).key_span())?;
        self.chosen.borrow_mut().push(key);
        Some(self.get(key))
    }

    /// Reports the key, if it is given: "`key` {reason}".
    pub fn refuse(&self, key: &'static str, reason: &str) {
        if let Some(field) = self.get(key).given() {
            field.report().error(field.key_span(), format!("`{key}` {reason}"));
        }
    }

    /// After an error that leaves open which keys apply.
    pub fn skip_rest(&self) {
        self.asked.set(u128::MAX);
    }

    /// Reports that the table needs something, unless a misspelled key may be what was meant.
    pub fn lacks(&self, what: &str) {
        let all_known = self.entries().all(|(key, _)| self.keys.bit(key).is_some());
        if self.field.is_given() && all_known {
            let message = format!("{} needs {what}", self.keys.what);
            self.field.report().error(self.field.key_span(), message);
        }
    }

    fn entries(&self) -> impl Iterator<Item = (&'a String, &'a Node)> {
        self.field.node.and_then(Node::entries).into_iter().flatten()
    }

    fn misplaced(&self, key: &str) -> String {
        match self.chosen.borrow().as_slice() {
            [] => format!("`{key}` does not apply here"),
            chosen => format!("`{key}` does not go with `{}`", chosen.join("` and `")),
        }
    }
}

impl Drop for Fields<'_> {
    fn drop(&mut self) {
        let report = self.field.report();
        for (key, node) in self.entries() {
            match self.keys.bit(key) {
                Some(bit) if self.asked.get() & bit != 0 => {}
                Some(_) => report.error(node.key_span, self.misplaced(key)),
                None => {
                    let message = format!("unknown key {} in {}", quoted(key), self.keys.what);
                    report.unknown(node.key_span, message, Misspelling::new(key, self.keys.iter()));
                }
            }
        }
    }
}
