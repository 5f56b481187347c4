//! Triggers. Each event is matched against the sheet that its owner had before the commit; the
//! matches fire last of all, in the order of the events.

use super::Committer;
use crate::base::ids::UnitId;
use crate::model::*;
use crate::rules::actor::Cooling;
use crate::rules::agent::{Agent, CauseId};
use crate::rules::dice::{Dice, Purpose};
use crate::tick::dispatch::{Dispatcher, Occasion, agent_in};
use crate::tick::limits::Overrun;
use crate::tick::log::Record;
use crate::tick::movement::Entry;
use crate::watch::tally::{Account, Payer};
use crate::world::causes::{Causes, Link};
use crate::world::{Origin, Parties};

/// Events fire triggers in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Phase {
    Terrain,
    Contact,
    Damage,
    Death,
    Stagger,
    Energy,
}

/// An event, as triggers see it.
#[derive(Clone, Copy)]
pub(super) struct Cue {
    pub phase: Phase,
    /// The unit that the events of a phase are ordered by.
    pub subject: UnitId,
    pub on: TriggerOn,
    pub parties: Parties,
    pub damage: f64,
    /// Before and after the blow, for `health_below`.
    pub health: [f64; 2],
    /// The symbol entered, for `terrain_enter`.
    pub terrain: u8,
}

impl Cue {
    pub fn new(phase: Phase, on: TriggerOn, parties: Parties, damage: f64) -> Self {
        Self { phase, subject: parties.target, on, parties, damage, health: [0.0; 2], terrain: 0 }
    }
}

pub(super) struct Firing {
    phase: Phase,
    subject: UnitId,
    trigger: TriggerId,
    owner_row: u32,
    other: UnitId,
    depth: u16,
    cause: CauseId,
    damage: f64,
}

impl Committer<'_> {
    /// Offers an event to the unit that caused it, unless that died on an earlier tick.
    #[inline]
    pub(super) fn cue_source(&mut self, cue: Cue) {
        if self.cx.plan.listens_for(cue.on)
            && let Some(row) = self.units.row_of(cue.parties.by.unit)
        {
            self.offer(row, cue.parties.target, &cue);
        }
    }

    /// Offers an event to the unit that it happened to.
    #[inline]
    pub(super) fn cue_target(&mut self, row: usize, cue: Cue) {
        if self.cx.plan.listens_for(cue.on) {
            self.offer(row, cue.parties.by.unit, &cue);
        }
    }

    pub(super) fn cue_entry(&mut self, Entry { unit, symbol }: Entry) {
        let Some(row) = self.units.row_of(unit) else { return };
        let by = agent_in(&self.units.shared(), row);
        let parties = Parties { by, target: unit, origin: Origin::Script };
        let cue = Cue::new(Phase::Terrain, TriggerOn::TerrainEnter, parties, 0.0);
        self.offer(row, unit, &Cue { terrain: symbol, ..cue });
    }

    fn offer(&mut self, row: usize, other: UnitId, cue: &Cue) {
        let (model, Parties { by, origin, .. }) = (self.cx.model, cue.parties);
        let sheet = &self.sheets[self.units.condition[row].sheet];
        for &trigger in &sheet.triggers {
            let def = &model.triggers[trigger];
            // As shares: 55 / 100 is 0.55, but 0.55 × 100 is more than 55.
            let is_below = |health: f64| health / sheet.max_health() < def.below;
            let matches = def.on == cue.on
                && by.depth <= def.chain
                && def.terrain.is_none_or(|symbol| symbol == cue.terrain)
                && (def.tags.is_empty() || def.tags.meets(origin.tags(model, self.instances)))
                && (cue.on != TriggerOn::HealthBelow
                    || (!is_below(cue.health[0]) && is_below(cue.health[1])));
            if matches {
                let extend = |link| self.causes.extend(by.cause, link, self.cx.now, by.unit);
                self.ledger.firings.push(Firing {
                    phase: cue.phase,
                    subject: cue.subject,
                    trigger,
                    owner_row: row as u32,
                    other,
                    depth: by.depth + 1,
                    cause: origin.link(self.instances).map_or(by.cause, extend),
                    damage: cue.damage,
                });
            }
        }
    }
}

/// Returns how many fired.
pub(super) fn fire(
    dispatcher: &mut Dispatcher,
    firings: &mut Vec<Firing>,
    causes: &mut Causes,
) -> Result<u64, Overrun> {
    let (cx, mut fired) = (dispatcher.cx, 0);
    // Stable: the events of one phase and subject were cued in commit order.
    firings.sort_by_key(|firing| (firing.phase, firing.subject));
    for run in firings.chunk_by(|a, b| (a.phase, a.subject) == (b.phase, b.subject)) {
        for (nth, firing) in (0..).zip(run) {
            let Firing { trigger, other: target, depth, .. } = *firing;
            let (def, row) = (&cx.model.triggers[trigger], firing.owner_row as usize);
            let dice = Dice::new(cx.model.seed, def.salt).at(cx.now, firing.subject).with(nth);
            let (timers, cooling) = (&mut dispatcher.units.timers[row], Cooling::Trigger(trigger));
            if timers.cooled_at(cooling) > cx.now || !dice.passes(Purpose::Fire, def.chance) {
                continue;
            }
            if def.cooldown > 0 {
                timers.cool_until(cooling, cx.now.after(def.cooldown), cx.now);
            }
            let owner = agent_in(&dispatcher.units.shared(), row);
            let cause = causes.extend(firing.cause, Link::Trigger(trigger), cx.now, owner.unit);
            let parties = Parties {
                by: Agent { depth, cause, ..owner },
                target,
                origin: Origin::Trigger(trigger),
            };
            if cx.logging {
                dispatcher.log.push(Record::Trigger { trigger, source: owner.unit, target, depth });
            }
            if cx.counting {
                dispatcher.log.fired.push(Account::new(Payer::Trigger(trigger), &parties.by));
            }
            dispatcher.dispatch(
                def.effects,
                Occasion { parties, dice, event: firing.damage, here: None },
            )?;
            fired += 1;
        }
    }
    firings.clear();
    Ok(fired)
}
