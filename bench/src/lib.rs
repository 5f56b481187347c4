//! Benchmarks of Fracas and its peers.
