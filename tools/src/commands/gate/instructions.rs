//! Instruction counts from Cachegrind, which hardly depend on what else the machine is doing.

use super::case::{Case, Target};
use super::exact;
use super::program::Session;
use super::report::{CountChange, ScenarioReport, Verdict};
use crate::io::failure::Failure;
use std::fs;
use std::io;
use std::path::Path;
use std::process::Command;

/// How many times longer than usual a program may take to answer.
const SLOWDOWN: u32 = 30;

pub fn require_valgrind() -> Result<(), Failure> {
    Command::new("valgrind").arg("--version").output().map(drop).map_err(|cause| {
        Failure::bad_input(format!("--instructions needs Valgrind, which did not start: {cause}"))
    })
}

pub fn compare(
    case: &Case,
    ticks: u32,
    threshold_percent: f64,
    report: &mut ScenarioReport,
) -> Result<(), Failure> {
    // A run of no ticks counts what starting, loading and any wrapper take.
    let in_ticks =
        |target| Ok::<_, Failure>(count(target, ticks)?.saturating_sub(count(target, 0)?));
    let (base, head) = (in_ticks(&case.base)?, in_ticks(&case.head)?);
    let change = CountChange { name: "instructions".to_owned(), base, head };
    let is_slower = change.percent() > threshold_percent;
    report.find(if is_slower { Verdict::Slower } else { Verdict::Pass }, exact::describe(&change));
    report.instructions = Some(change);
    Ok(())
}

fn count(target: &Target, ticks: u32) -> Result<u64, Failure> {
    let unreadable = |cause| Failure::bad_input(format!("no count from Cachegrind: {cause}"));
    let folder = tempfile::tempdir().map_err(unreadable)?;
    let pattern = folder.path().to_string_lossy().replace('%', "%%") + "/%p";
    let mut valgrind = Command::new("valgrind");
    valgrind.args(["--quiet", "--tool=cachegrind", "--cache-sim=no", "--trace-children=yes"]);
    valgrind.arg(format!("--cachegrind-out-file={pattern}")).arg(&target.program.path);
    let timeout = target.program.timeout.saturating_mul(SLOWDOWN);
    let mut session = Session::open_by(valgrind, target, timeout)?;
    (0..ticks).try_for_each(|_| session.step(1).map(drop))?;
    session.close()?;
    sum_of_summaries(folder.path()).map_err(unreadable)
}

/// Each process leaves a file.
fn sum_of_summaries(folder: &Path) -> io::Result<u64> {
    let mut sum = 0;
    for entry in fs::read_dir(folder)? {
        let bytes = fs::read(entry?.path())?;
        let text = String::from_utf8_lossy(&bytes);
        let summary = text.lines().rev().find_map(|line| line.strip_prefix("summary:"));
        let instructions = summary.and_then(|line| line.split_whitespace().next()?.parse().ok());
        sum += instructions.unwrap_or(0_u64);
    }
    if sum == 0 { Err(io::Error::other("it wrote no summary")) } else { Ok(sum) }
}
