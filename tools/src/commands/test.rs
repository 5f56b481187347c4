//! `fracas test`.

use crate::io::engine::EngineArgs;
use crate::io::failure::{Exit, Failure};
use crate::io::output::{self, Table, harmless, plural};
use crate::io::{input, loading};
use fracas_sim::{Check, Options, Overrides, check_expectations};
use serde::Serialize;
use std::path::Path;
use walkdir::{DirEntry, WalkDir};

const EXAMPLES: &str = "\
Examples:
  fracas test fight.toml
  fracas test cases --index brute --json";

/// Check each file's [[expect]] entries
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Scenario files, built-in names, or folders to search for .toml files
    #[arg(required = true, value_name = "FILE_OR_FOLDER")]
    paths: Vec<String>,
    #[command(flatten)]
    engine: EngineArgs,
    /// Print every check as one JSON document
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct TestDocument<'a> {
    format: u32,
    ok: bool,
    files: &'a [Tested],
}

#[derive(Serialize)]
struct Tested {
    file: String,
    status: TestStatus,
    error: Option<String>,
    checks: Vec<Check>,
    #[serde(skip)]
    exit: Option<Exit>,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
enum TestStatus {
    Passed,
    Failed,
    /// It did not load, or a limit stopped it.
    Error,
    /// Found in a folder and expects nothing, like a file of shared rules.
    Skipped,
}

struct Found {
    path: String,
    in_folder: bool,
}

pub fn execute(mut args: Args) -> Result<(), Failure> {
    args.paths = input::expand(&args.paths);
    let mut files = Vec::new();
    for found in find(&args.paths)? {
        let tested = test(found, args.engine.options());
        if !args.json {
            output::print(describe(&tested))?;
        }
        tested.error.iter().for_each(output::note);
        files.push(tested);
    }
    let verdict = verdict(&files);
    if args.json {
        output::print_json(&TestDocument { format: 1, ok: verdict.is_ok(), files: &files })?;
    } else {
        output::print(totals(&files))?;
    }
    verdict
}

fn find(paths: &[String]) -> Result<Vec<Found>, Failure> {
    let mut found = Vec::new();
    for path in paths {
        if !Path::new(path).is_dir() {
            found.push(Found { path: path.clone(), in_folder: false });
            continue;
        }
        let visible = |entry: &DirEntry| {
            entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".")
        };
        let walk = WalkDir::new(path).follow_links(true).sort_by_file_name();
        for entry in walk.into_iter().filter_entry(visible) {
            let entry = entry.map_err(|cause| input::cannot_read(Path::new(path), cause))?;
            let is_toml =
                entry.path().extension().is_some_and(|it| it.eq_ignore_ascii_case("toml"));
            if is_toml && !entry.file_type().is_dir() {
                found.push(Found { path: entry.path().display().to_string(), in_folder: true });
            }
        }
    }
    Ok(found)
}

fn test(found: Found, options: Options) -> Tested {
    let (status, exit, error, checks) = match checks(&found, options) {
        Ok(checks) if checks.is_empty() => (TestStatus::Skipped, None, None, checks),
        Ok(checks) if checks.iter().all(|check| check.passed) => {
            (TestStatus::Passed, None, None, checks)
        }
        Ok(checks) => (TestStatus::Failed, Some(Exit::CheckFailed), None, checks),
        Err(failure) => {
            (TestStatus::Error, Some(failure.exit), failure.text().map(Into::into), vec![])
        }
    };
    Tested { file: found.path, status, error, checks, exit }
}

fn checks(Found { path, in_folder }: &Found, options: Options) -> Result<Vec<Check>, Failure> {
    let scenario = loading::load(path, &Overrides::default())?;
    match scenario.expectation_count() {
        0 if *in_folder => Ok(Vec::new()),
        0 => Err(Failure::bad_input(format!("`{path}` has no [[expect]] to check"))),
        _ => Ok(check_expectations(&scenario, options)?),
    }
}

fn describe(tested: &Tested) -> String {
    let file = harmless(&tested.file);
    let checks = plural(tested.checks.len() as u64, "check");
    match tested.status {
        TestStatus::Passed => format!("ok      {file} ({checks})"),
        TestStatus::Skipped => format!("skipped {file} (no [[expect]])"),
        TestStatus::Error => format!("ERROR   {file}"),
        TestStatus::Failed => {
            let failed: Vec<_> = tested.checks.iter().filter(|check| !check.passed).collect();
            let mut table =
                Table::new(["", "where", "tick", "unit", "field", "expected", "actual"]);
            for Check { file, line, tick, unit, field, expected, actual, .. } in &failed {
                let place = format!("{file}:{line}");
                table.row(["", &place, &tick.to_string(), unit, field, expected, actual]);
            }
            format!("FAILED  {file} ({} of {checks})\n{table}", failed.len())
        }
    }
}

fn totals(files: &[Tested]) -> String {
    let [passed, failed, errors, skipped] =
        [TestStatus::Passed, TestStatus::Failed, TestStatus::Error, TestStatus::Skipped]
            .map(|status| files.iter().filter(|file| file.status == status).count());
    format!(
        "{passed} passed, {failed} failed, {}, {skipped} skipped",
        plural(errors as u64, "error")
    )
}

/// Bad input outranks a limit, and a limit a failed check.
fn verdict(files: &[Tested]) -> Result<(), Failure> {
    let occurred = |exit: &Exit| files.iter().any(|file| file.exit == Some(*exit));
    match [Exit::BadInput, Exit::Limit, Exit::CheckFailed].into_iter().find(occurred) {
        Some(exit) => Err(Failure::silent(exit)),
        None if files.iter().any(|file| file.status == TestStatus::Passed) => Ok(()),
        None => Err(Failure::bad_input("found no file with an [[expect]] to check")),
    }
}
