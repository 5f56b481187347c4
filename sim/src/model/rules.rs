//! `[rules]` and `[limits]`.

use super::index::{DamageTypeId, FormulaId, Set};
use super::words::words;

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
    pub armor_formula: Option<FormulaId>,
    pub evasion_formula: Option<FormulaId>,
    pub life_steal_from: LifeStealFrom,
    pub defense_order: [Defense; 3],
    pub invulnerable_uses_hit: bool,
    pub health_on_max_change: HealthOnMaxChange,
    pub clash: Clash,
    pub guard_break_stun: u32,
    pub friendly_hits: FriendlyHits,
    pub pulls: Pulls,
    pub homing: HomingRule,
    pub walls: WallRule,
    pub steering: Steering,
    pub targeting: Targeting,
}

words! {
    pub enum Mitigation { Armor = "armor", Resist = "resist" }
    pub enum LifeStealFrom { Dealt = "dealt", Raw = "raw" }
    pub enum Defense { Invulnerable = "invulnerable", Counter = "counter", Guard = "guard" }
    pub enum HealthOnMaxChange { Ratio = "ratio", Value = "value" }
    pub enum Clash { Trade = "trade", Priority = "priority" }
}

// The first word of each is format 1's default, and the second is format 2's.
words! {
    pub enum FriendlyHits { Blows = "blows", Help = "help" }
    pub enum Pulls { Overshoot = "overshoot", Stop = "stop" }
    pub enum HomingRule { Orbit = "orbit", Arrive = "arrive" }
    pub enum WallRule { Points = "points", Bodies = "bodies" }
    pub enum Steering { Held = "held", Live = "live" }
    pub enum Targeting { Any = "any", Fit = "fit" }
}

/// `[limits]`. Past one, the run stops.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    pub events: u64,
    pub instances: u64,
    pub candidates: u64,
    pub bystanders: u64,
    pub records: u64,
    /// Living units; at most [`Limits::MOST_UNITS`].
    pub units: u64,
}

impl Limits {
    pub const MOST_UNITS: u64 = 20_000_000;
    /// No coordinate or length in a file is larger.
    pub const FARTHEST: f32 = 1e6;
    /// No other number is larger, and none that must be above 0 is smaller.
    pub const LARGEST: f64 = 1e15;
    pub const SMALLEST: f64 = 1e-6;
    /// No tick or span of time in a file is larger.
    pub const LONGEST: u32 = 1_000_000_000;
}
