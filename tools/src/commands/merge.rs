//! `fracas merge`.

use crate::io::failure::{Exit, Failure};
use crate::io::output::{self, plural};
use crate::io::{input, results};
use crate::pages::sweep::{SweepOutputArgs, check_limits};
use crate::timing::sweep::folder::{self, Folder};
use crate::timing::sweep::plan::Plan;
use crate::timing::sweep::point::Point;
use crate::timing::sweep::summary::{self, Sweep};
use std::path::{Path, PathBuf};

const EXAMPLES: &str = "\
Examples:
  fracas merge shard-1 shard-2 shard-3 --csv all.csv --svg all.svg
  fracas merge shard-*.json --json > all.json";

/// Join the shards of a sweep, and name the points that are missing or repeated
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Folders that `sweep` saved, or files that hold its `--json`
    #[arg(required = true, value_name = "SWEEP")]
    sweeps: Vec<PathBuf>,
    #[command(flatten)]
    report: SweepOutputArgs,
}

pub fn execute(mut args: Args) -> Result<(), Failure> {
    args.sweeps = input::expand(&args.sweeps);
    let (plan, mut points) = read(&args.sweeps[0])?;
    for path in &args.sweeps[1..] {
        let (other, more) = read(path)?;
        if let Some(parts) = folder::differences(&plan, &other) {
            let (first, this) = (args.sweeps[0].display(), path.display());
            let message = format!("`{this}` is not of the same sweep as `{first}`: other {parts}");
            return Err(Failure::bad_input(message));
        }
        points.extend(more);
    }
    let saved = args.sweeps.iter().map(|path| Folder(path).files(&plan).collect::<Vec<_>>());
    let report = args.report.open(saved.flatten().chain(args.sweeps.clone()))?;
    let divergence = summary::divergence(&plan, &points);
    let sweep = Sweep::new(plan, points);
    report.write(&sweep)?;

    for (fault, numbers) in [("missing", &sweep.missing), ("repeated", &sweep.repeated)] {
        numbers.iter().for_each(|&at| output::note(format!("{fault}: {}", sweep.plan.name(at))));
    }
    let limits = check_limits(&sweep);
    divergence.map_or(Ok(()), |how| Err(Failure::new(Exit::Diverged, how)))?;
    if sweep.missing.is_empty() && sweep.repeated.is_empty() {
        return limits;
    }
    let (missing, repeated) = (plural(sweep.missing.len() as u64, "point"), sweep.repeated.len());
    Err(Failure::new(Exit::CheckFailed, format!("{missing} missing and {repeated} repeated")))
}

fn read(path: &Path) -> Result<(Plan, Vec<Point>), Failure> {
    if path.is_dir() {
        let (folder, mut points) = (Folder(path), Vec::new());
        let plan = folder.plan()?;
        for number in 0..plan.points() {
            points.extend(folder.point(number)?);
        }
        return Ok((plan, points));
    }
    let Sweep { plan, points, .. } = results::read(path)?;
    let stray = points.iter().find(|point| point.number >= plan.points());
    match plan.fault().or(stray.map(|point| format!("its plan has no point {}", point.number))) {
        Some(fault) => Err(input::cannot_read(path, fault)),
        None => Ok((plan, points)),
    }
}
