//! A loaded scenario: every value checked, every name a small index, every time in ticks.
//!
//! A field has the meaning of its key in `load/keys.rs`. Its comment gives the key where that has
//! another name, and what the loader ensures.

mod action;
mod activity;
mod attack;
mod brain;
mod buff;
mod effect;
mod formula;
mod index;
mod layout;
mod rules;
mod setup;
mod targets;
mod unit;
mod words;

pub use action::{ActionDef, Cancel, CancelOn, Command, Cost, Reacts, Side, Turn, Window};
pub use activity::Activity;
pub use attack::{Asks, AttackBox, AttackDef, Delivery, Falloff, Homing, Reaction, ReactionOn};
pub use brain::{BrainDef, Distance, Find, Leaf, Paths, Predicate, Walk, Whose};
pub use buff::{
    AttributeDef, BuffDef, Change, DamageTypeDef, Grants, Magnitudes, Modifier, Operation, Refresh,
    StatusDef, Traits, TriggerDef, TriggerOn,
};
pub use effect::{
    Amount, Basis, Destination, Effect, EffectKind, Effects, Launch, PickBy, Picking, Place,
    Placement, Route, Summon, Ties, Toward,
};
pub use formula::{FormulaDef, Input, Party, Quantity, Stat};
pub use index::{
    ActionId, AttackId, AttributeId, BrainId, BuffId, CancelTagId, CategoryId, DamageTypeId,
    EffectId, FactionId, FormulaId, GroupId, HostEffectsId, Id, ItemId, KeyId, KindId, LayerId,
    PartId, PoolId, Set, SpawnId, StatusId, Table, TagId, TriggerId, UnitTagId, VariantId,
};
pub use layout::{Clusters, Layout, Scaling, SpawnFacing, Waves};
pub use rules::{
    Clash, Defense, FriendlyHits, HealthOnMaxChange, HomingRule, LifeStealFrom, Limits, Mitigation,
    Pulls, RuleChoices, Steering, Targeting, WallRule,
};
pub use setup::{Expectation, Expected, HostEffects, Order, ScriptEntry, SpawnDef};
pub use targets::{Pick, Targets};
pub use unit::{Brain, Gear, Hurtbox, ItemDef, PoolDef, UnitDef, Variant};
pub use words::Word;

use crate::nav::Map;
use glam::Vec2;

#[derive(Debug)]
pub struct Model {
    pub format: u32,
    pub name: String,
    pub description: String,
    pub seed: u64,
    pub ticks: u32,
    pub tick_rate: u32,
    pub world: WorldDef,
    pub rules: RuleChoices,
    pub limits: Limits,

    // These tables are sorted by name, so a lower id is a name that sorts first.
    pub units: Table<KindId, UnitDef>,
    /// Holds the built-in one-frame `idle`, unless the file defines that name.
    pub actions: Table<ActionId, ActionDef>,
    pub attacks: Table<AttackId, AttackDef>,
    pub buffs: Table<BuffId, BuffDef>,
    pub triggers: Table<TriggerId, TriggerDef>,
    pub pools: Table<PoolId, PoolDef>,
    pub items: Table<ItemId, ItemDef>,
    pub host_effects: Table<HostEffectsId, HostEffects>,
    /// Holds the ready-made brains, unless the file defines their names.
    pub brains: Table<BrainId, BrainDef>,

    /// Every list of effects is a run of this table.
    pub effects: Table<EffectId, Effect>,
    pub formulas: Table<FormulaId, FormulaDef>,
    /// [`VariantId::PLAIN`], then those of summons and spawn entries.
    pub variants: Table<VariantId, Variant>,
    /// An attribute's modifiers read only attributes of a lower rank.
    pub attribute_ranks: Table<AttributeId, usize>,
    /// [`AttributeId::BUILT_IN`], each type's `resist_TYPE`, then `[attributes]` (`NAME = default`).
    pub attributes: Table<AttributeId, AttributeDef>,
    /// [`DamageTypeId::BUILT_IN`], then the top-level list `damage_types`.
    pub damage_types: Table<DamageTypeId, DamageTypeDef>,
    /// [`StatusId::BUILT_IN`], then `[statuses.NAME]`.
    pub statuses: Table<StatusId, StatusDef>,
    /// `neutral`, then the others in order of first spawn entry, then the host's.
    pub factions: Table<FactionId, String>,
    /// Declared by the `tags` of an attack or a buff.
    pub tags: Table<TagId, String>,
    /// Declared by a window's `cancel` or by an `open_cancel`.
    pub cancel_tags: Table<CancelTagId, String>,
    /// Declared by an action's `category`.
    pub categories: Table<CategoryId, String>,
    /// [`LayerId::BUILT_IN`], then the top-level list `layers`.
    pub layers: Table<LayerId, String>,
    /// Declared by a hurtbox's `part`.
    pub parts: Table<PartId, String>,
    /// [`KeyId::BUILT_IN`], then those that a command or a `hold` names.
    pub keys: Table<KeyId, String>,

    /// In file order.
    pub spawns: Table<SpawnId, SpawnDef>,
    /// By tick, then in file order.
    pub script: Vec<ScriptEntry>,
    pub expectations: Vec<Expectation>,
}

impl Model {
    /// Those of every unit's gear, of the affixes that units draw, of the host's items, and of
    /// every buff.
    pub fn all_traits(&self) -> impl Iterator<Item = &Traits> {
        let gear = self.units.values().iter().flat_map(|unit| &unit.gear);
        let gear = gear.chain(self.variants.values().iter().flat_map(|variant| &variant.affixes));
        let gear = gear.chain(self.items.values().iter().flat_map(|item| &item.gear));
        gear.map(|gear| &gear.traits).chain(self.buffs.values().iter().map(|buff| &buff.traits))
    }

    /// Without a pool, a cost is paid in health.
    pub fn pool_name(&self, pool: Option<PoolId>) -> &str {
        pool.map_or("health", |pool| &self.pools[pool].name)
    }

    /// The tags to which some modifier is limited.
    pub fn limiting_tags(&self) -> Set<TagId> {
        let modifiers = self.all_traits().flat_map(|traits| &traits.modifiers);
        modifiers.fold(Set::EMPTY, |tags, modifier| tags | modifier.tags)
    }
}

/// `[world]`.
#[derive(Debug, Default)]
pub struct WorldDef {
    pub bounds: Option<Bounds>,
    /// `map`, `map_cell` and `map_origin`, with each `[terrain.NAME]`. It has an open
    /// cell, and every unit's center is in one.
    pub map: Option<Map>,
    pub separation: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct Bounds {
    pub min: Vec2,
    pub max: Vec2,
}

/// A definition's share in a roll. It comes from the name, so that adding a definition changes no
/// other's rolls.
pub fn salt_of(name: &str) -> u64 {
    xxhash_rust::xxh3::xxh3_64(name.as_bytes())
}
