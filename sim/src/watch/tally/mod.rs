//! Counts of work, and the accounts that they are kept under.

mod account;
mod counts;

pub use account::{Account, Payer, Slot, Tally};
pub use counts::Counts;
pub(crate) use counts::Damage;
