//! The state as bytes: its hash, snapshots, and what every stored file has in common.

pub mod envelope;
mod error;
mod snapshot;
pub mod state;

pub use envelope::RULES_VERSION;
pub use error::FileError;
pub use snapshot::Snapshot;
