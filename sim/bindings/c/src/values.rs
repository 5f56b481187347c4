//! The plain structs of the interface.

use crate::pointers::FracasText;
use crate::status::{Failure, FracasStatus, Outcome};
use fracas_sim::UnitId;
use fracas_sim::host::{Among, Hit, Unit};

/// Stands for no unit.
pub const FRACAS_NOBODY: u32 = 0xffff_ffff;

/// A point or a direction.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct FracasVec2 {
    pub x: f32,
    pub y: f32,
}

impl From<FracasVec2> for [f32; 2] {
    fn from(FracasVec2 { x, y }: FracasVec2) -> Self {
        [x, y]
    }
}

impl From<[f32; 2]> for FracasVec2 {
    fn from([x, y]: [f32; 2]) -> Self {
        Self { x, y }
    }
}

/// A living unit.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct FracasUnit {
    pub health: f64,
    pub max_health: f64,
    pub position: FracasVec2,
    /// A unit vector.
    pub facing: FracasVec2,
    pub id: u32,
    /// Its action's, from 0.
    pub frame: u32,
    /// For `fracas_kind_name`.
    pub kind: u16,
    /// For `fracas_faction_name`.
    pub faction: u16,
    /// For `fracas_action_name`.
    pub action: u16,
}

impl From<Unit> for FracasUnit {
    fn from(unit: Unit) -> Self {
        Self {
            health: unit.health,
            max_health: unit.max_health,
            position: unit.position.into(),
            facing: unit.facing.into(),
            id: unit.id.0,
            frame: unit.frame,
            kind: unit.kind.0,
            faction: unit.faction.0,
            action: unit.action.0,
        }
    }
}

/// A unit that a search found.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct FracasHit {
    pub unit: u32,
    /// From the search's center to its own; for a ray, how far that had gone as it touched.
    pub distance: f32,
}

impl From<Hit> for FracasHit {
    fn from(hit: Hit) -> Self {
        Self { unit: hit.unit.0, distance: hit.distance }
    }
}

/// For `FracasAmong`.
#[repr(C)]
pub enum FracasSide {
    /// Everybody.
    All = 0,
    /// Those of `faction`.
    Faction = 1,
    /// The enemies of `unit`.
    Enemies = 2,
    /// The others of the faction of `unit`.
    Allies = 3,
}

/// Whom a search looks for. All zeros is everybody.
#[repr(C)]
pub struct FracasAmong {
    /// A `FracasSide`. It says which other field is read.
    pub side: u32,
    pub unit: u32,
    pub faction: FracasText,
}

impl FracasAmong {
    pub fn get(&self) -> Outcome<Among<'_>> {
        Ok(match self.side {
            side if side == FracasSide::All as u32 => Among::All,
            side if side == FracasSide::Faction as u32 => {
                Among::Faction(self.faction.get("faction")?)
            }
            side if side == FracasSide::Enemies as u32 => Among::EnemiesOf(UnitId(self.unit)),
            side if side == FracasSide::Allies as u32 => Among::AlliesOf(UnitId(self.unit)),
            side => {
                return Err(Failure::new(FracasStatus::BadArgument, format!("{side} is no side")));
            }
        })
    }
}
