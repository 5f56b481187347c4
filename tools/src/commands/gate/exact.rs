//! What needs no clock: whether the outcome is the same, and how much work it took.

use super::case::Target;
use super::program::{Figures, Session, State};
use super::report::{CountChange, OutcomeChange, ScenarioReport, Verdict};
use crate::io::failure::Failure;
use crate::io::output::{self, count};

/// A whole run.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct History {
    /// After each tick.
    pub hashes: Vec<u64>,
    pub totals: Figures,
    /// The most of each count that one tick took.
    pub peaks: Figures,
}

impl History {
    pub fn of(target: &Target) -> Result<Self, Failure> {
        let mut session = Session::open(target)?;
        let ticks = target.play.ticks.unwrap_or(session.ticks);
        if ticks == 0 {
            return Err(Failure::bad_input(format!("`{}` has no tick to gate", target.scenario)));
        }
        let (mut history, progress) = (Self::default(), output::progress("outcome", ticks.into()));
        for _ in 0..ticks {
            session.step(1)?;
            history.add(session.state()?);
            progress.inc(1);
        }
        session.close().map(|()| history)
    }

    fn add(&mut self, state: State) {
        self.hashes.push(state.hash);
        for (name, total) in &state.counts {
            let in_tick = total.saturating_sub(self.totals.get(name).copied().unwrap_or(0));
            let peak = self.peaks.entry(name.clone()).or_default();
            *peak = in_tick.max(*peak);
        }
        self.totals = state.counts;
    }

    pub fn ticks(&self) -> u32 {
        self.hashes.len() as u32
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Tolerance {
    pub accept_outcome: bool,
    pub work_percent: f64,
}

/// Starts the scenario's report.
pub fn compare(name: &str, base: &History, head: &History, tolerance: Tolerance) -> ScenarioReport {
    let outcome = OutcomeChange::between(Some(&base.hashes), &head.hashes);
    let first_differing_tick = outcome.first_differing_tick;
    let shared = base.totals.iter().filter_map(|(name, &base)| {
        Some(CountChange { name: name.clone(), base, head: *head.totals.get(name)? })
    });
    let (scenario, ticks, work) = (name.to_owned(), head.ticks(), shared.collect());
    let mut report = ScenarioReport { scenario, ticks, outcome, work, ..Default::default() };
    if let Some(tick) = first_differing_tick {
        judge_outcome(&mut report, tick, base.ticks(), tolerance.accept_outcome);
    }
    judge_work(&mut report, tolerance.work_percent);
    for name in base.totals.keys().filter(|name| !head.totals.contains_key(*name)) {
        report.find(Verdict::Pass, format!("the head no longer counts `{name}`"));
    }
    report
}

fn judge_outcome(report: &mut ScenarioReport, tick: u32, base_ticks: u32, accepted: bool) {
    let mut message = format!("the outcome changed, first at tick {tick}");
    if base_ticks != report.ticks {
        message += &format!(" (a run was {base_ticks} ticks and is {})", report.ticks);
    }
    match accepted {
        true => report.find(Verdict::Pass, message),
        false => report.find(Verdict::OutcomeChanged, message + "; --accept-outcome accepts that"),
    }
}

/// Another fight takes other work, so counts are held against the head only in the same one.
fn judge_work(report: &mut ScenarioReport, tolerated_percent: f64) {
    let same_outcome = report.outcome.first_differing_tick.is_none();
    let (more, other): (Vec<_>, Vec<_>) = (report.work.iter())
        .filter(|count| count.base != count.head)
        .cloned()
        .partition(|count| same_outcome && count.percent() > tolerated_percent);
    let list = |counts: &[CountChange]| counts.iter().map(describe).collect::<Vec<_>>().join(", ");
    if !more.is_empty() {
        let message = format!("the same outcome takes more work: {}", list(&more));
        report.find(Verdict::MoreWork, message);
    }
    if !other.is_empty() {
        report.find(Verdict::Pass, format!("counts moved: {}", list(&other)));
    }
}

pub fn describe(change: &CountChange) -> String {
    let CountChange { name, base, head } = change;
    let percent = if *base == 0 { String::new() } else { format!(" ({:+.2}%)", change.percent()) };
    format!("{name} {} -> {}{percent}", count(*base), count(*head))
}
