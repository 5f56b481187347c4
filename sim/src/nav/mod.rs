//! Shortest paths on Moving AI maps.

// Within the crate also movement along walls, sight and flow fields. Knows nothing of combat.

mod benchmark;
mod error;
mod flow;
mod grid;
mod jump;
mod map;
mod path;
mod query;
mod sight;
mod slide;
#[cfg(test)]
mod tests;
mod walls;

pub use benchmark::PathMap;
pub use error::MapError;
pub use grid::Cell;
pub use path::Algorithm;
pub use query::Query;

pub(crate) use flow::FlowField;
pub(crate) use grid::Grid;
pub(crate) use map::{Map, Terrain};
pub(crate) use path::PathFinder;
