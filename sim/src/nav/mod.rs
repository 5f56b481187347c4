//! Shortest paths on Moving AI and Tiled maps.

// Within the crate also movement along walls, sight and flow fields. Knows nothing of combat.

mod benchmark;
mod error;
mod floor;
mod flow;
pub(crate) mod format;
mod grid;
mod jump;
mod map;
mod path;
mod query;
mod sight;
mod slide;
mod terrain;
#[cfg(test)]
mod tests;
mod tiles;
pub(crate) mod tmx;
mod walls;
mod way;
mod wide;

pub use benchmark::PathMap;
pub use error::MapError;
pub use grid::Cell;
pub use path::Algorithm;
pub use query::Query;

pub(crate) use floor::FloorId;
pub(crate) use flow::FlowField;
pub(crate) use grid::Grid;
pub(crate) use map::{Map, Terrain};
pub(crate) use path::PathFinder;
pub(crate) use way::{Trip, Way, Wayfinder};
