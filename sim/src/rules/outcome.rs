//! What becomes of a candidate.

use crate::base::ids::{Tick, UnitId};
use crate::model::*;
use glam::Vec2;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

/// What became of an attack that came near a unit. Contacts have `Invulnerable` and those after it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Outcome {
    /// No box touched a hurtbox that it can strike.
    Missed,
    /// The instance or the target is gone.
    Invalid,
    /// The relation is not in `targets`.
    Filtered,
    /// `max_hits` or `hit_interval` forbids it.
    Duplicate,
    /// `max_targets` is used up by others.
    Capped,
    /// The target has that status, or is `invulnerable_to` one of the attack's tags.
    Invulnerable,
    /// The target has the status `counter`.
    Countered,
    /// The target's guard covers the blow.
    Guarded,
    /// The target's own attack beat it, under `clash = "priority"`.
    Clashed,
    /// A roll against the target's `evasion` succeeded.
    Evaded,
    /// Nothing stopped it.
    Hit,
}

impl Outcome {
    /// Its name in JSON.
    pub fn name(self) -> &'static str {
        match self {
            Self::Missed => "missed",
            Self::Invalid => "invalid",
            Self::Filtered => "filtered",
            Self::Duplicate => "duplicate",
            Self::Capped => "capped",
            Self::Invulnerable => "invulnerable",
            Self::Countered => "countered",
            Self::Guarded => "guarded",
            Self::Clashed => "clashed",
            Self::Evaded => "evaded",
            Self::Hit => "hit",
        }
    }

    pub(crate) fn is_recorded(self, rules: &RuleChoices) -> bool {
        self > Self::Invulnerable || (self == Self::Invulnerable && rules.invulnerable_uses_hit)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Relation {
    Enemy,
    Ally,
    Neutral,
    Own,
}

impl Relation {
    pub fn between(source: (UnitId, FactionId), target: (UnitId, FactionId)) -> Self {
        if source.0 == target.0 {
            Self::Own
        } else if source.1 == target.1 {
            Self::Ally
        } else if source.1 == FactionId::NEUTRAL || target.1 == FactionId::NEUTRAL {
            Self::Neutral
        } else {
            Self::Enemy
        }
    }

    pub fn is_in(self, targets: Targets) -> bool {
        match self {
            Self::Enemy => targets.enemy,
            Self::Ally => targets.ally,
            Self::Neutral => targets.neutral,
            Self::Own => targets.own,
        }
    }
}

/// Whom an instance has struck.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct HitRecord {
    /// By target up to `settled`; this tick's new targets follow.
    pub entries: SmallVec<[Struck; 2]>,
    settled: u32,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Struck {
    pub target: UnitId,
    pub hits: u32,
    pub last: Tick,
}

impl HitRecord {
    /// Absent unless the targets ascend, as they do between ticks.
    pub fn of_sorted(entries: SmallVec<[Struck; 2]>) -> Option<Self> {
        let settled = entries.len() as u32;
        entries.is_sorted_by(|a, b| a.target < b.target).then_some(Self { entries, settled })
    }

    fn position(&self, target: UnitId) -> Option<usize> {
        let settled = self.entries.get(..self.settled as usize)?;
        settled.binary_search_by_key(&target, |struck| struck.target).ok()
    }

    pub fn find(&self, target: UnitId) -> Option<&Struck> {
        self.position(target).map(|at| &self.entries[at])
    }

    /// At most once a tick for each target.
    pub fn add(&mut self, target: UnitId, now: Tick) {
        match self.position(target) {
            Some(at) => {
                self.entries[at] = Struck { target, hits: self.entries[at].hits + 1, last: now }
            }
            None => self.entries.push(Struck { target, hits: 1, last: now }),
        }
    }

    /// Sorts in this tick's targets, and forgets those that no rule will ask about, so that an
    /// endless aura's record stays small.
    pub fn settle(&mut self, attack: &AttackDef, now: Tick) {
        if self.entries.len() == self.settled as usize {
            return;
        }
        let stays_put = matches!(attack.delivery, Delivery::Still | Delivery::Follow);
        if attack.max_hits == u32::MAX && attack.max_targets.is_none() && stays_put {
            self.entries.retain(|struck| now.since(struck.last) < attack.hit_interval);
        }
        self.entries.sort_unstable_by_key(|struck| struck.target);
        self.settled = self.entries.len() as u32;
    }
}

impl Struck {
    pub fn forbids(&self, attack: &AttackDef, now: Tick) -> bool {
        self.hits >= attack.max_hits || now.since(self.last) < attack.hit_interval
    }
}

/// The first defense that applies. `guard_faces_it` is asked only of a unit that guards.
pub fn defense(
    rules: &RuleChoices,
    attack: &AttackDef,
    grants: &Grants,
    guard_faces_it: impl Fn() -> bool,
) -> Option<Outcome> {
    let has = |status| grants.statuses.contains(status);
    rules.defense_order.iter().find_map(|defense| match defense {
        Defense::Invulnerable => {
            is_invulnerable(grants, attack.tags).then_some(Outcome::Invulnerable)
        }
        Defense::Counter => {
            (attack.counterable && has(StatusId::COUNTER)).then_some(Outcome::Countered)
        }
        Defense::Guard => (attack.guardable && has(StatusId::GUARD) && guard_faces_it())
            .then_some(Outcome::Guarded),
    })
}

pub fn is_invulnerable(grants: &Grants, tags: Set<TagId>) -> bool {
    grants.statuses.contains(StatusId::INVULNERABLE) || grants.invulnerable_to.meets(tags)
}

/// Whether something at `offset` from a unit lies within `arc` degrees centered on its facing.
pub fn within_arc(facing: Vec2, arc: f64, offset: Vec2) -> bool {
    /// In degrees. A facing is stored rounded, and the edge must count all the same.
    const SLACK: f64 = 1e-4;
    offset == Vec2::ZERO || degrees_off(facing, offset) <= arc / 2.0 + SLACK
}

/// The angle between a facing and `offset`, from 0 to 180.
pub fn degrees_off(facing: Vec2, offset: Vec2) -> f64 {
    let (facing, offset) = (facing.as_dvec2(), offset.as_dvec2());
    libm::atan2(facing.perp_dot(offset).abs(), facing.dot(offset)).to_degrees()
}
