//! Telling work from noise. Tick n is the same work on every replay, so its best time is its cost,
//! and the rest is the machine's doing.

use crate::io::duration;
use crate::io::output::{count, percent, plural};
use crate::timing::clock::{Sample, Timing};
use crate::timing::measure::{Measurement, Times};
use crate::timing::stats::Summary;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::fmt;

/// The most ticks whose times are held at once.
pub const STRETCH: u32 = 8192;
/// On these, the index and the stages' buffers get their memory.
pub const START_UP_TICKS: u32 = 3;

/// What several replays of one fight come to.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Cost {
    pub replays: usize,
    /// Of each tick's best time.
    pub tick_ns: Summary,
    pub stage_ns: BTreeMap<String, Summary>,
    /// The mean tick of each replay, without the time in which it had no core.
    pub replay_ns: Vec<u64>,
    /// What the machine added to a mean replay, as a share of the cost.
    pub noise: f64,
    /// By the clock, in the quietest replay.
    pub slowest_tick: Option<SlowTick>,
}

impl Cost {
    /// Such as `the machine added 2.1%, over 3 replays`.
    pub fn noise_in_words(&self) -> String {
        let replays = plural(self.replays as u64, "replay");
        format!("the machine added {}, over {replays}", percent(self.noise))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct SlowTick {
    pub tick: u32,
    pub ns: u64,
    pub cost_ns: u64,
    pub why: Why,
}

impl fmt::Display for SlowTick {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "tick {}, {}: ", count(self.tick.into()), duration::format(self.ns))?;
        match self.why {
            Why::Work => f.write_str("work"),
            Why::StartUp => f.write_str("start-up"),
            Why::Stall => write!(f, "a stall (it costs {})", duration::format(self.cost_ns)),
        }
    }
}

/// Why a tick was slow.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Why {
    Work,
    StartUp,
    Stall,
}

/// One tick, over all its replays.
#[derive(Clone, Copy, Debug)]
pub struct Replayed {
    /// That of the quietest replay.
    pub sample: Sample,
    pub cost: Timing,
}

impl From<&Sample> for Replayed {
    fn from(sample: &Sample) -> Self {
        Self { sample: *sample, cost: sample.own }
    }
}

/// The replays so far of at most a [`STRETCH`] of ticks.
#[derive(Default)]
pub struct Stretch {
    pub ticks: Vec<Replayed>,
    /// Each replay's sum, by the clock and of its own time.
    sums: Vec<[u64; 2]>,
}

impl Stretch {
    /// Every replay has the same ticks.
    pub fn add(&mut self, replay: &[Sample]) {
        let clock = replay.iter().map(|sample| sample.clock.tick_ns).sum();
        let is_quietest = self.sums.iter().all(|sums| clock < sums[0]);
        if self.sums.is_empty() {
            self.ticks.extend(replay.iter().map(Replayed::from));
        }
        self.sums.push([clock, replay.iter().map(|sample| sample.own.tick_ns).sum()]);
        for (tick, sample) in self.ticks.iter_mut().zip(replay) {
            if is_quietest {
                tick.sample = *sample;
            }
            if sample.own.tick_ns < tick.cost.tick_ns {
                tick.cost = sample.own;
            }
        }
    }

    /// For a run that has no other stretch.
    pub fn cost(&self) -> Cost {
        let mut run = RunCost::default();
        run.add(self);
        run.cost()
    }
}

/// The stretches so far of a run.
#[derive(Default)]
pub struct RunCost {
    /// Of each stretch's quietest replay.
    pub clock: Measurement,
    pub best: Times,
    best_sum: u64,
    sums: Vec<[u64; 2]>,
    slowest: Option<Replayed>,
    most_fighting_after_start: u64,
}

impl RunCost {
    pub fn add(&mut self, stretch: &Stretch) {
        self.sums.resize(stretch.sums.len().max(self.sums.len()), [0; 2]);
        for (sums, more) in self.sums.iter_mut().zip(&stretch.sums) {
            *sums = [sums[0] + more[0], sums[1] + more[1]];
        }
        for tick @ Replayed { sample, cost } in &stretch.ticks {
            self.clock.add(sample);
            self.best.add(cost);
            self.best_sum += cost.tick_ns;
            if self.slowest.is_none_or(|it| sample.clock.tick_ns > it.sample.clock.tick_ns) {
                self.slowest = Some(*tick);
            }
            if sample.tick >= START_UP_TICKS {
                self.most_fighting_after_start =
                    self.most_fighting_after_start.max(sample.fighting());
            }
        }
    }

    /// Why a tick would cost much. One of the first is work only if it has far more fighting than
    /// any later one.
    pub fn why_costly(&self, sample: &Sample) -> Why {
        let is_usual = sample.fighting() <= 2 * self.most_fighting_after_start;
        if sample.tick < START_UP_TICKS && is_usual { Why::StartUp } else { Why::Work }
    }

    pub fn why_slow(&self, Replayed { sample, cost }: &Replayed) -> Why {
        let is_stall = 2 * sample.clock.tick_ns > 3 * cost.tick_ns;
        if is_stall { Why::Stall } else { self.why_costly(sample) }
    }

    pub fn cost(&self) -> Cost {
        let (replays, ticks) = (self.sums.len(), self.best.ticks().max(1));
        let clock =
            self.sums.iter().map(|sums| sums[0] as f64).sum::<f64>() / replays.max(1) as f64;
        Cost {
            replays,
            tick_ns: self.best.tick_ns(),
            stage_ns: self.best.by_stage_name(),
            replay_ns: self.sums.iter().map(|sums| sums[1] / ticks).collect(),
            noise: (clock / self.best_sum.max(1) as f64 - 1.0).max(0.0),
            slowest_tick: self.slowest.map(|slowest| SlowTick {
                tick: slowest.sample.tick,
                ns: slowest.sample.clock.tick_ns,
                cost_ns: slowest.cost.tick_ns,
                why: self.why_slow(&slowest),
            }),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each tick has one hit, but for `burst`.
    fn cost(replays: &[[u64; 5]], burst: Option<u32>) -> Cost {
        let mut stretch = Stretch::default();
        for replay in replays {
            let sample = |(tick, &tick_ns)| {
                let clock = Timing { tick_ns, ..Timing::default() };
                let hits = if burst == Some(tick) { 50 } else { 1 };
                Sample { tick, clock, own: clock, hits, ..Sample::default() }
            };
            stretch.add(&Vec::from_iter((0..).zip(replay).map(sample)));
        }
        stretch.cost()
    }

    #[test]
    fn a_tick_costs_its_best_time_and_the_rest_is_noise() {
        let cost = cost(&[[10, 10, 90, 10, 20], [10, 50, 10, 10, 20]], None);
        assert_eq!(cost.tick_ns, Summary { mean: 12, p50: 10, p99: 20, max: 20 });
        assert_eq!((cost.noise, cost.replay_ns), (1.0, vec![28, 20]));
        let stall = SlowTick { tick: 1, ns: 50, cost_ns: 10, why: Why::Stall };
        assert_eq!(cost.slowest_tick, Some(stall));
    }

    #[test]
    fn a_tick_that_is_always_slow_is_work_or_start_up() {
        let why = |times, burst| cost(&[times; 2], burst).slowest_tick.unwrap().why;
        assert_eq!(why([10, 10, 10, 10, 90], None), Why::Work);
        assert_eq!(why([90, 10, 10, 10, 10], None), Why::StartUp);
        assert_eq!(why([90, 10, 10, 10, 10], Some(0)), Why::Work);
    }
}
