//! Plays a timed run again, to count each tick's work and to tell work from noise.

use super::rerun::Rerun;
use crate::io::failure::Failure;
use crate::io::{interrupt, output};
use crate::timing::census::WEIGHTED;
use crate::timing::clock::{Sample, timed_step};
use crate::timing::cost::{Replayed, RunCost, Stretch, Why};
use fracas_sim::{Counts, Simulation, Stage};
use serde::Serialize;

/// The chart's layers of work.
pub const WORK: [&str; 6] = ["units", "brains", "queries", "hits", "buffs", "effects"];

type Mark = (&'static str, fn(&Counts) -> u64);

/// What the timeline marks.
pub const MARKS: [Mark; 9] = [
    ("hit", |it| it.hits),
    ("guarded", |it| it.guarded),
    ("evaded", |it| it.evaded),
    ("countered", |it| it.countered),
    ("clashed", |it| it.clashed),
    ("invulnerable", |it| it.invulnerable),
    ("trigger", |it| it.triggers),
    ("spawn", |it| it.spawns),
    ("death", |it| it.deaths),
];

#[derive(Serialize)]
pub struct Bar {
    pub tick: u32,
    pub ns: u64,
    stage_ns: [u64; Stage::ALL.len()],
    /// Its best time.
    cost_ns: u64,
    why: Why,
    pub alive: u64,
    pub hits: u64,
    /// Effort, by [`WORK`].
    work: [u64; WORK.len()],
    marks: [u64; MARKS.len()],
    #[serde(skip)]
    pub queries: u64,
}

impl Bar {
    pub fn effort(&self) -> u64 {
        self.work.iter().sum()
    }
}

/// The simulation after so many ticks, with its census, and a bar for each sample.
pub fn play(
    rerun: &Rerun,
    ticks: u32,
    samples: &[Sample],
) -> Result<(Simulation, Vec<Bar>), Failure> {
    let mut simulation = rerun.counted()?;
    let (first, progress) = (simulation.tick().0, output::progress("report", ticks.into()));
    let (mut stretch, mut counts) = (Stretch::default(), Vec::new());
    for _ in 0..ticks {
        interrupt::check()?;
        (rerun.feed)(&mut simulation);
        let again = timed_step(&mut simulation, &[])?;
        if let Some(sample) = samples.get(counts.len()).filter(|it| it.tick == again.tick) {
            let cost = std::cmp::min_by_key(sample.own, again.own, |it| it.tick_ns);
            // A resumed run starts up too.
            let sample = Sample { tick: sample.tick - first, ..*sample };
            stretch.ticks.push(Replayed { sample, cost });
            counts.push(simulation.tick_counts());
        }
        progress.inc(1);
    }
    let mut run = RunCost::default();
    run.add(&stretch);
    let bar = |(tick, counts): (&Replayed, &Counts)| Bar {
        tick: first + tick.sample.tick,
        ns: tick.sample.clock.tick_ns,
        stage_ns: tick.sample.clock.stage_ns,
        cost_ns: tick.cost.tick_ns,
        // A second start finds its memory ready, which would make the first look like a stall.
        why: match run.why_costly(&tick.sample) {
            Why::StartUp => Why::StartUp,
            _ => run.why_slow(tick),
        },
        alive: tick.sample.alive,
        hits: counts.hits,
        work: work(counts),
        marks: MARKS.map(|(_, of)| of(counts)),
        queries: counts.queries,
    };
    Ok((simulation, stretch.ticks.iter().zip(&counts).map(bar).collect()))
}

fn work(counts: &Counts) -> [u64; WORK.len()] {
    let layer = |count| match count {
        "thinks" | "path_steps" | "cells_searched" => "brains",
        "queries" | "tested" | "candidates" => "queries",
        "hits" | "contacts" | "blows" => "hits",
        "buffs" | "pulses" => "buffs",
        "triggers" | "effects" => "effects",
        _ => "units",
    };
    WORK.map(|name| {
        let own = WEIGHTED.iter().filter(|count| layer(count.name) == name);
        own.map(|count| (count.of)(counts) * count.weight).sum()
    })
}
