//! `fracas run`.

mod saving;

use crate::io::controls::LocalPlayerArgs;
use crate::io::engine::EngineArgs;
use crate::io::failure::Failure;
use crate::io::loading::ScenarioArgs;
use crate::io::output::{self, OutputFile, Outputs};
use crate::io::shell;
use crate::pages::run::rerun::{Rerun, explain_command};
use crate::pages::run::{Ending, RunReportArgs};
use crate::timing::clock::Sample;
use crate::timing::measure::{self, Hook, Measurement};
use crate::timing::run::RunDocument;
use crate::timing::trace::Trace;
use fracas_sim::Simulation;
use saving::SaveArgs;
use std::env;
use std::io::{self, IsTerminal};
use std::path::PathBuf;

const EXAMPLES: &str = "\
Examples:
  fracas run arpg
  fracas run yardstick --scale 0.1 --threads 1
  fracas run fight.toml --set spawn.0.count=500 --json
  fracas run fight.toml --trace trace.json
  fracas run duel --report duel.html
  fracas run fight.toml --events events.jsonl --state state.jsonl
  fracas run duel --ticks 100 --save duel.snap
  fracas run --resume duel.snap --ticks 50 --record duel.rec";

/// Play a scenario and show where the time went
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    scenario: ScenarioArgs,
    #[command(flatten)]
    engine: EngineArgs,
    /// Print one JSON document in place of the table
    #[arg(long)]
    json: bool,
    /// Write each living or named unit after the last tick, as JSON Lines
    #[arg(long, value_name = "FILE")]
    state: Option<PathBuf>,
    /// Write every event, as JSON Lines
    #[arg(long, value_name = "FILE")]
    events: Option<PathBuf>,
    /// Write each stage, each thread's share and some counters, as Chrome trace JSON for Perfetto
    #[arg(long, value_name = "FILE")]
    trace: Option<PathBuf>,
    #[command(flatten)]
    report: RunReportArgs,
    #[command(flatten)]
    saving: SaveArgs,
    #[command(flatten)]
    players: LocalPlayerArgs,
}

pub fn execute(args: Args) -> Result<(), Failure> {
    let start = args.saving.start(&args.scenario)?;
    let controls = args.players.load(&start.scenario)?;
    let inputs = start.inputs.iter().chain(&args.players.controls.inputs);
    let mut outputs = Outputs::sparing(inputs).beside_json(args.json);
    let mut saver = args.saving.open(&mut outputs, &controls)?;
    let mut state = outputs.open_if(args.state.as_deref())?;
    let mut events = outputs.open_if(args.events.as_deref())?.map(EventLog);
    let trace = outputs.open_if(args.trace.as_deref())?;
    let mut report = args.report.open(&mut outputs, &start.scenario, start.ticks)?;

    let mut options = args.engine.options();
    options.events = events.is_some();
    let mut simulation = start.simulation(options)?;
    saver.begin(&simulation)?;
    let mut trace =
        trace.map(|file| Trace::start(file, &simulation, options.threads)).transpose()?;
    let mut measurement = Measurement::default();
    let mut hooks: Vec<&mut dyn Hook> = vec![&mut saver, &mut measurement];
    hooks.extend(report.as_mut().map(|hook| &mut hook.chart as &mut dyn Hook));
    hooks.extend(events.as_mut().map(|hook| hook as &mut dyn Hook));
    hooks.extend(trace.as_mut().map(|hook| hook as &mut dyn Hook));
    let progress = output::progress(start.scenario.name(), start.ticks.into());
    let played = measure::play(&mut simulation, start.ticks, &progress, &mut hooks);
    drop(progress);
    let is_plain = !start.is_resumed() && controls.players.is_empty();
    let rerun = Rerun {
        options,
        start: &|it| start.simulation(it),
        feed: &|it| controls.feed(it),
        explain: is_plain.then(|| explain_command(&args.scenario)),
    };
    if let Err(failure) = played {
        return Err(report.into_iter().fold(failure, |why, it| it.stop(why, &measurement, &rerun)));
    }

    let document = RunDocument::new(&simulation, options.threads, &measurement);
    saver.finish(&simulation)?;
    if let Some(file) = &mut state {
        file.json_lines(simulation.units())?;
    }
    let trace = trace.map(Trace::close).transpose()?;
    let ending = || Ending::Played { hash: simulation.hash(), profile: None };
    let report = report.map(|it| it.write(ending(), &measurement, &rerun)).transpose()?;
    OutputFile::finish_all([events.map(|log| log.0), state, trace, report].into_iter().flatten())?;
    outputs.show(&document, document.text())?;
    simulation.warnings().iter().for_each(output::warn);
    measurement.warn_if_hollow();
    if is_plain && !args.json && io::stdout().is_terminal() {
        output::note(next_step(&args.scenario));
    }
    Ok(())
}

fn next_step(scenario: &ScenarioArgs) -> String {
    // Whoever starts it with `cargo run` may have no `fracas` to call.
    let is_from_cargo =
        env::var_os("CARGO_PKG_NAME").is_some_and(|it| it == env!("CARGO_PKG_NAME"));
    let program = if is_from_cargo { "cargo run --release --" } else { "fracas" };
    let words = shell::line(&scenario.words());
    format!("\nNext, see which skill is the cost:\n  {program} profile {words}")
}

struct EventLog(OutputFile);

impl Hook for EventLog {
    fn after_tick(&mut self, simulation: &Simulation, _: &Sample) -> Result<(), Failure> {
        self.0.json_lines(simulation.events())
    }
}
