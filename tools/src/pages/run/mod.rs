//! The page of `run` and `profile`.

mod chart;
mod columns;
mod details;
mod frame;
mod ground;
mod replay;
pub mod rerun;
mod sampling;
mod survey;

use crate::io::duration;
use crate::io::failure::{Exit, Failure};
use crate::io::output::{self, OutputFile, Outputs, hex};
use crate::pages::web;
use crate::timing::census;
use crate::timing::content::{self, ContentCost};
use crate::timing::measure::{self, Measurement};
use crate::timing::profile::{Memory, Profile, StageProfile};
use crate::timing::run::RunDocument;
use crate::timing::weights::Fit;
use chart::Chart;
use fracas_sim::explain::Scenery;
use fracas_sim::tooling::cold_sort;
use fracas_sim::{Counts, Outcome, Scenario, Simulation, UnitId};
use frame::{Frame, OUTCOMES};
use ground::Ground;
use rerun::Rerun;
use serde::Serialize;
use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;
use survey::Bar;

const MOST_BYTES: usize = 24_500_000;
/// The least that frames are given. A scenario whose names and map leave less gets no report.
const LEAST_ROOM: usize = 1_000_000;
const MOST_CONTENT: usize = 100;

#[derive(clap::Args)]
#[group(skip)]
pub struct RunReportArgs {
    /// Write a page with the figures and a replay, as one HTML file
    #[arg(long, value_name = "FILE")]
    report: Option<PathBuf>,
    /// Draw the report's budget line at this time, as in 4ms [default: one tick at the tick rate]
    #[arg(long, value_name = "TIME", requires = "report", value_parser = duration::parse)]
    budget: Option<Duration>,
}

impl RunReportArgs {
    /// For a run of so many ticks.
    pub fn open(
        &self,
        outputs: &mut Outputs,
        scenario: &Scenario,
        ticks: u32,
    ) -> Result<Option<RunReport>, Failure> {
        let budget = self.budget.unwrap_or(Duration::from_secs(1) / scenario.tick_rate());
        let chart = Chart::new(ticks, u64::try_from(budget.as_nanos()).unwrap_or(u64::MAX));
        Ok(outputs.open_if(self.report.as_deref())?.map(|file| RunReport { file, chart }))
    }
}

pub struct RunReport {
    file: OutputFile,
    /// It must be given every tick.
    pub chart: Chart,
}

/// `web/report/data.d.ts` describes it for the page.
#[derive(Serialize)]
struct Data<'a> {
    run: RunDocument,
    /// In full, which a JavaScript number may not hold.
    seed: String,
    description: &'a str,
    /// Not 0 where the run was resumed.
    first_tick: u32,
    ticks: u32,
    tick_rate: u32,
    budget_ns: u64,
    ticks_over_budget: u32,
    hollow: Option<String>,
    /// What a limit said, on the tick after the last.
    stopped: Option<&'a str>,
    explain: Option<&'a str>,
    /// Each bar is the slowest of so many ticks.
    ticks_a_bar: u32,
    bars: &'a [Bar],
    work: &'a [&'a str],
    marks: Vec<&'a str>,
    totals: Counts,
    content: Vec<ContentCost>,
    content_left_out: usize,
    profile: Option<(&'a [StageProfile], Memory)>,
    scenery: Scenery,
    ground: Option<Ground>,
    names: BTreeMap<u32, &'a str>,
    outcomes: &'a [Outcome],
    frames: Vec<Frame>,
}

/// How the timed run ended.
pub enum Ending<'a> {
    Played { hash: u64, profile: Option<&'a Profile> },
    Stopped(&'a str),
}

impl RunReport {
    /// Where `failure` is a limit's, writes the report of the ticks before it. Gives it back.
    pub fn stop(self, failure: Failure, measurement: &Measurement, rerun: &Rerun) -> Failure {
        let Some(text) = failure.text().filter(|_| failure.exit == Exit::Limit) else {
            return failure;
        };
        let ending = Ending::Stopped(text.trim_start_matches("error: "));
        if let Err(other) = self.write(ending, measurement, rerun).and_then(OutputFile::finish) {
            other.text().filter(|&other| other != text).into_iter().for_each(output::note);
        }
        failure
    }

    /// As [`Self::stop`], for a command that has no times of the last ticks before the limit.
    pub fn time_and_stop(mut self, failure: Failure, ticks: u32, rerun: &Rerun) -> Failure {
        if failure.exit != Exit::Limit {
            return failure;
        }
        let mut measurement = Measurement::default();
        self.chart = Chart::new(ticks, self.chart.budget_ns);
        let played = (rerun.start)(rerun.options).and_then(|mut simulation| {
            let progress = output::progress("report", ticks.into());
            let hooks = &mut [&mut self.chart as _, &mut measurement as _];
            measure::play(&mut simulation, ticks, &progress, hooks)
        });
        match played {
            Err(own) => self.stop(own, &measurement, rerun),
            // The limit stopped another fight than the report's.
            Ok(()) => failure,
        }
    }

    /// Returns the file, yet to be finished.
    pub fn write(
        mut self,
        ending: Ending,
        measurement: &Measurement,
        rerun: &Rerun,
    ) -> Result<OutputFile, Failure> {
        let (hash, profile, stopped) = match ending {
            Ending::Played { hash, profile } => (Some(hash), profile, None),
            Ending::Stopped(limit) => (None, None, Some(limit)),
        };
        let heaviest = profile.and_then(|profile| profile.heaviest_ticks.first());
        let samples = self.chart.samples(heaviest.map(|it| it.replayed.sample));
        let (again, bars) = survey::play(rerun, self.chart.ticks, &samples)?;
        let mut data = Data::new(&again, rerun, measurement, &self.chart, &bars);
        if hash.is_some_and(|hash| hex(hash) != data.run.hash) {
            let message = "the replay for the report ended in another state than the run";
            return Err(Failure::new(Exit::Diverged, message));
        }
        data.stopped = stopped;
        data.profile = profile.map(|profile| (&profile.stages[..], profile.memory));
        data.content = profile.map(|profile| profile.content.clone()).unwrap_or_else(|| {
            let weights = Fit::default().weights(&data.totals, &measurement.times);
            content::rank(&again, &weights, data.run.tick_ns.mean)
        });
        cold_sort::by_key(&mut data.content, |cost| Reverse(cost.estimated_ns));
        data.content_left_out = data.content.len().saturating_sub(MOST_CONTENT);
        data.content.truncate(MOST_CONTENT);

        let name = again.scenario().name();
        let room = MOST_BYTES.checked_sub(web::report("run", name, &data).len());
        let room = room.filter(|&room| room >= LEAST_ROOM).ok_or_else(|| {
            let message = "the scenario's names and map leave no room in a 25 MB report";
            Failure::new(Exit::Limit, message)
        })?;
        let slowest = sampling::top(sampling::SLOWEST, bars.iter().map(|bar| bar.ns));
        let heaviest = sampling::top(sampling::HEAVIEST, bars.iter().map(Bar::effort));
        let plan = replay::Plan {
            bars: &bars,
            worst: &slowest.chain(heaviest).collect(),
            named: &data.names.keys().copied().map(UnitId).collect(),
            room,
            run_ns: data.run.tick_ns.mean * u64::from(self.chart.ticks),
        };
        data.frames = replay::capture(rerun, &plan)?;
        self.file.write(web::report("run", name, &data))?;
        Ok(self.file)
    }
}

impl<'a> Data<'a> {
    /// `counted` has played the run with a census.
    fn new(
        counted: &'a Simulation,
        rerun: &'a Rerun,
        measurement: &Measurement,
        chart: &Chart,
        bars: &'a [Bar],
    ) -> Self {
        let scenario = counted.scenario();
        let mut scenery = scenario.scenery();
        let named = counted.units().filter_map(|unit| Some((unit.id.0, unit.name?)));
        Self {
            run: RunDocument::new(counted, rerun.options.threads, measurement),
            seed: scenario.seed().to_string(),
            description: scenario.description(),
            first_tick: counted.tick().0 - chart.ticks,
            ticks: chart.ticks,
            tick_rate: scenario.tick_rate(),
            budget_ns: chart.budget_ns,
            ticks_over_budget: chart.ticks_over_budget,
            hollow: measurement.hollowness(),
            stopped: None,
            explain: rerun.explain.as_deref(),
            ticks_a_bar: chart.every,
            bars,
            work: &survey::WORK,
            marks: survey::MARKS.iter().map(|mark| mark.0).collect(),
            totals: census::totals(counted),
            content: Vec::new(),
            content_left_out: 0,
            profile: None,
            ground: scenery.walls.take().map(Ground::new),
            scenery,
            names: named.take(scenario.named_units().count()).collect(),
            outcomes: &OUTCOMES,
            frames: Vec::new(),
        }
    }
}
