//! What becomes of a candidate.

use crate::base::ids::UnitId;
use crate::model::{
    AttackDef, Defense, FactionId, Grants, RuleChoices, Set, StatusId, TagId, Targets,
};
use glam::Vec2;
use serde::Serialize;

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

/// Why a defense that a unit has does not stop an attack.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bypass {
    /// It is invulnerable only to tags that the attack lacks.
    OtherTags,
    Uncounterable,
    Unguardable,
    /// No box that touches is on the guard's layers.
    OtherLayers,
    OutsideArc,
}

/// How a blow stands to a guard.
pub struct GuardTest<F> {
    pub on_its_layers: bool,
    /// Asked only where it decides.
    pub is_within_arc: F,
}

/// What one defense makes of an attack. Absent where the unit does not have it.
pub fn try_defense(
    defense: Defense,
    attack: &AttackDef,
    grants: &Grants,
    guard: &GuardTest<impl Fn() -> bool>,
) -> Option<Result<Outcome, Bypass>> {
    let has = |status| grants.statuses.contains(status);
    Some(match defense {
        Defense::Invulnerable if is_invulnerable(grants, attack.tags) => Ok(Outcome::Invulnerable),
        Defense::Invulnerable if grants.invulnerable_to.is_empty() => return None,
        Defense::Invulnerable => Err(Bypass::OtherTags),
        Defense::Counter if !has(StatusId::COUNTER) => return None,
        Defense::Counter if !attack.counterable => Err(Bypass::Uncounterable),
        Defense::Counter => Ok(Outcome::Countered),
        Defense::Guard if !has(StatusId::GUARD) => return None,
        Defense::Guard if !attack.guardable => Err(Bypass::Unguardable),
        Defense::Guard if !guard.on_its_layers => Err(Bypass::OtherLayers),
        Defense::Guard if !(guard.is_within_arc)() => Err(Bypass::OutsideArc),
        Defense::Guard => Ok(Outcome::Guarded),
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
