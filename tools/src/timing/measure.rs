//! Playing a simulation and timing it, in memory that does not grow with the ticks.

use crate::io::failure::Failure;
use crate::io::interrupt;
use crate::timing::clock::{Sample, Timing, timed_step};
use crate::timing::stats::{Series, Summary};
use fracas_sim::{Observer, Simulation, Stage};
use indicatif::ProgressBar;
use smallvec::SmallVec;
use std::collections::BTreeMap;

/// For a fight whose sides do not meet.
pub const SCALING_ADVICE: &str = "--scale moves spawns apart as it grows them; `scaling = \"count\"` \
                                  on a spawn entry adds units in the same place";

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

/// The times of many ticks.
#[derive(Clone, Debug, Default)]
pub struct Times {
    tick: Series,
    stages: [Series; Stage::ALL.len()],
}

impl Times {
    pub fn add(&mut self, timing: &Timing) {
        self.tick.push(timing.tick_ns);
        self.stages.iter_mut().zip(timing.stage_ns).for_each(|(series, ns)| series.push(ns));
    }

    pub fn ticks(&self) -> u64 {
        self.tick.len()
    }

    pub fn tick_ns(&self) -> Summary {
        self.tick.summary()
    }

    pub fn stage_ns(&self, stage: Stage) -> Summary {
        self.stages[stage as usize].summary()
    }

    pub fn by_stage_name(&self) -> BTreeMap<String, Summary> {
        Stage::ALL.map(|stage| (stage.name().to_owned(), self.stage_ns(stage))).into()
    }
}

/// The ticks of one run, by the clock.
#[derive(Clone, Debug, Default)]
pub struct Measurement {
    pub times: Times,
    most_alive: u64,
    last_alive: u64,
    has_fighting: bool,
}

impl Hook for Measurement {
    fn after_tick(&mut self, _: &Simulation, sample: &Sample) -> Result<(), Failure> {
        self.add(sample);
        Ok(())
    }
}

impl Measurement {
    pub fn add(&mut self, sample: &Sample) {
        self.times.add(&sample.clock);
        self.most_alive = self.most_alive.max(sample.alive + sample.deaths);
        self.last_alive = sample.alive;
        self.has_fighting |= sample.hits > 0 || sample.blows > 0;
    }

    pub fn warn_if_hollow(&self) {
        if let Some(cause) = self.hollowness() {
            crate::io::output::warn(format!("the benchmark has gone hollow: {cause}"));
        }
    }

    /// Why these timings say little about a fight, if they do.
    pub fn hollowness(&self) -> Option<String> {
        let (last, peak) = (self.last_alive, self.most_alive);
        if 2 * last < peak {
            Some(format!("most units are dead by the end ({last} of {peak} are left)"))
        } else if self.times.ticks() > 0 && !self.has_fighting {
            Some(format!("no tick had a hit or any damage ({SCALING_ADVICE})"))
        } else {
            None
        }
    }
}

/// Keeps every sample, so it is for a bounded number of ticks.
impl Hook for Vec<Sample> {
    fn after_tick(&mut self, _: &Simulation, sample: &Sample) -> Result<(), Failure> {
        self.push(*sample);
        Ok(())
    }
}

/// Plays `ticks` more ticks, and advances `progress` by one for each.
pub fn play(
    simulation: &mut Simulation,
    ticks: u32,
    progress: &ProgressBar,
    hooks: &mut [&mut dyn Hook],
) -> Result<(), Failure> {
    for _ in 0..ticks {
        interrupt::check()?;
        hooks.iter_mut().try_for_each(|hook| hook.before_tick(simulation))?;
        // On the stack, so that it is not among the allocations that a profile counts.
        let observers: SmallVec<[_; 4]> = hooks.iter().filter_map(|hook| hook.observer()).collect();
        let sample = timed_step(simulation, &observers)?;
        drop(observers);
        hooks.iter_mut().try_for_each(|hook| hook.after_tick(simulation, &sample))?;
        progress.inc(1);
    }
    Ok(())
}
