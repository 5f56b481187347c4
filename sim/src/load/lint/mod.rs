//! Warnings that need the whole model.

mod cycles;
mod notes;
mod precision;
mod unread;
mod upgrade;

pub use notes::{Consequence, LintNotes};
pub use upgrade::{OldFault, old_faults};

use super::report::Report;
use crate::model::{Layout, Model};

pub fn check(model: &Model, notes: &LintNotes, report: &Report) {
    precision::check(model, notes, report);
    cycles::check(model, notes, report);
    unread::check(model, notes, report);
    spawns_lie_within_bounds(model, notes, report);
}

fn spawns_lie_within_bounds(model: &Model, notes: &LintNotes, report: &Report) {
    let Some(bounds) = model.world.bounds else { return };
    for (id, spawn) in model.spawns.iter() {
        let is_outside = spawn.at.cmplt(bounds.min).any() || spawn.at.cmpgt(bounds.max).any();
        if is_outside && spawn.around.is_none() && !matches!(spawn.layout, Layout::Region(_)) {
            report.warn(notes.spawns[id], "`at` is outside `world.bounds`: units are moved inside");
        }
    }
}
