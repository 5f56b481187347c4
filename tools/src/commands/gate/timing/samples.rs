//! Reduces each pair to one sample of the median tick and one of the tail.

use super::pair::Pair;
use super::rule::{self, Rule};
use crate::commands::gate::program::TickTime;
use crate::commands::gate::report::{Measure, StageChange};
use crate::timing::stats;
use fracas_sim::tooling::cold_sort;
use std::collections::{BTreeMap, BTreeSet};

/// The tail is the slowest tick in this many.
const TAIL_ONE_IN: usize = 50;
/// A process's first ticks pay for its memory, and would be all of a short run's tail.
const START_UP: usize = 2;

/// One sample a pair.
#[derive(Clone, Debug, Default)]
pub struct Series {
    pub log_ratios: Vec<f64>,
    base_ns: Vec<f64>,
    head_ns: Vec<f64>,
    /// What each stage added, as a share of the base's tick.
    stages: BTreeMap<String, Vec<f64>>,
}

/// A tick of the base and the head's tick to hold against it.
type Match<'a> = (&'a TickTime, &'a TickTime);

impl Series {
    /// `reduce` makes one figure of those that it reads from the matches.
    fn add(&mut self, matches: &[Match], reduce: impl Fn(&dyn Fn(Match) -> f64) -> f64) {
        self.log_ratios.push(reduce(&|(base, head)| (head.ns as f64).ln() - (base.ns as f64).ln()));
        self.base_ns.push(reduce(&|(base, _)| base.ns as f64));
        self.head_ns.push(reduce(&|(_, head)| head.ns as f64));
        let names = matches.iter().flat_map(|(b, h)| b.stages.keys().chain(h.stages.keys()));
        for name in names.collect::<BTreeSet<_>>() {
            let spent = |tick: &TickTime| tick.stages.get(name).copied().unwrap_or(0) as f64;
            let added = reduce(&|(base, head)| (spent(head) - spent(base)) / base.ns as f64);
            self.stages.entry(name.clone()).or_default().push(added);
        }
    }

    pub fn measure(&self, rule: &Rule) -> Measure {
        let median = |values: &[f64]| stats::median(values.iter().copied()).unwrap_or(0.0);
        let mut stages: Vec<_> = (self.stages.iter())
            .map(|(name, added)| StageChange {
                stage: name.clone(),
                change_percent: 100.0 * median(added),
            })
            .collect();
        // Stable, so ties stay in order of name.
        cold_sort::by(&mut stages, |a, b| b.change_percent.total_cmp(&a.change_percent));
        let estimate = rule.judge(&self.log_ratios);
        Measure {
            verdict: estimate.verdict,
            base_ns: median(&self.base_ns) as u64,
            head_ns: median(&self.head_ns) as u64,
            change_percent: estimate.change,
            lower_percent: estimate.lower,
            upper_percent: estimate.upper,
            threshold_percent: rule.threshold_percent,
            pair_percents: self.log_ratios.iter().copied().map(rule::percent).collect(),
            stages,
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Samples {
    pub median: Series,
    pub tail: Series,
    base_best: Best,
    head_best: Best,
}

impl Samples {
    pub fn pairs(&self) -> usize {
        self.median.log_ratios.len()
    }

    pub fn add(&mut self, pair: &Pair) {
        // Earlier pairs choose the ticks and this one times them, so the choice cannot bias it.
        let slowest = self.base_best.slowest().into_iter().zip(self.head_best.slowest());
        let tail: Vec<_> = slowest.map(|(b, h)| (&pair.base[b], &pair.head[h])).collect();
        if !tail.is_empty() {
            let mean = |figure: &dyn Fn(Match) -> f64| {
                tail.iter().copied().map(figure).sum::<f64>() / tail.len() as f64
            };
            self.tail.add(&tail, mean);
        }
        self.base_best.add(&pair.base);
        self.head_best.add(&pair.head);
        // Best times as the costs, or one tick that stalled on both sides would outweigh the rest.
        let cost = |&at: &usize| self.base_best.0[at].min(self.head_best.0[at]);
        let costs: Vec<_> = pair.warm.iter().map(cost).collect();
        let warm: Vec<_> = pair.warm.iter().map(|&at| (&pair.base[at], &pair.head[at])).collect();
        self.median.add(&warm, |figure| median_by_cost(warm.iter().copied().map(figure), &costs));
    }
}

/// A tick counts by its cost, so that many idle ticks cannot outvote the fight.
fn median_by_cost(values: impl Iterator<Item = f64>, costs: &[u64]) -> f64 {
    let mut weighted: Vec<_> = values.zip(costs.iter().copied()).collect();
    cold_sort::by(&mut weighted, |a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
    let mut to_half = weighted.iter().map(|&(_, cost)| cost as f64).sum::<f64>() / 2.0;
    let middle = weighted.into_iter().find(|&(_, cost)| {
        to_half -= cost as f64;
        to_half <= 0.0
    });
    middle.map_or(0.0, |(value, _)| value)
}

/// Each tick's best time so far. The machine's hiccups strike other ticks in each pair and drop
/// out; a program's own spikes come back on the same ticks and stay.
#[derive(Clone, Debug, Default)]
struct Best(Vec<u64>);

impl Best {
    fn add(&mut self, ticks: &[TickTime]) {
        self.0.resize(ticks.len(), u64::MAX);
        self.0.iter_mut().zip(ticks).for_each(|(best, tick)| *best = tick.ns.min(*best));
    }

    fn slowest(&self) -> Vec<usize> {
        let mut ticks: Vec<_> = (START_UP..self.0.len()).collect();
        cold_sort::by_key(&mut ticks, |&tick| (std::cmp::Reverse(self.0[tick]), tick));
        ticks.truncate(self.0.len().div_ceil(TAIL_ONE_IN));
        ticks
    }
}
