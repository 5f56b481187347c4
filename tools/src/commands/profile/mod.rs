//! `fracas profile`.

mod overhead;
mod tables;

use crate::io::engine::EngineArgs;
use crate::io::failure::Failure;
use crate::io::loading::ScenarioArgs;
use crate::io::output::{self, Outputs};
use crate::pages::run::RunReportArgs;
use crate::pages::run::replay::Rerun;
use crate::timing::measure;
use crate::timing::profiler::Profiler;
use fracas_sim::Simulation;

const EXAMPLES: &str = "\
Examples:
  fracas profile yardstick --scale 0.1
  fracas profile fight.toml --worst 10 --top 20
  fracas profile fight.toml --json > profile.json
  fracas profile fight.toml --report profile.html
  fracas profile yardstick --overhead";

/// Show each stage's cost, and which attacks, buffs, triggers and brains are behind it
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    scenario: ScenarioArgs,
    #[command(flatten)]
    engine: EngineArgs,
    /// Show the causes of this many of the ticks with the most work
    #[arg(long, value_name = "N", default_value_t = 3)]
    worst: u16,
    /// Show this many definitions in the table, and as many lines of each tree; JSON has them all
    #[arg(long, value_name = "N", default_value_t = 10)]
    top: usize,
    /// In place of a profile, measure how much profiling and tracing slow this scenario
    #[arg(long, conflicts_with_all = ["worst", "top", "report"])]
    overhead: bool,
    /// Print one JSON document in place of the tables
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    report: RunReportArgs,
}

pub fn execute(args: Args) -> Result<(), Failure> {
    let (scenario, mut options) = (args.scenario.load()?, args.engine.options());
    if args.overhead {
        return overhead::measure(&scenario, options)?.print(args.json);
    }
    let mut outputs = Outputs::sparing(args.scenario.inputs(&scenario)).beside_json(args.json);
    let report = args.report.open(&mut outputs)?;
    options.census = true;
    let mut simulation = Simulation::new(&scenario, options)?;
    let mut profiler = Profiler::new(options.threads, args.worst.into());
    let progress = output::progress(scenario.name(), scenario.ticks().into());
    let measurement =
        measure::play(&mut simulation, scenario.ticks(), &progress, &mut [&mut profiler])?;
    drop(progress);

    let profile = profiler.finish(&simulation, &measurement);
    if let Some(report) = report {
        let start = &|options| Ok(Simulation::new(&scenario, options)?);
        let rerun = Rerun { options, start, feed: &|_| () };
        report.write(&simulation, &measurement, Some(&profile), &rerun)?.finish()?;
    }
    outputs.show(&profile, tables::all(&profile, args.top))?;
    measurement.warn_if_hollow();
    Ok(())
}
