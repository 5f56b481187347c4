//! What all the pictures of a scenario have in common.

use crate::load::Scenario;
use crate::nav::{Cell, Map};
use serde::Serialize;

/// The names behind a [`Picture`](crate::explain::Picture)'s numbers, and the ground under it.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Scenery {
    /// The names of `[units.NAME]`.
    pub units: Vec<String>,
    /// The names of the sides.
    pub factions: Vec<String>,
    /// The names of the actions, `idle` among them.
    pub actions: Vec<String>,
    /// The names of the attacks.
    pub attacks: Vec<String>,
    /// The least and the greatest corner.
    pub bounds: Option<[[f32; 2]; 2]>,
    /// Absent where there is no map.
    pub walls: Option<Walls>,
}

/// The walls of a map.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Walls {
    /// The map's least corner.
    pub origin: [f32; 2],
    /// The side of a cell, in world units.
    pub cell_size: f32,
    /// The cells in a row.
    pub width: u32,
    /// The rows.
    pub height: u32,
    /// Whether each cell is a wall, row by row from the origin.
    pub cells: Vec<bool>,
}

impl Scenario {
    /// The names and the walls that go with its [`Picture`](crate::explain::Picture)s.
    pub fn scenery(&self) -> Scenery {
        let model = self.model();
        Scenery {
            units: model.units.values().iter().map(|it| it.name.clone()).collect(),
            factions: model.factions.values().to_vec(),
            actions: model.actions.values().iter().map(|it| it.name.clone()).collect(),
            attacks: model.attacks.values().iter().map(|it| it.name.clone()).collect(),
            bounds: model.world.bounds.map(|bounds| [bounds.min.into(), bounds.max.into()]),
            walls: model.world.map.as_ref().map(walls),
        }
    }
}

fn walls(map: &Map) -> Walls {
    let (width, height) = (map.grid().width(), map.grid().height());
    let row = |y| (0..width).map(move |x| map.is_wall(Cell { x, y }));
    let cells = (0..height).flat_map(row).collect();
    Walls { origin: map.origin().into(), cell_size: map.cell_size(), width, height, cells }
}
