//! The map, packed for the page.

use super::columns::compress;
use fracas_sim::explain::Walls;
use serde::Serialize;
use std::collections::BTreeMap;

#[derive(Serialize)]
pub struct Ground {
    origin: [f32; 2],
    cell_size: f32,
    width: u32,
    height: u32,
    /// A byte for each cell: its symbol, or 0 for a wall.
    cells: String,
    speeds: BTreeMap<char, f32>,
}

impl Ground {
    pub fn new(walls: Walls) -> Self {
        let Walls { origin, cell_size, width, height, cells, symbols, speeds, .. } = walls;
        let byte = |(is_wall, symbol)| if is_wall { 0 } else { symbol };
        let cells = compress(&Vec::from_iter(cells.into_iter().zip(symbols).map(byte)));
        Self { origin, cell_size, width, height, cells, speeds }
    }
}
