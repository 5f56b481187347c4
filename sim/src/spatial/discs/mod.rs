//! A grid made for one question: which discs touch this one?
//!
//! It answers the same whatever order the discs came in, and at a bounded cost however they pile up.
//! Discs are sorted by size class and cell (`grid`), and a *place* is a position in that order.
//! Discs in neighboring places have nearly the same surroundings, so a *batch* of them shares one
//! search (`search`). They are then batched anew by how many neighbors they have (`regroup`).

mod buckets;
mod cells;
mod grid;
mod regroup;
mod search;
#[cfg(test)]
mod tests;

pub use grid::{DiscGrid, NO_CLASS, Packing};
pub use regroup::{GROUP, Neighbors};
pub use search::{DiscSearch, Discs};
