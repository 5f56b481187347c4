//! Answering Moving AI path queries: all of navigation that is public.

use super::error::MapError;
use super::grid::Grid;
use super::map::Map;
use super::path::{Algorithm, PathFinder};
use super::query::{Query, parse_queries};
use crate::base::text::decode;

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
    map: Map,
    finder: PathFinder,
}

impl PathMap {
    /// Reads UTF-8 or UTF-16, with any line ends.
    pub fn parse(bytes: &[u8]) -> Result<Self, MapError> {
        let grid = Grid::parse_moving_ai(&text_of(bytes)?)?;
        Ok(Self { map: Map::new(grid, &[], glam::Vec2::ZERO, 1.0)?, finder: PathFinder::default() })
    }

    /// Reads a `.scen` file, whose queries must be for a map of this size.
    pub fn parse_queries(&self, bytes: &[u8]) -> Result<Vec<Query>, MapError> {
        parse_queries(&text_of(bytes)?, self.map.grid())
    }

    /// The length of a shortest path, if there is one. A diagonal step costs √2, and needs both
    /// cells beside it open.
    pub fn shortest(&mut self, query: &Query, algorithm: Algorithm) -> Option<f64> {
        self.finder.find(&self.map, query.from, query.to, algorithm).map(|path| path.length)
    }
}

fn text_of(bytes: &[u8]) -> Result<String, MapError> {
    decode(bytes).map_err(|error| MapError::new(error.line, error.message))
}
