//! A deterministic, parallel crowd combat simulation.

pub mod nav;
pub mod spatial;
pub mod text;
pub mod workers;
