//! `[buffs.NAME]`, `[triggers.NAME]`, and the traits that buffs share with units and gear.

use super::effect::Effects;
use super::index::{
    ActionId, AttributeId, BuffId, CategoryId, DamageTypeId, GroupId, LayerId, Set, StatusId,
    TagId, TriggerId,
};
use super::words::words;

#[derive(Debug)]
pub struct BuffDef {
    pub name: String,
    pub salt: u64,
    /// The tags of its pulses, for modifiers and trigger filters.
    pub tags: Set<TagId>,
    /// At least 1.
    pub duration: Option<u32>,
    pub traits: Traits,
    /// At least 1; goes together with `on_pulse`.
    pub period: Option<u32>,
    pub on_pulse: Effects,
    /// At least 1.
    pub max_stacks: u16,
    /// `stack_by = "source"`.
    pub stack_by_source: bool,
    pub refresh: Refresh,
    /// `pulse_phase = "reset"`.
    pub resets_pulse: bool,
    pub group: Option<GroupId>,
    pub strength: f64,
    pub replaces: bool,
    /// A shield: takes so much damage a stack, after mitigation, in place of health, oldest shield
    /// first. A reapplication fills it again. Once empty, the buff is gone after that commit.
    pub absorb: f64,
    pub absorb_types: Set<DamageTypeId>,
}

words! {
    pub enum Refresh { Reset = "reset", Keep = "keep", Extend = "extend", Carry = "carry" }
}

/// Keys that a buff, a unit, an item and an affix all take.
#[derive(Clone, Debug, Default)]
pub struct Traits {
    pub modifiers: Vec<Modifier>,
    pub grants: Grants,
    pub triggers: Vec<TriggerId>,
    /// `swaps = { ACTION = OTHER }`: wherever the first would start, by key, brain, script, `next`
    /// or force, the other does, with its own cooldown, priority and cancels. A buff's swap beats
    /// gear's, and the buff applied last beats the others.
    pub swaps: Vec<(ActionId, ActionId)>,
    /// Buffs that are refused: `immune` lists buffs and groups by name.
    pub immune: Vec<BuffId>,
}

/// Keys that windows take as well.
#[derive(Clone, Copy, Debug, Default)]
pub struct Grants {
    /// `grants`.
    pub statuses: Set<StatusId>,
    /// Attacks with any of these tags find the unit invulnerable, and such pulses do no damage.
    pub invulnerable_to: Set<TagId>,
    /// Its `guard` stops only a box whose `mask` has one of these. Empty without `guard`.
    pub guard_layers: Set<LayerId>,
}

#[derive(Clone, Debug)]
pub struct Modifier {
    pub change: Change,
    /// It counts only for attacks and pulses with any of these; empty: always. Only for damage and
    /// [`AttributeId::OFFENSE`].
    pub tags: Set<TagId>,
}

#[derive(Clone, Copy, Debug)]
pub enum Change {
    Attribute(AttributeId, Operation),
    /// `attribute = "damage"`, or `"damage_TYPE"`.
    Damage(Option<DamageTypeId>, Operation),
    /// `{ add = TYPE, flat = x }`: each hit with a damage effect on its target (one without `of`)
    /// deals one more blow, after the first such effect, of that type and base amount.
    Add {
        damage_type: DamageTypeId,
        amount: f64,
    },
    /// `{ convert = TYPE, into = OTHER, fraction = x }`: that share of an effect's base amount
    /// becomes a blow of the other type, before modifiers; shares above 1 in sum are scaled down,
    /// and nothing is converted twice. With `keep = true` the share is added, not moved.
    Convert {
        from: DamageTypeId,
        into: DamageTypeId,
        fraction: f64,
        keep: bool,
    },
}

#[derive(Clone, Copy, Debug)]
pub enum Operation {
    Flat(f64),
    Increased(f64),
    More(f64),
    Override(f64),
}

#[derive(Debug)]
pub struct AttributeDef {
    pub name: String,
    pub default: f64,
}

#[derive(Debug)]
pub struct DamageTypeDef {
    pub name: String,
    /// Absent for `true`.
    pub resistance: Option<AttributeId>,
}

/// `[statuses.NAME]`.
#[derive(Debug)]
pub struct StatusDef {
    pub name: String,
    /// Categories of action that are admitted only by force.
    pub forbids: Set<CategoryId>,
    pub stops_walking: bool,
}

#[derive(Debug)]
pub struct TriggerDef {
    pub name: String,
    pub salt: u64,
    pub on: TriggerOn,
    /// `do`.
    pub effects: Effects,
    pub chance: f64,
    pub cooldown: u32,
    pub chain: u16,
    /// It fires only for events of an attack or a pulse with any of these; empty: for all.
    pub tags: Set<TagId>,
    /// For `health_below`, which needs it; an error elsewhere.
    pub below: f64,
    /// For `terrain_enter`: the symbol of that terrain; absent: any.
    pub terrain: Option<u8>,
}

words! {
    pub enum TriggerOn {
        Hit = "hit",
        Crit = "crit",
        Kill = "kill",
        Stun = "stun",
        HitTaken = "hit_taken",
        Damaged = "damaged",
        Countered = "countered",
        Death = "death",
        HealthBelow = "health_below",
        /// A step ends on another symbol than it began on. The other party is the owner.
        TerrainEnter = "terrain_enter",
        /// The other party is the unit whose worth filled it. Filling by a trigger is no step deeper.
        EnergyFull = "energy_full",
    }
}
