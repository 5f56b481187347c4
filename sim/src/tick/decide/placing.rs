//! Where a new unit stands, and which way it faces.

use crate::model::{Layout, Model, SpawnDef, SpawnFacing, SpawnId};
use crate::nav::Map;
use crate::rules::dice::{Dice, Purpose};
use crate::spatial::direction;
use crate::tick::shared::landing::{clear_of_walls, scattered};
use glam::Vec2;

const CLUSTER_SALT: u64 = 2;

/// The position of the unit that takes an entry's nth place, where the layout lies `at`.
pub fn position(model: &Model, (entry, at): (SpawnId, Vec2), nth: u32, dice: Dice) -> Vec2 {
    let (spawn, map) = (&model.spawns[entry], model.world.map.as_ref());
    let within = |dice| clear_of_walls(map, dice, |dice| draw(&spawn.layout, at, map, nth, dice));
    let Some(clusters) = spawn.clusters else { return within(dice) };
    // A cluster stays where it is from wave to wave.
    // Counting down from the top keeps a seed apart from every entry's number.
    let series = clusters.seed.map_or(entry.0, |seed| u32::MAX - seed);
    let cluster = u64::from(series) << 32 | u64::from(nth % clusters.count);
    let center = within(Dice::new(model.seed, CLUSTER_SALT).with(cluster));
    scattered(model, center, clusters.radius, dice)
}

pub fn facing(spawn: &SpawnDef, at: Vec2, position: Vec2, dice: Dice) -> Vec2 {
    match spawn.facing {
        SpawnFacing::Degrees(degrees) => direction(degrees),
        SpawnFacing::Random => dice.direction(Purpose::Facing),
        SpawnFacing::Inward => (at - position).normalize_or(Vec2::X),
        SpawnFacing::Outward => (position - at).normalize_or(Vec2::X),
    }
}

fn draw(layout: &Layout, at: Vec2, map: Option<&Map>, nth: u32, dice: Dice) -> Vec2 {
    let in_square = || Vec2::from([Purpose::X, Purpose::Y].map(|by| (dice.roll(by) - 0.5) as f32));
    match *layout {
        Layout::Point => at,
        Layout::Area(size) => at + size * in_square(),
        Layout::Ring { inner, outer } => {
            let [inner, outer] = [inner, outer].map(|radius| f64::from(radius) * f64::from(radius));
            let radius = (inner + (outer - inner) * dice.roll(Purpose::Y)).sqrt();
            at + dice.direction(Purpose::X) * radius as f32
        }
        Layout::Rows { first, along, across, columns } => {
            at + (first + along * (nth % columns) as f32 + across * (nth / columns) as f32)
        }
        Layout::Region(ref cells) => {
            let map = map.expect("a region is part of a map");
            let cell = cells[(dice.roll(Purpose::Cell) * cells.len() as f64) as usize];
            // Clear of the cell's edges, over which rounding might carry it.
            map.center_of(cell) + in_square() * (0.875 * map.cell_size())
        }
    }
}
