//! `[[spawn]]`, `[[script]]`, `[host.effects]` and `[[expect]]`.

use super::activity::Activity;
use super::effect::Effects;
use super::index::{
    ActionId, AttributeId, BuffId, FactionId, KeyId, KindId, PoolId, SpawnId, VariantId,
};
use super::layout::{Clusters, Layout, SpawnFacing, Waves};
use crate::base::ids::Tick;
use glam::Vec2;

#[derive(Debug)]
pub struct SpawnDef {
    pub unit: KindId,
    pub variant: VariantId,
    pub faction: FactionId,
    /// Only where `count` is 1.
    pub name: Option<String>,
    pub at: Vec2,
    /// A named entry that spawns no later. If it is written after this one, it has no `around`.
    pub around: Option<SpawnId>,
    pub facing: SpawnFacing,
    pub tick: Tick,
    pub count: u32,
    pub layout: Layout,
    pub clusters: Option<Clusters>,
    pub waves: Option<Waves>,
    pub keep: bool,
    /// Below the idle action's `frames`; absent for `"random"`.
    pub frame: Option<u32>,
}

#[derive(Debug)]
pub struct ScriptEntry {
    pub tick: Tick,
    /// A named spawn.
    pub unit: SpawnId,
    pub order: Order,
}

/// An entry has exactly one of these keys.
#[derive(Debug)]
pub enum Order {
    Action(ActionId),
    Keys(Vec<KeyId>),
    Hold(Vec<KeyId>),
    Release(Vec<KeyId>),
    /// Degrees; absent for `"stop"`.
    Walk(Option<f32>),
    Face(f32),
    Aim(Vec2),
    Do {
        effects: Effects,
        target: SpawnId,
    },
}

/// A list of effects that a host applies by name.
#[derive(Debug)]
pub struct HostEffects {
    pub name: String,
    pub salt: u64,
    pub effects: Effects,
}

/// One value that an `[[expect]]` entry names; an entry has at least one.
#[derive(Debug)]
pub struct Expectation {
    /// Below the file's `ticks`.
    pub tick: Tick,
    pub unit: SpawnId,
    pub expected: Expected,
    pub file: String,
    pub line: usize,
}

#[derive(Debug)]
pub enum Expected {
    Alive(bool),
    Health(f64),
    Position([f64; 2]),
    Facing(f64),
    Action(ActionId),
    Frame(u32),
    Kills(u32),
    Attribute(AttributeId, f64),
    Stacks(BuffId, u32),
    Pool(PoolId, f64),
    /// `state`.
    Activity(Activity),
    Energy(f64),
    Experience(f64),
    Stamina(f64),
    Shield(f64),
}
