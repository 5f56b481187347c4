//! What a gate found: plain data, which is also the JSON document.

use crate::io::failure::Exit;
use serde::Serialize;

#[derive(Clone, Debug, Serialize)]
pub struct Report {
    pub format: u32,
    /// A program, a revision, a scenario or a baseline file.
    pub base: String,
    pub head: String,
    /// The gravest of the scenarios' verdicts.
    pub verdict: Verdict,
    pub scenarios: Vec<ScenarioReport>,
}

impl Report {
    pub fn new(base: String, head: String, scenarios: Vec<ScenarioReport>) -> Self {
        let verdict = scenarios.iter().map(|scenario| scenario.verdict).max().unwrap_or_default();
        Self { format: 1, base, head, verdict, scenarios }
    }
}

/// From the mildest to the gravest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    #[default]
    Pass,
    Undecided,
    Slower,
    MoreWork,
    OverBudget,
    OutcomeChanged,
}

impl Verdict {
    pub fn words(self) -> &'static str {
        match self {
            Self::Pass => "pass",
            Self::Undecided => "undecided",
            Self::Slower => "slower",
            Self::MoreWork => "more work",
            Self::OverBudget => "over budget",
            Self::OutcomeChanged => "outcome changed",
        }
    }

    pub fn failure(self) -> Option<Exit> {
        match self {
            Self::Pass => None,
            Self::Undecided => Some(Exit::Undecided),
            Self::Slower | Self::MoreWork | Self::OverBudget => Some(Exit::CheckFailed),
            Self::OutcomeChanged => Some(Exit::Diverged),
        }
    }
}

/// A part that the gate did not measure is absent.
#[derive(Clone, Debug, Default, Serialize)]
pub struct ScenarioReport {
    pub scenario: String,
    pub ticks: u32,
    pub threads: usize,
    /// The gravest of its findings.
    pub verdict: Verdict,
    pub findings: Vec<Finding>,
    pub outcome: OutcomeChange,
    pub work: Vec<CountChange>,
    pub timing: Option<Timing>,
    pub instructions: Option<CountChange>,
    pub calibration: Option<Calibration>,
    /// A shell command that gates this scenario alone.
    pub reproduce: String,
}

impl ScenarioReport {
    pub fn find(&mut self, verdict: Verdict, message: String) {
        self.verdict = self.verdict.max(verdict);
        self.findings.push(Finding { verdict, message });
    }
}

/// With the verdict `pass`, it only informs.
#[derive(Clone, Debug, Serialize)]
pub struct Finding {
    pub verdict: Verdict,
    pub message: String,
}

#[derive(Clone, Debug, Default, Serialize)]
pub struct OutcomeChange {
    /// The first tick after which the states differ; absent where none does.
    pub first_differing_tick: Option<u32>,
    pub base_hash: String,
    pub head_hash: String,
}

/// An exact total for the whole run.
#[derive(Clone, Debug, Serialize)]
pub struct CountChange {
    pub name: String,
    pub base: u64,
    pub head: u64,
}

impl CountChange {
    /// Infinite where the base has none.
    pub fn percent(&self) -> f64 {
        let gain = (i128::from(self.head) - i128::from(self.base)) as f64;
        if gain == 0.0 { 0.0 } else { 100.0 * gain / self.base as f64 }
    }
}

#[derive(Clone, Debug, Serialize)]
pub struct Timing {
    pub pairs: usize,
    /// The typical tick.
    pub median: Measure,
    /// The slowest ticks.
    pub tail: Measure,
}

#[derive(Clone, Debug, Serialize)]
pub struct Measure {
    /// `pass`, `slower` or `undecided`.
    pub verdict: Verdict,
    pub base_ns: u64,
    pub head_ns: u64,
    /// From paired ticks, so it is sharper than the ratio of the two times above.
    pub change_percent: f64,
    /// Absent until there are enough pairs.
    pub lower_percent: Option<f64>,
    pub upper_percent: Option<f64>,
    pub threshold_percent: f64,
    /// Each pair's change, in the order measured.
    pub pair_percents: Vec<f64>,
    /// The one that added most comes first.
    pub stages: Vec<StageChange>,
}

#[derive(Clone, Debug, Serialize)]
pub struct StageChange {
    pub stage: String,
    /// What it added, in percent of the base's whole tick.
    pub change_percent: f64,
}

#[derive(Clone, Debug, Serialize)]
pub struct Calibration {
    /// The pairs that a gate may take, within `--max-pairs` and `--time-limit`.
    pub affordable_pairs: usize,
    pub median: Sensitivity,
    pub tail: Sensitivity,
}

#[derive(Clone, Debug, Serialize)]
pub struct Sensitivity {
    /// Half of the pairs are off by more than this.
    pub noise_percent: f64,
    /// The share of gates on unchanged code that would end undecided.
    pub undecided_percent: f64,
    /// The smallest slowdown caught 19 times in 20; absent where none is.
    pub detectable_percent: Option<f64>,
}
