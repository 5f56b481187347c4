//! The page of `run` and `profile`.

mod columns;
mod frame;
pub mod replay;
mod sampling;

use crate::io::duration;
use crate::io::failure::{Exit, Failure};
use crate::io::output::{OutputFile, Outputs, hex};
use crate::pages::web;
use crate::timing::census::{self, ContentCost};
use crate::timing::measure::{Measurement, Sample};
use crate::timing::profile::{Memory, Profile, StageProfile};
use crate::timing::run::RunDocument;
use columns::compress;
use fracas_sim::explain::Scenery;
use fracas_sim::{Counts, Outcome, Simulation, Stage};
use frame::{Frame, OUTCOMES};
use replay::Rerun;
use serde::Serialize;
use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::time::Duration;

const MOST_BYTES: usize = 24_500_000;
/// The least that frames are given. A scenario whose names and map leave less gets no report.
const LEAST_ROOM: usize = 1_000_000;
/// Kept free for the ranking of content, which is known only after the frames.
const CONTENT_BYTES: usize = 300_000;
const MOST_CONTENT: usize = 100;
const MOST_BARS: usize = 4000;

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
    pub fn open(&self, outputs: &mut Outputs) -> Result<Option<RunReport>, Failure> {
        let file = outputs.open_if(self.report.as_deref())?;
        Ok(file.map(|file| RunReport { file, budget: self.budget }))
    }
}

pub struct RunReport {
    file: OutputFile,
    budget: Option<Duration>,
}

/// `web/report/data.d.ts` describes it for the page.
#[derive(Serialize)]
struct Data<'a> {
    run: RunDocument,
    /// In full, which a JavaScript number may not hold.
    seed: String,
    description: &'a str,
    /// Not 0 where the run was resumed.
    first_tick: usize,
    ticks: usize,
    tick_rate: u32,
    budget_ns: u64,
    ticks_over_budget: usize,
    hollow: Option<String>,
    /// Each bar is the slowest of so many ticks.
    ticks_a_bar: usize,
    bars: Vec<Bar>,
    worst_ticks: Vec<usize>,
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

#[derive(Serialize)]
struct Bar {
    tick: usize,
    ns: u64,
    stage_ns: [u64; Stage::ALL.len()],
    alive: u64,
    hits: u64,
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
        let (scenario, samples) = (timed.scenario(), &measurement.samples);
        let mut worst = sampling::worst(samples);
        let heaviest = profile.and_then(|profile| profile.heaviest_ticks.first());
        worst.extend(heaviest.map(|heaviest| heaviest.tick as usize));
        let mut data = Data::new(timed, rerun.options.threads, measurement, self.budget, &worst);
        data.profile = profile.map(|profile| (&profile.stages[..], profile.memory));

        let taken = web::report("run", scenario.name(), &data).len() + CONTENT_BYTES;
        let room = MOST_BYTES.checked_sub(taken).filter(|&room| room >= LEAST_ROOM);
        let room = room.ok_or_else(|| {
            Failure::new(
                Exit::Limit,
                "the scenario's names and map leave no room in a 25 MB report",
            )
        })?;
        let (again, frames) = replay::capture(rerun, samples, &worst, room)?;
        data.frames = frames;
        if hex(again.hash()) != data.run.hash {
            let message = "the replay for the report ended in another state than the run";
            return Err(Failure::new(Exit::Diverged, message));
        }
        (data.totals, data.content) = (census::totals(&again), census::rank(&again, measurement));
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
        budget: Option<Duration>,
        worst: &BTreeSet<usize>,
    ) -> Self {
        let (scenario, samples) = (timed.scenario(), &measurement.samples);
        let budget = budget.unwrap_or(Duration::from_secs(1) / scenario.tick_rate());
        let budget_ns = u64::try_from(budget.as_nanos()).unwrap_or(u64::MAX);
        let ticks_a_bar = samples.len().div_ceil(MOST_BARS).max(1);
        let first_tick = timed.tick().0 as usize - samples.len();
        let mut scenery = scenario.scenery();
        let cells = scenery.walls.as_mut().map(|walls| std::mem::take(&mut walls.cells));
        let named = timed.units().filter_map(|unit| Some((unit.id.0, unit.name?)));
        Self {
            run: RunDocument::new(timed, threads, measurement),
            seed: scenario.seed().to_string(),
            description: scenario.description(),
            first_tick,
            ticks: samples.len(),
            tick_rate: scenario.tick_rate(),
            budget_ns,
            ticks_over_budget: samples.iter().filter(|it| it.tick_ns > budget_ns).count(),
            hollow: measurement.hollowness(),
            ticks_a_bar,
            bars: bars(samples, first_tick, ticks_a_bar),
            worst_ticks: worst.iter().map(|nth| first_tick + nth).collect(),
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

fn bars(samples: &[Sample], first_tick: usize, ticks_a_bar: usize) -> Vec<Bar> {
    let slowest = |(nth, stretch): (usize, &[Sample])| {
        let (tick, sample) =
            (first_tick + nth * ticks_a_bar..).zip(stretch).max_by_key(|it| it.1.tick_ns)?;
        let Sample { tick_ns: ns, stage_ns, alive, hits, .. } = *sample;
        Some(Bar { tick, ns, stage_ns, alive, hits })
    };
    samples.chunks(ticks_a_bar).enumerate().filter_map(slowest).collect()
}
