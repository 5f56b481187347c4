//! Matching events to triggers. An event is matched against the sheet that the trigger's owner had
//! before the commit; the matches fire last of all, in the order of the events.

use super::log::{Hindrance, Miss};
use crate::base::ids::{Tick, UnitId};
use crate::model::{Model, TriggerDef, TriggerId, TriggerOn};
use crate::rules::agent::SheetId;
use crate::rules::dice::{Dice, Purpose};
use crate::world::Parties;
use crate::world::sheets::Sheets;
use rustc_hash::FxHashMap;

/// Events fire triggers in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Phase {
    Terrain,
    Contact,
    Damage,
    Death,
    Stagger,
    Energy,
}

impl Phase {
    /// A number that sorts by phase, and then by subject.
    #[inline(always)]
    pub fn with(self, subject: UnitId) -> u64 {
        (self as u64) << 32 | u64::from(subject.0)
    }
}

/// An event, as triggers see it.
#[derive(Clone, Copy)]
pub struct Cue {
    pub phase: Phase,
    /// The unit that the events of a phase are ordered by.
    pub subject: UnitId,
    pub on: TriggerOn,
    pub parties: Parties,
    pub damage: f64,
    pub crit: bool,
    /// Its shares of `max_health` before and after the blow, for `health_below`.
    pub health: [f64; 2],
    /// The symbol entered, for `terrain_enter`.
    pub terrain: u8,
}

/// A trigger that matched an event, and passed its chance. Its cooldown is yet to be tried.
#[derive(Clone, Copy)]
pub struct Firing {
    pub phase: Phase,
    pub subject: UnitId,
    pub trigger: TriggerId,
    pub owner_row: u32,
    pub other: UnitId,
    /// Those of the event.
    pub parties: Parties,
    pub damage: f64,
    pub crit: bool,
    pub dice: Dice,
}

/// Takes the events of some subjects. All of one phase and subject go to the same, in order.
#[derive(Default)]
pub struct Cues {
    pub firings: Vec<Firing>,
    /// Those that failed their chance too.
    pub matched: u64,
    /// Kept while explaining.
    pub misses: Vec<Miss>,
    /// The same for each phase and subject. It tells their rolls apart.
    turns: Turns,
}

pub type Turns = FxHashMap<u64, u32>;

impl Cues {
    pub fn clear(&mut self) {
        self.firings.clear();
        self.misses.clear();
        self.turns.clear();
        self.matched = 0;
    }

    /// Between phases, it can do with another's memory for the turns.
    pub fn swap_turns(&mut self, other: &mut Turns) {
        other.clear();
        std::mem::swap(&mut self.turns, other);
    }

    pub fn add(&mut self, other: &Self) {
        self.firings.extend_from_slice(&other.firings);
        self.misses.extend_from_slice(&other.misses);
        self.matched += other.matched;
    }
}

/// A unit that an event is offered to.
#[derive(Clone, Copy)]
pub struct Listener<'a> {
    pub model: &'a Model,
    pub now: Tick,
    pub explaining: bool,
    pub sheets: &'a Sheets,
    pub row: usize,
    pub sheet: SheetId,
}

impl Cue {
    #[inline(always)]
    pub fn new(phase: Phase, on: TriggerOn, parties: Parties, damage: f64) -> Self {
        Self {
            phase,
            subject: parties.target,
            on,
            parties,
            damage,
            crit: false,
            health: [0.0; 2],
            terrain: 0,
        }
    }
}

impl Listener<'_> {
    /// Offers an event that this unit caused.
    #[inline(always)]
    pub fn caused(self, cue: Cue, out: &mut Cues) {
        self.offer([cue.parties.by.unit, cue.parties.target], cue, out);
    }

    /// Offers an event that happened to this unit.
    #[inline(always)]
    pub fn suffered(self, cue: Cue, out: &mut Cues) {
        self.offer([cue.parties.target, cue.parties.by.unit], cue, out);
    }

    #[inline(always)]
    fn offer(self, units: [UnitId; 2], cue: Cue, out: &mut Cues) {
        if self.sheets.defenses(self.sheet).listens.to(cue.on) {
            self.match_triggers(units, &cue, out);
        }
    }

    #[inline(always)]
    fn match_triggers(self, [owner, other]: [UnitId; 2], cue: &Cue, out: &mut Cues) {
        let (sheet, Cue { phase, subject, parties, damage, crit, .. }) =
            (&self.sheets[self.sheet], *cue);
        for &trigger in &sheet.triggers {
            let def = &self.model.triggers[trigger];
            if def.on != cue.on {
                continue;
            }
            let miss = |why| self.explaining.then_some(Miss { owner, trigger, other, why });
            if let Some(why) = self.hindrance(def, cue) {
                out.misses.extend(miss(why));
                continue;
            }
            let turn = out.turns.entry(phase.with(subject)).or_default();
            let dice =
                Dice::new(self.model.seed, def.salt).at(self.now, subject).with((*turn).into());
            (*turn, out.matched) = (*turn + 1, out.matched + 1);
            if dice.passes(Purpose::Fire, def.chance) {
                let owner_row = self.row as u32;
                out.firings.push(Firing {
                    phase,
                    subject,
                    trigger,
                    owner_row,
                    other,
                    parties,
                    damage,
                    crit,
                    dice,
                });
            } else if self.explaining {
                out.misses.extend(miss(Hindrance::Chance));
            }
        }
    }

    #[inline(always)]
    fn hindrance(self, def: &TriggerDef, cue: &Cue) -> Option<Hindrance> {
        // As shares: 55 / 100 is 0.55, but 0.55 × 100 is more than 55.
        let [was_below, is_below] = cue.health.map(|share| share < def.below);
        Some(if cue.parties.by.depth > def.chain {
            Hindrance::Depth(cue.parties.by.depth)
        } else if def.terrain.is_some_and(|symbol| symbol != cue.terrain) {
            Hindrance::Terrain
        } else if !def.tags.is_empty() && !def.tags.meets(cue.parties.origin.tags(self.model)) {
            Hindrance::Tags
        } else if cue.on == TriggerOn::HealthBelow && (was_below || !is_below) {
            Hindrance::Health(cue.health)
        } else {
            return None;
        })
    }
}
