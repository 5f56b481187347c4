//! `fracas verify`.

mod modes;
mod reference;

use crate::io::controls::LocalPlayerArgs;
use crate::io::failure::Failure;
use crate::io::loading::ScenarioArgs;
use crate::io::output::{self, Table, hex};
use reference::Reference;
use serde_json::json;

const EXAMPLES: &str = "\
Examples:
  fracas verify duel
  fracas verify yardstick --scale 0.01 --ticks 50
  fracas verify duel --players 2 --json";

/// Check that threads, indexes, SIMD, snapshots and rollback change no result
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    scenario: ScenarioArgs,
    /// Print one JSON document in place of the table
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    players: LocalPlayerArgs,
}

pub fn execute(args: Args) -> Result<(), Failure> {
    let scenario = args.scenario.load()?;
    let controls = args.players.load(&scenario)?;
    let progress = output::progress(scenario.name(), scenario.ticks().into());
    let reference = Reference::play(&scenario, &controls, &progress)?;
    let modes = modes::all(&reference);
    progress.inc_length(u64::from(scenario.ticks()) * modes.len() as u64);

    let (mut table, mut runs, mut failure) = (Table::plain(), Vec::new(), None);
    for mode in &modes {
        let divergence = match mode.skipped {
            Some(_) => None,
            None => reference.try_out(mode, &progress)?,
        };
        let (result, detail) = match (&divergence, mode.skipped) {
            (Some(divergence), _) => ("diverges", divergence.message.as_str()),
            (None, Some(reason)) => ("skipped", reason),
            (None, None) => ("same", ""),
        };
        table.row([&mode.name, result, detail]);
        runs.push(json!({ "name": mode.name, "result": result, "divergence": divergence }));
        let who = format!("the run with {} diverges", mode.name);
        failure = failure.or(divergence.map(|divergence| divergence.failure(&who)));
    }
    drop(progress);

    let (name, ticks, hash) = (scenario.name(), scenario.ticks(), hex(reference.last_hash()));
    if args.json {
        let same = failure.is_none();
        output::print_json(&json!({
            "format": 1, "scenario": name, "ticks": ticks, "hash": hash, "same": same, "runs": runs,
        }))?;
    } else {
        let (name, ticks) = (output::harmless(name), output::plural(ticks.into(), "tick"));
        output::print(format!("{name}: {ticks} on one thread end on the hash {hash}\n\n{table}"))?;
    }
    failure.map_or(Ok(()), Err)
}
