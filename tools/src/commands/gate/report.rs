//! What a gate found: plain data, which is also the JSON document.

use crate::io::failure::Exit;
use crate::io::output::hex;
use fracas_sim::Content;
use serde::Serialize;
use std::cmp::Reverse;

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

    pub fn gravest_first(&self) -> impl Iterator<Item = &ScenarioReport> {
        let mut scenarios = Vec::from_iter(&self.scenarios);
        scenarios.sort_by_key(|scenario| Reverse(scenario.verdict));
        scenarios.into_iter()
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
    /// The gravest first.
    pub findings: Vec<Finding>,
    /// For a scenario that is new or gone.
    pub only_in: Option<Side>,
    pub outcome: OutcomeChange,
    pub work: Vec<CountChange>,
    pub content: Option<ContentChange>,
    pub timing: Option<Timing>,
    pub instructions: Option<CountChange>,
    pub calibration: Option<Calibration>,
    /// A shell command that gates this scenario alone.
    pub reproduce: String,
}

impl ScenarioReport {
    pub fn find(&mut self, verdict: Verdict, message: String) {
        self.add(Finding::new(verdict, message));
    }

    pub fn add(&mut self, finding: Finding) {
        self.verdict = self.verdict.max(finding.verdict);
        let place = self.findings.partition_point(|earlier| earlier.verdict >= finding.verdict);
        self.findings.insert(place, finding);
    }

    /// `more` goes on from the sentence that says so.
    pub fn is_only_in(&mut self, side: Side, more: &str) {
        self.only_in = Some(side);
        self.find(Verdict::Pass, format!("the scenario is {}{more}", side.alone()));
    }
}

#[derive(Clone, Copy, Debug, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Side {
    Base,
    Head,
}

impl Side {
    /// What a scenario is that only this side has.
    pub fn alone(self) -> &'static str {
        match self {
            Self::Base => "gone",
            Self::Head => "new",
        }
    }
}

/// With the verdict `pass`, it only informs.
#[derive(Clone, Debug, Serialize)]
pub struct Finding {
    pub verdict: Verdict,
    pub message: String,
    /// Of the head: the edit that is the likeliest cause, or else the definition.
    pub file: Option<String>,
    pub line: Option<usize>,
    pub definition: Option<Content>,
}

impl Finding {
    pub fn new(verdict: Verdict, message: String) -> Self {
        Self { verdict, message, file: None, line: None, definition: None }
    }

    /// A place without a line is an override, and no file.
    pub fn at(self, place: Option<(String, Option<usize>)>) -> Self {
        let (file, line) = place.and_then(|(file, line)| Some((file, line?))).unzip();
        Self { file, line, ..self }
    }

    pub fn about(self, definition: Option<Content>) -> Self {
        Self { definition, ..self }
    }
}

#[derive(Clone, Debug, Default, Serialize)]
pub struct OutcomeChange {
    /// The first tick after which the states differ; absent where none does.
    pub first_differing_tick: Option<u32>,
    pub base_hash: String,
    pub head_hash: String,
}

impl OutcomeChange {
    /// From the state after each tick. Runs of different lengths differ where the shorter one ends, at
    /// the latest.
    pub fn between(base: Option<&[u64]>, head: &[u64]) -> Self {
        let last = |hashes: &[u64]| hashes.last().copied().map(hex).unwrap_or_default();
        let first_difference = |base: &[u64]| {
            (0..base.len().max(head.len())).find(|&tick| base.get(tick) != head.get(tick))
        };
        Self {
            first_differing_tick: base.and_then(first_difference).map(|tick| tick as u32),
            base_hash: base.map(last).unwrap_or_default(),
            head_hash: last(head),
        }
    }
}

#[derive(Clone, Debug, Serialize)]
pub struct ContentChange {
    pub seeds: Vec<u64>,
    pub mean_tick: EffortChange,
    pub worst_tick: EffortChange,
    /// The one that added most comes first.
    pub definitions: Vec<DefinitionChange>,
}

#[derive(Clone, Debug, Serialize)]
pub struct DefinitionChange {
    #[serde(flatten)]
    pub content: Content,
    pub file: Option<String>,
    pub line: Option<usize>,
    pub mean_tick: EffortChange,
}

/// Means over the seeds.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct EffortChange {
    /// Absent where the base was not played.
    pub base: Option<f64>,
    pub head: f64,
}

impl EffortChange {
    pub fn added(self) -> f64 {
        self.head - self.base.unwrap_or(0.0)
    }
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
