//! What can be read of a unit.

use crate::base::ids::UnitId;
use serde::Serialize;
use std::collections::BTreeMap;

pub use crate::model::Activity;

/// A unit as it is after the last tick. It serializes to a line of `fracas run --state`.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct UnitState<'a> {
    /// Its number.
    pub id: UnitId,
    /// The name of its spawn entry, if that has one.
    pub name: Option<&'a str>,
    /// The name of its `[units.NAME]`.
    pub unit: &'a str,
    /// Its side.
    pub faction: &'a str,
    /// Only a unit with a name can be read after it dies.
    pub alive: bool,
    /// At most its `max_health`.
    pub health: f64,
    /// Its center.
    pub position: [f32; 2],
    /// Degrees: 0 is +x, 90 is +y.
    pub facing: f32,
    /// The name of the action that it plays.
    pub action: &'a str,
    /// That action's frame, from 0.
    pub frame: u32,
    /// The killing blows that it has dealt.
    pub kills: u32,
    /// Each attribute's value, with all modifiers.
    pub attributes: BTreeMap<&'a str, f64>,
    /// Each buff's stacks, summed over sources, waiting buffs included.
    pub stacks: BTreeMap<&'a str, u32>,
    /// What it is doing.
    pub state: Activity,
    /// The statuses that its buffs, gear and action frame give it.
    pub statuses: Vec<&'a str>,
    /// What it has gathered toward `max_energy`.
    pub energy: f64,
    /// What its kills have earned it.
    pub experience: f64,
    /// The guard stamina left.
    pub stamina: f64,
    /// What its shields can still absorb.
    pub shield: f64,
    /// What each of its pools holds.
    pub pools: BTreeMap<&'a str, f64>,
    /// Who summoned it, where some summon of its kind has `max_alive`, `bound` or `credit`.
    pub summoner: Option<UnitId>,
    /// The living unit whose taunt will hold it on the next tick.
    pub taunted_by: Option<UnitId>,
}
