//! `fracas sweep`.

mod axes;

use crate::io::failure::{Exit, Failure};
use crate::io::loading::{OverrideArgs, ScenarioArgs};
use crate::io::output::{self, plural};
use crate::pages::sweep::{SweepOutputArgs, check_limits};
use crate::timing::machine::{self, Host};
use crate::timing::replays::replay_count;
use crate::timing::sweep::folder::Folder;
use crate::timing::sweep::plan::Plan;
use crate::timing::sweep::point::Point;
use crate::timing::sweep::summary::{self, Sweep};
use fracas_sim::Scenario;
use fracas_sim::tooling::cold_sort;
use std::path::PathBuf;

const EXAMPLES: &str = "\
Examples:
  fracas sweep yardstick --scale 0.01,0.1,1 --threads 1,2 --svg scaling.svg
  fracas sweep yardstick --scale 0.1 --seeds 1-6 --vary attacks.nova.max_targets=2,4,8
  fracas sweep yardstick --scale 0.1 --seeds 1-6 --csv prices.csv \\
      --variant wider:attacks.nova.boxes.0.circle=5.2 --variant capped:attacks.nova.max_targets=5
  fracas sweep fight.toml --seeds 1-100 --shard 2/4 --out shard-2";

/// Play a matrix of settings on the same seeds, and show cost beside outcome
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A scenario file, or the name of a built-in scenario
    scenario: String,
    #[command(flatten)]
    axes: axes::Axes,
    /// Save each finished point here; the same command resumes from it [default: sweep-HASH]
    #[arg(long, value_name = "FOLDER")]
    out: Option<PathBuf>,
    /// Time each point this many times, and take each tick's best time
    #[arg(long, value_name = "N", default_value_t = 2, value_parser = replay_count())]
    replays: u8,
    /// Play saved points again
    #[arg(long)]
    fresh: bool,
    /// Play only the Ith of N shares, from 1; `merge` joins them
    #[arg(long, value_name = "I/N", default_value = "1/1", value_parser = shard)]
    shard: Shard,
    #[command(flatten)]
    report: SweepOutputArgs,
}

#[derive(Clone, Copy)]
struct Shard {
    first: usize,
    step: usize,
}

fn shard(text: &str) -> Result<Shard, &'static str> {
    let parts = text.split_once('/').map(|(nth, all)| (nth.parse::<usize>(), all.parse()));
    match parts {
        Some((Ok(nth), Ok(all))) if (1..=all).contains(&nth) => {
            Ok(Shard { first: nth - 1, step: all })
        }
        _ => Err("expected I/N with I from 1 to N, such as 2/4"),
    }
}

pub fn execute(args: Args) -> Result<(), Failure> {
    let (ticks, sets) = (args.axes.ticks, args.axes.sets.clone());
    let overrides = OverrideArgs { ticks, sets, ..OverrideArgs::default() };
    let source = ScenarioArgs { scenario: Some(args.scenario.clone()), overrides };
    let base = source.load()?;
    let plan = args.axes.plan(&base)?;
    let path = args.out.clone().unwrap_or_else(|| default_folder(&plan));
    let folder = Folder(&path);
    folder.claim(&plan)?;
    let report = args.report.open(source.inputs(&base).into_iter().chain(folder.files(&plan)))?;

    let points = play(&args, &plan, &base, &folder)?;
    let divergence = summary::divergence(&plan, &points);
    let sweep = Sweep::new(plan, points);
    report.write(&sweep)?;
    divergence.map_or(Ok(()), |how| Err(Failure::new(Exit::Diverged, how)))?;
    check_limits(&sweep)
}

fn default_folder(plan: &Plan) -> PathBuf {
    let hash = xxhash_rust::xxh3::xxh3_64(serde_json::json!(plan).to_string().as_bytes());
    format!("sweep-{:08x}", hash >> 32).into()
}

/// The shard's points, saved or new.
fn play(args: &Args, plan: &Plan, base: &Scenario, folder: &Folder) -> Result<Vec<Point>, Failure> {
    let (mut points, mut due) = (Vec::new(), Vec::new());
    for number in (args.shard.first..plan.points()).step_by(args.shard.step) {
        match if args.fresh { None } else { folder.point(number)? } {
            Some(saved) => points.push(saved),
            None => due.push(number),
        }
    }
    let (count, place) = (plural(due.len() as u64, "point"), folder.0.display());
    output::note(match points.len() {
        0 => format!("playing {count}, saved in `{place}`"),
        saved => {
            format!("playing {count}; {saved} already in `{place}` (--fresh plays them again)")
        }
    });
    // Seed by seed, so that the runs that are compared are close in time.
    cold_sort::by_key(&mut due, |&number| (number % plan.seeds.len(), number));
    let (host, progress) = (Host::this(), output::progress(&plan.scenario, due.len() as u64));
    if !due.is_empty() {
        let threads = plan.threads.iter().map(|threads| threads.unwrap_or(host.machine.cores));
        progress.suspend(|| machine::warn_if_crowded(threads.max().unwrap_or(1)));
    }
    for number in due {
        let point = Point::play(plan, number, base, args.replays, &host)?;
        folder.save(&point)?;
        points.push(point);
        progress.inc(1);
    }
    Ok(points)
}
