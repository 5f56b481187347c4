//! `--save`, `--resume` and `--record`.

use crate::io::controls::Controls;
use crate::io::failure::Failure;
use crate::io::loading::ScenarioArgs;
use crate::io::output::{self, OutputFile, Outputs};
use crate::io::{input, stored};
use crate::timing::clock::Sample;
use crate::timing::measure::Hook;
use fracas_sim::{Options, RULES_VERSION, Recording, Scenario, Simulation, Snapshot, Tick};
use std::path::PathBuf;

/// The flags of `run` that keep a run or take one up.
#[derive(clap::Args, Clone, Debug, Default)]
#[command(next_help_heading = "Snapshots and recordings")]
pub struct SaveArgs {
    /// Write a snapshot of the state after the last tick
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// Go on from a snapshot, for --ticks more ticks; it carries its scenario
    #[arg(long, value_name = "FILE")]
    resume: Option<PathBuf>,
    /// Write the scenario, the inputs and each tick's hash, for `fracas replay`
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
}

/// Where a run begins.
pub struct Start {
    pub scenario: Scenario,
    pub ticks: u32,
    /// The scenario's files, which no output may replace.
    pub inputs: Vec<PathBuf>,
    snapshot: Option<(PathBuf, Snapshot)>,
}

impl SaveArgs {
    pub fn start(&self, args: &ScenarioArgs) -> Result<Start, Failure> {
        let Some(path) = &self.resume else {
            let scenario = args.load()?;
            let (ticks, inputs) = (scenario.ticks(), args.inputs(&scenario));
            return Ok(Start { ticks, inputs, scenario, snapshot: None });
        };
        let snapshot = stored::read_snapshot(path)?;
        let scenario = snapshot.scenario().map_err(|error| input::cannot_read(path, error))?;
        let overrides = args.overrides.overrides();
        let asked = match args.scenario {
            Some(_) => args.load()?,
            None => scenario.with(&overrides)?,
        };
        if asked.fingerprint() != scenario.fingerprint() {
            return Err(Failure::bad_input(format!(
                "`{}` is a snapshot of another scenario, or of other --seed, --scale or --set values",
                path.display()
            )));
        }
        if snapshot.rules_version() != RULES_VERSION {
            output::warn("the snapshot was made under older rules, and goes on under today's");
        }
        let (ticks, inputs) = (asked.ticks(), args.inputs(&asked));
        Ok(Start { ticks, inputs, scenario, snapshot: Some((path.clone(), snapshot)) })
    }

    pub fn open<'a>(
        &self,
        outputs: &mut Outputs,
        controls: &'a Controls,
    ) -> Result<Saver<'a>, Failure> {
        let save = outputs.open_if(self.save.as_deref())?;
        let record = outputs.open_if(self.record.as_deref())?;
        Ok(Saver { controls, save, record, recording: None })
    }
}

impl Start {
    pub fn is_resumed(&self) -> bool {
        self.snapshot.is_some()
    }

    pub fn simulation(&self, options: Options) -> Result<Simulation, Failure> {
        let simulation = match &self.snapshot {
            Some((path, snapshot)) => {
                Simulation::resume(snapshot, options).map_err(stored::in_file(path))?
            }
            None => Simulation::new(&self.scenario, options)?,
        };
        match simulation.tick().0.checked_add(self.ticks) {
            Some(_) => Ok(simulation),
            None => Err(Failure::bad_input("that many more ticks go past the last there can be")),
        }
    }
}

/// Feeds a run its inputs, and records and saves it.
pub struct Saver<'a> {
    controls: &'a Controls,
    save: Option<OutputFile>,
    record: Option<OutputFile>,
    recording: Option<Recording>,
}

impl Hook for Saver<'_> {
    fn before_tick(&mut self, simulation: &mut Simulation) -> Result<(), Failure> {
        self.controls.feed(simulation);
        Ok(())
    }

    fn after_tick(&mut self, simulation: &Simulation, _: &Sample) -> Result<(), Failure> {
        if let Some(recording) = &mut self.recording {
            let played = Tick(simulation.tick().0 - 1);
            recording.add_tick(&self.controls.inputs(played), simulation.hash());
        }
        Ok(())
    }
}

impl Saver<'_> {
    pub fn begin(&mut self, simulation: &Simulation) -> Result<(), Failure> {
        if self.record.is_some() {
            self.recording = Some(Recording::begin(simulation, &self.controls.players)?);
        }
        Ok(())
    }

    pub fn finish(self, simulation: &Simulation) -> Result<(), Failure> {
        if let Some(mut file) = self.save {
            file.write(simulation.snapshot()?.as_bytes())?;
            file.finish()?;
        }
        if let Some((mut file, recording)) = self.record.zip(self.recording) {
            file.write(recording.to_bytes())?;
            file.finish()?;
        }
        Ok(())
    }
}
