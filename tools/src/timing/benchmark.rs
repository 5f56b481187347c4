//! One timed run, in this process or in a fresh one.

use crate::io::engine::EngineArgs;
use crate::io::failure::{Exit, Failure};
use crate::io::interrupt;
use crate::io::loading::ScenarioArgs;
use crate::io::output::{self, hex};
use crate::io::results::{self, Versioned};
use crate::timing::clock::Sample;
use crate::timing::cost::STRETCH;
use crate::timing::measure::{self, Hook, Measurement};
use crate::timing::run::RunDocument;
use crate::timing::stats::{Estimate, Summary};
use fracas_sim::{Options, Scenario, Simulation, Work};
use indicatif::ProgressBar;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::io::{self, Read};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

#[derive(clap::Args, Clone, Copy, Debug, Default)]
pub struct WarmupArgs {
    /// Leave the first N ticks out of the timings [default: a tenth of the ticks, at most 10]
    #[arg(long, value_name = "N")]
    pub warmup: Option<u32>,
}

impl WarmupArgs {
    pub fn of(self, ticks: u32) -> Result<u32, Failure> {
        let warmup = self.warmup.unwrap_or((ticks / 10).min(10));
        if warmup < ticks {
            return Ok(warmup);
        }
        let cause = format!("the run has {ticks} ticks, and the warm-up takes {warmup}");
        Err(Failure::bad_input(format!("no tick is left to time: {cause}")))
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Trial {
    /// Of the values that decide what happens.
    pub scenario_hash: String,
    pub seed: u64,
    /// With the warm-up, as `hash` and `work` are.
    pub ticks: u32,
    pub warmup: u32,
    pub threads: usize,
    /// The one in use at the end.
    pub index: String,
    pub hash: String,
    pub spawned: u64,
    pub alive: u64,
    pub work: Work,
    pub tick_ns: Summary,
    pub stage_ns: BTreeMap<String, Summary>,
    /// Why the timings say little about a fight, if they do.
    pub hollow: Option<String>,
}

impl Trial {
    /// `simulation` is at its end.
    pub fn new(simulation: &Simulation, threads: usize, warmup: u32, timed: &Measurement) -> Self {
        let run = RunDocument::new(simulation, threads, timed);
        Self {
            scenario_hash: hex(simulation.scenario().fingerprint()),
            seed: run.seed,
            ticks: run.ticks,
            warmup,
            threads,
            index: run.index,
            hash: run.hash,
            spawned: run.units.spawned,
            alive: run.units.alive,
            work: run.work,
            tick_ns: run.tick_ns,
            stage_ns: timed.times.by_stage_name(),
            hollow: timed.hollowness(),
        }
    }
}

/// What a fresh process hands back.
#[derive(Serialize, Deserialize)]
pub struct Replay {
    pub trial: Trial,
    /// At most a [`STRETCH`] of them, which are of the same ticks in every process.
    pub samples: Vec<Sample>,
}

impl Versioned for Replay {
    const KIND: &'static str = "trial";
    const FORMAT: u32 = 2;
}

/// Keeps one tick of every so many. Its place varies, so that no rhythm of the fight is favored.
struct Picker {
    first: u32,
    every: u32,
    samples: Vec<Sample>,
}

impl Hook for Picker {
    fn after_tick(&mut self, _: &Simulation, sample: &Sample) -> Result<(), Failure> {
        let nth = sample.tick - self.first;
        if nth % self.every == fastrand::Rng::with_seed((nth / self.every).into()).u32(..self.every)
        {
            self.samples.push(*sample);
        }
        Ok(())
    }
}

impl Replay {
    /// Plays all of a scenario's ticks.
    pub fn play(
        scenario: &Scenario,
        options: Options,
        warmup: WarmupArgs,
    ) -> Result<Self, Failure> {
        let (warmup, hidden) = (warmup.of(scenario.ticks())?, ProgressBar::hidden());
        let (ticks, mut timed) = (scenario.ticks() - warmup, Measurement::default());
        let mut picker =
            Picker { first: warmup, every: ticks.div_ceil(STRETCH), samples: Vec::new() };
        let mut simulation = Simulation::new(scenario, options)?;
        measure::play(&mut simulation, warmup, &hidden, &mut [])?;
        measure::play(&mut simulation, ticks, &hidden, &mut [&mut timed, &mut picker])?;
        let trial = Trial::new(&simulation, options.threads, warmup, &timed);
        Ok(Self { trial, samples: picker.samples })
    }

    /// Plays it in a new process of this same program, which has its own heap and addresses.
    pub fn in_fresh_process(
        scenario: &ScenarioArgs,
        engine: &EngineArgs,
        warmup: u32,
        take_turns: bool,
    ) -> Result<Self, Failure> {
        let failed = |cause| Failure::bad_input(format!("cannot run a fresh process: {cause}"));
        let _deferral = interrupt::defer();
        let (reader, writer) = io::pipe().map_err(failed)?;
        // The command goes at once, and with it this process's ends of the pipe.
        let mut child = Command::new(std::env::current_exe().map_err(failed)?)
            .args(["trial".to_owned(), format!("--warmup={warmup}")])
            .args(take_turns.then_some("--take-turns"))
            .args(words(scenario, engine))
            .stdin(Stdio::null())
            .stdout(writer.try_clone().map_err(failed)?)
            .stderr(writer)
            .spawn()
            .map_err(failed)?;
        let said = listen(reader, &mut child);
        let status = child.wait().map_err(failed)?;
        interrupt::check()?;
        let last_line = said.lines().last().unwrap_or_default();
        match status.code() {
            Some(0) => {
                results::parse(last_line.as_bytes()).map_err(|e| failed(io::Error::other(e)))
            }
            Some(code) if code == Exit::Interrupted as i32 => {
                Err(Failure::silent(Exit::Interrupted))
            }
            Some(code) if code == Exit::Limit as i32 => {
                Err(Failure::new(Exit::Limit, last_line.trim_start_matches("error: ")))
            }
            _ => {
                output::note(said.trim_end());
                Err(Failure::bad_input(format!("a fresh process ended with {status}")))
            }
        }
    }
}

/// All that the child writes. Ctrl-C ends the child.
fn listen(mut pipe: io::PipeReader, child: &mut Child) -> String {
    let (sender, receiver) = mpsc::channel();
    std::thread::spawn(move || {
        let mut bytes = Vec::new();
        // What was read before an error is all there is to show.
        let _ = pipe.read_to_end(&mut bytes);
        sender.send(String::from_utf8_lossy(&bytes).into_owned())
    });
    loop {
        match receiver.recv_timeout(Duration::from_millis(200)) {
            Err(RecvTimeoutError::Timeout) if interrupt::check().is_ok() => {}
            // It fails only where the child has already ended.
            Err(RecvTimeoutError::Timeout) => drop(child.kill()),
            said => return said.unwrap_or_default(),
        }
    }
}

/// The arguments that stand for these flags.
fn words(scenario: &ScenarioArgs, engine: &EngineArgs) -> Vec<String> {
    let EngineArgs { threads, index, cell_size, no_simd } = engine;
    let overrides = &scenario.overrides;
    let flags = [
        overrides.ticks.map(|ticks| format!("--ticks={ticks}")),
        overrides.seed.map(|seed| format!("--seed={seed}")),
        overrides.scale.map(|scale| format!("--scale={scale}")),
        threads.map(|threads| format!("--threads={threads}")),
        Some(format!("--index={index}")),
        cell_size.map(|size| format!("--cell-size={size}")),
        no_simd.then(|| "--no-simd".to_owned()),
    ];
    let sets = overrides.sets.iter().map(|set| format!("--set={set}"));
    let name = scenario.scenario.iter().flat_map(|name| ["--".to_owned(), name.clone()]);
    flags.into_iter().flatten().chain(sets).chain(name).collect()
}

/// Each figure of a tick's time, over several trials.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Timings {
    pub mean: Estimate,
    pub p50: Estimate,
    pub p99: Estimate,
}

impl Timings {
    pub fn of(runs: impl Iterator<Item = Summary> + Clone) -> Option<Self> {
        let over =
            |figure: fn(Summary) -> u64| Estimate::of(runs.clone().map(|run| figure(run) as f64));
        Some(Self { mean: over(|ns| ns.mean)?, p50: over(|ns| ns.p50)?, p99: over(|ns| ns.p99)? })
    }
}
