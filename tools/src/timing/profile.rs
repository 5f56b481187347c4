//! What a profile found. docs/profiling.md describes each field.

use super::census::Cause;
use super::content::ContentCost;
use super::cost::{Cost, Replayed, Why};
use super::weights::Weight;
use crate::io::results::Versioned;
use crate::timing::machine::Machine;
use crate::timing::run::Units;
use crate::timing::stats::Summary;
use fracas_sim::{Counts, Work};
use serde::Serialize;

#[derive(Clone, Debug, Serialize)]
pub struct Profile {
    pub scenario: String,
    pub seed: u64,
    pub ticks: u32,
    pub threads: usize,
    pub index: String,
    pub hash: String,
    pub machine: Machine,
    pub units: Units,
    pub work: Work,
    /// By the clock, in the quietest replay, as `stages` are.
    pub tick_ns: Summary,
    pub cost: Cost,
    pub parallelism: Parallelism,
    /// In the tick's order.
    pub stages: Vec<StageProfile>,
    pub memory: Memory,
    /// The sum of `content`: the funnel from queries to outcomes, and what followed.
    pub totals: Counts,
    /// Most effort first.
    pub content: Vec<ContentCost>,
    /// Those that `content` is estimated by.
    pub weights: Vec<Weight>,
    /// Over the whole run.
    pub causes: Vec<Cause>,
    /// Most effort first, then earlier first. The same ticks on every run.
    pub heaviest_ticks: Vec<TickProfile>,
    /// By the clock. Absent for a run of no ticks.
    pub slowest_tick: Option<TickProfile>,
    /// By its best time.
    pub costliest_tick: Option<TickProfile>,
}

impl Versioned for Profile {
    const KIND: &'static str = "profile";
    const FORMAT: u32 = 2;
}

#[derive(Clone, Debug, Serialize)]
pub struct StageProfile {
    pub stage: &'static str,
    pub ns: Summary,
    /// Of the mean tick.
    pub share: f64,
    pub parallelism: Parallelism,
}

#[derive(Clone, Copy, Debug, Serialize)]
pub struct Parallelism {
    /// The share of all threads' time that they spent at work.
    pub efficiency: f64,
    /// The share of the time in which at most one thread worked.
    pub serial_share: f64,
}

#[derive(Clone, Copy, Debug, Serialize)]
pub struct Memory {
    /// During the ticks, on all threads.
    pub allocations: u64,
    pub allocated_bytes: u64,
    pub allocations_per_tick: Summary,
    /// The process's most resident memory. Known on Linux only.
    pub peak_bytes: Option<u64>,
}

#[derive(Clone, Debug, Serialize)]
pub struct TickProfile {
    pub tick: u32,
    pub ns: u64,
    pub cost_ns: u64,
    pub why: Why,
    pub slowest_stage: &'static str,
    pub effort: u64,
    pub counts: Counts,
    pub causes: Vec<Cause>,
    #[serde(skip)]
    pub replayed: Replayed,
}
