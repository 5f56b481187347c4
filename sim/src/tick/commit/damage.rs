//! Health: blows, deaths, heals and life steal.

use super::Committer;
use super::triggers::{Cue, Phase};
use crate::base::ids::{Tick, UnitId};
use crate::model::*;
use crate::rules::formula::at_most;
use crate::tick::context::Context;
use crate::tick::dispatch::agent_in;
use crate::tick::log::{DamageRecord, Record};
use crate::tick::resolve::{Deed, Harm, Resolved, Steal};
use crate::watch::tally::{Account, Payer};
use crate::world::components::{BuffsDue, Health, Wake};
use crate::world::{Grave, Origin, Parties, World};
use glam::Vec2;

pub(super) struct Death {
    row: usize,
    /// Its `target` is the one who died.
    parties: Parties,
    /// Absent where a summoned unit's time ran out.
    blow: Option<f64>,
}

impl Committer<'_> {
    pub(super) fn blows(&mut self, first_row: usize, block: &Resolved) {
        self.work.blows += block.blows.len() as u64;
        self.ledger.steals.extend(&block.steals);
        let plan = self.cx.plan;
        let all_matter = self.cx.logging
            || plan.has_shields
            || plan.listens_for(TriggerOn::Damaged)
            || plan.listens_for(TriggerOn::HealthBelow);
        let mut blows = block.blows.iter();
        loop {
            let health = &mut self.units.health[first_row..];
            let next = match all_matter {
                true => blows.next(),
                false => blows.find(|blow| !only_wounds(blow, health)),
            };
            let Some(blow) = next else { return };
            self.blow(first_row + usize::from(blow.offset), blow, block);
        }
    }

    #[inline(never)]
    fn blow(&mut self, row: usize, blow: &Deed<Harm>, block: &Resolved) {
        let (cx, target) = (self.cx, self.units.identity[row].id);
        let parties =
            Parties { target, ..blow.blame.parties(&block.parties, self.instances, target) };
        let (amount, damage_type) = (blow.amount, blow.what.damage_type);
        let condition = self.units.condition[row];
        let mut unabsorbed = amount;
        if self.sheets[condition.sheet].has_shield {
            unabsorbed = self.units.buffs[row].absorb(cx.model, damage_type, amount);
            if unabsorbed < amount {
                self.ledger.drained.push_back(row);
            }
        }
        let before = self.units.health[row].0;
        let mut lost = at_most(unabsorbed, before);
        let mut after = before - lost;
        if lost > 0.0 && after <= 0.0 {
            if condition.statuses.contains(StatusId::UNDYING) {
                after = at_most(1.0, before);
                lost = before - after;
                self.spend(row, StatusId::UNDYING);
            } else {
                self.ledger.deaths.push(Death { row, parties, blow: Some(amount) });
            }
        }
        self.units.health[row].0 = after;
        let attack = parties.origin.attack(self.instances);
        if let Some(attack) = attack.filter(|_| blow.what.steals) {
            let offense = self.sheets[parties.by.offense].offense(cx.plan.attacks[attack].class);
            let amount = lost * offense.life_steal;
            self.ledger.steals.push(Steal { thief: parties.by.unit, victim: target, amount });
        }
        if cx.logging {
            self.log.push(Record::Damage(DamageRecord {
                source: parties.by.unit,
                target,
                amount,
                damage_type,
                absorbed: amount - unabsorbed,
                overkill: unabsorbed - lost,
                origin: parties.origin,
                attack,
            }));
        }
        let cue = |on| Cue::new(Phase::Damage, on, parties, amount);
        self.cue_target(row, cue(TriggerOn::Damaged));
        self.cue_target(row, Cue { health: [before, after], ..cue(TriggerOn::HealthBelow) });
    }

    pub(super) fn deaths(&mut self, expiring: &[UnitId]) {
        for &id in expiring {
            if let Some(row) = self.units.row_of(id).filter(|&row| self.units.health[row].0 > 0.0) {
                let by = agent_in(&self.units.shared(), row);
                let parties = Parties { by, target: id, origin: Origin::Script };
                self.ledger.deaths.push(Death { row, parties, blow: None });
            }
        }
        let mut deaths = std::mem::take(&mut self.ledger.deaths);
        deaths.sort_unstable_by_key(|death| death.parties.target);
        for &Death { row, parties, blow } in &deaths {
            let unit = self.units.unit(row);
            let worth = self.cx.model.units[unit.identity.kind].experience;
            unit.health.0 = 0.0;
            unit.condition.dead = true;
            unit.buffs.0.clear();
            if self.cx.counting {
                self.log.killers.push(match blow {
                    Some(_) => Account::of_effect(&parties, self.instances),
                    None => Account::root(Payer::Lifetime(unit.identity.kind)),
                });
            }
            if self.cx.logging {
                self.log.push(Record::Death { source: parties.by.unit, target: parties.target });
            }
            let cue = |on| Cue::new(Phase::Death, on, parties, blow.unwrap_or(0.0));
            if blow.is_some() {
                self.credit_kill(parties.by.unit, worth);
                self.cue_source(cue(TriggerOn::Kill));
            }
            self.cue_target(row, cue(TriggerOn::Death));
        }
        self.work.deaths += deaths.len() as u64;
        self.ledger.deaths = deaths;
    }

    fn credit_kill(&mut self, killer: UnitId, experience: f64) {
        let score = match self.units.row_of(killer) {
            Some(row) => Some(&mut self.units.score[row]),
            None => self.graves.get_mut(&killer).map(|grave| &mut grave.score),
        };
        if let Some(score) = score {
            score.kills = score.kills.saturating_add(1);
            score.experience += experience;
        }
    }

    pub(super) fn heals(&mut self, first_row: usize, block: &Resolved) {
        for heal in &block.heals {
            let row = first_row + usize::from(heal.offset);
            let parties =
                heal.blame.parties(&block.parties, self.instances, self.units.identity[row].id);
            self.heal(row, heal.amount, parties.by.unit, false);
        }
    }

    pub(super) fn steal_life(&mut self) {
        let mut steals = std::mem::take(&mut self.ledger.steals);
        // Stable: one victim's blows are in commit order already.
        steals.sort_by_key(|steal| (steal.thief, steal.victim));
        for Steal { thief, amount, .. } in steals.drain(..) {
            if let Some(row) = self.units.row_of(thief) {
                self.heal(row, amount, thief, true);
            }
        }
        self.ledger.steals = steals;
    }

    fn heal(&mut self, row: usize, amount: f64, source: UnitId, stolen: bool) {
        let unit = self.units.unit(row);
        if unit.condition.dead {
            return;
        }
        let before = unit.health.0;
        unit.health.0 = at_most(before + amount, self.sheets[unit.condition.sheet].max_health());
        if self.cx.logging && unit.health.0 > before {
            let (target, amount) = (unit.identity.id, unit.health.0 - before);
            self.log.push(Record::Heal { source, target, amount, stolen });
        }
    }
}

/// Takes the blow off its target's health, unless there is more to it than that.
#[inline(always)]
fn only_wounds(blow: &Deed<Harm>, health: &mut [Health]) -> bool {
    let health = &mut health[usize::from(blow.offset)].0;
    let is_plain = *health > blow.amount && !blow.what.steals;
    if is_plain {
        *health -= blow.amount;
    }
    is_plain
}

/// Turns this tick's dead into graves. Their rows lie still until the next `index` stage.
pub(super) fn bury(cx: &Context, world: &mut World, deaths: &mut Vec<Death>) {
    if deaths.is_empty() {
        return;
    }
    let mut guard = world.units.write();
    let mut units = guard.columns();
    for death in deaths.iter() {
        world
            .graves
            .insert(death.parties.target, Grave::of(cx.model, &units.shared(), death.row, cx.now));
        let unit = units.unit(death.row);
        (unit.step.0, *unit.wake, *unit.due) =
            (Vec2::ZERO, Wake(Tick::NEVER), BuffsDue(Tick::NEVER));
    }
    drop(guard);
    for death in deaths.drain(..) {
        world.units.bury(death.parties.target);
        world.kept.vacate(death.parties.target);
    }
}
