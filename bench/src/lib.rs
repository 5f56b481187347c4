//! Benchmarks of Fracas and its peers.

pub mod crowds;
#[cfg(feature = "peers")]
pub mod peers;
