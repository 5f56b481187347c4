//! `fracas hunt`.

mod guess;
mod layout;
mod peak;

use crate::io::engine::EngineArgs;
use crate::io::failure::{Exit, Failure};
use crate::io::loading::ScenarioArgs;
use crate::io::output::{self, Outputs, Table, count, plural};
use crate::io::results::Versioned;
use crate::timing::census::{Cause, in_words};
use fracas_sim::{Options, Scenario};
use guess::{Guess, Guesser};
use layout::{Layout, Position};
use peak::Peak;
use serde::Serialize;
use std::path::PathBuf;

const EXAMPLES: &str = "\
Examples:
  fracas hunt fight.toml --out worst.toml
  fracas hunt fight.toml --out worst.toml --tries 500 --keep boss
  fracas hunt yardstick --scale 0.01 --only-seeds --json";

/// Search seeds and spawn placements for the tick with the most work
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    scenario: ScenarioArgs,
    #[command(flatten)]
    engine: EngineArgs,
    /// Write the scenario that reproduces the tick [default: hunt-HASH.toml]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Play this many variations; the same number gives the same answer
    #[arg(long, value_name = "N", default_value_t = 100)]
    tries: u32,
    /// Leave this spawn entry where it is, by name or by number from 0; may be repeated
    #[arg(long, value_name = "SPAWN")]
    keep: Vec<String>,
    /// Leave every spawn entry where it is
    #[arg(long, conflicts_with = "keep")]
    only_seeds: bool,
    /// Print one JSON document in place of the table
    #[arg(long)]
    json: bool,
}

#[derive(Clone, Debug, Serialize)]
pub struct Hunt {
    pub scenario: String,
    /// Those played or refused; fewer than asked for where one ran into a limit.
    pub tries: u32,
    /// Placements that the scenario does not allow, such as one in a wall.
    pub refused: u32,
    /// The scenario as it was given.
    pub original: Peak,
    pub worst: Peak,
    pub seed: u64,
    pub moves: Vec<Move>,
    /// Of the worst tick.
    pub causes: Vec<Cause>,
    /// The hash that `file` ends with. Absent where a limit stops it.
    pub hash: Option<String>,
    pub file: String,
}

impl Versioned for Hunt {
    const KIND: &'static str = "hunt";
    const FORMAT: u32 = 1;
}

#[derive(Clone, Debug, Serialize)]
pub struct Move {
    pub spawn: usize,
    /// The entry's name, or else its unit's.
    pub name: String,
    pub from: Position,
    pub to: Position,
}

struct Search {
    original: Peak,
    worst: (Guess, Peak),
    tries: u32,
    refused: u32,
}

pub fn execute(args: Args) -> Result<(), Failure> {
    let scenario = args.scenario.load()?;
    if scenario.ticks() == 0 {
        return Err(Failure::bad_input("there is no tick to hunt in a run of 0 ticks"));
    }
    let layout = Layout::of(&scenario)?;
    let guesser = Guesser::new(&layout, movable(&args, &layout)?, scenario.seed());
    let by_hash = || format!("hunt-{:08x}.toml", scenario.fingerprint() >> 32).into();
    let path = args.out.clone().unwrap_or_else(by_hash);
    let mut outputs = Outputs::sparing(args.scenario.inputs(&scenario)).beside_json(args.json);
    let mut file = outputs.open(&path)?;

    let mut options = args.engine.options();
    options.census = true;
    let Search { original, worst: (start, worst), tries, refused } =
        search(&scenario, &layout, guesser, options, args.tries)?;
    let mut overrides = start.overrides(&layout);
    overrides.ticks = Some(worst.tick + 1);
    let reproduction = worst.reproduce(&scenario.with(&overrides)?, options)?;
    file.write(reproduction.text)?;
    file.finish()?;

    let moves = start.moved(&layout).map(|(spawn, to)| {
        let entry = &layout.entries[spawn];
        Move { spawn, name: entry.name.as_ref().unwrap_or(&entry.unit).clone(), from: entry.at, to }
    });
    let hunt = Hunt {
        scenario: scenario.name().to_owned(),
        tries,
        refused,
        original,
        worst,
        seed: start.seed,
        moves: moves.collect(),
        causes: reproduction.causes,
        hash: reproduction.hash,
        file: path.display().to_string(),
    };
    outputs.show(&hunt.labelled(), hunt.text())?;
    hunt.worst.stopped.map_or(Ok(()), |limit| Err(Failure::new(Exit::Limit, limit)))
}

fn movable(args: &Args, layout: &Layout) -> Result<Vec<usize>, Failure> {
    let entries = &layout.entries;
    let find = |kept: &String| {
        let named = entries.iter().position(|entry| entry.name.as_ref() == Some(kept));
        named.or(kept.parse().ok().filter(|&number| number < entries.len())).ok_or_else(|| {
            let all = format!("the scenario has {}, numbered from 0", entries.len());
            Failure::bad_input(format!("--keep {kept}: no spawn has that name or number; {all}"))
        })
    };
    let kept = args.keep.iter().map(find).collect::<Result<Vec<_>, _>>()?;
    let is_free = |at: &usize| !args.only_seeds && entries[*at].can_move() && !kept.contains(at);
    Ok((0..entries.len()).filter(is_free).collect())
}

/// Climbs: a change is kept where it makes the worst tick worse.
fn search(
    scenario: &Scenario,
    layout: &Layout,
    mut guesser: Guesser,
    options: Options,
    tries: u32,
) -> Result<Search, Failure> {
    let progress = output::progress(scenario.name(), tries.into());
    let original = Peak::of(scenario, options)?;
    let worst = (Guess::original(scenario.seed(), layout), original.clone());
    let mut search = Search { original, worst, tries: 0, refused: 0 };
    while search.tries < tries && search.worst.1.stopped.is_none() {
        let start = guesser.vary(&search.worst.0);
        if let Ok(varied) = scenario.with(&start.overrides(layout)) {
            let peak = Peak::of(&varied, options)?;
            if peak.stopped.is_some() || peak.effort > search.worst.1.effort {
                search.worst = (start, peak);
            }
        } else {
            search.refused += 1;
        }
        search.tries += 1;
        progress.inc(1);
    }
    Ok(search)
}

impl Hunt {
    fn text(&self) -> String {
        let peak = |peak: &Peak| match (&peak.stopped, in_words(&peak.counts)) {
            (Some(limit), _) => limit.clone(),
            (None, work) if work.is_empty() => "no tick has any work".to_owned(),
            (None, work) => format!("tick {}: {work}", count(peak.tick.into())),
        };
        let tries = plural(self.tries.into(), "variation");
        let mut table = Table::plain();
        table.row(["scenario", &format!("{}, {tries}, {} refused", self.scenario, self.refused)]);
        table.row(["as given", &peak(&self.original)]);
        table.row(["worst", &peak(&self.worst)]);
        if self.original.effort > 0 && self.worst.stopped.is_none() {
            let factor = self.worst.effort as f64 / self.original.effort as f64;
            table.row(["work", &format!("{factor:.2} times as much")]);
        }
        table.row(["seed", &self.seed.to_string()]);
        for Move { spawn, name, from, to } in &self.moves {
            table.row(["moved", &format!("spawn {spawn} (`{name}`) from {from:?} to {to:?}")]);
        }
        table.row(["written to", &self.file]);
        format!("{table}\n\n{}", Cause::outline(&self.causes, 0).join("\n")).trim_end().to_owned()
    }
}
