//! The ready-made brains, and how their names join a scenario's own.

use crate::base::cold_sort;
use crate::load::document;
use crate::load::reader::{Field, Names};
use crate::load::report::Report;
use crate::model::BrainId;

const DRIFT: &str = "drift";

/// The table of the ready-made brains.
pub fn table(report: &Report) -> document::TomlNode {
    document::embedded("the ready-made brains", include_str!("ready_made_brains.toml"), report)
}

/// The scenario's own brains and the ready-made ones that they leave standing, by name.
pub fn definitions<'a>(own: Field<'a>, ready_made: Field<'a>) -> Vec<Field<'a>> {
    let stands = |brain: &Field<'a>| !own.peek(brain.key()).is_given();
    let mut all: Vec<_> = own.entries().chain(ready_made.entries().filter(stands)).collect();
    cold_sort::by_key(&mut all, |brain| brain.key());
    all
}

/// `drift` is no tree, so it comes after them all.
pub fn names(definitions: &mut Vec<Field>) -> Names<BrainId> {
    let mut names = Names::of_definitions("brain", definitions);
    if names.lookup(DRIFT).is_none() {
        names.add_built_in(DRIFT);
    }
    names
}
