//! `fracas gate`: did the outcome change, is there more work, or is the same work slower?
//!
//! `paired` runs a base beside the head, and `baseline` holds the head to a file. Both talk to
//! programs through `program`, judge hashes and counts in `exact`, and fill one [`report::Report`]
//! for `formats` to write.

mod args;
mod baseline;
mod case;
mod exact;
mod formats;
mod instructions;
mod paired;
mod program;
pub mod report;
mod reproduce;
mod revision;
mod suite;
mod timing;

pub use args::Args;

use crate::io::failure::Failure;
use crate::io::interrupt;
use std::path::Path;

pub fn execute(args: Args) -> Result<(), Failure> {
    if let Some(name) = case::repeated(&args.scenarios) {
        return Err(Failure::bad_input(format!("`{name}` is named twice")));
    }
    let head = args.head()?;
    let scenarios = args.scenarios.iter().chain(&args.base_scenario).map(Path::new);
    let inputs = scenarios.chain(args.base.as_deref()).chain(args.baseline.as_deref());
    let writers = args.formats.open(inputs.chain([head.path.as_path()]))?;

    let winding_down = interrupt::defer();
    let report = match &args.baseline {
        Some(path) => baseline::gate(&args, path, &head),
        None => paired::gate(&args, &head),
    };
    drop(winding_down);
    interrupt::check()?;

    let report = report?;
    writers.write(&report)?;
    report.verdict.failure().map_or(Ok(()), |exit| Err(Failure::silent(exit)))
}
