//! `fracas profile`.

mod against;
mod overhead;
mod saved;
mod tables;

use crate::io::engine::EngineArgs;
use crate::io::failure::Failure;
use crate::io::fight::Fight;
use crate::io::loading::{OverrideArgs, ScenarioArgs};
use crate::io::output::{self, Outputs};
use crate::io::results::{self, Versioned};
use crate::pages::run::rerun::{Rerun, explain_command};
use crate::pages::run::{Ending, RunReportArgs};
use crate::timing::clock::Sample;
use crate::timing::profile::Profile;
use crate::timing::profiler::Profiler;
use crate::timing::replays::{Replays, replay_count};
use crate::timing::{machine, measure};
use against::Comparison;
use fracas_sim::{Options, Simulation};
use indicatif::ProgressBar;
use saved::Saved;
use serde::Serialize;
use std::path::{Path, PathBuf};

const EXAMPLES: &str = "\
Examples:
  fracas profile yardstick --scale 0.1
  fracas profile fight.toml --worst 10 --top 20
  fracas profile fight.toml --out before.json
  fracas profile fight.toml --against before.json
  fracas profile fight.toml --set attacks.nova.max_targets=5 --against fight.toml
  fracas profile fight.toml --report profile.html
  fracas profile captured.rec
  fracas profile yardstick --overhead";

/// Show each stage's cost, and which units, attacks, buffs, triggers and brains are behind it
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    scenario: ScenarioArgs,
    #[command(flatten)]
    engine: EngineArgs,
    /// Show the causes of this many of the ticks with the most work
    #[arg(long, value_name = "N", default_value_t = 3)]
    worst: u16,
    /// Show this many definitions in the table, and as many lines of each tree; JSON has them all
    #[arg(long, value_name = "N", default_value_t = 10)]
    top: usize,
    /// Time this many replays, and take each tick's best time [default: 3, or 5 with --against]
    #[arg(long, value_name = "N", value_parser = replay_count())]
    replays: Option<u8>,
    /// Show what changed since OLD: a saved profile, or a scenario, which gets all flags but --set
    #[arg(long, value_name = "OLD")]
    against: Option<String>,
    /// Save the profile as JSON, for --against
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// In place of a profile, measure how much profiling and tracing slow this scenario
    #[arg(long, conflicts_with_all = ["worst", "top", "report", "replays", "against", "out"])]
    overhead: bool,
    /// Print one JSON document in place of the tables
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    report: RunReportArgs,
}

#[derive(Serialize)]
struct Document<'a> {
    #[serde(flatten)]
    profile: &'a Profile,
    against: Option<Comparison>,
}

impl Versioned for Document<'_> {
    const KIND: &'static str = Profile::KIND;
    const FORMAT: u32 = Profile::FORMAT;
}

pub fn execute(args: Args) -> Result<(), Failure> {
    let (fight, options) = (Fight::load(&args.scenario)?, args.engine.options());
    if args.overhead {
        return overhead::measure(&fight, options)?.print(args.json);
    }
    let mut inputs = fight.inputs(&args.scenario);
    let (saved, old_fight) = args.old(&mut inputs)?;
    let mut outputs = Outputs::sparing(inputs).beside_json(args.json);
    let mut report = args.report.open(&mut outputs, fight.scenario(), fight.ticks())?;
    let out = outputs.open_if(args.out.as_deref())?;

    let replays = args.replays.unwrap_or(if args.against.is_some() { 5 } else { 3 });
    let mut new = Subject::new(&fight, options, replays, args.worst);
    let mut old = old_fight.as_ref().map(|old| Subject::new(old, options, replays, 0));
    let ticks: u64 = old_fight.iter().chain([&fight]).map(|it| u64::from(it.ticks())).sum();
    let progress = output::progress(fight.scenario().name(), ticks * (u64::from(replays) + 1));
    let rerun = Rerun {
        options,
        start: &|options| fight.start(options),
        feed: &|_| (),
        explain: Some(explain_command(&args.scenario)),
    };
    let mut play = || loop {
        let both = old.iter_mut().chain([&mut new]).map(|subject| &mut subject.replays);
        if !Replays::advance(&mut Vec::from_iter(both), &progress)? {
            return Ok(());
        }
        if let Some(report) = &mut report {
            let ticks = new.replays.ticks().iter();
            ticks.for_each(|tick| report.chart.add(&Sample { own: tick.cost, ..tick.sample }));
        }
        old.iter_mut().chain([&mut new]).try_for_each(|subject| subject.count(&progress))?;
    };
    let played: Result<(), Failure> = play();
    drop(progress);
    if let Err(failure) = played {
        return Err(match report {
            Some(report) => report.time_and_stop(failure, fight.ticks(), &rerun),
            None => failure,
        });
    }

    let measurement = new.replays.run.clock.clone();
    let (profile, simulation) = new.finish()?;
    let old = old.map(Subject::finish).transpose()?.map(|(old, _)| Saved::from(&old)).or(saved);
    if let Some(report) = report {
        let ending = Ending::Played { hash: simulation.hash(), profile: Some(&profile) };
        report.write(ending, &measurement, &rerun)?.finish()?;
    }
    let against = old.map(|old| Comparison::new(&old, &Saved::from(&profile)));
    let text = match &against {
        Some(comparison) => comparison.text(args.top),
        None => tables::all(&profile, args.top),
    };
    let document = Document { profile: &profile, against };
    out.map(|file| results::write(file, &document)).transpose()?;
    outputs.show(&document.labelled(), text)?;
    measurement.warn_if_hollow();
    machine::warn_if_crowded(options.threads);
    Ok(())
}

impl Args {
    /// What `--against` names, which is one or the other. Adds its files to `inputs`.
    fn old(&self, inputs: &mut Vec<PathBuf>) -> Result<(Option<Saved>, Option<Fight>), Failure> {
        let Some(name) = &self.against else { return Ok((None, None)) };
        if let Some(saved) = Saved::read_if_json(Path::new(name))? {
            inputs.push(name.into());
            return Ok((Some(saved), None));
        }
        let overrides = OverrideArgs { sets: Vec::new(), ..self.scenario.overrides.clone() };
        let source = ScenarioArgs { scenario: Some(name.clone()), overrides };
        let fight = Fight::load(&source)?;
        inputs.extend(fight.inputs(&source));
        Ok((None, Some(fight)))
    }
}

/// A fight being profiled. Plain replays give each tick its time, and one more, with the census, gives
/// its counts.
struct Subject<'a> {
    fight: &'a Fight,
    options: Options,
    replays: Replays<'a>,
    /// It starts once the replays have, so that a short run holds one copy at a time.
    counted: Option<Simulation>,
    profiler: Profiler,
}

impl<'a> Subject<'a> {
    fn new(fight: &'a Fight, mut options: Options, replays: u8, worst: u16) -> Self {
        let replays = Replays::new(fight, options, replays, 0);
        options.census = true;
        let profiler = Profiler::new(options.threads, worst.into());
        Self { fight, options, replays, counted: None, profiler }
    }

    fn take_counted(&mut self) -> Result<Simulation, Failure> {
        self.counted.take().map_or_else(|| self.fight.start(self.options), Ok)
    }

    /// Counts the stretch that was just replayed.
    fn count(&mut self, progress: &ProgressBar) -> Result<(), Failure> {
        let (mut simulation, ticks) = (self.take_counted()?, self.replays.ticks());
        self.profiler.coming.extend(ticks);
        measure::play(&mut simulation, ticks.len() as u32, progress, &mut [&mut self.profiler])?;
        self.counted = Some(simulation);
        Ok(())
    }

    fn finish(mut self) -> Result<(Profile, Simulation), Failure> {
        let simulation = self.take_counted()?;
        let profile = self.profiler.finish(&simulation, &self.replays.run);
        self.fight.check(&simulation)?;
        // A recording may begin in mid-fight.
        Ok((Profile { ticks: self.fight.ticks(), ..profile }, simulation))
    }
}
