//! Warnings that need the whole model.

mod cycles;
mod precision;

use super::report::{Report, Span};
use crate::model::{AttackId, BuffId, Layout, Model, SpawnId, Table, TriggerId};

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
    spawns_lie_within_bounds(model, places, report);
}

fn spawns_lie_within_bounds(model: &Model, places: &Places, report: &Report) {
    let Some(bounds) = model.world.bounds else { return };
    for (id, spawn) in model.spawns.iter() {
        let is_outside = spawn.at.cmplt(bounds.min).any() || spawn.at.cmpgt(bounds.max).any();
        if is_outside && !matches!(spawn.layout, Layout::Region(_)) {
            report
                .warn(places.spawns[id], "`at` is outside `world.bounds`: units are moved inside");
        }
    }
}
