//! Playing a simulation and timing it.

use crate::io::failure::Failure;
use crate::io::interrupt;
use crate::timing::stats::Summary;
use fracas_sim::{Observer, Simulation, Stage};
use indicatif::ProgressBar;
use smallvec::SmallVec;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Instant;

/// Joins in a [`play`]. Only what its observer does counts toward a tick's time.
pub trait Hook {
    fn before_tick(&mut self, _simulation: &mut Simulation) -> Result<(), Failure> {
        Ok(())
    }

    fn observer(&self) -> Option<&dyn Observer> {
        None
    }

    fn after_tick(&mut self, _simulation: &Simulation, _sample: &Sample) -> Result<(), Failure> {
        Ok(())
    }
}

/// One tick.
#[derive(Clone, Copy, Debug, Default)]
pub struct Sample {
    pub tick_ns: u64,
    /// By `stage as usize`.
    pub stage_ns: [u64; Stage::ALL.len()],
    pub alive: u64,
    pub hits: u64,
    pub pulses: u64,
    pub deaths: u64,
}

/// The ticks of one [`play`], in order.
#[derive(Clone, Debug, Default)]
pub struct Measurement {
    pub samples: Vec<Sample>,
}

impl Measurement {
    pub fn tick_ns(&self) -> Summary {
        Summary::of(self.samples.iter().map(|sample| sample.tick_ns))
    }

    pub fn stage_ns(&self, stage: Stage) -> Summary {
        Summary::of(self.samples.iter().map(|sample| sample.stage_ns[stage as usize]))
    }

    pub fn warn_if_hollow(&self) {
        if let Some(cause) = self.hollowness() {
            crate::io::output::warn(format!("the benchmark has gone hollow: {cause}"));
        }
    }

    /// Why these timings say little about a fight, if they do.
    pub fn hollowness(&self) -> Option<String> {
        let peak = self.samples.iter().map(|sample| sample.alive + sample.deaths).max()?;
        let last = self.samples.last()?.alive;
        if 2 * last < peak {
            Some(format!("most units are dead by the end ({last} of {peak} are left)"))
        } else if self.samples.iter().all(|sample| sample.hits + sample.pulses == 0) {
            Some("no tick had a hit or a pulse".to_owned())
        } else {
            None
        }
    }
}

/// Plays `ticks` more ticks, and advances `progress` by one for each.
pub fn play(
    simulation: &mut Simulation,
    ticks: u32,
    progress: &ProgressBar,
    hooks: &mut [&mut dyn Hook],
) -> Result<Measurement, Failure> {
    let mut samples = Vec::new();
    for _ in 0..ticks {
        interrupt::check()?;
        hooks.iter_mut().try_for_each(|hook| hook.before_tick(simulation))?;
        // On the stack, so that it is not among the allocations that a profile counts.
        let observers: SmallVec<[_; 4]> = hooks.iter().filter_map(|hook| hook.observer()).collect();
        let sample = timed_step(simulation, &observers)?;
        drop(observers);
        hooks.iter_mut().try_for_each(|hook| hook.after_tick(simulation, &sample))?;
        samples.push(sample);
        progress.inc(1);
    }
    Ok(Measurement { samples })
}

/// Plays one tick.
pub fn timed_step(
    simulation: &mut Simulation,
    others: &[&dyn Observer],
) -> Result<Sample, Failure> {
    let before = simulation.work();
    let clock = StageClock::start(others);
    simulation.step_observed(&clock)?;
    let tick_ns = clock.now();
    let after = simulation.work();
    Ok(Sample {
        tick_ns,
        stage_ns: clock.spent.map(AtomicU64::into_inner),
        alive: simulation.alive(),
        hits: after.hits - before.hits,
        pulses: after.pulses - before.pulses,
        deaths: after.deaths - before.deaths,
    })
}

/// Times the stages of one tick, and passes on all that it is told.
struct StageClock<'a> {
    origin: Instant,
    stage_began: AtomicU64,
    spent: [AtomicU64; Stage::ALL.len()],
    others: &'a [&'a dyn Observer],
}

impl<'a> StageClock<'a> {
    fn start(others: &'a [&'a dyn Observer]) -> Self {
        Self { stage_began: 0.into(), spent: Default::default(), others, origin: Instant::now() }
    }

    fn now(&self) -> u64 {
        self.origin.elapsed().as_nanos() as u64
    }
}

impl Observer for StageClock<'_> {
    fn stage_started(&self, stage: Stage) {
        self.others.iter().for_each(|other| other.stage_started(stage));
        self.stage_began.store(self.now(), Relaxed);
    }

    fn stage_finished(&self, stage: Stage) {
        self.spent[stage as usize].fetch_add(self.now() - self.stage_began.load(Relaxed), Relaxed);
        self.others.iter().for_each(|other| other.stage_finished(stage));
    }

    fn worker_started(&self, worker: usize) {
        self.others.iter().for_each(|other| other.worker_started(worker));
    }

    fn worker_finished(&self, worker: usize) {
        self.others.iter().for_each(|other| other.worker_finished(worker));
    }
}
