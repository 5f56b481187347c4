//! A run's work and time, by definition.

use super::census::effort;
use super::weights::Weights;
use fracas_sim::tooling::{Places, cold_sort};
use fracas_sim::{Content, ContentKind, Counts, Simulation, Stage};
use serde::{Deserialize, Serialize};
use std::cmp::Reverse;
use std::collections::BTreeMap;

/// One definition's work over a run. A profile of format 1 has only the fields that have no default.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ContentCost {
    #[serde(flatten)]
    pub content: Content,
    /// Absent for what is built in. An override has no line.
    pub file: Option<String>,
    pub line: Option<usize>,
    pub effort: u64,
    /// Of all content's effort.
    pub share: f64,
    /// Its part of a mean tick.
    pub estimated_ns: u64,
    /// The same, as a share of the tick.
    #[serde(default)]
    pub tick_share: f64,
    /// The stage that has the most of it.
    #[serde(default)]
    pub main_stage: String,
    pub counts: Counts,
}

impl ContentCost {
    /// Such as "attack `nova`".
    pub fn title(&self) -> String {
        title(&self.content, None)
    }

    /// Such as `fight.toml:12`.
    pub fn place(&self) -> String {
        match (&self.file, self.line) {
            (Some(file), Some(line)) => format!("{file}:{line}"),
            (file, _) => file.as_deref().unwrap_or("built in").to_owned(),
        }
    }
}

/// Most effort first, then by kind and name. The simulation needs `Options::census`.
pub fn rank(simulation: &Simulation, weights: &Weights, tick_ns: u64) -> Vec<ContentCost> {
    let (charges, places) = (simulation.census(), simulation.scenario().places());
    let mut sums: BTreeMap<&Content, Counts> = BTreeMap::new();
    charges.iter().for_each(|charge| *sums.entry(&charge.content).or_default() += &charge.counts);
    let whole = sums.values().map(effort).sum::<u64>().max(1) as f64;
    let cost = |(content, counts): (&Content, Counts)| {
        let (effort, stage_ns) = (effort(&counts), weights.stage_ns(&counts));
        let (estimated_ns, place) = (stage_ns.iter().sum::<f64>(), places.find(&keys_of(content)));
        let main_stage = Stage::ALL.into_iter().max_by_key(|&it| stage_ns[it as usize] as u64);
        ContentCost {
            content: content.clone(),
            line: place.as_ref().and_then(|place| place.1),
            file: place.map(|place| place.0),
            effort,
            share: effort as f64 / whole,
            estimated_ns: estimated_ns.round() as u64,
            tick_share: estimated_ns / tick_ns.max(1) as f64,
            main_stage: main_stage.map_or("", Stage::name).to_owned(),
            counts,
        }
    };
    let mut costs: Vec<_> = sums.into_iter().map(cost).collect();
    cold_sort::by_key(&mut costs, |cost| Reverse(cost.effort));
    costs
}

/// Such as "attack `nova` (fight.toml:12)".
pub fn title(content: &Content, places: Option<&Places>) -> String {
    let title = format!("{} `{}`", content.kind.name(), content.name);
    match places.and_then(|places| places.find(&keys_of(content))) {
        Some((file, Some(line))) => format!("{title} ({file}:{line})"),
        _ => title,
    }
}

/// The keys that lead to a definition.
pub fn keys_of(Content { kind, name, .. }: &Content) -> Vec<&str> {
    let section = match kind {
        ContentKind::Script => return vec!["script"],
        ContentKind::Host => return vec!["host", "effects", name],
        ContentKind::Attack => "attacks",
        ContentKind::Buff => "buffs",
        ContentKind::Trigger => "triggers",
        ContentKind::Brain => "brains",
        ContentKind::Action => "actions",
        _ => "units",
    };
    vec![section, name]
}
