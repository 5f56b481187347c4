//! Sweeps: a matrix of runs, its saved points, and what is made of them.

pub mod folder;
pub mod plan;
mod plot;
pub mod point;
pub mod report;
mod sheet;
pub mod summary;
