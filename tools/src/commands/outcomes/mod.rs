//! `fracas outcomes`.

mod rows;
mod tables;

use crate::io::engine::EngineArgs;
use crate::io::failure::{Exit, Failure};
use crate::io::lists::{seed_list, seeds};
use crate::io::loading::ScenarioArgs;
use crate::io::output::{self, Outputs, hex};
use crate::io::results::Versioned;
use crate::outcomes::books::Score;
use crate::outcomes::scorer;
use crate::outcomes::summary::{Outcomes, Pool};
use crate::pages::web;
use crate::timing;
use fracas_sim::{Options, Overrides, Scenario};
use indicatif::ProgressBar;
use serde::Serialize;
use std::ops::RangeInclusive;
use std::path::PathBuf;

const EXAMPLES: &str = "\
Examples:
  fracas outcomes fight.toml --seeds 1-100
  fracas outcomes fight.toml --seeds 1-100 --set spawn.0.count=45 --csv outcomes.csv
  fracas outcomes raid --scale 0.1 --seeds 1,2,7 --json
  fracas outcomes fight.toml --report outcomes.html";

const MOST_SEEDS: usize = 100_000;

/// Play a fight on many seeds, and show who wins and who deals what
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
#[command(mut_arg("seed", |seed| seed.help("Play this one seed")))]
pub struct Args {
    #[command(flatten)]
    scenario: ScenarioArgs,
    #[command(flatten)]
    engine: EngineArgs,
    /// Play each of these seeds, as in 1,2,7 or 1-100
    #[arg(long, value_name = "N,M-K", value_delimiter = ',', value_parser = seeds)]
    #[arg(default_value = "1-20", conflicts_with = "seed")]
    seeds: Vec<RangeInclusive<u64>>,
    /// Print one JSON document in place of the tables
    #[arg(long)]
    json: bool,
    /// Write every row of the tables
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// Write a page with the verdict and the tables, as one HTML file
    #[arg(long, value_name = "FILE")]
    report: Option<PathBuf>,
}

#[derive(Serialize)]
struct Document {
    scenario: String,
    ticks: u32,
    tick_rate: u32,
    #[serde(flatten)]
    outcomes: Outcomes,
    runs: Vec<Run>,
}

impl Versioned for Document {
    const KIND: &'static str = "outcomes";
    const FORMAT: u32 = 1;
}

#[derive(Serialize)]
struct Run {
    seed: u64,
    hash: String,
    winner: Option<String>,
    ticks_to_clear: Option<u32>,
}

pub fn execute(args: Args) -> Result<(), Failure> {
    let seeds = match args.scenario.overrides.seed {
        Some(seed) => vec![seed],
        None => seed_list(&args.seeds, MOST_SEEDS)?,
    };
    let scenario = args.scenario.load()?;
    if scenario.ticks() == 0 {
        return Err(Failure::bad_input("a run of no ticks has no outcome"));
    }
    let mut outputs = Outputs::sparing(args.scenario.inputs(&scenario)).beside_json(args.json);
    let csv = outputs.open_if(args.csv.as_deref())?;
    let report = outputs.open_if(args.report.as_deref())?;

    let progress =
        output::progress(scenario.name(), seeds.len() as u64 * u64::from(scenario.ticks()));
    let (mut pool, mut runs) = (Pool::default(), Vec::new());
    let play = |seed, options| play(&scenario, seed, options, &progress);
    let played = timing::seeds::each(&seeds, args.engine.options(), play, |(score, run)| {
        pool.add(&score);
        runs.push(run);
    });
    drop(progress);
    let stopped = played.err().map(Failure::into_limit).transpose()?;

    let (ticks, tick_rate, outcomes) = (scenario.ticks(), scenario.tick_rate(), pool.outcomes());
    let document =
        Document { scenario: scenario.name().to_owned(), ticks, tick_rate, outcomes, runs };
    if let Some(mut file) = report {
        file.write(page(&document, stopped.as_deref()))?;
        file.finish()?;
    }
    if let Some(limit) = stopped {
        return Err(Failure::new(Exit::Limit, limit));
    }
    if let Some(mut file) = csv {
        file.write_with(|out| output::csv::write(out, rows::rows(&document.outcomes)))?;
        file.finish()?;
    }
    outputs.show(&document.labelled(), tables::all(&scenario, &document.outcomes))
}

fn page(document: &Document, stopped: Option<&str>) -> String {
    let mut data = serde_json::json!(document);
    data["verdict"] = tables::verdict(&document.outcomes).into();
    data["stopped"] = stopped.into();
    for (nth, run) in document.runs.iter().enumerate() {
        // In full, which a JavaScript number may not hold.
        data["runs"][nth]["seed"] = run.seed.to_string().into();
    }
    web::report("outcomes", &document.scenario, &data)
}

fn play(
    scenario: &Scenario,
    seed: u64,
    options: Options,
    progress: &ProgressBar,
) -> Result<(Score, Run), Failure> {
    let mut overrides = Overrides::default();
    overrides.seed = Some(seed);
    let (score, simulation) = scorer::play(&scenario.with(&overrides)?, options, progress)?;
    let (winner, ticks_to_clear) = (score.winner.clone(), score.ticks_to_clear);
    Ok((score, Run { seed, hash: hex(simulation.hash()), winner, ticks_to_clear }))
}
