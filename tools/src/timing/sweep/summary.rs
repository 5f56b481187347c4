//! A sweep's points, summed up for each configuration.

use super::plan::Plan;
use super::point::{Played, Point};
use crate::io::results::Versioned;
use crate::outcomes::summary::{Outcomes, Pool};
use crate::timing::benchmark::Timings;
use crate::timing::machine::Host;
use crate::timing::stats::{self, Estimate};
use fracas_sim::tooling::cold_sort;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Sweep {
    pub plan: Plan,
    /// The numbers of the plan's points that are not here.
    pub missing: Vec<usize>,
    /// The numbers of those that `merge` was given more than once. The first counts.
    pub repeated: Vec<usize>,
    /// Where the points ran. Timings from different hosts are never pooled.
    pub hosts: Vec<Host>,
    /// One for each configuration that has a result.
    #[serde(skip_deserializing)]
    pub rows: Vec<Row>,
    /// By number.
    pub points: Vec<Point>,
}

impl Versioned for Sweep {
    const KIND: &'static str = "sweep";
    const FORMAT: u32 = 2;
    const OLDEST_FORMAT: u32 = 1;
}

#[derive(Clone, Debug, Serialize)]
pub struct Row {
    pub configuration: usize,
    pub label: String,
    pub settings: BTreeMap<String, String>,
    /// How many have a result. The outcomes are means over them.
    pub seeds: usize,
    pub units: f64,
    pub candidates: f64,
    pub hits: f64,
    pub deaths: f64,
    pub damage: f64,
    /// On how many seeds the fight ended.
    pub cleared: usize,
    /// The median over all seeds; absent unless more than half of them cleared.
    pub ticks_to_clear: Option<f64>,
    /// Over the seeds whose points have them, which those of format 1 do not.
    pub outcomes: Option<Outcomes>,
    /// The configuration that it is compared with, at its own scale.
    pub base: usize,
    pub costs: Vec<HostCost>,
}

/// Over the seeds that one host ran.
#[derive(Clone, Debug, Serialize)]
pub struct HostCost {
    /// A place in `hosts`.
    pub host: usize,
    pub tick_ns: Timings,
    /// The mean tick as a multiple of the first configuration's on the same seed and host.
    pub relative: Option<Estimate>,
    /// As `tick_ns`, of each tick's best time.
    pub cost_ns: Timings,
    /// The mean cost as a multiple of the `base`'s on the same seed and host.
    pub against_base: Option<Estimate>,
    /// The median.
    pub noise: Option<f64>,
}

/// Results with their hosts' places.
type Results<'a> = Vec<(usize, &'a Played)>;

impl Sweep {
    /// Every point must be one of the plan's.
    pub fn new(plan: Plan, mut points: Vec<Point>) -> Self {
        cold_sort::by_key(&mut points, |point| point.number);
        let copies = points.chunk_by(|a, b| a.number == b.number).filter(|run| run.len() > 1);
        let repeated = copies.map(|run| run[0].number).collect();
        points.dedup_by_key(|point| point.number);
        let is_missing =
            |number: &usize| points.binary_search_by_key(number, |p| p.number).is_err();
        let missing = (0..plan.points()).filter(is_missing).collect();

        let mut hosts: Vec<Host> = points.iter().map(|point| point.host.clone()).collect();
        cold_sort::by(&mut hosts, Ord::cmp);
        hosts.dedup();
        let mut results: BTreeMap<usize, Results> = BTreeMap::new();
        for point in &points {
            let result = hosts.binary_search(&point.host).ok().zip(point.result.as_ref());
            results.entry(plan.locate(point.number).0).or_default().extend(result);
        }
        let mut every = EveryResult::new();
        for (&configuration, results) in &results {
            let keyed =
                results.iter().map(|&(host, it)| ((configuration, host, it.trial.seed), it));
            every.extend(keyed);
        }
        let rows = (results.iter().filter(|(_, results)| !results.is_empty()))
            .map(|(&configuration, results)| Row::new(&plan, configuration, results, &every))
            .collect();
        Self { plan, missing, repeated, hosts, rows, points }
    }

    /// Each row with each of its costs.
    pub fn lines(&self) -> impl Iterator<Item = (&Row, &HostCost)> {
        self.rows.iter().flat_map(|row| row.costs.iter().map(move |cost| (row, cost)))
    }

    /// The label, with the host where there are several.
    pub fn on_host(&self, label: &str, cost: &HostCost) -> String {
        match self.hosts.len() {
            1 => label.to_owned(),
            _ => format!("{label} on host {}", cost.host),
        }
    }
}

/// By configuration, host and seed.
type EveryResult<'a> = BTreeMap<(usize, usize, u64), &'a Played>;

impl Row {
    fn new(plan: &Plan, configuration: usize, results: &Results, every: &EveryResult) -> Self {
        let all = || results.iter().map(|(_, played)| *played);
        let mean = |of: fn(&Played) -> f64| all().map(of).sum::<f64>() / results.len() as f64;
        let to_clear = all().map(|played| played.ticks_to_clear.map_or(f64::INFINITY, f64::from));
        let mut by_host: BTreeMap<usize, Vec<&Played>> = BTreeMap::new();
        results.iter().for_each(|&(host, played)| by_host.entry(host).or_default().push(played));
        let (base, mut pool) = (plan.base_of(configuration), Pool::default());
        all().filter_map(|played| played.score.as_ref()).for_each(|score| pool.add(score));
        let cost = |(host, played): (usize, Vec<&Played>)| {
            let against = |other: usize, ns: fn(&Played) -> u64| {
                Estimate::of(played.iter().filter_map(|own| {
                    let other = every.get(&(other, host, own.trial.seed))?;
                    Some(ns(own) as f64 / ns(other).max(1) as f64)
                }))
            };
            Some(HostCost {
                host,
                tick_ns: Timings::of(played.iter().map(|it| it.trial.tick_ns))?,
                relative: against(0, |it| it.trial.tick_ns.mean),
                cost_ns: Timings::of(played.iter().map(|it| it.cost_ns()))?,
                against_base: against(base, |it| it.cost_ns().mean),
                noise: stats::median(played.iter().filter_map(|it| Some(it.cost.as_ref()?.noise))),
            })
        };
        Self {
            configuration,
            label: plan.label(configuration, &[]),
            settings: plan.configuration(configuration).settings().into_iter().collect(),
            seeds: results.len(),
            units: mean(|played| played.trial.spawned as f64),
            candidates: mean(|played| played.trial.work.candidates as f64),
            hits: mean(|played| played.trial.work.hits as f64),
            deaths: mean(|played| played.trial.work.deaths as f64),
            damage: mean(|played| played.damage),
            cleared: all().filter(|played| played.ticks_to_clear.is_some()).count(),
            ticks_to_clear: stats::median(to_clear).filter(|ticks| ticks.is_finite()),
            outcomes: all().any(|played| played.score.is_some()).then(|| pool.outcomes()),
            base,
            costs: by_host.into_iter().filter_map(cost).collect(),
        }
    }
}

/// Two points that played the same fight and ended differently.
pub fn divergence(plan: &Plan, points: &[Point]) -> Option<String> {
    let mut seen = BTreeMap::new();
    points.iter().find_map(|point| {
        let trial = &point.result.as_ref()?.trial;
        let fight = (&trial.scenario_hash, trial.ticks);
        let (first, hash) = *seen.entry(fight).or_insert((point.number, &trial.hash));
        (*hash != trial.hash).then(|| {
            let (first, second) = (plan.name(first), plan.name(point.number));
            format!("{first} ended with the hash {hash}, but {second} with {}", trial.hash)
        })
    })
}
