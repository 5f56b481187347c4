//! Maps, movement along walls, shortest paths and flow fields. Knows nothing of combat.

mod error;
mod flow;
mod grid;
mod jump;
mod layout;
mod map;
mod path;
mod query;
mod sight;
mod slide;
#[cfg(test)]
mod tests;

pub use error::MapError;
pub use flow::FlowField;
pub use grid::{Cell, Grid};
pub use map::{Map, RegionId, Terrain};
pub use path::{Algorithm, Path, PathFinder};
pub use query::{Query, parse_queries};
