//! The state of a simulation: units in a hecs world, and the few things that are not units.

pub mod access;
pub mod causes;
mod columns;
pub mod command;
pub mod components;
pub mod extents;
pub mod graves;
pub mod host;
pub mod instance;
pub mod kept;
pub mod minions;
pub mod order;
mod queued;
pub mod sheets;
pub mod sparse;
mod state;
pub mod units;

pub use columns::{Exclusive, Rows};
pub use queued::{Direct, Moment, Origin, Parties, StrikeId, Summoned, Teleport};
pub use state::{Work, World};
