//! A grid made for one question: which discs touch this one?
//!
//! It answers the same whatever order the discs came in, and at a bounded cost however they pile up.
//! Discs are sorted by size class and cell (`grid`), and a *place* is a position in that order.
//! Discs in neighboring places have nearly the same surroundings, so a *batch* of them shares one
//! search (`search`).

mod buckets;
mod cells;
mod grid;
mod search;
#[cfg(test)]
mod tests;

pub use grid::{DiscGrid, NO_CLASS};
pub use search::{Discs, Neighbors};
