//! `[actions.NAME]`.

use super::buff::Grants;
use super::effect::Effects;
use super::index::{ActionId, AttackId, CancelTagId, CategoryId, KeyId, PartId};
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
    pub cooldown: u32,
    /// Each start uses a charge, and one comes back every `cooldown` ticks.
    pub charges: u32,
    /// Each `start` is below `frames`.
    pub cancels: Vec<Cancel>,
    pub commands: Vec<Command>,
    pub windows: Vec<Window>,
    pub category: Option<CategoryId>,
    /// `hold = KEY`: it stays on its last frame while the key is down, and gives way to `next` on
    /// the first tick after its start on which the key is up.
    pub hold: Option<KeyId>,
    /// Where the unit faces as the action starts.
    pub turn: Turn,
    /// Needs a `category`.
    pub reacts: Reacts,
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
    pub enum Turn {
        None = "none",
        /// Toward the point it aims at, if any.
        Aim = "aim",
        /// The way it walks, if it does.
        Walk = "walk",
        Around = "around",
    }
}

/// When a reaction by category may pick this action. Of those that fit, one for a guard break wins,
/// then the highest `min_impact`, then one with a `from`, then the name that sorts first.
#[derive(Debug, Default)]
pub struct Reacts {
    /// The quarter around the unit in which the other party's blow or body is. Absent: any.
    pub from: Option<Side>,
    pub min_impact: f64,
    /// Only for the blow that breaks a guard.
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
    /// Added to the attack's `priority` in a clash.
    pub attack_priority: i32,
    pub cancel: Vec<CancelTagId>,
    pub cancel_on: CancelOn,
    pub priority: i32,
    pub grants: Grants,
    /// `do`.
    pub effects: Effects,
    pub move_rate: f32,
    pub root_motion: Vec2,
    /// Parts that can be struck though their hurtbox has `enabled = false`.
    pub hurtboxes_on: Vec<PartId>,
    /// Parts that cannot be struck; this beats `hurtboxes_on`.
    pub hurtboxes_off: Vec<PartId>,
    /// `{ PART = n }`: added to those hurtboxes' priority.
    pub hurtbox_priority: Vec<(PartId, i32)>,
}

words! {
    /// What must have happened on an earlier tick of this playing for a window's tags to be open.
    pub enum CancelOn {
        Always = "always",
        /// One of the playing's own instances hit.
        Hit = "hit",
        /// One of them was guarded.
        Guarded = "guarded",
        HitTaken = "hit_taken",
    }
}
