//! What all the pictures of a scenario have in common.

use crate::load::Scenario;
use crate::nav::{Cell, Map};
use serde::Serialize;
use std::collections::BTreeMap;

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
    /// Each cell's symbol, in the same order.
    pub symbols: Vec<u8>,
    /// The symbol of each kind of open ground, with its factor on walking.
    pub speeds: BTreeMap<char, f32>,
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

    /// The names that its keys may take, built-in ones included, by their sort.
    #[doc(hidden)]
    pub fn vocabulary(&self) -> BTreeMap<&'static str, Vec<String>> {
        fn names<T>(all: &[T], name: fn(&T) -> &String) -> Vec<String> {
            all.iter().map(name).cloned().collect()
        }
        let model = self.model();
        BTreeMap::from([
            ("attributes", names(model.attributes.values(), |it| &it.name)),
            ("brains", names(model.brains.values(), |it| &it.name)),
            ("damage_types", names(model.damage_types.values(), |it| &it.name)),
            ("pools", names(model.pools.values(), |it| &it.name)),
            ("statuses", names(model.statuses.values(), |it| &it.name)),
            ("cancel_tags", model.cancel_tags.values().to_vec()),
            ("categories", model.categories.values().to_vec()),
            ("keys", model.keys.values().to_vec()),
            ("layers", model.layers.values().to_vec()),
            ("parts", model.parts.values().to_vec()),
            ("tags", model.tags.values().to_vec()),
        ])
    }
}

fn walls(map: &Map) -> Walls {
    let (width, height) = (map.grid().width(), map.grid().height());
    let (mut cells, mut symbols, mut speeds) = (Vec::new(), Vec::new(), BTreeMap::new());
    for cell in (0..height).flat_map(|y| (0..width).map(move |x| Cell { x, y })) {
        let (is_wall, symbol) = (map.is_wall(cell), map.grid().symbol(cell));
        if !is_wall {
            speeds.entry(symbol.into()).or_insert_with(|| map.speed_at(map.center_of(cell)));
        }
        cells.push(is_wall);
        symbols.push(symbol);
    }
    let (origin, cell_size) = (map.origin().into(), map.cell_size());
    Walls { origin, cell_size, width, height, cells, symbols, speeds }
}
