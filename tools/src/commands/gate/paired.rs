//! Gating a head against a base that can be run beside it.

use super::args::Args;
use super::case::{Case, Program, Target};
use super::checkout::{Checkout, Recipe};
use super::exact::{self, History};
use super::program::Session;
use super::report::{OutcomeChange, Report, ScenarioReport, Side, Verdict};
use super::suite::{self, Suite};
use super::timing::Judge;
use super::{blame, instructions, reproduce};
use crate::io::failure::Failure;
use std::path::Path;
use std::time::{Duration, Instant};

pub fn gate(args: &Args, head: &Program) -> Result<Report, Failure> {
    // All that can be refused is, before the base is built.
    let suite = Suite::new(args);
    let judge = Judge::new([args.threshold(), args.tail_threshold], args.max_pairs, suite.len())?;
    if args.instructions {
        instructions::require_valgrind()?;
    }
    let checkout = args.base_rev.as_deref().map(Checkout::of).transpose()?;
    let built = checkout.as_ref().map(|checkout| checkout.build(&recipe(args))).transpose()?;
    let base = args.program("base", built.as_ref().or(args.base.as_ref()).unwrap_or(&head.path));
    let commit = checkout.as_ref().map(|checkout| checkout.revision.commit.as_str());

    let (cases, start) = (suite.cases(args, [&base, head], checkout.as_ref())?, Instant::now());
    let mut reports = Vec::new();
    for (index, case) in cases.iter().enumerate() {
        let time_left = suite::time_limit(args).saturating_sub(start.elapsed());
        let mut report = match one_sided(args, case)? {
            Some(report) => report,
            None => judge_case(args, &judge, case, time_left / (cases.len() - index) as u32)?,
        };
        report.threads = case.head.play.threads;
        report.reproduce = reproduce::paired(args, case, commit);
        reports.push(report);
    }
    let [base, head] = [&base, head].map(|program| program.path.display().to_string());
    Ok(match (&args.base_scenario, &args.base_rev, &args.base) {
        (Some(old), None, None) => Report::new(old.clone(), args.scenarios.concat(), reports),
        (_, revision, _) => Report::new(revision.clone().unwrap_or(base), head, reports),
    })
}

fn recipe(args: &Args) -> Recipe {
    match args.build_command.clone().zip(args.built.clone()) {
        Some((command, product)) => Recipe::Shell { command, product },
        None => Recipe::Cargo {
            bin: args.bin.clone().unwrap_or("fracas".to_owned()),
            // An optimized base would fail any unoptimized head.
            optimized: args.head.is_some() || !cfg!(debug_assertions),
        },
    }
}

/// The report on a scenario that the revision or the working tree lacks.
fn one_sided(args: &Args, case: &Case) -> Result<Option<ScenarioReport>, Failure> {
    if args.base_rev.is_none() || args.base_scenario.is_some() {
        return Ok(None);
    }
    let mut report = ScenarioReport { scenario: case.name.clone(), ..Default::default() };
    let lacks = |side: &Target| case.is_committed && !Path::new(&side.scenario).is_file();
    if lacks(&case.head) {
        report.is_only_in(Side::Base, "");
        return Ok(Some(report));
    } else if lacks(&case.base) {
        report.is_only_in(Side::Head, "");
    } else if let Some(cause) = Session::refusal(&case.base)? {
        match Path::new(&case.base.scenario).is_file() {
            true => report.find(Verdict::Undecided, format!("the base does not load: {cause}")),
            false => report.is_only_in(Side::Head, &format!("; the base says: {cause}")),
        }
    } else {
        return Ok(None);
    }
    // A name that neither side knows is a slip, and no new scenario.
    let head = History::of(&case.head)?;
    (report.ticks, report.outcome) = (head.ticks(), OutcomeChange::between(None, &head.hashes));
    Ok(Some(report))
}

fn judge_case(
    args: &Args,
    judge: &Judge,
    case: &Case,
    time: Duration,
) -> Result<ScenarioReport, Failure> {
    let start = Instant::now();
    let (base, head) = (History::of(&case.base)?, History::of(&case.head)?);
    let mut report = exact::compare(&case.name, &base, &head, args.tolerance());
    blame::name_definitions(Some(&case.base), &case.head, &mut report)?;
    let (ticks, time) = (base.ticks().min(head.ticks()), time.saturating_sub(start.elapsed()));
    if report.verdict == Verdict::OutcomeChanged {
        return Ok(report);
    } else if args.instructions {
        instructions::compare(case, ticks, args.threshold(), &mut report)?;
    } else if args.calibrate {
        judge.calibrate(case, time, &mut report)?;
    } else {
        judge.time(case, ticks, time, &mut report)?;
    }
    Ok(report)
}
