//! What Fracas's tick is measured against.

pub mod bevy;
