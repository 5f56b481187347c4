//! `[actions.NAME]`.

use super::buff::Grants;
use super::effect::Effects;
use super::formula::Quantity;
use super::index::{ActionId, AttackId, CancelTagId, CategoryId, FormulaId, KeyId, PartId, PoolId};
use super::words::words;
use glam::Vec2;

#[derive(Debug)]
pub struct ActionDef {
    pub name: String,
    pub salt: u64,
    /// At least 1.
    pub frames: u32,
    pub next: Option<ActionId>,
    pub priority: i32,
    /// 1 beside a formula.
    pub cooldown: u32,
    pub cooldown_formula: Option<FormulaId>,
    /// Absent where it is 1.
    pub rate: Option<Quantity>,
    pub costs: Vec<Cost>,
    pub when: Option<FormulaId>,
    pub charges: u32,
    /// Each `start` is below `frames`.
    pub cancels: Vec<Cancel>,
    pub commands: Vec<Command>,
    pub windows: Vec<Window>,
    pub category: Option<CategoryId>,
    pub hold: Option<KeyId>,
    pub turn: Turn,
    pub reacts: Reacts,
}

#[derive(Debug)]
pub struct Cost {
    /// Absent for health.
    pub pool: Option<PoolId>,
    pub amount: Quantity,
}

#[derive(Debug)]
pub struct Cancel {
    pub tag: CancelTagId,
    pub start: u32,
    pub priority: i32,
}

#[derive(Debug)]
pub struct Command {
    /// At least one.
    pub keys: Vec<KeyId>,
    pub within: u32,
}

words! {
    pub enum Turn { None = "none", Aim = "aim", Walk = "walk", Around = "around" }
}

/// When a reaction by category may pick this action.
#[derive(Debug, Default)]
pub struct Reacts {
    pub from: Option<Side>,
    pub min_impact: f64,
    pub guard_break: bool,
}

words! {
    pub enum Side { Front = "front", Back = "back", Left = "left", Right = "right" }
}

#[derive(Debug)]
pub struct Window {
    /// `frames = [first, last]`, with first <= last < the action's `frames`.
    pub first: u32,
    pub last: u32,
    pub attack: Option<AttackId>,
    pub attack_priority: i32,
    pub cancel: Vec<CancelTagId>,
    pub cancel_on: CancelOn,
    pub priority: i32,
    pub grants: Grants,
    /// `do`.
    pub effects: Effects,
    pub move_rate: f32,
    pub root_motion: Vec2,
    pub hurtboxes_on: Vec<PartId>,
    pub hurtboxes_off: Vec<PartId>,
    pub hurtbox_priority: Vec<(PartId, i32)>,
}

words! {
    pub enum CancelOn { Always = "always", Hit = "hit", Guarded = "guarded", HitTaken = "hit_taken" }
}
