//! The one vocabulary of hits, pulses, windows, triggers and the script.

use super::formula::Quantity;
use super::index::{
    ActionId, AttackId, AttributeId, BuffId, CancelTagId, DamageTypeId, EffectId, FormulaId,
    KindId, PoolId, TagId, VariantId,
};
use super::targets::{Pick, Targets};
use super::words::words;
use glam::Vec2;

/// A run of [`Model::effects`](super::Model::effects).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Effects {
    pub start: u32,
    pub end: u32,
}

impl Effects {
    pub fn is_empty(self) -> bool {
        self.start == self.end
    }

    pub fn ids(self) -> impl Iterator<Item = EffectId> {
        (self.start..self.end).map(EffectId)
    }
}

#[derive(Debug)]
pub struct Effect {
    pub kind: EffectKind,
    /// `to = "self"`.
    pub to_self: bool,
    /// 1 beside a formula.
    pub chance: f64,
    pub chance_formula: Option<FormulaId>,
    /// It gives the one amount, distance, count or magnitude of `kind`.
    pub formula: Option<FormulaId>,
    pub when: Option<FormulaId>,
    pub pick: Option<Box<Picking>>,
}

/// `pick`.
#[derive(Debug)]
pub struct Picking {
    pub by: PickBy,
    pub count: Quantity,
    /// One relation.
    pub of: Option<Targets>,
    pub within: Option<f32>,
    pub when: Option<FormulaId>,
}

#[derive(Clone, Copy, Debug)]
pub enum PickBy {
    Best(Pick),
    Random,
    Current,
}

/// Which part of the tick carries an effect out.
#[derive(Clone, Copy, Debug)]
pub enum Route<'a> {
    Damage {
        amount: &'a Amount,
        damage_type: DamageTypeId,
        of: Basis,
    },
    Heal {
        amount: &'a Amount,
        of: Basis,
    },
    Buff(BuffId),
    Dispel(BuffId),
    /// `commit` changes something else about the recipient.
    Alter,
    Launch(&'a Launch),
    Summon(&'a Summon),
    Teleport(Destination),
}

impl Effect {
    #[inline(always)]
    pub fn route(&self) -> Route<'_> {
        match self.kind {
            EffectKind::Damage { ref amount, damage_type, of } => {
                Route::Damage { amount, damage_type, of }
            }
            EffectKind::Heal { ref amount, of } => Route::Heal { amount, of },
            EffectKind::Buff(buff, _) => Route::Buff(buff),
            EffectKind::Dispel(buff) => Route::Dispel(buff),
            EffectKind::Launch(ref launch) => Route::Launch(launch),
            EffectKind::Summon(ref summon) => Route::Summon(summon),
            EffectKind::Teleport(to) => Route::Teleport(to),
            EffectKind::Knockback { .. }
            | EffectKind::Taunt(_)
            | EffectKind::Knockup(_)
            | EffectKind::Action(_)
            | EffectKind::OpenCancel { .. }
            | EffectKind::Gain(..)
            | EffectKind::DispelTag(..)
            | EffectKind::Energy(_) => Route::Alter,
        }
    }

    /// In `on_hit`: its amount, if it is damage to the unit that is hit.
    pub fn own_blow(&self) -> Option<&Amount> {
        let Route::Damage { amount, .. } = self.route() else { return None };
        (!self.to_self && self.pick.is_none()).then_some(amount)
    }

    pub fn goes_to_source(&self) -> bool {
        self.to_self || matches!(self.kind, EffectKind::Energy(_))
    }

    /// It makes an instance, a unit or a teleport, and so needs to know where its parties stand.
    pub fn creates(&self) -> bool {
        matches!(self.route(), Route::Launch(_) | Route::Summon(_) | Route::Teleport(_))
    }

    pub fn launch(&self) -> Option<&Launch> {
        if let Route::Launch(launch) = self.route() { Some(launch) } else { None }
    }

    pub fn summon(&self) -> Option<&Summon> {
        if let Route::Summon(summon) = self.route() { Some(summon) } else { None }
    }

    /// Where it has no other party, it goes by the target of its source's brain.
    pub fn may_need_brains_target(&self) -> bool {
        match self.route() {
            Route::Launch(launch) => launch.lock || launch.toward == Toward::Lead,
            Route::Teleport(to) => {
                matches!(to, Destination::BehindTarget | Destination::At(Place::Target))
            }
            _ => false,
        }
    }
}

/// Only the loader makes one, so a kind that it does not read is dead code, and does not compile.
#[derive(Debug)]
#[deny(dead_code)]
pub enum EffectKind {
    Damage {
        amount: Amount,
        damage_type: DamageTypeId,
        of: Basis,
    },
    Heal {
        amount: Amount,
        of: Basis,
    },
    /// With its `magnitude`.
    Buff(BuffId, f64),
    /// With the most to remove.
    DispelTag(TagId, u32),
    Gain(PoolId, f64),
    Dispel(BuffId),
    Knockback {
        distance: f32,
        over: u32,
    },
    Knockup(u32),
    Launch(Launch),
    Summon(Summon),
    Action(ActionId),
    OpenCancel {
        tag: CancelTagId,
        duration: u32,
    },
    Energy(f64),
    Teleport(Destination),
    Taunt(u32),
}

/// base + `per_level` × (skill level − 1) + Σ factor × the source's attribute.
#[derive(Debug, Default)]
pub struct Amount {
    pub base: f64,
    pub per_level: f64,
    /// `scale = { ATTRIBUTE = factor }`, by attribute id. Not with `of`.
    pub scale: Vec<(AttributeId, f64)>,
}

/// `of`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Basis {
    Absolute,
    MaxHealth,
    /// `"event"` in a trigger.
    Event,
    /// `"event"` in `on_hit`.
    Hit,
}

#[derive(Debug)]
pub struct Launch {
    pub attack: AttackId,
    pub placement: Placement,
    pub spread: f32,
    pub angle: f32,
    pub toward: Toward,
    /// Only for a shot.
    pub lock: bool,
}

#[derive(Debug)]
pub struct Summon {
    pub unit: KindId,
    pub variant: VariantId,
    pub placement: Placement,
    pub lifetime: Option<u32>,
    pub ties: Ties,
}

/// What ties summoned units to their summoner.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Ties {
    /// At least 1.
    pub max_alive: Option<u32>,
    pub bound: bool,
    /// `credit = "owner"`.
    pub credits_owner: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Destination {
    At(Place),
    BehindTarget,
}

#[derive(Debug)]
pub struct Placement {
    pub at: Place,
    pub count: u32,
    pub scatter: f32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Place {
    /// `"self"`.
    Source,
    Target,
    /// The point that the source aims at; without one, the source.
    Aim,
    /// Where the instance is; only in `on_hit` and `on_end`.
    Here,
    Point(Vec2),
}

words! {
    pub enum Toward { Facing = "facing", Aim = "aim", Target = "target", Lead = "lead" }
}
