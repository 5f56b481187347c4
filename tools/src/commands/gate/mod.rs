//! `fracas gate`: did the outcome change, is there more work, or is the same work slower?
//!
//! `paired` runs a base beside the head, and `baseline` holds the head to a file. Both talk to
//! programs through `program`, judge hashes and counts in `exact`, and fill one [`report::Report`]
//! for `formats` to write. `content` fills it too, from two versions of each scenario.

mod args;
mod baseline;
mod blame;
mod case;
mod checkout;
mod content;
mod exact;
mod formats;
mod git;
mod instructions;
mod paired;
mod program;
pub mod report;
mod reproduce;
mod suite;
mod timing;
mod versioned;

pub use args::Args;

use crate::io::failure::Failure;
use crate::io::input;
use crate::io::interrupt;
use std::path::{Path, PathBuf};

pub fn execute(mut args: Args) -> Result<(), Failure> {
    args.scenarios = input::expand(&args.scenarios);
    args.check()?;
    let head = args.head()?;
    let content = args.content.then(|| content::Gate::load(&args)).transpose()?;
    let loaded = content.as_ref().map(content::Gate::inputs).unwrap_or_default();
    let scenarios = args.scenarios.iter().chain(&args.base_scenario).map(Path::new);
    let given = [&args.base, &args.baseline, &args.budgets].into_iter().flatten();
    let files = given.chain(&loaded).chain([&head.path]).map(PathBuf::as_path);
    let writers = args.formats.open(scenarios.chain(files))?;

    // The content gate starts no process, and so has nothing to put right.
    let winding_down = content.is_none().then(interrupt::defer);
    let report = match (&content, &args.baseline) {
        (Some(content), _) => content.judge(),
        (None, Some(path)) => baseline::gate(&args, path, &head),
        (None, None) => paired::gate(&args, &head),
    };
    drop(winding_down);
    interrupt::check()?;

    let report = report?;
    writers.write(&report)?;
    report.verdict.failure().map_or(Ok(()), |exit| Err(Failure::silent(exit)))
}
