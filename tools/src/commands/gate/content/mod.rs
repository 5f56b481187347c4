//! `--content`: does the new version of a scenario take more work than the old one?
//!
//! `pairs` loads both versions and `workload` plays them. `rule` finds the figures that rose too
//! far, and `review` says who did it.

mod budgets;
mod committed;
mod pairs;
mod review;
mod rise;
mod rule;
mod workload;

use super::args::Args;
use super::git::Revision;
use super::report::{
    ContentChange, CountChange, DefinitionChange, EffortChange, OutcomeChange, Report,
    ScenarioReport, Side, Verdict,
};
use super::reproduce;
use crate::io::failure::Failure;
use crate::io::{lists, output};
use crate::timing::content::keys_of;
use budgets::{Budget, Budgets, Ceiling};
use committed::Committed;
use fracas_sim::tooling::{Edits, Places};
use fracas_sim::{Content, Scenario};
use pairs::Pair;
use review::Review;
use rise::FEWEST_SEEDS;
use rule::Comparison;
use std::path::{Path, PathBuf};
use workload::{Payer, Quantity, Span, Workload};

const MOST_SEEDS: usize = 1000;

/// A gate whose files have all been read.
pub struct Gate<'a> {
    args: &'a Args,
    seeds: Vec<u64>,
    budgets: Budgets,
    commit: Option<String>,
    pairs: Vec<Pair>,
}

impl<'a> Gate<'a> {
    pub fn load(args: &'a Args) -> Result<Self, Failure> {
        let seeds = match &args.seeds[..] {
            [] => (1..=FEWEST_SEEDS as u64).collect(),
            given => lists::seed_list(given, MOST_SEEDS)?,
        };
        if seeds.len() < FEWEST_SEEDS {
            return Err(Failure::bad_input(format!(
                "fewer than {FEWEST_SEEDS} seeds cannot show a rise; give a range, as in --seeds 1-10"
            )));
        }
        let budgets = args.budgets.as_deref().map(Budgets::read).transpose()?.unwrap_or_default();
        let revision = args.base_rev.as_deref().map(Revision::named).transpose()?;
        let committed = revision.map(Committed::new).transpose().map_err(Failure::bad_input)?;
        let pairs = pairs::find(args, committed.as_ref())?;
        let commit = committed.map(|committed| committed.revision.commit);
        let gate = Self { args, seeds, budgets, commit, pairs };
        gate.check_the_budgets_names().map(|()| gate)
    }

    /// The files that no output may replace.
    pub fn inputs(&self) -> Vec<PathBuf> {
        let sides = self.pairs.iter().flat_map(|it| it.base.iter().flatten().chain(&it.head));
        sides.flat_map(Scenario::files).map(|(path, _)| path.into()).collect()
    }

    /// A misspelt name would be a budget that never fails.
    fn check_the_budgets_names(&self) -> Result<(), Failure> {
        let heads = self.pairs.iter().filter_map(|it| Some((&it.name, it.head.as_ref()?)));
        let heads = Vec::from_iter(heads.map(|(name, it)| (self.budgets.of(name), it.places())));
        let are_files = self.args.scenarios.iter().any(|name| !Path::new(name).is_dir());
        for budget in self.budgets.0.iter().filter(|budget| !budget.definition.is_empty()) {
            let keys = Vec::from_iter(budget.definition.iter().map(String::as_str));
            let is_held = |own: &[&Budget]| own.iter().any(|&it| std::ptr::eq(it, budget));
            let held = Vec::from_iter(heads.iter().filter(|(own, _)| is_held(own)));
            if held.is_empty() || held.iter().any(|(_, places)| places.defines(&keys)) {
                continue;
            }
            let Budget { file, line, .. } = budget;
            let message = format!("{file}:{line}: no gated scenario has `{}`", keys.join("."));
            match are_files && !budget.is_for_one_scenario() {
                true => output::warn(message),
                false => return Err(Failure::bad_input(message)),
            }
        }
        Ok(())
    }

    pub fn judge(&self) -> Result<Report, Failure> {
        let (args, mut reports) = (self.args, Vec::new());
        for pair in &self.pairs {
            let mut report = ScenarioReport { scenario: pair.name.clone(), ..Default::default() };
            self.judge_pair(pair, &mut report)?;
            report.threads = args.engine.options().threads;
            let base = args.base_scenario.as_ref().map(|_| pair.base_name.as_str());
            report.reproduce = reproduce::content(args, self.commit.as_deref(), base, &pair.name);
            reports.push(report);
        }
        let (base, head) = match (&args.base_rev, &args.base_scenario) {
            (Some(revision), _) => (revision.clone(), "the working tree".to_owned()),
            (None, old) => (old.clone().unwrap_or_default(), args.scenarios.concat()),
        };
        Ok(Report::new(base, head, reports))
    }

    fn judge_pair(&self, pair: &Pair, report: &mut ScenarioReport) -> Result<(), Failure> {
        let Some(head) = &pair.head else {
            report.is_only_in(Side::Base, "");
            return Ok(());
        };
        if head.ticks() == 0 {
            return Err(Failure::bad_input(format!("`{}` has no tick to gate", pair.name)));
        }
        report.ticks = head.ticks();
        let budgets = self.budgets.of(&pair.name);
        let base = match &pair.base {
            None => {
                report.is_only_in(Side::Head, "");
                None
            }
            Some(Err(error)) => {
                let first = &error.diagnostics()[0];
                let line = first.line().map(|line| format!(":{line}")).unwrap_or_default();
                let cause = format!("{}{line}: {}", first.file(), first.message());
                report.find(Verdict::Undecided, format!("the base does not load: {cause}"));
                None
            }
            Some(Ok(base)) => Some(base).filter(|base| base.ticks() > 0),
        };
        let same_fight = |base: &Scenario| base.fingerprint() == head.fingerprint();
        let is_unchanged =
            base.is_some_and(|base| same_fight(base) && base.ticks() == head.ticks());
        if is_unchanged && !budgets.iter().any(|it| matches!(it.ceiling, Ceiling::Amount(_))) {
            return Ok(());
        }
        let Some(now) = self.play(head, report, Verdict::MoreWork, "the head")? else {
            return Ok(());
        };
        let before = match base {
            Some(_) if is_unchanged => Some(now.clone()),
            Some(base) => self.play(base, report, Verdict::Undecided, "the base")?,
            None => None,
        };
        let comparison = Comparison { base: before.as_ref(), head: &now, budgets: &budgets };
        let places = head.places();
        let edits = base.map(|base| Edits::between(&base.places(), &places));
        let review = Review { comparison: &comparison, places: &places, edits };
        review.findings().into_iter().for_each(|finding| report.add(finding));
        self.fill_in(&comparison, &places, report);
        Ok(())
    }

    /// A fight that reaches a limit gets the verdict, and the other scenarios are still judged.
    fn play(
        &self,
        scenario: &Scenario,
        report: &mut ScenarioReport,
        at_a_limit: Verdict,
        side: &str,
    ) -> Result<Option<Workload>, Failure> {
        Workload::of(scenario, &self.seeds, self.args.engine.options()).map(Some).or_else(
            |failure| {
                let limit = failure.into_limit()?;
                report.find(at_a_limit, format!("{side} reaches a limit on {limit}"));
                Ok(None)
            },
        )
    }

    fn fill_in(&self, comparison: &Comparison, places: &Places, report: &mut ScenarioReport) {
        let Comparison { base, head, .. } = *comparison;
        report.outcome = OutcomeChange::between(base.map(Workload::hashes), head.hashes());
        if let Some(base) = base {
            let change = |it: Quantity| CountChange {
                name: it.name().to_owned(),
                base: base.total(it),
                head: head.total(it),
            };
            report.work = Quantity::all().map(change).collect();
        }
        let effort = |payer: &Payer, span| {
            let rise = comparison.rise(payer, span, Quantity::EFFORT);
            EffortChange { base: base.map(|_| rise.base), head: rise.head }
        };
        let definition = |content: &Content| {
            let (file, line) = places.find(&keys_of(content)).unzip();
            let mean_tick = effort(&Some(content.clone()), Span::MeanTick);
            DefinitionChange { content: content.clone(), file, line: line.flatten(), mean_tick }
        };
        let mut definitions = Vec::from_iter(comparison.definitions().into_iter().map(definition));
        definitions.sort_by(|a, b| b.mean_tick.added().total_cmp(&a.mean_tick.added()));
        report.content = Some(ContentChange {
            seeds: self.seeds.clone(),
            mean_tick: effort(&None, Span::MeanTick),
            worst_tick: effort(&None, Span::WorstTick),
            definitions,
        });
    }
}
