//! Examples and seeded properties, over maps drawn here or made at random.

mod benchmark;
mod flow;
mod map;
mod parsing;
mod paths;
mod sight;
mod slide;
mod terrain;
mod wide;

use glam::{DVec2, Vec2};
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;

use super::{Cell, Grid, Map, Terrain};

const MUD: Terrain = Terrain { symbol: b'~', wall: false, speed: 0.2 };

fn seeded(cases: u32) -> ProptestConfig {
    let rng_seed = RngSeed::Fixed(7);
    ProptestConfig { cases, rng_seed, failure_persistence: None, ..ProptestConfig::default() }
}

fn cell(x: u32, y: u32) -> Cell {
    Cell { x, y }
}

fn placed(rows: &str, origin: Vec2, cell_size: f32) -> Map {
    Map::new(Grid::parse_ascii(rows).unwrap(), &[MUD], origin, cell_size).unwrap()
}

fn drawn(rows: &str) -> Map {
    placed(rows, Vec2::ZERO, 1.0)
}

fn draw(width: u32, height: u32, symbol: impl Fn(u32, u32) -> char) -> String {
    (0..height).map(|y| (0..width).map(|x| symbol(x, y)).collect::<String>() + "\n").collect()
}

/// From nearly empty to mostly cut off, with at least one open cell, at odd sizes and origins.
fn any_map() -> impl Strategy<Value = Map> {
    let rows = (1..24usize, 1..24usize, 0..45u32).prop_flat_map(|(width, height, walls)| {
        let symbol = (0..100u32).prop_map(move |roll| match roll {
            _ if roll < walls => '#',
            90.. => '~',
            _ => '.',
        });
        let row = prop::collection::vec(symbol, width).prop_map(String::from_iter);
        prop::collection::vec(row, height).prop_map(|rows| format!(".{}", &rows.join("\n")[1..]))
    });
    let cell_size = prop_oneof![Just(1.0f32), 0.001..0.1f32, 0.1..300.0f32];
    let offset = prop_oneof![Just(Vec2::ZERO), any_vector(30.0), any_vector(400_000.0)];
    (rows, cell_size, offset).prop_map(|(rows, size, offset)| placed(&rows, offset * size, size))
}

fn any_vector(reach: f32) -> impl Strategy<Value = Vec2> {
    (-reach..reach, -reach..reach).prop_map(Vec2::from)
}

/// Picks a point in an open cell, often on its border or corner.
fn any_spot() -> impl Strategy<Value = (Index, DVec2)> {
    let part = || prop_oneof![Just(0.0), Just(0.5), 0.0..1.0];
    (any::<Index>(), (part(), part()).prop_map(DVec2::from))
}

fn open_cells(map: &Map) -> Vec<Cell> {
    map.grid().cells().filter(|&cell| !map.is_wall(cell)).collect()
}

fn corner_of(cell: Cell) -> DVec2 {
    DVec2::new(cell.x.into(), cell.y.into())
}

fn open_point(map: &Map, (pick, within): (Index, DVec2)) -> Vec2 {
    let cell = *pick.get(&open_cells(map));
    let point = map.to_world(corner_of(cell) + within);
    if map.is_open_at(point) { point } else { map.center_of(cell) }
}

/// The distance in cells to the nearest wall or edge, by trying them all.
fn wall_distance(map: &Map, p: Vec2) -> f64 {
    let point = map.to_cells(p);
    let far_corner = corner_of(cell(map.grid().width(), map.grid().height()));
    let walls = map.grid().cells().filter(|&cell| map.is_wall(cell)).map(corner_of);
    let distances = walls.map(|corner| point.distance(point.clamp(corner, corner + 1.0)));
    distances.fold(point.min(far_corner - point).min_element(), f64::min)
}
