//! A scenario's work on each of several seeds.

use crate::io::failure::Failure;
use crate::io::output;
use crate::timing::census::{WEIGHTED, effort};
use crate::timing::seeds;
use fracas_sim::{Content, Counts, Options, Overrides, Scenario, Simulation};
use indicatif::ProgressBar;
use std::collections::BTreeMap;

/// Effort, or one of the counts that make it up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Quantity(usize);

impl Quantity {
    pub const EFFORT: Self = Self(WEIGHTED.len());

    /// Causes come before their consequences.
    pub fn counts() -> impl Iterator<Item = Self> {
        (0..WEIGHTED.len()).map(Self)
    }

    pub fn all() -> impl Iterator<Item = Self> {
        Self::counts().chain([Self::EFFORT])
    }

    pub fn name(self) -> &'static str {
        WEIGHTED.get(self.0).map_or("effort", |count| count.name)
    }

    pub fn weight(self) -> f64 {
        WEIGHTED.get(self.0).map_or(1, |count| count.weight) as f64
    }

    fn of(self, counts: &Counts) -> u64 {
        WEIGHTED.get(self.0).map_or_else(|| effort(counts), |count| (count.of)(counts))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Span {
    MeanTick,
    /// The first tick aside, on which every unit starts at once.
    WorstTick,
}

/// A definition, or with `None` the whole fight.
pub type Payer = Option<Content>;

#[derive(Clone, Default)]
struct Tally {
    total: [u64; WEIGHTED.len() + 1],
    peak: [u64; WEIGHTED.len() + 1],
}

#[derive(Clone)]
struct Run {
    tallies: BTreeMap<Payer, Tally>,
    hashes: Vec<u64>,
}

#[derive(Clone)]
pub struct Workload {
    ticks: u32,
    runs: Vec<Run>,
}

impl Workload {
    /// The error of a fight that reaches a limit names the first seed that did.
    pub fn of(scenario: &Scenario, seeds: &[u64], mut options: Options) -> Result<Self, Failure> {
        let ticks = scenario.ticks();
        let progress = output::progress(scenario.name(), seeds.len() as u64 * u64::from(ticks));
        options.census = true;
        let play = |seed, options| play(scenario, seed, seed == seeds[0], options, &progress);
        let mut runs = Vec::new();
        seeds::each(seeds, options, play, |run| runs.push(run))?;
        Ok(Self { ticks, runs })
    }

    /// The state after each tick of the first seed.
    pub fn hashes(&self) -> &[u64] {
        &self.runs[0].hashes
    }

    /// Those that did work on some seed.
    pub fn definitions(&self) -> impl Iterator<Item = &Content> {
        self.runs.iter().flat_map(|run| run.tallies.keys().flatten())
    }

    /// A figure for each seed.
    pub fn sample(&self, payer: &Payer, span: Span, Quantity(index): Quantity) -> Vec<f64> {
        let figure = |tally: &Tally| match span {
            Span::MeanTick => tally.total[index] as f64 / f64::from(self.ticks),
            Span::WorstTick => tally.peak[index] as f64,
        };
        self.runs.iter().map(|run| run.tallies.get(payer).map_or(0.0, figure)).collect()
    }

    /// For the whole fight, over all seeds.
    pub fn total(&self, Quantity(index): Quantity) -> u64 {
        self.runs.iter().filter_map(|run| run.tallies.get(&None)).map(|it| it.total[index]).sum()
    }
}

fn play(
    scenario: &Scenario,
    seed: u64,
    keeps_hashes: bool,
    options: Options,
    progress: &ProgressBar,
) -> Result<Run, Failure> {
    let mut overrides = Overrides::default();
    overrides.seed = Some(seed);
    let mut simulation = Simulation::new(&scenario.with(&overrides)?, options)?;
    let mut run = Run { tallies: BTreeMap::new(), hashes: Vec::new() };
    for tick in 0..scenario.ticks() {
        simulation.step()?;
        let mut sums = BTreeMap::from([(None, simulation.tick_counts())]);
        for charge in simulation.tick_census() {
            *sums.entry(Some(charge.content)).or_default() += &charge.counts;
        }
        for (payer, counts) in sums {
            let tally = run.tallies.entry(payer).or_default();
            for quantity @ Quantity(index) in Quantity::all() {
                let amount = quantity.of(&counts);
                tally.total[index] += amount;
                tally.peak[index] = tally.peak[index].max(if tick == 0 { 0 } else { amount });
            }
        }
        run.hashes.extend(keeps_hashes.then(|| simulation.hash()));
        progress.inc(1);
    }
    Ok(run)
}
