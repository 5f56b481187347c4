//! What a contender's process writes, each as a line of JSON: its load time in milliseconds, then
//! a list of [`Sample`]s for each count of ticks that it reads, and at the end of input its
//! [`Ending`].

use serde::{Deserialize, Serialize};

/// One tick.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Sample {
    /// With the reading of events and the hash, where those are asked for.
    pub tick_ms: f64,
    pub hits: u64,
    pub stage_ms: Option<[f64; 8]>,
    pub hash_ms: Option<f64>,
    pub allocations: Option<usize>,
}

#[derive(Serialize, Deserialize)]
pub struct Ending {
    pub peak_mb: Option<f64>,
    /// Of the last state. The peer has none.
    pub hash: Option<String>,
}
