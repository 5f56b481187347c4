//! The page of `run` and `profile`.

mod chart;
mod columns;
mod frame;
pub mod replay;
mod sampling;

use crate::io::duration;
use crate::io::failure::{Exit, Failure};
use crate::io::output::{OutputFile, Outputs, hex};
use crate::pages::web;
use crate::timing::census;
use crate::timing::content::{self, ContentCost};
use crate::timing::measure::Measurement;
use crate::timing::profile::{Memory, Profile, StageProfile};
use crate::timing::run::RunDocument;
use crate::timing::weights::Fit;
use chart::{Bar, Chart};
use columns::compress;
use fracas_sim::explain::Scenery;
use fracas_sim::tooling::cold_sort;
use fracas_sim::{Counts, Outcome, Scenario, Simulation};
use frame::{Frame, OUTCOMES};
use replay::Rerun;
use serde::Serialize;
use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;

const MOST_BYTES: usize = 24_500_000;
/// The least that frames are given. A scenario whose names and map leave less gets no report.
const LEAST_ROOM: usize = 1_000_000;
/// Kept free for the ranking of content, which is known only after the frames.
const CONTENT_BYTES: usize = 300_000;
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
    /// Each bar is the slowest of so many ticks.
    ticks_a_bar: u32,
    bars: Vec<Bar>,
    worst_ticks: Vec<u32>,
    totals: Counts,
    content: Vec<ContentCost>,
    content_left_out: usize,
    profile: Option<(&'a [StageProfile], Memory)>,
    scenery: Scenery,
    /// A byte for each cell of the map.
    walls: Option<String>,
    names: BTreeMap<u32, &'a str>,
    outcomes: &'a [Outcome],
    frames: Vec<Frame>,
}

impl RunReport {
    /// Returns the file, yet to be finished.
    pub fn write(
        mut self,
        timed: &Simulation,
        measurement: &Measurement,
        profile: Option<&Profile>,
        rerun: &Rerun,
    ) -> Result<OutputFile, Failure> {
        let heaviest = profile.and_then(|profile| profile.heaviest_ticks.first());
        let heaviest = heaviest.map(|heaviest| heaviest.replayed.sample);
        let (scenario, samples) = (timed.scenario(), &self.chart.samples(heaviest));
        let mut worst = sampling::worst(samples);
        worst.extend(heaviest.and_then(|it| samples.iter().position(|own| own.tick == it.tick)));
        let mut data = Data::new(timed, rerun.options.threads, measurement, &self.chart);
        data.worst_ticks = worst.iter().map(|&nth| samples[nth].tick).collect();
        data.profile = profile.map(|profile| (&profile.stages[..], profile.memory));

        let taken = web::report("run", scenario.name(), &data).len() + CONTENT_BYTES;
        let room = MOST_BYTES.checked_sub(taken).filter(|&room| room >= LEAST_ROOM);
        let room = room.ok_or_else(|| {
            Failure::new(
                Exit::Limit,
                "the scenario's names and map leave no room in a 25 MB report",
            )
        })?;
        let (again, frames) = replay::capture(rerun, self.chart.ticks, samples, &worst, room)?;
        data.frames = frames;
        if hex(again.hash()) != data.run.hash {
            let message = "the replay for the report ended in another state than the run";
            return Err(Failure::new(Exit::Diverged, message));
        }
        data.totals = census::totals(&again);
        data.content = match profile {
            Some(profile) => profile.content.clone(),
            None => {
                let weights = Fit::default().weights(&data.totals, &measurement.times);
                content::rank(&again, &weights, data.run.tick_ns.mean)
            }
        };
        cold_sort::by_key(&mut data.content, |cost| Reverse(cost.estimated_ns));
        data.content_left_out = data.content.len().saturating_sub(MOST_CONTENT);
        data.content.truncate(MOST_CONTENT);
        self.file.write(web::report("run", scenario.name(), &data))?;
        Ok(self.file)
    }
}

impl<'a> Data<'a> {
    /// All that the timed run tells.
    fn new(
        timed: &'a Simulation,
        threads: usize,
        measurement: &Measurement,
        chart: &Chart,
    ) -> Self {
        let scenario = timed.scenario();
        let mut scenery = scenario.scenery();
        let cells = scenery.walls.as_mut().map(|walls| std::mem::take(&mut walls.cells));
        let named = timed.units().filter_map(|unit| Some((unit.id.0, unit.name?)));
        Self {
            run: RunDocument::new(timed, threads, measurement),
            seed: scenario.seed().to_string(),
            description: scenario.description(),
            first_tick: timed.tick().0 - chart.ticks,
            ticks: chart.ticks,
            tick_rate: scenario.tick_rate(),
            budget_ns: chart.budget_ns,
            ticks_over_budget: chart.ticks_over_budget,
            hollow: measurement.hollowness(),
            ticks_a_bar: chart.ticks_a_bar(),
            bars: chart.bars(),
            worst_ticks: Vec::new(),
            totals: Counts::default(),
            content: Vec::new(),
            content_left_out: 0,
            profile: None,
            scenery,
            walls: cells.map(|cells| compress(&Vec::from_iter(cells.into_iter().map(u8::from)))),
            names: named.take(scenario.named_units().count()).collect(),
            outcomes: &OUTCOMES,
            frames: Vec::new(),
        }
    }
}
