//! Answering Moving AI path queries: all of navigation that is public.

use super::error::MapError;
use super::grid::{Cell, Grid};
use super::map::{Map, Terrain};
use super::path::{Algorithm, PathFinder};
use super::query::{Query, parse_queries};
use super::{format, tmx};
use crate::base::text::decode;
use glam::Vec2;

const WATER: u8 = b'W';

/// A Moving AI `.map` file, ready for the queries of its `.scen` file.
///
/// ```
/// use fracas_sim::nav::{Algorithm, PathMap};
///
/// let mut map = PathMap::parse(b"type octile\nheight 2\nwidth 3\nmap\n.@.\n...")?;
/// let queries = map.parse_queries(b"version 1\n0 wall.map 3 2 0 0 2 0 4")?;
/// assert_eq!(map.shortest(&queries[0], Algorithm::JumpPoint), Some(4.0));
/// # Ok::<(), fracas_sim::nav::MapError>(())
/// ```
#[derive(Debug)]
pub struct PathMap {
    grid: Grid,
    /// At the size of the last query, as is `water`.
    land: Map,
    /// Made for the first query that starts on water.
    water: Option<Map>,
    finder: PathFinder,
}

impl PathMap {
    /// Reads UTF-8 or UTF-16, with any line ends. Of a Tiled `.tmx` map it reads the layers of walls.
    pub fn parse(bytes: &[u8]) -> Result<Self, MapError> {
        if let Some(cause) = format::foreign(bytes) {
            return Err(MapError::new(1, cause));
        }
        let text = text_of(bytes)?;
        let grid =
            if format::is_tiled(&text) { walls_of(&text)? } else { Grid::parse_moving_ai(&text)? };
        let land = Map::new(grid.clone(), &[], Vec2::ZERO, 1.0)?;
        Ok(Self { grid, land, water: None, finder: PathFinder::default() })
    }

    /// The width and the height that its file gives.
    pub fn size(&self) -> [u32; 2] {
        size_of(&self.grid)
    }

    /// Reads a `.scen` file, whose queries must all state one size. It need not be this map's.
    pub fn parse_queries(&self, bytes: &[u8]) -> Result<Vec<Query>, MapError> {
        parse_queries(&text_of(bytes)?)
    }

    /// The length of a shortest path, if there is one, on the map scaled to the query's size.
    /// A path keeps to land or to water. A diagonal step costs √2, and needs both cells beside it
    /// open to that path.
    pub fn shortest(&mut self, query: &Query, algorithm: Algorithm) -> Option<f64> {
        if size_of(self.land.grid()) != query.map_size {
            let sides = 1..=Grid::MAX_SIDE;
            let size = Some(query.map_size).filter(|it| it.iter().all(|it| sides.contains(it)))?;
            (self.land, self.water) = (lay(scaled(&self.grid, size), &[]), None);
        }
        let grid = self.land.grid();
        let map = match grid.contains(query.from) && grid.symbol(query.from) == WATER {
            true => self.water.get_or_insert_with(|| water_of(grid)),
            false => &self.land,
        };
        self.finder.find(map, query.from, query.to, algorithm).map(|path| path.length)
    }
}

fn size_of(grid: &Grid) -> [u32; 2] {
    [grid.width(), grid.height()]
}

/// Each cell takes the symbol under its top left corner, as in the benchmarks' own code.
fn scaled(grid: &Grid, [width, height]: [u32; 2]) -> Grid {
    let under = |Cell { x, y }| Cell { x: x * grid.width() / width, y: y * grid.height() / height };
    grid.resampled(width, height, under)
}

fn water_of(grid: &Grid) -> Map {
    let terrain = |symbol| Terrain { symbol, wall: symbol != WATER, speed: 1.0 };
    lay(grid.clone(), &(b'!'..=b'~').map(terrain).collect::<Vec<_>>())
}

fn lay(grid: Grid, terrains: &[Terrain]) -> Map {
    Map::new(grid, terrains, Vec2::ZERO, 1.0).expect("its symbols were checked as it was read")
}

/// Without a scenario there is no terrain, and so no need of tilesets.
fn walls_of(text: &str) -> Result<Grid, MapError> {
    let map = tmx::read(text, &mut |_| Ok("<tileset/>".to_owned()), &|_| None)?;
    map.lack_of_walls.map_or(Ok(map.grid), |cause| Err(MapError::new(1, cause)))
}

fn text_of(bytes: &[u8]) -> Result<String, MapError> {
    decode(bytes).map_err(|error| MapError::new(error.line, error.message))
}
