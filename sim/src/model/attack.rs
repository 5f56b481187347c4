//! `[attacks.NAME]`.

use super::effect::Effects;
use super::index::{ActionId, CategoryId, LayerId, Set, TagId};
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
    /// Effects where a free instance ends, timed as a trigger's are; their target is the source.
    pub on_end: Effects,
    pub targets: Targets,
    pub delivery: Delivery,
    /// Its flight or ray does not end at a wall.
    pub through_walls: bool,
    /// It touches no unit whose center a wall hides from it.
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
    /// After a hit, by a free instance too, the target's frame holds for so many ticks.
    pub victim_hit_stop: u32,
    /// The guard stamina that it uses up when guarded. The blow that leaves none is still guarded,
    /// but breaks the guard: a stagger with `guard_break_stun`, and full stamina again.
    pub guard_damage: f64,
    /// For clashes.
    pub priority: i32,
    /// For reactions by category.
    pub impact: f64,
    pub reactions: Vec<Reaction>,
}

/// A shape, with `mask`: the layers it touches.
#[derive(Debug)]
pub struct AttackBox {
    pub shape: Shape,
    pub mask: Set<LayerId>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Targets {
    pub enemy: bool,
    pub ally: bool,
    pub neutral: bool,
    pub own: bool,
}

/// How an instance moves. The keys of two variants do not go together.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Delivery {
    Still,
    /// `follow = true`: a free instance that stands where its source does, and ends at its death.
    Follow,
    /// `speed` and `range`, both above 0. Its boxes are circles.
    Flight {
        speed: f32,
        range: f32,
        homing: Option<Homing>,
    },
    /// `ray = length`: its boxes, which are circles (of radius 0 too), are swept that far along its
    /// facing on each tick of its life, as in flight. It works for an action's instance too.
    Ray {
        length: f32,
    },
    /// `jumps` (at least 1), `jump_range` and `jump_scale`; not with `max_targets` or
    /// `falloff`. A free instance strikes the nearest target in its boxes. On each following tick
    /// it strikes, from where it struck last, the nearest new target within `range`, with damage
    /// times `scale` once more. It ends where it strikes nobody. An action's instance ignores this.
    Jumps {
        jumps: u32,
        range: f32,
        scale: f64,
    },
}

/// Before each step it turns toward the nearest center that it may target and has not struck, as
/// the units stood at the start of the tick.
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
///
/// Of all that one unit is asked in a tick and can do, the highest priority wins, then the earlier
/// contact, then the attack's before the hurtbox's, then the first listed. A target with
/// `super_armor` does not react to a `hit`.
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
