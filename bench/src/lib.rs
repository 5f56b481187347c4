//! Benchmarks of Fracas and its peers.

pub mod builtin;
pub mod clock;
pub mod crowds;
#[cfg(feature = "peers")]
pub mod peers;
pub mod race;
