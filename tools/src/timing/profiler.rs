//! Gathers a [`Profile`] as a run plays.

use super::census::{self, Cause, effort};
use super::profile::{Memory, Parallelism, Profile, StageProfile, TickProfile};
use super::timeline::{Occupancy, Timeline};
use crate::io::failure::Failure;
use crate::timing::machine::{self, Machine};
use crate::timing::measure::{Hook, Measurement, Sample};
use crate::timing::run::RunDocument;
use crate::timing::stats::Summary;
use alloc_tracker::{ProcessSpan, Session};
use fracas_sim::{Observer, Simulation, Stage};

/// The simulation needs `Options::census`. What other hooks allocate is counted unless they do it
/// before this one's `before_tick` or after its `after_tick`.
pub struct Profiler {
    threads: usize,
    timeline: Timeline,
    occupancy: [Occupancy; Stage::ALL.len()],
    watch: Option<(ProcessSpan, Session)>,
    allocations: Vec<u64>,
    allocated_bytes: u64,
    /// How many of the heaviest ticks to keep.
    kept: usize,
    heaviest: Vec<TickProfile>,
    slowest: Option<TickProfile>,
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
                self.allocations.push(tick.total_allocations_count());
                self.allocated_bytes += tick.total_bytes_allocated();
            }
        }
        Occupancy::add(&mut self.occupancy, self.timeline.drain());

        let effort = effort(&simulation.tick_counts());
        let place = self.heaviest.partition_point(|tick| tick.effort >= effort);
        if place < self.kept && effort > 0 {
            self.heaviest.insert(place, TickProfile::of(simulation, sample));
            self.heaviest.truncate(self.kept);
        }
        if self.slowest.as_ref().is_none_or(|slowest| sample.tick_ns > slowest.ns) {
            self.slowest = Some(TickProfile::of(simulation, sample));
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
            allocations: Vec::new(),
            allocated_bytes: 0,
            kept: heaviest_ticks,
            heaviest: Vec::new(),
            slowest: None,
        }
    }

    pub fn finish(self, simulation: &Simulation, measurement: &Measurement) -> Profile {
        // Read first, since hashing the state takes memory of its own.
        let peak_bytes = machine::peak_memory_bytes();
        let run = RunDocument::new(simulation, self.threads, measurement);
        let stages = Stage::ALL.map(|stage| {
            let ns = measurement.stage_ns(stage);
            StageProfile {
                stage: stage.name(),
                ns,
                share: ns.mean as f64 / run.tick_ns.mean.max(1) as f64,
                parallelism: self.parallelism(self.occupancy[stage as usize]),
            }
        });
        Profile {
            format: 1,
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
                allocations: self.allocations.iter().sum(),
                allocated_bytes: self.allocated_bytes,
                allocations_per_tick: Summary::of(self.allocations),
                peak_bytes,
            },
            totals: census::totals(simulation),
            content: census::rank(simulation, measurement),
            causes: Cause::of_run(simulation),
            heaviest_ticks: self.heaviest,
            slowest_tick: self.slowest,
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
    /// The tick that was just played.
    pub fn of(simulation: &Simulation, sample: &Sample) -> Self {
        let counts = simulation.tick_counts();
        let slowest = Stage::ALL.into_iter().max_by_key(|&stage| sample.stage_ns[stage as usize]);
        Self {
            tick: simulation.tick().0 - 1,
            ns: sample.tick_ns,
            slowest_stage: slowest.map_or("", Stage::name),
            effort: effort(&counts),
            counts,
            causes: Cause::of_last_tick(simulation),
        }
    }
}
