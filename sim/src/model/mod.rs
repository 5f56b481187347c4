//! A loaded scenario: every value checked, every name a small index, every time in ticks.
//!
//! A field's comment gives its key where that is not the field's name, and its default after `=`.

mod action;
mod attack;
mod brain;
mod buff;
mod effect;
mod index;
mod layout;
mod setup;
mod unit;

pub use action::*;
pub use attack::*;
pub use brain::*;
pub use buff::*;
pub use effect::*;
pub use index::*;
pub use layout::*;
pub use setup::*;
pub use unit::*;

use crate::nav::Map;
use glam::Vec2;

#[derive(Debug)]
pub struct Model {
    /// = the file's stem.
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
    /// Holds the ready-made brains, unless the file defines their names.
    pub brains: Table<BrainId, BrainDef>,

    /// Every list of effects is a run of this table.
    pub effects: Table<EffectId, Effect>,
    /// [`AttributeId::BUILT_IN`], each type's `resist_TYPE`, then `[attributes]` (`NAME = default`).
    pub attributes: Table<AttributeId, AttributeDef>,
    /// [`DamageTypeId::BUILT_IN`], then the top-level list `damage_types`.
    pub damage_types: Table<DamageTypeId, DamageTypeDef>,
    /// [`StatusId::BUILT_IN`], then `[statuses.NAME]`.
    pub statuses: Table<StatusId, StatusDef>,
    /// `neutral`, then the others in order of first spawn entry.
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
    /// Those of every unit's gear, and of every buff.
    pub fn all_traits(&self) -> impl Iterator<Item = &Traits> {
        let gear = self.units.values().iter().flat_map(|unit| &unit.gear);
        gear.map(|gear| &gear.traits).chain(self.buffs.values().iter().map(|buff| &buff.traits))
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
    /// `map`, `map_cell = 1` and `map_origin = [0, 0]`, with each `[terrain.NAME]`. It has an open
    /// cell, and every unit's center is in one.
    pub map: Option<Map>,
    /// = false.
    pub separation: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct Bounds {
    pub min: Vec2,
    pub max: Vec2,
}

/// `[rules]`.
#[derive(Debug)]
pub struct RuleChoices {
    pub armor_factor: f64,
    pub armor_constant: f64,
    pub armor_cap: f64,
    pub armor_types: Set<DamageTypeId>,
    pub armor_on_pulses: bool,
    pub resist_range: [f64; 2],
    pub mitigation_order: [Mitigation; 2],
    pub evasion_cap: f64,
    pub life_steal_from: LifeStealFrom,
    pub defense_order: [Defense; 3],
    pub invulnerable_uses_hit: bool,
    pub health_on_max_change: HealthOnMaxChange,
    /// = `"trade"`.
    pub clash: Clash,
    /// The ticks of stun after a guard break. = 30.
    pub guard_break_stun: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mitigation {
    Armor,
    Resist,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LifeStealFrom {
    Dealt,
    Raw,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Defense {
    Invulnerable,
    Counter,
    Guard,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HealthOnMaxChange {
    Ratio,
    Value,
}

/// What happens where the actions' instances of two units touch each other's owner on one tick.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Clash {
    /// Both land.
    Trade,
    /// The lower priority gets the outcome `clashed`, where no defense stops it first; equals
    /// trade. It counts in the hit record.
    Priority,
}

/// `[limits]`. Past one, the run stops. The defaults grow with n, the units that `[[spawn]]` lists.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// Blows, other effects and trigger firings a tick. = 4,000,000 + 20 n.
    pub events: u64,
    /// Live instances. = 1,000,000 + 4 n.
    pub instances: u64,
    /// Candidates a tick. = 6,000,000 + 32 n.
    pub candidates: u64,
    /// Units a tick that the index finds for an instance, and that are no candidates. They take
    /// time but no memory. = 100,000,000 + 256 n.
    pub bystanders: u64,
    /// Living units. = 1,000,000 + 2 n, at most [`Limits::MOST_UNITS`].
    pub units: u64,
}

impl Limits {
    pub const MOST_UNITS: u64 = 20_000_000;
    /// No coordinate or length in a file is larger.
    pub const FARTHEST: f32 = 1e6;
    /// No tick or span of time in a file is larger.
    pub const LONGEST: u32 = 1_000_000_000;
}

/// A definition's share in a roll. It comes from the name, so that adding a definition changes no
/// other's rolls.
pub fn salt_of(name: &str) -> u64 {
    xxhash_rust::xxh3::xxh3_64(name.as_bytes())
}
