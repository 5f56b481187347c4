//! `[units.NAME]`, with its gear.

use super::attack::Reaction;
use super::buff::Traits;
use super::formula::Quantity;
use super::index::{
    ActionId, AttackId, AttributeId, BrainId, BuffId, DamageTypeId, ItemId, LayerId, PartId,
    PoolId, Set, Table, UnitTagId,
};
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
    pub tags: Set<UnitTagId>,
    /// Each once. Those that absorb do so in this order.
    pub pools: Vec<PoolId>,
}

/// What a spawn entry or a summon changes about its kind of unit.
#[derive(Debug, Default)]
pub struct Variant {
    /// Base values. A spawn entry's come after those that they read.
    pub attributes: Vec<(AttributeId, Quantity)>,
    /// `random_affixes`: at most 64, of which each unit has `draws`.
    pub affixes: Vec<Gear>,
    pub draws: u32,
}

impl Variant {
    /// The attributes of which each unit has a base value of its own.
    pub fn personal(&self) -> impl Iterator<Item = AttributeId> {
        self.attributes.iter().filter(|entry| entry.1.formula.is_some()).map(|entry| entry.0)
    }
}

/// `[pools.NAME]`.
#[derive(Debug)]
pub struct PoolDef {
    pub name: String,
    pub max: Quantity,
    pub regen: Quantity,
    pub start: f64,
    pub delay: u32,
    pub absorbs: Set<DamageTypeId>,
}

#[derive(Debug)]
pub struct Gear {
    /// Such as `unit knight`, `item sword` or `affix keen on sword`.
    pub label: String,
    pub traits: Traits,
    /// The item that it is, or that it is on.
    pub item: Option<ItemId>,
}

/// `[items.NAME]`.
#[derive(Debug)]
pub struct ItemDef {
    pub name: String,
    pub slot: Option<String>,
    /// The item and its affixes. Empty unless `host.items` lists it.
    pub gear: Vec<Gear>,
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
