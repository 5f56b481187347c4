//! The world as the read-only stages and `explain` see it.

use super::context::Context;
use crate::base::ids::Tick;
use crate::model::*;
use crate::rules::actor::Actor;
use crate::rules::agent::Agent;
use crate::rules::outcome::{Outcome, Relation, defense, within_arc};
use crate::rules::plan::Plan;
use crate::rules::sheet::{Offense, Sheet};
use crate::spatial::Placed;
use crate::world::instance::Instance;
use crate::world::sheets::Sheets;
use crate::world::units::Columns;

#[derive(Clone, Copy)]
pub struct View<'a> {
    pub model: &'a Model,
    pub plan: &'a Plan,
    pub now: Tick,
    pub units: Columns<'a>,
    pub sheets: &'a Sheets,
}

impl<'a> View<'a> {
    pub fn new(cx: &Context<'a>, units: Columns<'a>, sheets: &'a Sheets) -> Self {
        Self { model: cx.model, plan: cx.plan, now: cx.now, units, sheets }
    }

    pub fn sheet(&self, row: usize) -> &'a Sheet {
        &self.sheets[self.units.condition[row].sheet]
    }

    pub fn actor(&self, row: usize) -> Actor<'a> {
        self.units.actor((self.model, self.plan), self.sheet(row), row, self.now)
    }

    pub fn offense(&self, instance: &Instance) -> &'a Offense {
        self.sheets[instance.by.offense].offense(self.plan.attacks[instance.attack].class)
    }

    pub fn relation(&self, by: &Agent, row: usize) -> Relation {
        let target = self.units.identity[row];
        Relation::between((by.unit, by.faction), (target.id, target.faction))
    }

    pub fn hurtboxes(&self, row: usize) -> &'a [Hurtbox] {
        &self.model.units[self.units.identity[row].kind].hurtboxes
    }

    pub fn place(&self, hurtbox: &Hurtbox, row: usize) -> Placed {
        hurtbox.shape.place(self.units.position[row].0, self.units.facing[row].0)
    }

    /// The layers on which a hurtbox can be struck on this tick, and its priority.
    pub fn exposure(&self, hurtbox: &Hurtbox, row: usize) -> (Set<LayerId>, i64) {
        let (mut on, mut off, mut priority) = (hurtbox.enabled, false, i64::from(hurtbox.priority));
        if let Some(part) = hurtbox.part {
            for window in self.units.playing[row].windows(self.model, self.now) {
                on |= window.hurtboxes_on.contains(&part);
                off |= window.hurtboxes_off.contains(&part);
                let raised = window.hurtbox_priority.iter().filter(|raise| raise.0 == part);
                priority += raised.map(|raise| i64::from(raise.1)).sum::<i64>();
            }
        }
        let layers = match self.units.condition[row].statuses.contains(StatusId::AIRBORNE) {
            _ if off || !on => Set::EMPTY,
            true => Set::of(LayerId::AIR),
            false => hurtbox.layers,
        };
        (layers, priority)
    }

    /// The defense that stops an instance. `guard_covers`: its boxes are on the guard's layers.
    #[inline]
    pub fn defense(&self, instance: &Instance, row: usize, guard_covers: bool) -> Option<Outcome> {
        if !self.units.condition[row].defends {
            return None;
        }
        let faces_it = || guard_covers && self.is_within_guard_arc(instance, row);
        let attack = &self.model.attacks[instance.attack];
        defense(&self.model.rules, attack, &self.actor(row).grants(), faces_it)
    }

    /// Absent for a free instance, which never clashes.
    pub fn clash_priority(&self, instance: &Instance) -> Option<i64> {
        instance.playing?;
        let row = self.units.row_near(instance.by.unit, instance.row_hint)?;
        let windows = self.units.playing[row].windows(self.model, self.now);
        let own = windows.filter(|window| window.attack == Some(instance.attack));
        let raised = own.map(|window| window.attack_priority).max().unwrap_or(0);
        Some(i64::from(self.model.attacks[instance.attack].priority) + i64::from(raised))
    }

    pub fn is_within_guard_arc(&self, instance: &Instance, row: usize) -> bool {
        let arc = self.sheet(row).attributes[AttributeId::GUARD_ARC];
        within_arc(self.units.facing[row].0, arc, instance.from - self.units.position[row].0)
    }
}
