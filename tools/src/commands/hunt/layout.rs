//! Where a scenario's spawn entries stand, and where they may be put, in the file's own lengths.

use crate::io::failure::Failure;
use fracas_sim::{Overrides, Scenario};
use serde::Deserialize;
use serde::de::IgnoredAny;
use std::array::from_fn;

pub type Position = [f64; 2];

pub struct Layout {
    /// The lowest and the highest corner.
    pub arena: [Position; 2],
    pub entries: Vec<Spawn>,
}

/// The keys of a spawn entry that say where it is.
#[derive(Deserialize)]
pub struct Spawn {
    #[serde(default)]
    pub at: Position,
    pub name: Option<String>,
    pub unit: String,
    area: Option<Position>,
    disc: Option<f64>,
    ring: Option<[f64; 2]>,
    region: Option<IgnoredAny>,
}

#[derive(Deserialize)]
struct Placements {
    #[serde(default)]
    spawn: Vec<Spawn>,
    world: Option<World>,
}

#[derive(Deserialize)]
struct World {
    bounds: Option<[Position; 2]>,
}

impl Spawn {
    /// One that fills a region of the map has no place of its own.
    pub fn can_move(&self) -> bool {
        self.region.is_none()
    }

    fn half_size(&self) -> Position {
        let radius = self.disc.or(self.ring.map(|[_, outer]| outer)).unwrap_or(0.0);
        self.area.map_or([radius; 2], |area| area.map(|side| side / 2.0))
    }
}

impl Layout {
    pub fn of(scenario: &Scenario) -> Result<Self, Failure> {
        // TOML readers may refuse the largest seeds.
        let mut plain = Overrides::default();
        plain.seed = Some(0);
        let file: Placements =
            toml::from_str(&scenario.with(&plain)?.to_toml()).map_err(Failure::bad_input)?;
        let bounds = file.world.and_then(|world| world.bounds);
        Ok(Self { arena: bounds.unwrap_or_else(|| around(&file.spawn)), entries: file.spawn })
    }

    /// The place nearest `wanted` at which the entry stays in the arena. Past the bounds its units
    /// would pile up on the edge, which is a spike that no level has.
    pub fn confine(&self, entry: usize, wanted: Position) -> Position {
        let (entry, [low, high]) = (&self.entries[entry], self.arena);
        from_fn(|axis| {
            let half = entry.half_size()[axis];
            let (low, high) = (low[axis] + half, high[axis] - half);
            let rounded = (wanted[axis] * 1000.0).round() / 1000.0;
            if low <= high { rounded.clamp(low, high) } else { entry.at[axis] }
        })
    }
}

fn around(entries: &[Spawn]) -> [Position; 2] {
    let edge = |sign: f64, farther: fn(f64, f64) -> f64| {
        from_fn(|axis| {
            let edges = entries.iter().map(|entry| entry.at[axis] + sign * entry.half_size()[axis]);
            edges.reduce(farther).unwrap_or(0.0)
        })
    };
    [edge(-1.0, f64::min), edge(1.0, f64::max)]
}
