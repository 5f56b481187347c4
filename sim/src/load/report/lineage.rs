//! Which definitions extend others or are extended, and what a reading found out about the latter.

use super::origin::Span;
use std::collections::{BTreeMap, BTreeSet};

/// A definition is known here by the place of its name.
#[derive(Clone, Default)]
pub struct Lineage {
    pub(super) bases: BTreeMap<Span, Base>,
    pub(super) heirs: BTreeMap<Span, Heir>,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Base {
    /// By something other than an `extends`.
    pub is_named: bool,
    pub has_errors: bool,
}

#[derive(Clone)]
pub(super) struct Heir {
    pub name: String,
    /// The places of its own keys and values.
    pub own: Vec<Span>,
}

impl Lineage {
    pub fn add_base(&mut self, place: Span) {
        self.bases.insert(place, Base::default());
    }

    pub fn add_heir(&mut self, name: &str, place: Span, own: Vec<Span>) {
        self.heirs.insert(place, Heir { name: name.to_owned(), own });
    }

    pub fn has_bases(&self) -> bool {
        !self.bases.is_empty()
    }

    /// The bases that cannot stand alone, and need not, since they are only extended.
    pub fn templates(&self) -> BTreeSet<Span> {
        let templates = self.bases.iter().filter(|(_, base)| base.has_errors && !base.is_named);
        templates.map(|(place, _)| *place).collect()
    }
}
