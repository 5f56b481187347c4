//! `[brains.NAME]`.

use super::index::{ActionId, BuffId, FormulaId, KindId, StatusId};
use super::targets::{Pick, Targets};
use super::words::words;
use crate::brain::Tree;
use glam::Vec2;

#[derive(Debug)]
pub struct BrainDef {
    pub name: String,
    pub salt: u64,
    pub think: u32,
    pub sight: f32,
    pub paths: Paths,
    /// The names of the tree's first slots.
    pub blackboard: Vec<String>,
    pub tree: Tree<Leaf>,
}

words! {
    pub enum Paths { Auto = "auto", Flow = "flow", Search = "search" }
}

/// The nodes that look at the world or steer the unit.
#[derive(Clone, Copy, Debug)]
pub enum Leaf {
    Predicate(Predicate),
    Find(Find),
    /// With the `pace`: a share of the unit's speed.
    Walk(Walk, f32),
    Stop,
    Aim,
    Use(ActionId),
    UseAny,
}

#[derive(Clone, Copy, Debug)]
pub enum Predicate {
    HasTarget,
    TargetWithin(Distance),
    LineOfSight,
    Idle,
    Ready(ActionId),
    HealthBelow(Whose, f64),
    /// With the fewest `stacks`.
    HasBuff(Whose, BuffId, u32),
    HasStatus(Whose, StatusId),
    When(FormulaId),
}

words! {
    pub enum Whose { Own = "self", Target = "target" }
}

#[derive(Clone, Copy, Debug)]
pub struct Find {
    pub pick: Pick,
    /// `of`: one relation.
    pub of: Targets,
    pub within: f32,
    pub unit: Option<KindId>,
    pub below: Option<f64>,
    pub among: Option<u32>,
    pub when: Option<FormulaId>,
}

#[derive(Clone, Copy, Debug)]
pub enum Walk {
    Approach(Distance),
    Retreat(Distance),
    GoTo { point: Vec2, within: f32 },
    Wander,
}

/// From the unit's center to its target's edge.
#[derive(Clone, Copy, Debug)]
pub enum Distance {
    Length(f32),
    /// A share of the longest reach among the unit's actions that suit the target.
    OfReach(f32),
    ShortestReach,
}
