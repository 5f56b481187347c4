//! `fracas explain`.

use crate::io::engine::EngineArgs;
use crate::io::failure::Failure;
use crate::io::fight::Fight;
use crate::io::loading::{OverrideArgs, ScenarioArgs};
use crate::io::output::{self, harmless, plural};
use fracas_sim::explain::Explanation;
use fracas_sim::{Options, Scenario, Tick, UnitId};

const EXAMPLES: &str = "\
Examples:
  fracas explain duel --tick 20 --target 1          What met unit 1 on tick 20, and why
  fracas explain fight.toml --tick 3 --target hero  A unit by the name of its spawn entry
  fracas explain yardstick --scale 0.01 --tick 5 --target 7 --json";

/// Say why a unit was or was not hit on a tick, and what came of it
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A scenario file, the name of a built-in scenario, or a recording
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
    let fight =
        Fight::load(&ScenarioArgs { scenario: Some(args.scenario), overrides: args.overrides })?;
    let (tick, first) = (Tick(args.tick), fight.first_tick());
    if tick < first || tick.0 - first.0 >= fight.ticks() {
        let ticks = plural(fight.ticks().into(), "tick");
        let has = match fight {
            Fight::Scenario(_) => {
                format!("scenario has {ticks}, counted from 0; `--ticks` plays more")
            }
            Fight::Recorded { .. } => format!("recording has {ticks}, counted from {first}"),
        };
        return Err(Failure::bad_input(format!("there is no tick {tick}: the {has}")));
    }
    let target = find(fight.scenario(), &args.target, tick)?;
    let explanation = replay(&fight, args.engine.options(), tick, target)?;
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

fn replay(
    fight: &Fight,
    options: Options,
    tick: Tick,
    target: UnitRef,
) -> Result<Explanation, Failure> {
    let mut simulation = fight.start(options)?;
    simulation.keep_chains_in_detail();
    let progress =
        output::progress(simulation.scenario().name(), (tick.0 - fight.first_tick().0).into());
    while simulation.tick() < tick {
        simulation.step()?;
        progress.inc(1);
    }
    let (explanation, label) = match target {
        UnitRef::Named(name) => (simulation.step_explained_by_name(name)?, format!("`{name}`")),
        UnitRef::Id(id) => (simulation.step_explained(&[id])?.pop(), format!("unit {id}")),
    };
    fight.check(&simulation)?;
    explanation.ok_or_else(|| {
        Failure::bad_input(format!(
            "{label} has not spawned by tick {tick}: there are {} by then, with ids from 0",
            plural(simulation.spawned(), "unit")
        ))
    })
}
