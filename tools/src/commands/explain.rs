//! `fracas explain`.

use crate::io::engine::EngineArgs;
use crate::io::failure::Failure;
use crate::io::loading::{self, OverrideArgs};
use crate::io::output::{self, harmless, plural};
use fracas_sim::explain::Explanation;
use fracas_sim::{Scenario, Simulation, Tick, UnitId};

const EXAMPLES: &str = "\
Examples:
  fracas explain duel --tick 20 --target 1          What met unit 1 on tick 20, and why
  fracas explain fight.toml --tick 3 --target hero  A unit by the name of its spawn entry
  fracas explain yardstick --scale 0.01 --tick 5 --target 7 --json";

/// Say why a unit was or was not hit on a tick, and what came of it
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A scenario file, or the name of a built-in scenario
    scenario: String,
    /// The tick to explain, from 0
    #[arg(long, value_name = "N")]
    tick: u32,
    /// The name of the unit's spawn entry, or its id
    #[arg(long, value_name = "NAME_OR_ID")]
    target: String,
    #[command(flatten)]
    overrides: OverrideArgs,
    #[command(flatten)]
    engine: EngineArgs,
    /// Print one JSON document
    #[arg(long)]
    json: bool,
}

enum UnitRef<'a> {
    Named(&'a str),
    Id(UnitId),
}

pub fn execute(args: Args) -> Result<(), Failure> {
    let scenario = loading::load(&args.scenario, &args.overrides.overrides())?;
    let tick = Tick(args.tick);
    if tick.0 >= scenario.ticks() {
        return Err(Failure::bad_input(format!(
            "there is no tick {tick}: the scenario has {}, counted from 0; `--ticks` plays more",
            plural(scenario.ticks().into(), "tick")
        )));
    }
    let target = find(&scenario, &args.target, tick)?;
    let explanation = replay(Simulation::new(&scenario, args.engine.options())?, tick, target)?;
    if args.json {
        return output::print_json(&explanation);
    }
    output::print(explanation.to_string().lines().map(harmless).collect::<Vec<_>>().join("\n"))
}

/// A name wins over an id that reads the same.
fn find<'a>(scenario: &Scenario, text: &'a str, tick: Tick) -> Result<UnitRef<'a>, Failure> {
    match scenario.spawn_tick_of(text) {
        Some(spawns) if spawns > tick => Err(Failure::bad_input(format!(
            "`{text}` has not spawned by tick {tick}; it spawns on tick {spawns}"
        ))),
        Some(_) => Ok(UnitRef::Named(text)),
        None => text.parse().map(|id| UnitRef::Id(UnitId(id))).map_err(|_| {
            let names = scenario.named_units();
            let hint = match names.min_by_key(|name| strsim::osa_distance(text, name)) {
                Some(name) => format!("the nearest name is `{name}`"),
                None => "the scenario names no unit, so give an id, from 0".to_owned(),
            };
            Failure::bad_input(format!("`{text}` is neither a unit's name nor an id; {hint}"))
        }),
    }
}

fn replay(mut simulation: Simulation, tick: Tick, target: UnitRef) -> Result<Explanation, Failure> {
    simulation.keep_chains_in_detail();
    let progress = output::progress(simulation.scenario().name(), tick.0.into());
    while simulation.tick() < tick {
        simulation.step()?;
        progress.inc(1);
    }
    let (explanation, label) = match target {
        UnitRef::Named(name) => (simulation.step_explained_by_name(name)?, format!("`{name}`")),
        UnitRef::Id(id) => (simulation.step_explained(&[id])?.pop(), format!("unit {id}")),
    };
    explanation.ok_or_else(|| {
        Failure::bad_input(format!(
            "{label} has not spawned by tick {tick}: there are {} by then, with ids from 0",
            plural(simulation.spawned(), "unit")
        ))
    })
}
