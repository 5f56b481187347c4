//! `[buffs.NAME]`, `[triggers.NAME]`, and the traits that buffs share with units and gear.

use super::effect::Effects;
use super::index::{
    ActionId, AttributeId, BuffId, CategoryId, DamageTypeId, FormulaId, GroupId, LayerId, Set,
    StatusId, TagId, TriggerId,
};
use super::words::words;

#[derive(Debug)]
pub struct BuffDef {
    pub name: String,
    pub salt: u64,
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
    pub absorb: f64,
    pub absorb_types: Set<DamageTypeId>,
    pub absorb_priority: i32,
    /// Those of `duration`, `period` and `absorb`, whose fields then hold 1.
    pub formulas: [Option<FormulaId>; 3],
    pub magnitudes: Magnitudes,
    /// `expire = "each"`. It has a `duration`.
    pub expires_each: bool,
    pub on_apply: Effects,
    pub on_expire: Effects,
    /// One of its formulas reads `magnitude`.
    pub keeps_magnitude: bool,
}

words! {
    pub enum Refresh { Reset = "reset", Keep = "keep", Extend = "extend", Carry = "carry" }
    pub enum Magnitudes { Latest = "latest", Strongest = "strongest", Sum = "sum" }
}

/// Keys that a buff, a unit, an item and an affix all take.
#[derive(Clone, Debug, Default)]
pub struct Traits {
    pub modifiers: Vec<Modifier>,
    pub grants: Grants,
    pub triggers: Vec<TriggerId>,
    pub swaps: Vec<(ActionId, ActionId)>,
    /// Buffs that are refused: `immune` lists buffs and groups by name.
    pub immune: Vec<BuffId>,
}

/// Keys that windows take as well.
#[derive(Clone, Copy, Debug, Default)]
pub struct Grants {
    /// `grants`.
    pub statuses: Set<StatusId>,
    pub invulnerable_to: Set<TagId>,
    /// Its `guard` stops only a box whose `mask` has one of these. Empty without `guard`.
    pub guard_layers: Set<LayerId>,
}

#[derive(Clone, Copy, Debug)]
pub struct Modifier {
    pub change: Change,
    /// Empty, unless it changes damage or one of [`AttributeId::OFFENSE`].
    pub tags: Set<TagId>,
    /// It gives the amount of `change`.
    pub formula: Option<FormulaId>,
    pub when: Option<FormulaId>,
    /// It counts for one blow at a time, and is no part of an attribute.
    pub is_per_blow: bool,
}

impl Modifier {
    pub fn formulas(&self) -> impl Iterator<Item = FormulaId> {
        self.when.into_iter().chain(self.formula)
    }
}

#[derive(Clone, Copy, Debug)]
pub enum Change {
    Attribute(AttributeId, Operation),
    /// `attribute = "damage"`, or `"damage_TYPE"`.
    Damage(Option<DamageTypeId>, Operation),
    /// `{ add = TYPE, flat = x }`.
    Add {
        damage_type: DamageTypeId,
        amount: f64,
    },
    /// `{ penetrate = TYPE, flat = x }`.
    Penetrate {
        damage_type: DamageTypeId,
        amount: f64,
    },
    /// `{ convert = TYPE, into = OTHER, fraction = x }`.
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

impl Change {
    /// What it does to the sum of its like.
    pub fn operation(self) -> Operation {
        match self {
            Self::Attribute(_, operation) | Self::Damage(_, operation) => operation,
            Self::Add { amount, .. } | Self::Penetrate { amount, .. } => Operation::Flat(amount),
            Self::Convert { fraction, .. } => Operation::Flat(fraction),
        }
    }

    /// The same change, by another amount.
    pub fn by(mut self, value: f64) -> Self {
        use Operation::{Flat, Increased, More, Override};
        match &mut self {
            Self::Attribute(_, operation) | Self::Damage(_, operation) => {
                let (Flat(amount) | Increased(amount) | More(amount) | Override(amount)) =
                    operation;
                *amount = value;
            }
            Self::Add { amount, .. }
            | Self::Penetrate { amount, .. }
            | Self::Convert { fraction: amount, .. } => *amount = value,
        }
        self
    }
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
    pub when: Option<FormulaId>,
    pub chance: f64,
    pub cooldown: u32,
    pub chain: u16,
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
        TerrainEnter = "terrain_enter",
        EnergyFull = "energy_full",
    }
}
