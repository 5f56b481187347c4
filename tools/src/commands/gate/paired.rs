//! Gating a head against a base that can be run beside it.

use super::args::Args;
use super::case::{Case, Program};
use super::exact::{self, History};
use super::report::{Report, ScenarioReport, Verdict};
use super::revision::{Checkout, Recipe};
use super::suite::{self, Suite};
use super::timing::Judge;
use super::{instructions, reproduce};
use crate::io::failure::Failure;
use std::time::{Duration, Instant};

pub fn gate(args: &Args, head: &Program) -> Result<Report, Failure> {
    // All that can be refused is, before the base is built.
    let suite = Suite::new(args)?;
    let judge = Judge::new([args.threshold(), args.tail_threshold], args.max_pairs, suite.len())?;
    if args.instructions {
        instructions::require_valgrind()?;
    }
    let checkout = args.base_rev.as_deref().map(Checkout::of).transpose()?;
    let built = checkout.as_ref().map(|checkout| checkout.build(&recipe(args))).transpose()?;
    let base = args.program("base", built.as_ref().or(args.base.as_ref()).unwrap_or(&head.path));
    let commit = checkout.as_ref().map(|checkout| checkout.commit.as_str());

    let (cases, start) = (suite.cases(args, &base, head)?, Instant::now());
    let mut reports = Vec::new();
    for (index, case) in cases.iter().enumerate() {
        let time_left = suite::time_limit(args).saturating_sub(start.elapsed());
        let mut report = judge_case(args, &judge, case, time_left / (cases.len() - index) as u32)?;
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
        Some((command, product)) => Recipe { command, product },
        // An optimized base would fail any unoptimized head.
        None => Recipe::fracas(args.head.is_some() || !cfg!(debug_assertions)),
    }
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
