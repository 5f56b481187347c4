//! Gathers a [`Profile`] as a run plays.

use super::census::{self, Cause, effort};
use super::clock::Sample;
use super::content;
use super::cost::{Replayed, RunCost, START_UP_TICKS, Why};
use super::machine::{self, Machine};
use super::measure::Hook;
use super::profile::{Memory, Parallelism, Profile, StageProfile, TickProfile};
use super::run::RunDocument;
use super::stats::Series;
use super::timeline::{Occupancy, Timeline};
use super::weights::Fit;
use crate::io::failure::Failure;
use alloc_tracker::{ProcessSpan, Session};
use fracas_sim::{Observer, Simulation, Stage};
use std::collections::VecDeque;

/// The simulation needs `Options::census`. What other hooks allocate is counted unless they do it
/// before this one's `before_tick` or after its `after_tick`.
pub struct Profiler {
    threads: usize,
    timeline: Timeline,
    occupancy: [Occupancy; Stage::ALL.len()],
    watch: Option<(ProcessSpan, Session)>,
    allocations_per_tick: Series,
    allocations: u64,
    allocated_bytes: u64,
    /// How many of the heaviest ticks to keep.
    kept: usize,
    heaviest: Vec<TickProfile>,
    slowest: Option<TickProfile>,
    costliest: Option<TickProfile>,
    /// What replays found of the ticks to come. Without them, a tick has its own time.
    pub coming: VecDeque<Replayed>,
    fit: Fit,
}

impl Hook for Profiler {
    fn before_tick(&mut self, _: &mut Simulation) -> Result<(), Failure> {
        let session = Session::new().no_stdout().no_file();
        self.watch = Some((session.operation("tick").measure_process().iterations(1), session));
        Ok(())
    }

    fn observer(&self) -> Option<&dyn Observer> {
        Some(&self.timeline)
    }

    fn after_tick(&mut self, simulation: &Simulation, sample: &Sample) -> Result<(), Failure> {
        if let Some((span, session)) = self.watch.take() {
            drop(span);
            for (_, tick) in session.to_report().operations() {
                self.allocations_per_tick.push(tick.total_allocations_count());
                self.allocations += tick.total_allocations_count();
                self.allocated_bytes += tick.total_bytes_allocated();
            }
        }
        Occupancy::add(&mut self.occupancy, self.timeline.drain());

        let replayed = self.coming.pop_front().unwrap_or_else(|| sample.into());
        let (counts, profile) =
            (simulation.tick_counts(), || TickProfile::of(simulation, replayed));
        if sample.tick >= START_UP_TICKS {
            self.fit.add(&counts, &replayed.cost.stage_ns);
        }
        let effort = effort(&counts);
        let place = self.heaviest.partition_point(|tick| tick.effort >= effort);
        if place < self.kept && effort > 0 {
            self.heaviest.insert(place, profile());
            self.heaviest.truncate(self.kept);
        }
        if self.slowest.as_ref().is_none_or(|it| replayed.sample.clock.tick_ns > it.ns) {
            self.slowest = Some(profile());
        }
        if self.costliest.as_ref().is_none_or(|it| replayed.cost.tick_ns > it.cost_ns) {
            self.costliest = Some(profile());
        }
        Ok(())
    }
}

impl Profiler {
    pub fn new(threads: usize, heaviest_ticks: usize) -> Self {
        Self {
            threads,
            timeline: Timeline::new(threads),
            occupancy: Default::default(),
            watch: None,
            allocations_per_tick: Series::default(),
            allocations: 0,
            allocated_bytes: 0,
            kept: heaviest_ticks,
            heaviest: Vec::new(),
            slowest: None,
            costliest: None,
            coming: VecDeque::new(),
            fit: Fit::default(),
        }
    }

    pub fn finish(mut self, simulation: &Simulation, replayed: &RunCost) -> Profile {
        // Read first, since hashing the state takes memory of its own.
        let peak_bytes = machine::peak_memory_bytes();
        let run = RunDocument::new(simulation, self.threads, &replayed.clock);
        let (totals, cost) = (census::totals(simulation), replayed.cost());
        let weights = self.fit.weights(&totals, &replayed.best);
        self.slowest.iter_mut().for_each(|tick| tick.why = replayed.why_slow(&tick.replayed));
        for tick in self.heaviest.iter_mut().chain(&mut self.costliest) {
            tick.why = replayed.why_costly(&tick.replayed.sample);
        }
        let stages = Stage::ALL.map(|stage| {
            let ns = replayed.clock.times.stage_ns(stage);
            StageProfile {
                stage: stage.name(),
                ns,
                share: ns.mean as f64 / run.tick_ns.mean.max(1) as f64,
                parallelism: self.parallelism(self.occupancy[stage as usize]),
            }
        });
        Profile {
            scenario: run.scenario,
            seed: run.seed,
            ticks: run.ticks,
            threads: self.threads,
            index: run.index,
            hash: run.hash,
            machine: Machine::this(),
            units: run.units,
            work: run.work,
            tick_ns: run.tick_ns,
            parallelism: self.parallelism(Occupancy::sum(&self.occupancy)),
            stages: stages.into(),
            memory: Memory {
                allocations: self.allocations,
                allocated_bytes: self.allocated_bytes,
                allocations_per_tick: self.allocations_per_tick.summary(),
                peak_bytes,
            },
            totals,
            content: content::rank(simulation, &weights, cost.tick_ns.mean),
            weights: weights.list(),
            cost,
            causes: Cause::of_run(simulation),
            heaviest_ticks: self.heaviest,
            slowest_tick: self.slowest,
            costliest_tick: self.costliest,
        }
    }

    fn parallelism(&self, occupancy: Occupancy) -> Parallelism {
        let wall = occupancy.wall_ns.max(1) as f64;
        Parallelism {
            efficiency: occupancy.busy_ns as f64 / (wall * self.threads as f64),
            serial_share: occupancy.serial_ns as f64 / wall,
        }
    }
}

impl TickProfile {
    /// The tick that was just played. `why` is known only at the end of the run.
    fn of(simulation: &Simulation, replayed: Replayed) -> Self {
        let (counts, Replayed { sample, cost }) = (simulation.tick_counts(), replayed);
        let slowest = Stage::ALL.into_iter().max_by_key(|&stage| cost.stage_ns[stage as usize]);
        Self {
            tick: sample.tick,
            ns: sample.clock.tick_ns,
            cost_ns: cost.tick_ns,
            why: Why::Work,
            slowest_stage: slowest.map_or("", Stage::name),
            effort: effort(&counts),
            counts,
            causes: Cause::of_last_tick(simulation),
            replayed,
        }
    }
}
