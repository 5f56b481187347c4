//! `fracas bench`.

use crate::io::duration;
use crate::io::engine::EngineArgs;
use crate::io::failure::{Exit, Failure};
use crate::io::input;
use crate::io::loading::{OverrideArgs, ScenarioArgs};
use crate::io::output::{self, Outputs, Table, count, hex, percent, plural};
use crate::io::results::{self, Versioned};
use crate::timing::benchmark::{Replay, Timings, Trial, WarmupArgs};
use crate::timing::cost::{Cost, Stretch};
use crate::timing::machine::{self, Host};
use crate::timing::stats::Estimate;
use fracas_sim::{Scenario, Simulation};
use serde::{Deserialize, Serialize};
use std::path::PathBuf;

const EXAMPLES: &str = "\
Examples:
  fracas bench yardstick
  fracas bench yardstick fight.toml --repeats 15 --out bench.json
  fracas bench fight.toml --threads 1 --warmup 60 --json";

const COST_NOTE: &str =
    "A tick's cost is its best time in any run. Noise is what the machine added.";

/// Time scenarios in fresh processes, and give each figure an interval
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Scenario files, or names of built-in scenarios [default: the one that `run` plays]
    #[arg(value_name = "SCENARIO")]
    scenarios: Vec<String>,
    #[command(flatten)]
    overrides: OverrideArgs,
    #[command(flatten)]
    engine: EngineArgs,
    #[command(flatten)]
    warmup: WarmupArgs,
    /// Play each scenario in this many processes; a 95% interval needs 6
    #[arg(long, value_name = "N", default_value_t = 7, value_parser = clap::value_parser!(u16).range(1..))]
    repeats: u16,
    /// Write the results as JSON
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Print one JSON document in place of the table
    #[arg(long)]
    json: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Bench {
    #[serde(flatten)]
    pub host: Host,
    pub benchmarks: Vec<Benchmark>,
}

impl Versioned for Bench {
    const KIND: &'static str = "bench";
    const FORMAT: u32 = 2;
    const OLDEST_FORMAT: u32 = 1;
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Benchmark {
    pub scenario: String,
    pub scenario_hash: String,
    pub scale: Option<f64>,
    pub sets: Vec<String>,
    pub cell_size: Option<f32>,
    pub simd: bool,
    /// Over the repeats.
    pub tick_ns: Timings,
    /// With the repeats as replays. Format 1 has neither this nor `relative`.
    pub cost: Option<Cost>,
    /// The mean tick as a multiple of the first scenario's, round by round.
    pub relative: Option<Estimate>,
    /// In the order in which they ran.
    pub repeats: Vec<Trial>,
}

struct Entrant {
    args: ScenarioArgs,
    scenario: Scenario,
    warmup: u32,
    trials: Vec<Trial>,
    replays: Stretch,
}

pub fn execute(mut args: Args) -> Result<(), Failure> {
    args.scenarios = input::expand(&args.scenarios);
    let names = args.scenarios.iter().cloned().map(Some);
    let names = names.chain(args.scenarios.is_empty().then_some(None));
    let mut entrants = names.map(|name| enter(name, &args)).collect::<Result<Vec<_>, _>>()?;
    let inputs = entrants.iter().flat_map(|entrant| entrant.args.inputs(&entrant.scenario));
    let mut outputs = Outputs::sparing(inputs).beside_json(args.json);
    let out = outputs.open_if(args.out.as_deref())?;

    // In rounds, so that a slow minute falls on every scenario and on few repeats of each.
    let progress = output::progress("bench", entrants.len() as u64 * u64::from(args.repeats));
    for _ in 0..args.repeats {
        for entrant in &mut entrants {
            entrant.repeat(&args.engine)?;
            progress.inc(1);
        }
    }
    drop(progress);

    let first = entrants[0].replays.cost();
    let benchmarks = (entrants.into_iter().enumerate())
        .filter_map(|(nth, entrant)| entrant.benchmark(&args.engine, (nth > 0).then_some(&first)));
    let bench = Bench { host: Host::this(), benchmarks: benchmarks.collect() };
    out.map(|file| results::write(file, &bench)).transpose()?;
    outputs.show(&bench.labelled(), bench.text())?;
    for Benchmark { scenario, repeats, .. } in &bench.benchmarks {
        if let Some(cause) = &repeats[0].hollow {
            output::warn(format!("`{scenario}` has gone hollow: {cause}"));
        }
    }
    machine::warn_if_crowded(args.engine.options().threads);
    Ok(())
}

/// Finds what is wrong with a scenario or the flags before anything is timed.
fn enter(name: Option<String>, all: &Args) -> Result<Entrant, Failure> {
    let args = ScenarioArgs { scenario: name, overrides: all.overrides.clone() };
    let scenario = args.load()?;
    Simulation::new(&scenario, all.engine.options())?;
    let warmup = all.warmup.of(scenario.ticks())?;
    Ok(Entrant { warmup, args, scenario, trials: Vec::new(), replays: Stretch::default() })
}

impl Entrant {
    fn repeat(&mut self, engine: &EngineArgs) -> Result<(), Failure> {
        let name = self.scenario.name();
        let Replay { trial, samples } =
            Replay::in_fresh_process(&self.args, engine, self.warmup, false)?;
        let loaded = (hex(self.scenario.fingerprint()), self.scenario.ticks());
        if (trial.scenario_hash.clone(), trial.ticks) != loaded {
            return Err(Failure::bad_input(format!("`{name}` was edited during the benchmark")));
        }
        if let Some(first) = self.trials.first().filter(|first| first.hash != trial.hash) {
            let message = format!("two repeats of `{name}` gave {} and {}", first.hash, trial.hash);
            return Err(Failure::new(Exit::Diverged, message));
        }
        self.trials.push(trial);
        self.replays.add(&samples);
        Ok(())
    }

    fn benchmark(self, engine: &EngineArgs, first: Option<&Cost>) -> Option<Benchmark> {
        let cost = self.replays.cost();
        let rounds = cost.replay_ns.iter().zip(first.iter().flat_map(|first| &first.replay_ns));
        let relative = Estimate::of(rounds.map(|(&own, &first)| own as f64 / first.max(1) as f64));
        Some(Benchmark {
            scenario: self.scenario.name().to_owned(),
            scenario_hash: hex(self.scenario.fingerprint()),
            scale: self.args.overrides.scale,
            sets: self.args.overrides.sets,
            cell_size: engine.cell_size,
            simd: !engine.no_simd,
            tick_ns: Timings::of(self.trials.iter().map(|trial| trial.tick_ns))?,
            cost: Some(cost),
            relative,
            repeats: self.trials,
        })
    }
}

impl Bench {
    fn text(&self) -> String {
        let mut table = Table::new(["scenario", "units", "threads", "mean tick", "p50", "p99"]);
        let mut note = String::new();
        for Benchmark { scenario, tick_ns, repeats, .. } in &self.benchmarks {
            let Trial { spawned, threads, .. } = repeats[0];
            let times = [tick_ns.mean, tick_ns.p50, tick_ns.p99].map(|ns| ns.show_time());
            table.row([scenario.clone(), count(spawned), threads.to_string()].iter().chain(&times));
            let Estimate { samples, confidence, .. } = tick_ns.mean;
            let (runs, confidence) = (plural(samples as u64, "run"), percent(confidence));
            note = format!("Medians of {runs}, each in a fresh process; {confidence} intervals.");
        }
        let (clock, host) = (table.right(1..3), output::harmless(&self.host.to_string()));
        format!("{clock}\n{note}\n\n{}\n{COST_NOTE}\n\n{host}", self.costs())
    }

    fn costs(&self) -> Table {
        let header = ["scenario", "mean cost", "p50", "p99", "noise", "slowest"].into_iter();
        let compared = (self.benchmarks.len() > 1).then_some("against the first");
        let mut table = Table::new(header.chain(compared)).right(1..5);
        for Benchmark { scenario, cost, relative, .. } in &self.benchmarks {
            let Some(Cost { tick_ns, noise, slowest_tick, .. }) = cost else { continue };
            let mut cells = vec![scenario.clone()];
            cells.extend([tick_ns.mean, tick_ns.p50, tick_ns.p99].map(duration::format));
            cells.push(percent(*noise));
            cells.extend(slowest_tick.map(|slowest| slowest.to_string()));
            cells.extend(relative.map(|relative| relative.show_ratio()));
            table.row(cells);
        }
        table
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn format_1_can_be_read() {
        let bench: Bench =
            results::parse(include_bytes!("../../tests/fixtures/bench-1.json")).unwrap();
        assert_eq!(bench.benchmarks[0].repeats.len(), bench.benchmarks[0].tick_ns.p99.samples);
        assert!(bench.benchmarks[0].cost.is_none());
        assert!(bench.text().contains("yardstick"));
    }
}
