//! `fracas capacity`.

mod probe;
mod search;

use crate::io::duration;
use crate::io::engine::EngineArgs;
use crate::io::failure::{Exit, Failure};
use crate::io::loading::ScenarioArgs;
use crate::io::output::{self, Table, count, percent, plural};
use crate::io::results::Versioned;
use crate::timing::machine::Host;
use crate::timing::measure::SCALING_ADVICE;
use crate::timing::replays::replay_count;
use crate::timing::stats::{self, Estimate};
use fracas_sim::tooling::cold_sort;
use fracas_sim::{Overrides, Scenario};
use probe::{Probe, Prober};
use search::Bracket;
use serde::Serialize;
use std::time::Duration;

const EXAMPLES: &str = "\
Examples:
  fracas capacity yardstick --budget 4ms
  fracas capacity fight.toml --budget 2ms --threads 1 --json";

/// The crowd that the search begins with, unless `--scale` names one.
const FIRST_CROWD: u64 = 1000;

/// Find the most units whose p99 tick fits a budget
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
#[command(mut_arg("scale", |scale| scale.help("Begin the search at this scale")))]
pub struct Args {
    #[command(flatten)]
    scenario: ScenarioArgs,
    #[command(flatten)]
    engine: EngineArgs,
    /// The time that 99% of the ticks must fit in, such as 4ms
    #[arg(long, value_name = "TIME", value_parser = duration::parse)]
    budget: Duration,
    /// Search this many times, and answer with the largest size that fit
    #[arg(long, value_name = "N", default_value_t = 5, value_parser = clap::value_parser!(u8).range(1..))]
    repeats: u8,
    /// Play a size up to this many times, and take each tick's best time
    #[arg(long, value_name = "N", default_value_t = 3, value_parser = replay_count())]
    replays: u8,
    /// Try no larger crowd than this
    #[arg(long, value_name = "N", default_value_t = 5_000_000, value_parser = clap::value_parser!(u64).range(1..=10_000_000))]
    most: u64,
    /// Leave the first N ticks out of the timings; `run` leaves out none
    #[arg(long, value_name = "N", default_value_t = 0)]
    warmup: u32,
    /// Print one JSON document in place of the table
    #[arg(long)]
    json: bool,
}

#[derive(Clone, Debug, Serialize)]
pub struct Capacity {
    pub scenario: String,
    pub budget_ns: u64,
    pub threads: usize,
    /// Those that `[[spawn]]` lists at `scale`; 0 where no crowd fits.
    pub units: u64,
    pub scale: Option<f64>,
    pub interval: Interval,
    /// The stage with the highest p99 at that size, or at the smallest where no crowd fits.
    pub limiting_stage: Option<String>,
    /// What ended the search, where that was not the budget.
    pub stopped: Option<String>,
    /// How the fight went hollow as it grew. There is then no answer.
    pub hollow: Option<String>,
    /// The median over the probes that were not estimated.
    pub noise: Option<f64>,
    /// The answer rests on a probe that was.
    pub estimated: bool,
    #[serde(flatten)]
    pub host: Host,
    /// In the order in which they ran.
    pub probes: Vec<Probe>,
}

impl Versioned for Capacity {
    const KIND: &'static str = "capacity";
    const FORMAT: u32 = 1;
}

/// From the searches' sizes that fit to their sizes that fail.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Interval {
    pub low: u64,
    /// Absent where a search found nothing that fails.
    pub high: Option<u64>,
    pub confidence: f64,
    pub searches: usize,
}

pub fn execute(args: Args) -> Result<(), Failure> {
    let scenario = args.scenario.load()?;
    crate::timing::benchmark::WarmupArgs { warmup: Some(args.warmup) }.of(scenario.ticks())?;
    let own_crowd = units_at(&scenario, 2.0)? - units_at(&scenario, 1.0)?;
    if own_crowd == 0 {
        let name = scenario.name();
        let cause =
            "--scale grows only the spawns that have no `name`, and no `scaling = \"none\"`";
        return Err(Failure::bad_input(format!("`{name}` has no crowd to grow: {cause}")));
    }
    let given = args.scenario.overrides.scale.map(|scale| (scale * own_crowd as f64) as u64);
    let budget_ns = args.budget.as_nanos() as u64;
    let prober = Prober {
        scenario: &args.scenario,
        engine: &args.engine,
        warmup: args.warmup,
        budget_ns,
        most_replays: args.replays,
    };
    let progress = output::progress(scenario.name(), args.repeats.into());
    let (mut probes, mut written) = (Vec::new(), None);
    let start = given.unwrap_or(FIRST_CROWD);
    let searched = search::repeat(args.repeats.into(), start, args.most, |search, crowd| {
        let scale = crowd as f64 / own_crowd as f64;
        let units = units_at(&scenario, scale)?;
        progress.set_position(search as u64);
        progress.set_message(format!("trying {}", plural(units, "unit")));
        let mut probe = Probe { search, crowd, units, scale, ..Probe::default() };
        prober.measure(&mut probe)?;
        let load = probe.load(budget_ns);
        let has_grown = load <= 1.0 && scale > 1.0;
        if has_grown && written.is_none() {
            written = Some(prober.play(1.0, false)?.trial.work);
        }
        let hollow = written.filter(|_| has_grown).and_then(|written| probe.hollowness(&written));
        probes.push(probe);
        hollow.map_or(Ok(load), |cause| Err(Stop::Hollow(cause)))
    });
    drop(progress);
    match searched {
        Ok(brackets) => Capacity::new(&args, &scenario, &brackets, probes).report(args.json),
        Err(Stop::Failed(failure)) => Err(failure),
        Err(Stop::Hollow(cause)) => {
            let message = format!("the fight goes hollow as it grows: {cause}\n{SCALING_ADVICE}");
            if args.json {
                let refusal = Capacity::without_answer(&args, &scenario, probes);
                output::print_json(&Capacity { hollow: Some(cause), ..refusal }.labelled())?;
            }
            Err(Failure::new(Exit::CheckFailed, message))
        }
    }
}

/// Why a search ends early.
enum Stop {
    Hollow(String),
    Failed(Failure),
}

impl From<Failure> for Stop {
    fn from(failure: Failure) -> Self {
        Self::Failed(failure)
    }
}

fn units_at(scenario: &Scenario, scale: f64) -> Result<u64, Failure> {
    let mut overrides = Overrides::default();
    overrides.scale = Some(scale);
    Ok(scenario.with(&overrides)?.unit_count())
}

impl Capacity {
    fn without_answer(args: &Args, scenario: &Scenario, probes: Vec<Probe>) -> Self {
        // One thread that does the work of several takes longer by the clock, through no fault of the machine.
        let noise =
            |probe: &Probe| probe.cost.as_ref().filter(|_| !probe.estimated).map(|it| it.noise);
        Self {
            scenario: scenario.name().to_owned(),
            budget_ns: args.budget.as_nanos() as u64,
            threads: args.engine.options().threads,
            units: 0,
            scale: None,
            interval: Interval { low: 0, high: None, confidence: 0.0, searches: 0 },
            limiting_stage: None,
            stopped: None,
            hollow: None,
            noise: stats::median(probes.iter().filter_map(noise)),
            estimated: false,
            host: Host::this(),
            probes,
        }
    }

    fn new(args: &Args, scenario: &Scenario, brackets: &[Bracket], probes: Vec<Probe>) -> Self {
        let probe = |search: usize, crowd: Option<u64>| {
            probes.iter().find(|probe| probe.search == search && Some(probe.crowd) == crowd)
        };
        let mut ends: Vec<_> = (brackets.iter().enumerate())
            .map(|(search, found)| (probe(search, found.fits), probe(search, found.fails)))
            .collect();
        let units = |probe: Option<&Probe>| probe.map(|probe| probe.units);
        cold_sort::by_key(&mut ends, |(fits, _)| units(*fits));
        // Noise can make a size fail, but cannot make one fit.
        let (fits, fails) = ends[ends.len() - 1];
        let lows = Estimate::of(ends.iter().map(|end| units(end.0).unwrap_or(0) as f64));
        let highs = ends.iter().map(|end| units(end.1).map_or(f64::INFINITY, |high| high as f64));
        let (lows, highs) = lows.zip(Estimate::of(highs)).expect("there is a search");
        let cost = fits.or(fails).and_then(|probe| probe.cost.as_ref());
        let slowest = cost.and_then(|cost| cost.stage_ns.iter().max_by_key(|(_, ns)| ns.p99));
        Self {
            units: units(fits).unwrap_or(0),
            scale: fits.map(|probe| probe.scale),
            interval: Interval {
                low: lows.low as u64,
                high: units(fails)
                    .filter(|_| highs.high.is_finite())
                    .map(|it| it.max(highs.high as u64)),
                confidence: lows.confidence,
                searches: lows.samples,
            },
            limiting_stage: slowest.map(|(stage, _)| stage.clone()),
            stopped: match fails {
                Some(probe) => probe.stopped.clone(),
                None => Some(format!("a crowd of {}, the value of --most, fits", count(args.most))),
            },
            estimated: fits.iter().chain(&fails).any(|probe| probe.estimated),
            ..Self::without_answer(args, scenario, probes)
        }
    }

    fn report(&self, json: bool) -> Result<(), Failure> {
        output::show(json, &self.labelled(), self.table())?;
        if let Some(cause) = self.answer().and_then(|probe| probe.trial.as_ref()?.hollow.as_ref()) {
            output::warn(format!("the benchmark has gone hollow: {cause}"));
        }
        match &self.stopped {
            Some(cause) => {
                Err(Failure::new(Exit::Limit, format!("the budget was not reached: {cause}")))
            }
            None if self.units == 0 => {
                Err(Failure::new(Exit::CheckFailed, "even the smallest crowd is over the budget"))
            }
            None => Ok(()),
        }
    }

    /// A probe that fit at the size given as the answer.
    fn answer(&self) -> Option<&Probe> {
        let mut at_size = self.probes.iter().filter(|probe| Some(probe.scale) == self.scale);
        at_size.find(|probe| probe.load(self.budget_ns) <= 1.0)
    }

    fn table(&self) -> Table {
        let Interval { low, high, confidence, searches } = self.interval;
        let (low, high) = (count(low), high.map_or("more".to_owned(), count));
        let (budget, threads) =
            (duration::format(self.budget_ns), plural(self.threads as u64, "thread"));
        let mut table = Table::plain();
        table.row(["scenario", &self.scenario]);
        table.row(["budget", &format!("p99 within {budget}, on {threads}")]);
        let scale = self.scale.map_or(String::new(), |scale| format!(" (--scale {scale})"));
        table.row(["units", &format!("{}{scale}", count(self.units))]);
        let basis = match searches {
            1 => "one search".to_owned(),
            _ => format!("{}, from {searches} searches", percent(confidence)),
        };
        table.row(["interval", &format!("{low} to {high} ({basis})")]);
        let cost = self.answer().and_then(|probe| probe.cost.as_ref());
        if let Some(stage) = &self.limiting_stage {
            let ns = cost.map(|cost| cost.stage_ns[stage].p99);
            let time = ns.map_or(String::new(), |ns| format!(", p99 {}", duration::format(ns)));
            table.row(["limited by", &format!("{stage}{time}")]);
        }
        if let Some(slowest) = cost.and_then(|cost| cost.slowest_tick).filter(|_| !self.estimated) {
            table.row(["slowest", &slowest.to_string()]);
        }
        if self.estimated {
            let how =
                "other programs had the cores, so this is an estimate from one thread's tasks";
            table.row(["noise", how]);
        } else if let Some(noise) = self.noise {
            table.row([
                "noise",
                &format!("the machine added {}, which is left out", percent(noise)),
            ]);
        }
        table.row(["machine", &self.host.machine.to_string()]);
        table
    }
}
