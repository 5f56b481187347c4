//! `[attacks.NAME]`.

use super::effect::Effects;
use super::index::{ActionId, CategoryId, LayerId, Set, TagId};
use super::targets::Targets;
use super::words::words;
use crate::spatial::Shape;

#[derive(Debug)]
pub struct AttackDef {
    pub name: String,
    pub salt: u64,
    pub tags: Set<TagId>,
    /// From 1 to 64 of them.
    pub boxes: Vec<AttackBox>,
    pub on_hit: Effects,
    pub on_end: Effects,
    pub targets: Targets,
    pub delivery: Delivery,
    pub through_walls: bool,
    pub stopped_by_walls: bool,
    /// `"forever"` is `u32::MAX`.
    pub duration: u32,
    /// `"unlimited"` is `u32::MAX`.
    pub max_hits: u32,
    pub hit_interval: u32,
    pub max_targets: Option<u32>,
    pub falloff: Falloff,
    /// `falloff_to = "edge"`, as against `"center"`.
    pub falloff_to_edge: bool,
    pub guardable: bool,
    pub counterable: bool,
    pub poise_damage: f64,
    pub stun: u32,
    pub hit_stop: u32,
    pub victim_hit_stop: u32,
    pub guard_damage: f64,
    pub priority: i32,
    pub impact: f64,
    pub reactions: Vec<Reaction>,
}

/// A shape, with `mask`: the layers it touches.
#[derive(Debug)]
pub struct AttackBox {
    pub shape: Shape,
    pub mask: Set<LayerId>,
}

/// How an instance moves. The keys of two variants do not go together.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Delivery {
    Still,
    Follow,
    /// `speed` is in degrees a second.
    Orbit {
        radius: f32,
        speed: f32,
    },
    /// `speed` and `range`, both above 0. Its boxes are circles.
    Flight {
        speed: f32,
        range: f32,
        homing: Option<Homing>,
    },
    /// Its boxes are circles.
    Ray {
        length: f32,
    },
    /// `jumps` (at least 1), `jump_range` and `jump_scale`; not with `max_targets` or `falloff`.
    Jumps {
        jumps: u32,
        range: f32,
        scale: f64,
    },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Homing {
    /// `homing`: the most degrees a second.
    pub turn_rate: f32,
    /// `homing_range`.
    pub range: f32,
}

words! {
    pub enum Falloff { None = "none", Linear = "linear", Quadratic = "quadratic" }
}

/// One of the `reactions` of an attack or a hurtbox: a forced request for the next tick.
#[derive(Debug)]
pub struct Reaction {
    pub on: ReactionOn,
    /// `who = "attacker"`, as against `"target"`.
    pub by_attacker: bool,
    pub asks: Asks,
    pub priority: i32,
}

words! {
    pub enum ReactionOn {
        Hit = "hit",
        Guarded = "guarded",
        Countered = "countered",
        Evaded = "evaded",
        Clashed = "clashed",
    }
}

#[derive(Clone, Copy, Debug)]
pub enum Asks {
    /// `action = NAME`.
    Action(ActionId),
    /// `category = NAME`: the best fit by [`Reacts`](super::Reacts) among the unit's `actions`.
    Category(CategoryId),
}
