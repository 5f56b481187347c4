//! Matching events to triggers. An event is matched against the sheet that the trigger's owner had
//! before the commit; the matches fire last of all, in the order of the events.

use crate::base::ids::UnitId;
use crate::model::{Model, TriggerId, TriggerOn};
use crate::rules::agent::SheetId;
use crate::world::Parties;
use crate::world::sheets::Sheets;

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

/// An event, as triggers see it.
#[derive(Clone, Copy)]
pub struct Cue {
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

/// A trigger that matched an event. Its cooldown and its chance are yet to be tried.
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
}

/// A unit that an event is offered to.
#[derive(Clone, Copy)]
pub struct Listener<'a> {
    pub model: &'a Model,
    pub sheets: &'a Sheets,
    pub row: usize,
    pub sheet: SheetId,
}

impl Cue {
    #[inline(always)]
    pub fn new(phase: Phase, on: TriggerOn, parties: Parties, damage: f64) -> Self {
        Self { phase, subject: parties.target, on, parties, damage, health: [0.0; 2], terrain: 0 }
    }
}

impl Listener<'_> {
    /// Offers an event that this unit caused.
    #[inline(always)]
    pub fn caused(self, cue: Cue, firings: &mut Vec<Firing>) {
        self.offer(cue.parties.target, cue, firings);
    }

    /// Offers an event that happened to this unit.
    #[inline(always)]
    pub fn suffered(self, cue: Cue, firings: &mut Vec<Firing>) {
        self.offer(cue.parties.by.unit, cue, firings);
    }

    #[inline(always)]
    fn offer(self, other: UnitId, cue: Cue, firings: &mut Vec<Firing>) {
        if self.sheets.defenses(self.sheet).listens.to(cue.on) {
            self.match_triggers(other, &cue, firings);
        }
    }

    fn match_triggers(self, other: UnitId, cue: &Cue, firings: &mut Vec<Firing>) {
        let (sheet, Cue { phase, subject, parties, damage, .. }) = (&self.sheets[self.sheet], *cue);
        for &trigger in &sheet.triggers {
            let def = &self.model.triggers[trigger];
            // As shares: 55 / 100 is 0.55, but 0.55 × 100 is more than 55.
            let is_below = |health: f64| health / sheet.max_health() < def.below;
            let matches = def.on == cue.on
                && parties.by.depth <= def.chain
                && def.terrain.is_none_or(|symbol| symbol == cue.terrain)
                && (def.tags.is_empty() || def.tags.meets(parties.origin.tags(self.model)))
                && (cue.on != TriggerOn::HealthBelow
                    || (is_below(cue.health[1]) && !is_below(cue.health[0])));
            if matches {
                let owner_row = self.row as u32;
                firings.push(Firing { phase, subject, trigger, owner_row, other, parties, damage });
            }
        }
    }
}
