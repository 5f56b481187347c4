//! The state as bytes: for the hash, for snapshots and for finding where two states part.

mod carry;
mod codec;
mod commands;
mod difference;
mod fields;
mod individuals;
mod journal;
mod load;
mod parts;
mod plain;
mod save;
mod translation;
mod walker;

pub use carry::carry_over;
pub use difference::{Difference, difference};
pub use journal::{Entry, Journal};
pub use load::load;
pub use save::{hash, save};
