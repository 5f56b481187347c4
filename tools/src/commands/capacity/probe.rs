//! Playing the fight at one size.

use crate::io::engine::{EngineArgs, all_cores};
use crate::io::failure::Failure;
use crate::io::loading::ScenarioArgs;
use crate::io::output::{count, plural};
use crate::timing::benchmark::{Replay, Trial};
use crate::timing::cost::{Cost, Stretch};
use crate::timing::machine;
use fracas_sim::Work;
use serde::Serialize;

/// Fewer blows or hits than this may halve by chance.
const TELLING: u64 = 20;

#[derive(Clone, Debug, Default, Serialize)]
pub struct Probe {
    pub search: usize,
    /// The units that scale.
    pub crowd: u64,
    pub units: u64,
    pub scale: f64,
    /// The last replay. Absent, as `cost` is, where one of the scenario's limits stopped the run.
    pub trial: Option<Trial>,
    pub cost: Option<Cost>,
    /// The cores were taken, so one thread did the work of all, and `cost` is worked out from its tasks.
    pub estimated: bool,
    pub stopped: Option<String>,
}

pub struct Prober<'a> {
    pub scenario: &'a ScenarioArgs,
    pub engine: &'a EngineArgs,
    pub warmup: u32,
    pub budget_ns: u64,
    pub most_replays: u8,
}

impl Prober<'_> {
    /// Replays until the size fits, since a further replay can only lower a tick's cost.
    pub fn measure(&self, probe: &mut Probe) -> Result<(), Failure> {
        let (mut replays, mut left) = (Stretch::default(), self.most_replays);
        while left > 0 {
            if !probe.estimated && machine::is_crowded(self.engine.options().threads) {
                (probe.estimated, replays, left) = (true, Stretch::default(), self.most_replays);
            }
            let replay = match self.play(probe.scale, probe.estimated) {
                Ok(replay) => replay,
                Err(failure) => return failure.into_limit().map(|it| probe.stopped = Some(it)),
            };
            replays.add(&replay.samples);
            let cost = replays.cost();
            // Noise spoils some ticks. It seldom adds half to most of them, or spoils most of them twice.
            let allowed_ns =
                self.budget_ns + if cost.replays == 1 { self.budget_ns / 2 } else { 0 };
            let is_hopeless = cost.tick_ns.p50 > allowed_ns;
            left = if cost.tick_ns.p99 <= self.budget_ns || is_hopeless { 0 } else { left - 1 };
            (probe.trial, probe.cost) = (Some(replay.trial), Some(cost));
        }
        Ok(())
    }

    pub fn play(&self, scale: f64, take_turns: bool) -> Result<Replay, Failure> {
        let (mut scenario, mut engine) = (self.scenario.clone(), self.engine.clone());
        scenario.overrides.scale = Some(scale);
        if take_turns {
            engine.threads = Some(engine.options().threads.min(all_cores()));
        }
        Replay::in_fresh_process(&scenario, &engine, self.warmup, take_turns)
    }
}

impl Probe {
    /// Its p99 cost, as a multiple of the budget.
    pub fn load(&self, budget_ns: u64) -> f64 {
        self.cost.as_ref().map_or(f64::INFINITY, |cost| cost.tick_ns.p99 as f64 / budget_ns as f64)
    }

    /// How it has less of a fight than the scenario as it is written, if it has. A crowd around one
    /// hero need not fight more as it grows, but it must not fight much less.
    pub fn hollowness(&self, written: &Work) -> Option<String> {
        let work = self.trial.as_ref()?.work;
        let (noun, before, now) = match written.blows {
            0 => ("hit", written.hits, work.hits),
            blows => ("blow", blows, work.blows),
        };
        (2 * now < before && (now == 0 || before >= TELLING)).then(|| {
            let (units, before, now) =
                (plural(self.units, "unit"), plural(before, noun), count(now));
            format!(
                "it has {before} as it is written, but {now} with {units} (--scale {})",
                self.scale
            )
        })
    }
}
