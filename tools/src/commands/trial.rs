//! `fracas trial`: the fresh process that `bench` and `capacity` start. It promises nothing.

use crate::io::engine::EngineArgs;
use crate::io::failure::Failure;
use crate::io::loading::ScenarioArgs;
use crate::io::output;
use crate::io::results::Versioned;
use crate::timing::benchmark::{Trial, WarmupArgs};
use fracas_sim::Simulation;

#[derive(clap::Args)]
#[command(hide = true)]
pub struct Args {
    #[command(flatten)]
    scenario: ScenarioArgs,
    #[command(flatten)]
    engine: EngineArgs,
    #[command(flatten)]
    warmup: WarmupArgs,
}

pub fn execute(args: Args) -> Result<(), Failure> {
    let options = args.engine.options();
    let mut simulation = Simulation::new(&args.scenario.load()?, options)?;
    let trial = Trial::play(&mut simulation, options.threads, args.warmup, &mut [])?;
    output::print(serde_json::to_string(&trial.labelled()).map_err(Failure::bad_input)?)
}
