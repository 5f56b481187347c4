//! Gating against a committed file, which is exact on any machine.

mod budget;
mod file;

use super::args::Args;
use super::case::{Play, Program, Target};
use super::exact::{self, History, Tolerance};
use super::program::Session;
use super::report::{Report, ScenarioReport, Verdict};
use super::versioned::format_of;
use super::{blame, reproduce};
use crate::io::failure::{Exit, Failure};
use crate::io::loading::Location;
use crate::io::output::Outputs;
use budget::Budget;
use file::{Baseline, BaselineEntry};
use std::path::{Component, Path, PathBuf};

const USUAL_HEADROOM_PERCENT: f64 = 25.0;
/// The rules whose defaults format 2 changes, as format 1 has them.
const FORMAT_1: [&str; 6] = [
    "rules.friendly_hits=blows",
    "rules.pulls=overshoot",
    "rules.homing=orbit",
    "rules.walls=points",
    "rules.steering=held",
    "rules.targeting=any",
];

pub fn gate(args: &Args, path: &Path, head: &Program) -> Result<Report, Failure> {
    let is_new = args.update && !path.exists();
    let mut baseline = if is_new { Baseline::empty() } else { Baseline::read(path)? };
    let rewritten = Outputs::default().open_if(args.update.then_some(path))?;
    let gate = Gate { args, path, head };
    let mut reports = Vec::new();
    for name in gate.names(&baseline)? {
        let mut report = match baseline.entry(&name) {
            old if args.update => {
                let (entry, report) = gate.record(&name, old)?;
                baseline.put(entry);
                report
            }
            Some(entry) => gate.check(entry)?,
            None => return Err(gate.fault(format!("has no `{name}`; --update adds it"))),
        };
        report.threads = args.play().threads;
        report.reproduce = reproduce::against_baseline(args, path, &gate.scenario(&name));
        reports.push(report);
    }
    if let Some(mut file) = rewritten {
        file.write(baseline.text()?)?;
        file.finish()?;
    }
    Ok(Report::new(path.display().to_string(), head.path.display().to_string(), reports))
}

struct Gate<'a> {
    args: &'a Args,
    path: &'a Path,
    head: &'a Program,
}

impl Gate<'_> {
    /// The entries to check or record.
    fn names(&self, baseline: &Baseline) -> Result<Vec<String>, Failure> {
        let named = &self.args.scenarios;
        if self.args.play().changes_the_run() && (!self.args.update || named.is_empty()) {
            return Err(self.fault(
                "holds each scenario's options; to change them, name the scenario and add --update",
            ));
        }
        if named.is_empty() && baseline.entries.is_empty() {
            return Err(self.fault("has no scenario yet; name some and add --update"));
        }
        Ok(match named.is_empty() {
            true => baseline.entries.iter().map(|entry| entry.name.clone()).collect(),
            false => named.iter().map(|scenario| self.entry_name(scenario)).collect(),
        })
    }

    fn check(&self, entry: &BaselineEntry) -> Result<ScenarioReport, Failure> {
        let is_of_format_1 = entry.built_in_format.is_none()
            && self.built_in_format(&entry.name, &entry.options)?.is_some();
        let options =
            if is_of_format_1 { in_format_1(&entry.options) } else { entry.options.clone() };
        let history = self.play(&entry.name, &options)?;
        let mut report =
            exact::compare(&entry.name, &entry.history(), &history, self.args.tolerance());
        blame::name_definitions(None, &self.target(&entry.name, &options)?, &mut report)?;
        let mut report = self.within_budget(entry, &history, report)?;
        if matches!(report.verdict, Verdict::OutcomeChanged | Verdict::MoreWork) {
            report.find(Verdict::Pass, "if that is meant, --update records it".to_owned());
        }
        Ok(report)
    }

    /// The old options hold unless others are given, and the old budgets as long as they do.
    /// A built-in is recorded in the format that it has today.
    fn record(
        &self,
        name: &str,
        old: Option<&BaselineEntry>,
    ) -> Result<(BaselineEntry, ScenarioReport), Failure> {
        let given = self.args.play().on_engine_of(&Play::default());
        let alike = old.filter(|old| !given.changes_the_run() || old.options == given);
        let options = alike.map_or(given, |old| old.options.clone());
        let history = self.play(name, &options)?;
        let format = self.built_in_format(name, &options)?;
        let budget = match (alike, self.args.headroom) {
            (Some(old), None) => old.budget.clone(),
            (_, headroom) => Budget::above(&history, headroom.unwrap_or(USUAL_HEADROOM_PERCENT)),
        };
        let entry = BaselineEntry::new(name, (options, format), &history, budget);
        let anything = Tolerance { accept_outcome: true, work_percent: f64::INFINITY };
        let mut report =
            exact::compare(name, &alike.unwrap_or(&entry).history(), &history, anything);
        report.find(Verdict::Pass, "recorded".to_owned());
        self.within_budget(&entry, &history, report).map(|report| (entry, report))
    }

    fn within_budget(
        &self,
        entry: &BaselineEntry,
        history: &History,
        mut report: ScenarioReport,
    ) -> Result<ScenarioReport, Failure> {
        let judged = entry.budget.judge(history, &mut report);
        judged.map(|()| report).map_err(|cause| self.fault(format!("for `{}` {cause}", entry.name)))
    }

    fn play(&self, name: &str, options: &Play) -> Result<History, Failure> {
        History::of(&self.target(name, options)?)
    }

    fn target(&self, name: &str, options: &Play) -> Result<Target, Failure> {
        Target::new(self.head, &self.scenario(name), &options.on_engine_of(&self.args.play()))
    }

    /// Absent for a file, and for a built-in that the head plays in format 1.
    fn built_in_format(&self, name: &str, options: &Play) -> Result<Option<u32>, Failure> {
        let scenario = self.scenario(name);
        let Ok(Location::BuiltIn(built_in)) = Location::find(&scenario) else { return Ok(None) };
        let text = fracas_scenarios::file(&format!("{built_in}.toml"));
        let format = text
            .and_then(|text| format_of(str::from_utf8(text).ok()?).ok())
            .filter(|&format| format > 1);
        if format.is_none() || self.args.head.is_none() {
            return Ok(format);
        }
        // An earlier release, or a game with a scenario of the same name, knows no such rules.
        match Session::open(&self.target(name, &in_format_1(options))?) {
            Ok(session) => session.close().map(|()| format),
            Err(failure) if failure.exit == Exit::BadInput => Ok(None),
            Err(failure) => Err(failure),
        }
    }

    fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(Path::new(""))
    }

    /// What the program is asked to open.
    fn scenario(&self, name: &str) -> String {
        let beside = self.folder().join(name);
        let is_path = beside.is_file() || name.contains('/') || name.ends_with(".toml");
        if is_path { beside.display().to_string() } else { name.to_owned() }
    }

    /// A file is named from the baseline's folder, so that the gate works from anywhere.
    fn entry_name(&self, scenario: &str) -> String {
        let file = Path::new(scenario).canonicalize().ok().filter(|path| path.is_file());
        let folder = Path::new(".").join(self.folder()).canonicalize().ok();
        file.zip(folder).map_or(scenario.to_owned(), |(file, folder)| way_to(&file, &folder))
    }

    fn fault(&self, what: impl std::fmt::Display) -> Failure {
        Failure::bad_input(format!("the baseline `{}` {what}", self.path.display()))
    }
}

fn in_format_1(options: &Play) -> Play {
    let set = options.set.iter().cloned().chain(FORMAT_1.map(str::to_owned)).collect();
    Play { set, ..options.clone() }
}

/// Both are canonical. The result has forward slashes on every system.
fn way_to(file: &Path, folder: &Path) -> String {
    let shared = file.components().zip(folder.components()).take_while(|(a, b)| a == b).count();
    let up = folder.components().skip(shared).map(|_| Component::ParentDir);
    let way: PathBuf = up.chain(file.components().skip(shared)).collect();
    way.iter().map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/")
}
