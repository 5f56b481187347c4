//! The state as bytes: for the hash, for snapshots and for finding where two states part.

mod codec;
mod difference;
mod fields;
mod individuals;
mod load;
mod parts;
mod plain;
mod save;
mod walker;

pub use difference::{Difference, difference};
pub use load::load;
pub use save::{hash, save};
