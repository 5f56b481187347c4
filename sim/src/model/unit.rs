//! `[units.NAME]`, with its gear.

use super::attack::Reaction;
use super::buff::Traits;
use super::index::{ActionId, AttackId, AttributeId, BrainId, BuffId, LayerId, PartId, Set, Table};
use crate::spatial::Shape;

#[derive(Debug)]
pub struct UnitDef {
    pub name: String,
    pub radius: f32,
    /// For separation. Above 0.
    pub mass: f32,
    pub pushable: bool,
    /// Every attribute's base value.
    pub attributes: Table<AttributeId, f64>,
    /// From 1 to 64 of them.
    pub hurtboxes: Vec<Hurtbox>,
    pub idle: ActionId,
    pub actions: Vec<ActionId>,
    pub buffs: Vec<BuffId>,
    /// The unit's own traits; then those of each item in `equipment`, each before its affixes'.
    pub gear: Vec<Gear>,
    pub brain: Option<Brain>,
    pub skill_levels: Vec<(AttackId, u32)>,
    /// The weight of its `rarity`, from `[rules] rarity_weights`.
    pub rarity_weight: f64,
    pub experience: f64,
    pub invulnerable_after_hit: u32,
}

#[derive(Debug)]
pub struct Gear {
    /// Such as `unit knight`, `item sword` or `affix keen on sword`.
    pub label: String,
    pub traits: Traits,
}

#[derive(Debug)]
pub struct Hurtbox {
    pub shape: Shape,
    pub part: Option<PartId>,
    pub multiplier: f64,
    pub priority: i32,
    pub layers: Set<LayerId>,
    pub enabled: bool,
    pub reactions: Vec<Reaction>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Brain {
    Drift,
    Tree(BrainId),
}
