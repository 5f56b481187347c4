//! Effects on their way, and whose they are.

use super::causes::{Causes, Link};
use crate::base::ids::{Tick, UnitId};
use crate::model::{ActionId, AttackId, BuffId, Effect, EffectId, FactionId, KindId, Model, Set};
use crate::model::{HostEffectsId, TagId, Ties, TriggerId, VariantId};
use crate::rules::agent::{Agent, CauseId};
use crate::rules::dice::Dice;
use glam::Vec2;

/// An instance's number on one tick, from `query` on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct StrikeId(pub u32);

/// Whose effect something is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    Hit(AttackId, StrikeId),
    Pulse(BuffId),
    Script,
    Host(HostEffectsId),
    Window(ActionId),
    Trigger(TriggerId),
    End(AttackId),
    /// A buff's `on_apply` and `on_expire`.
    Apply(BuffId),
    Expire(BuffId),
}

/// The parties of an effect.
#[derive(Clone, Copy, Debug)]
pub struct Parties {
    pub by: Agent,
    /// The effect's target, also where it goes `to = "self"`.
    pub target: UnitId,
    pub origin: Origin,
}

/// An effect that needs no contact, and whose `chance` has passed.
#[derive(Clone, Copy, Debug)]
pub struct Direct {
    pub effect: EffectId,
    pub parties: Parties,
    /// What `of = "event"` means.
    pub event: f64,
    /// Blank unless its list has a formula.
    pub moment: Moment,
}

/// What an effect's formulas know of its occasion, besides `event`.
#[derive(Clone, Copy, Debug, Default)]
pub struct Moment {
    pub dice: Dice,
    pub magnitude: f64,
    pub crit: bool,
}

impl Moment {
    pub const NONE: Self = Self { dice: Dice(0), magnitude: 0.0, crit: false };

    #[inline(always)]
    pub fn of(dice: Dice) -> Self {
        Self { dice, ..Self::NONE }
    }
}

impl Direct {
    /// One that no formula and no event has a say in.
    #[inline(always)]
    pub fn plain(effect: EffectId, parties: Parties) -> Self {
        Self { effect, parties, event: 0.0, moment: Moment::NONE }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Summoned {
    pub summoner: UnitId,
    pub kind: KindId,
    pub faction: FactionId,
    pub position: Vec2,
    pub scatter: f32,
    pub facing: Vec2,
    pub lifetime: Option<u32>,
    pub ties: Ties,
    pub variant: VariantId,
    /// The summoner, where the variant's formulas may read it.
    pub by: Option<Agent>,
    pub cause: CauseId,
}

/// A unit that the next `move` puts somewhere else.
#[derive(Clone, Copy, Debug)]
pub struct Teleport {
    pub unit: UnitId,
    pub source: UnitId,
    pub to: Vec2,
}

impl Parties {
    /// The chain of causes of whatever this effect or event leads to.
    #[inline]
    pub fn cause(&self, causes: &mut Causes, now: Tick) -> CauseId {
        let link = match self.origin {
            Origin::Hit(attack, _) => Link::Attack(attack),
            Origin::Pulse(buff) => Link::Buff(buff),
            // The others were added as they were queued.
            _ => return self.by.cause,
        };
        causes.extend(self.by.cause, link, now, self.by.unit)
    }

    pub fn recipient(&self, effect: &Effect) -> UnitId {
        if effect.goes_to_source() { self.by.unit } else { self.target }
    }
}

impl Origin {
    pub fn attack(self) -> Option<AttackId> {
        match self {
            Self::Hit(attack, _) | Self::End(attack) => Some(attack),
            _ => None,
        }
    }

    /// Its kind in events, and the definition behind it.
    pub fn names(self, model: &Model) -> (&'static str, Option<&str>) {
        match self {
            Self::Hit(attack, _) => ("hit", Some(&model.attacks[attack].name)),
            Self::End(attack) => ("end", Some(&model.attacks[attack].name)),
            Self::Pulse(buff) => ("pulse", Some(&model.buffs[buff].name)),
            Self::Apply(buff) => ("apply", Some(&model.buffs[buff].name)),
            Self::Expire(buff) => ("expire", Some(&model.buffs[buff].name)),
            Self::Script => ("script", None),
            Self::Host(list) => ("host", Some(&model.host_effects[list].name)),
            Self::Window(action) => ("window", Some(&model.actions[action].name)),
            Self::Trigger(trigger) => ("trigger", Some(&model.triggers[trigger].name)),
        }
    }

    pub fn tags(self, model: &Model) -> Set<TagId> {
        match (self.attack(), self) {
            (Some(attack), _) => model.attacks[attack].tags,
            (_, Self::Pulse(buff) | Self::Apply(buff) | Self::Expire(buff)) => {
                model.buffs[buff].tags
            }
            _ => Set::EMPTY,
        }
    }
}
