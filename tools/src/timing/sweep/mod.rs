//! Sweeps: a matrix of runs, its saved points, and their summary.

pub mod folder;
pub mod plan;
pub mod point;
pub mod summary;
