//! What the commands make of the census: effort, totals, and a tree of causes.

use super::weights::contacts;
use crate::io::output::{self, harmless};
use fracas_sim::tooling::cold_sort;
use fracas_sim::{Charge, Content, Counts, Simulation};
use serde::Serialize;
use std::cmp::Reverse;

/// A count, and its rough cost with one shape test as 1. docs/profiling.md lists them.
pub struct Weighted {
    pub name: &'static str,
    pub of: fn(&Counts) -> u64,
    pub weight: u64,
}

/// Causes come before their consequences. `acts` are left out, since the first tick has one for every
/// unit and would always be the heaviest.
pub const WEIGHTED: [Weighted; 17] = [
    Weighted { name: "unit_ticks", of: |it| it.unit_ticks, weight: 5 },
    Weighted { name: "thinks", of: |it| it.thinks, weight: 300 },
    Weighted { name: "triggers", of: |it| it.triggers, weight: 100 },
    Weighted { name: "queries", of: |it| it.queries, weight: 50 },
    Weighted { name: "buffs", of: |it| it.buffs, weight: 100 },
    Weighted { name: "pulses", of: |it| it.pulses, weight: 50 },
    Weighted { name: "candidates", of: |it| it.candidates, weight: 5 },
    Weighted { name: "hits", of: |it| it.hits, weight: 0 },
    Weighted { name: "contacts", of: contacts, weight: 20 },
    Weighted { name: "tested", of: |it| it.tested, weight: 1 },
    Weighted { name: "blows", of: |it| it.blows, weight: 10 },
    Weighted { name: "effects", of: |it| it.effects, weight: 50 },
    Weighted { name: "path_steps", of: |it| it.path_steps, weight: 300 },
    Weighted { name: "cells_searched", of: |it| it.cells_searched, weight: 10 },
    Weighted { name: "neighbors", of: |it| it.neighbors, weight: 5 },
    Weighted { name: "spawns", of: |it| it.spawns, weight: 100 },
    Weighted { name: "deaths", of: |it| it.deaths, weight: 100 },
];

/// One figure for mixed work, from counts alone.
pub fn effort(counts: &Counts) -> u64 {
    WEIGHTED.iter().map(|count| (count.of)(counts) * count.weight).sum()
}

/// All work since the first tick. Here and below, the simulation needs `Options::census`.
pub fn totals(simulation: &Simulation) -> Counts {
    simulation.census().iter().map(|charge| &charge.counts).sum()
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
        (counts.unit_ticks, "unit tick", "unit ticks"),
        (counts.neighbors, "neighbor", "neighbors"),
        (counts.acts, "act", "acts"),
        (counts.spawns, "spawn", "spawns"),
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
