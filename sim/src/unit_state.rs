//! What can be read of a unit.

use crate::ids::UnitId;
use serde::Serialize;
use std::collections::BTreeMap;

/// A unit as it is after the last tick. It serializes to a line of `fracas run --state`.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct UnitState<'a> {
    pub id: UnitId,
    /// The name of its spawn entry, if that has one.
    pub name: Option<&'a str>,
    /// The name of its `[units.NAME]`.
    pub unit: &'a str,
    pub faction: &'a str,
    pub alive: bool,
    pub health: f64,
    pub position: [f32; 2],
    /// Degrees: 0 is +x, 90 is +y.
    pub facing: f32,
    pub action: &'a str,
    pub frame: u32,
    pub kills: u32,
    pub attributes: BTreeMap<&'a str, f64>,
    /// Each buff's stacks, summed over sources, waiting buffs included.
    pub stacks: BTreeMap<&'a str, u32>,
    pub state: Activity,
    /// The statuses that its buffs, gear and action frame give it.
    pub statuses: Vec<&'a str>,
    pub energy: f64,
    pub experience: f64,
    /// The guard stamina left.
    pub stamina: f64,
    /// What its shields can still absorb.
    pub shield: f64,
}

/// What a unit is doing: the last of these that applies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Activity {
    Idle,
    /// Walking, in its idle action.
    Moving,
    /// In any other action.
    Acting,
    /// Staggered on this tick, or stunned.
    Staggered,
    /// A knockback has yet to move it.
    KnockedBack,
    Airborne,
    Dead,
}

impl Activity {
    pub(crate) const ALL: [Self; 7] = [
        Self::Idle,
        Self::Moving,
        Self::Acting,
        Self::Staggered,
        Self::KnockedBack,
        Self::Airborne,
        Self::Dead,
    ];

    /// Its name in files and in JSON.
    pub fn name(self) -> &'static str {
        match self {
            Self::Idle => "idle",
            Self::Moving => "moving",
            Self::Acting => "acting",
            Self::Staggered => "staggered",
            Self::KnockedBack => "knocked_back",
            Self::Airborne => "airborne",
            Self::Dead => "dead",
        }
    }
}
