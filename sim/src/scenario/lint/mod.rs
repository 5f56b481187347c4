//! Warnings that need the whole model.

mod cycles;
mod precision;

use super::model::{AttackId, BuffId, Model, SpawnId, Table, TriggerId};
use super::report::{Report, Span};

/// Where the model's parts are written. A definition that nothing uses has no place.
pub struct Places {
    pub bounds: Span,
    pub spawns: Table<SpawnId, Span>,
    pub attacks: Table<AttackId, Option<Span>>,
    pub buffs: Table<BuffId, Option<Span>>,
    pub triggers: Table<TriggerId, Option<Span>>,
}

pub fn check(model: &Model, places: &Places, report: &Report) {
    precision::check(model, places, report);
    cycles::check(model, places, report);
}
