//! What the commands make of the census: totals, a ranking of content, and a tree of causes.

use super::measure::Measurement;
use crate::io::output::{self, harmless};
use fracas_sim::tooling::cold_sort;
use fracas_sim::{Charge, Content, Counts, Simulation, Stage};
use serde::Serialize;
use std::cmp::Reverse;
use std::collections::BTreeMap;

/// One figure for mixed work, from counts alone. The weights are rough relative costs, with one
/// shape test as 1; docs/profiling.md lists them.
pub fn effort(counts: &Counts) -> u64 {
    let resolved = counts.candidates - counts.duplicate - counts.capped;
    let weighted = [
        (counts.tested, 1),
        (counts.candidates, 5),
        (resolved, 20),
        (counts.blows + counts.cells_searched, 10),
        (counts.queries + counts.effects + counts.pulses, 50),
        (counts.buffs + counts.triggers + counts.deaths, 100),
        (counts.thinks + counts.path_steps, 300),
    ];
    weighted.into_iter().map(|(count, weight)| count * weight).sum()
}

/// One definition's work over a run.
#[derive(Clone, Debug, Serialize)]
pub struct ContentCost {
    #[serde(flatten)]
    pub content: Content,
    pub effort: u64,
    /// Of all content's effort.
    pub share: f64,
    /// That share of the measured time of the stages that content drives, for a mean tick.
    pub estimated_ns: u64,
    pub counts: Counts,
}

/// All work since the first tick. Here and below, the simulation needs `Options::census`.
pub fn totals(simulation: &Simulation) -> Counts {
    simulation.census().iter().map(|charge| &charge.counts).sum()
}

/// Shares out a timed run's time. Most effort first, then by kind and name.
pub fn rank(simulation: &Simulation, timed: &Measurement) -> Vec<ContentCost> {
    let charges = simulation.census();
    let thinks = charges.iter().any(|charge| charge.counts.thinks > 0);
    // The other stages take time for each unit, whatever it does.
    let is_driven = |stage: &Stage| *stage >= Stage::Query || (*stage == Stage::Decide && thinks);
    let driven = Stage::ALL.into_iter().filter(is_driven);
    let content_ns: u64 = driven.map(|stage| timed.stage_ns(stage).mean).sum();
    let mut sums: BTreeMap<&Content, Counts> = BTreeMap::new();
    charges.iter().for_each(|charge| *sums.entry(&charge.content).or_default() += &charge.counts);
    let whole = sums.values().map(effort).sum::<u64>().max(1) as f64;
    let cost = |(content, counts): (&Content, Counts)| {
        let effort = effort(&counts);
        let share = effort as f64 / whole;
        let estimated_ns = (share * content_ns as f64).round() as u64;
        ContentCost { content: content.clone(), effort, share, estimated_ns, counts }
    };
    let mut costs: Vec<_> = sums.into_iter().map(cost).collect();
    cold_sort::by_key(&mut costs, |cost| Reverse(cost.effort));
    costs
}

/// A definition, reached by way of its ancestors in the tree.
#[derive(Clone, Debug, Serialize)]
pub struct Cause {
    #[serde(flatten)]
    pub content: Content,
    /// The fewest and the most triggers behind its work. Absent where it did none of its own, as
    /// with a trigger that fired on the tick before.
    pub depth: Option<[u32; 2]>,
    /// Its own.
    pub counts: Counts,
    /// Its own and that of all that it caused.
    pub effort: u64,
    /// Most effort first.
    pub caused: Vec<Cause>,
}

impl Cause {
    pub fn of_run(simulation: &Simulation) -> Vec<Self> {
        Self::tree(&simulation.census())
    }

    pub fn of_last_tick(simulation: &Simulation) -> Vec<Self> {
        Self::tree(&simulation.tick_census())
    }

    /// The first causes, most effort first.
    fn tree(charges: &[Charge]) -> Vec<Self> {
        let mut roots = Vec::new();
        for charge in charges {
            let mut level = &mut roots;
            for content in &charge.causes {
                level = &mut Self::charge(level, content, charge).caused;
            }
            let own = Self::charge(level, &charge.content, charge);
            let [least, most] = own.depth.unwrap_or([charge.depth; 2]);
            own.depth = Some([least.min(charge.depth), most.max(charge.depth)]);
            own.counts += &charge.counts;
        }
        Self::sort(&mut roots);
        roots
    }

    /// Charges come sorted by their causes, so the one wanted is the level's last, or new.
    fn charge<'a>(level: &'a mut Vec<Self>, content: &Content, charge: &Charge) -> &'a mut Self {
        if level.last().is_none_or(|last| last.content != *content) {
            let (content, counts) = (content.clone(), Counts::default());
            level.push(Self { content, depth: None, counts, effort: 0, caused: Vec::new() });
        }
        let last = level.len() - 1;
        level[last].effort += effort(&charge.counts);
        &mut level[last]
    }

    fn sort(level: &mut [Self]) {
        cold_sort::by_key(level, |cause| Reverse(cause.effort));
        level.iter_mut().for_each(|cause| Self::sort(&mut cause.caused));
    }

    /// One line for each cause, indented under its own.
    pub fn outline(level: &[Self], indent: usize) -> Vec<String> {
        let lines = |cause: &Self| {
            let own = harmless(&cause.sentence());
            let own = format!("{:indent$}{own}", "");
            std::iter::once(own).chain(Self::outline(&cause.caused, indent + 2))
        };
        level.iter().flat_map(lines).collect()
    }

    /// Such as "attack `blast` at depth 7: 40 queries, 3,800 hits".
    fn sentence(&self) -> String {
        let name = format!("{} `{}`", self.content.kind.name(), self.content.name);
        let depth = match self.depth {
            None => return name,
            Some([_, 0]) => String::new(),
            Some([least, most]) if least == most => format!(" at depth {most}"),
            Some([least, most]) => format!(" at depths {least} to {most}"),
        };
        format!("{name}{depth}: {}", in_words(&self.counts))
    }
}

/// The main counts that are not 0.
pub fn in_words(counts: &Counts) -> String {
    let refused = counts.duplicate + counts.capped;
    let named = [
        (counts.queries, "query", "queries"),
        (refused, "refused candidate", "refused candidates"),
        (counts.hits, "hit", "hits"),
        (if counts.hits == 0 { counts.blows } else { 0 }, "blow", "blows"),
        (counts.buffs, "application", "applications"),
        (counts.pulses, "pulse", "pulses"),
        (counts.triggers, "firing", "firings"),
        (counts.effects, "effect", "effects"),
        (counts.thinks, "think", "thinks"),
        (counts.path_steps, "path step", "path steps"),
        (counts.cells_searched, "cell searched", "cells searched"),
        (counts.deaths, "death", "deaths"),
    ];
    let word = |(count, one, many): (u64, &str, &str)| {
        format!("{} {}", output::count(count), if count == 1 { one } else { many })
    };
    named.into_iter().filter(|named| named.0 > 0).map(word).collect::<Vec<_>>().join(", ")
}
