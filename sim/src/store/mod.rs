//! States and runs that are kept: checkpoints in memory, snapshots and recordings as bytes.

mod checkpoint;
mod envelope;
mod recording;
mod snapshot;
pub mod state;

pub use checkpoint::Checkpoint;
pub use envelope::RULES_VERSION;
pub use recording::Recording;
pub use snapshot::Snapshot;
