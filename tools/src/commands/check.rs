//! `fracas check`.

use crate::io::failure::{Exit, Failure};
use crate::io::loading::{Location, OverrideArgs};
use crate::io::output::{self, harmless, plural};
use fracas_sim::{Diagnostic, LoadError, Scenario};
use serde::Serialize;

const EXAMPLES: &str = "\
Examples:
  fracas check fight.toml
  fracas check fight.toml --scale 10 --json";

/// Load a scenario, run nothing, and show every error and warning
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A scenario file, or the name of a built-in scenario
    scenario: String,
    #[command(flatten)]
    overrides: OverrideArgs,
    /// Print the errors and warnings as one JSON document
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct CheckDocument<'a> {
    format: u32,
    ok: bool,
    errors: Vec<Problem<'a>>,
    warnings: Vec<Problem<'a>>,
}

#[derive(Serialize)]
struct Problem<'a> {
    file: &'a str,
    line: Option<usize>,
    message: &'a str,
}

pub fn execute(args: Args) -> Result<(), Failure> {
    let location = Location::find(&args.scenario).or_else(|failure| {
        // A script gets a document for a missing file too.
        if args.json { Ok(Location::File(&args.scenario)) } else { Err(failure) }
    })?;
    let loaded = location.load(&args.overrides.overrides());
    let errors = loaded.as_ref().err().map_or(&[][..], LoadError::diagnostics);
    let warnings = &loaded.as_ref().map(warnings_of).unwrap_or_default();
    for diagnostic in errors.iter().chain(warnings) {
        output::note(format_args!("{diagnostic}\n"));
    }
    if args.json {
        let (errors, warnings) = (problems(errors), problems(warnings));
        output::print_json(&CheckDocument { format: 1, ok: loaded.is_ok(), errors, warnings })?;
    }
    match &loaded {
        Ok(_) if args.json => Ok(()),
        Ok(scenario) => output::print(verdict(&args.scenario, scenario, warnings.len())),
        Err(_) if args.json || errors.len() == 1 => Err(Failure::silent(Exit::BadInput)),
        Err(_) => Err(Failure::bad_input(format!(
            "`{}` does not load; {} shown above",
            args.scenario,
            plural(errors.len() as u64, "error")
        ))),
    }
}

/// No other command tells of format 1's faults, since a file may keep that format for good.
fn warnings_of(scenario: &Scenario) -> Vec<Diagnostic> {
    let old_faults = scenario.old_faults().into_iter().map(|fault| fault.warning);
    scenario.warnings().iter().cloned().chain(old_faults).collect()
}

fn problems(diagnostics: &[Diagnostic]) -> Vec<Problem<'_>> {
    diagnostics
        .iter()
        .map(|d| Problem { file: d.file(), line: d.line(), message: d.message() })
        .collect()
}

fn verdict(name: &str, scenario: &Scenario, warnings: usize) -> String {
    format!(
        "{}: ok, {}, {}, {}",
        harmless(name),
        plural(scenario.unit_count(), "unit"),
        plural(scenario.ticks().into(), "tick"),
        plural(warnings as u64, "warning"),
    )
}
