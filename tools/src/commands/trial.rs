//! `fracas trial`: the fresh process that `bench` and `capacity` start. It promises nothing.

use crate::io::engine::EngineArgs;
use crate::io::failure::Failure;
use crate::io::loading::ScenarioArgs;
use crate::io::output;
use crate::io::results::Versioned;
use crate::timing::benchmark::{Replay, WarmupArgs};

#[derive(clap::Args)]
#[command(hide = true)]
pub struct Args {
    #[command(flatten)]
    scenario: ScenarioArgs,
    #[command(flatten)]
    engine: EngineArgs,
    #[command(flatten)]
    warmup: WarmupArgs,
    #[arg(long)]
    take_turns: bool,
}

pub fn execute(args: Args) -> Result<(), Failure> {
    let mut options = args.engine.options();
    options.take_turns = args.take_turns;
    let replay = Replay::play(&args.scenario.load()?, options, args.warmup)?;
    output::print(serde_json::to_string(&replay.labelled()).map_err(Failure::bad_input)?)
}
