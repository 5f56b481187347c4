//! Shapes and spatial indexes. Knows nothing of combat.
//!
//! An [`Index`] finds the rows whose bounding circles a query touches; [`Placed`] shapes then
//! settle overlap exactly. Every kind of index applies the same tests, those of `probe`, and
//! differs only in how many rows it can rule out unseen.

mod angle;
mod batch;
mod brute;
pub mod clearance;
mod discs;
mod form;
mod grid;
mod index;
mod kd_tree;
mod nearest;
mod outline;
mod probe;
mod pursuit;
mod rows;
mod rtree;
mod shape;
#[cfg(test)]
mod tests;

pub use angle::{degrees, direction};
pub use batch::{Area, Batch};
pub use discs::{DiscGrid, DiscSearch, Discs, GROUP, NO_CLASS, Neighbors, Packing};
pub use form::{Circle, Form};
pub use index::{Index, IndexConfig, IndexKind};
pub use kd_tree::{KdTree, LabeledPoint};
pub use nearest::{Nearest, Neighbor};
pub use outline::nearest_on_segment;
pub use pursuit::{depth_in_turning_circle, meeting_point, turning_radius};
pub use rows::{Answer, Footprint, Found, GROUPS, GroupMask};
pub use shape::{Placed, Shape};
