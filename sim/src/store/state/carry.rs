//! Carrying a state over to a changed scenario. It is saved, and loaded with its ids translated, so
//! it is checked as a snapshot is, and every cache is worked out anew.

use super::load::load;
use super::save::save;
use super::translation::{Translation, spawn_title};
use crate::base::ids::{Tick, UnitId};
use crate::brain::Memory;
use crate::model::{Brain, KindId, Model};
use crate::rules::actor::Cooling;
use crate::rules::buff_values::BuffValues;
use crate::rules::buffs::Buffs;
use crate::rules::damage::health_after_max_change;
use crate::rules::plan::Rules;
use crate::rules::stats::Stats;
use crate::world::World;
use crate::world::access::{Bodies, Combatants};
use crate::world::units::ColumnsMut;
use glam::Vec2;
use std::ops::DerefMut;

/// The error is the reason, in words.
pub fn carry_over(world: &World, old: Rules, new: Rules) -> Result<World, String> {
    let translation = Translation::new(old.0, new.0, world.has_teleports_or_minions);
    let change = Change { old: old.0, new: new.0, translation: &translation };
    change.check_spawns(world.tick)?;
    change.check_world(world)?;
    let mut fitted = world.clone();
    change.fit(&mut fitted);
    let bytes = save(&fitted, old.1, Vec::new());
    drop(fitted);
    let mut carried = load(new.0, new.1, &bytes, Some(&translation)).map_err(|flaw| {
        translation.refusal.take().unwrap_or_else(|| format!("the fight would hold {flaw}"))
    })?;
    let has_ties = !(carried.minions.is_empty() && carried.teleports.is_empty());
    if has_ties && !carried.has_teleports_or_minions {
        let reason = "it has no teleport and no summon with `max_alive`, `bound` or `credit`";
        return Err(format!("{reason}, and the fight still has one of those"));
    }
    follow_max_health((world, old), (&mut carried, new));
    carried.causes.detailed = world.causes.detailed;
    Ok(carried)
}

struct Change<'a> {
    old: &'a Model,
    new: &'a Model,
    translation: &'a Translation,
}

impl Change<'_> {
    fn check_spawns(&self, next: Tick) -> Result<(), String> {
        let has_passed = |tick: Tick| tick < next || tick == Tick(0);
        for (id, old) in self.old.spawns.iter().filter(|(_, spawn)| has_passed(spawn.tick)) {
            let Some(new) = self.translation.spawns.get(id).map(|id| &self.new.spawns[id]) else {
                continue;
            };
            let fault = if !has_passed(new.tick) {
                "would begin again"
            } else if old.keep.then_some(old.count) != new.keep.then_some(new.count) {
                "would `keep` another number of units"
            } else {
                continue;
            };
            return Err(format!("{} has spawned, and {fault}", spawn_title(self.old, id)));
        }
        Ok(())
    }

    fn check_world(&self, world: &World) -> Result<(), String> {
        let (old, new) = (self.old.tick_rate, self.new.tick_rate);
        if old != new {
            return Err(format!("`tick_rate` was {old} and is {new}, and all timers count ticks"));
        }
        let guard = Bodies::lock(&world.units);
        let bodies = guard.columns();
        let is_open = |model: &Model, row: usize| {
            model.world.map.as_ref().is_none_or(|map| map.is_open_at(bodies.position[row].0))
        };
        match bodies.rows.by_id().find(|&row| is_open(self.old, row) && !is_open(self.new, row)) {
            Some(row) => Err(format!("unit {} would stand in a wall", bodies.identity[row].id)),
            None => Ok(()),
        }
    }

    /// Drops or cuts down what would be of no use under the new scenario. Ids stay the old ones.
    fn fit(&self, world: &mut World) {
        let Translation { actions, triggers, cancel_tags, .. } = self.translation;
        let keeps_mind: Vec<_> = self.old.units.iter().map(|it| self.keeps_mind(it.0)).collect();
        let mut guard = ColumnsMut::lock(world.units.exclusive());
        let mut units = guard.columns();
        for row in units.rows.by_id() {
            let kind = units.identity[row].kind;
            if !keeps_mind[usize::from(kind.0)] {
                units.mind[row].memory = Memory::default();
                units.intent[row].heading = Vec2::ZERO;
                units.walker[row].halt();
            }
            let counts = |&(cooling, _): &(Cooling, Tick)| match cooling {
                Cooling::Action(action) | Cooling::Charge(action) => actions.get(action).is_some(),
                Cooling::Trigger(trigger) => triggers.get(trigger).is_some(),
            };
            if !units.timers[row].cooldowns.iter().all(counts) {
                units.timers[row].cooldowns.retain(|entry| counts(entry));
            }
            if units.extras[row].is_some() {
                let opened = &mut units.extras[row].get_or_insert_default().opened;
                opened.retain(|&(tag, _)| cancel_tags.get(tag).is_some());
            }
            self.fit_buffs(&mut units.buffs[row], &mut units.buff_values.slot(row));
        }
        drop(guard);
        let lost = world.graves.iter().filter(|grave| actions.get(grave.action).is_none());
        for id in lost.map(|grave| grave.identity.id).collect::<Vec<UnitId>>() {
            if let Some(grave) = world.graves.get_mut(id) {
                (grave.action, grave.frame) = (self.old.units[grave.identity.kind].idle, 0);
            }
        }
        // The map may be another.
        world.extents.clear();
    }

    /// Whether what its brain remembers still means the same.
    fn keeps_mind(&self, kind: KindId) -> bool {
        let Some(Brain::Tree(old)) = self.old.units[kind].brain else { return true };
        let new = self.translation.units.get(kind).and_then(|kind| self.new.units[kind].brain);
        let Some(Brain::Tree(new)) = new else { return false };
        let (old, new) = (&self.old.brains[old], &self.new.brains[new]);
        self.old.rules.steering == self.new.rules.steering
            && old.blackboard == new.blackboard
            && old.tree.has_shape_of(&new.tree)
    }

    fn fit_buffs(&self, buffs: &mut Buffs, values: &mut impl DerefMut<Target = BuffValues>) {
        for held in &mut buffs.0 {
            // Loading elects each group's leader again.
            held.waiting = false;
            let new = self.translation.buffs.get(held.buff).map(|buff| &self.new.buffs[buff]);
            let Some(most) = new.map(|def| def.max_stacks).filter(|&most| most < held.stacks)
            else {
                continue;
            };
            held.stacks = most;
            let key = values.of(self.old, held).map(|own| own.key());
            for own in values.0.iter_mut().filter(|own| Some(own.key()) == key) {
                own.ends.drain(..own.ends.len().saturating_sub(most.into()));
                held.expires = own.ends.iter().min().copied().unwrap_or(held.expires);
            }
        }
    }
}

/// As when a buff changes it.
fn follow_max_health((before, old): (&World, Rules), (after, new): (&mut World, Rules)) {
    let (guard, mut guard_after) =
        (Combatants::lock(&before.units), ColumnsMut::lock(after.units.exclusive()));
    let (was, units) = (guard.columns(), guard_after.columns());
    for (from, row) in was.rows.by_id().zip(units.rows.by_id()) {
        let (sheet, own) =
            (&before.sheets[was.condition[from].sheet], &was.individual[from].values);
        let old_most = Stats { rules: old, sheet, own }.max_health();
        let (sheet, own) =
            (&after.sheets[units.condition[row].sheet], &units.individual[row].values);
        let most = Stats { rules: new, sheet, own }.max_health();
        if most != old_most {
            let (rule, health) = (new.0.rules.health_on_max_change, &mut units.health[row].0);
            *health = health_after_max_change(rule, *health, old_most, most);
        }
    }
}
