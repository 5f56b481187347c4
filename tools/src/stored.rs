//! Snapshots and recordings on disk.

use crate::controls::Controls;
use crate::failure::Failure;
use crate::loading::ScenarioArgs;
use crate::measure::{Hook, Sample};
use crate::output::{OutputFile, Outputs};
use crate::{input, output};
use fracas_sim::{Error, FileError, Options, RULES_VERSION, Recording, Scenario};
use fracas_sim::{Simulation, Snapshot, Tick};
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

const LARGEST_FILE: u64 = 16 << 30;
/// Enough of a file to tell what kind it is.
const MAGIC: u64 = 8;

pub enum Stored {
    Snapshot(Snapshot),
    Recording(Recording),
}

/// Names the file in an error that is the file's fault.
pub fn blame(path: &Path) -> impl Fn(Error) -> Failure {
    move |error| match error {
        Error::File(_) | Error::OtherScenario => input::cannot_read(path, error),
        other => other.into(),
    }
}

/// A foreign file is refused by its first bytes, however large it is.
fn read<T>(path: &Path, parse: impl Fn(Vec<u8>) -> Result<T, FileError>) -> Result<T, Failure> {
    let mut head = Vec::new();
    if path.is_file()
        && File::open(path).and_then(|file| file.take(MAGIC).read_to_end(&mut head)).is_ok()
        && let Err(foreign @ FileError::Foreign { .. }) = parse(head)
    {
        return Err(input::cannot_read(path, foreign));
    }
    parse(input::read(path, LARGEST_FILE)?).map_err(|error| input::cannot_read(path, error))
}

pub fn read_recording(path: &Path) -> Result<Recording, Failure> {
    read(path, |bytes| Recording::from_bytes(&bytes))
}

pub fn read_either(path: &Path) -> Result<Stored, Failure> {
    read(path, |bytes| match Recording::from_bytes(&bytes) {
        Err(FileError::Foreign { .. }) => Snapshot::from_bytes(bytes).map(Stored::Snapshot),
        other => other.map(Stored::Recording),
    })
}

/// The flags of `run` that keep a run or take one up.
#[derive(clap::Args, Clone, Debug, Default)]
#[command(next_help_heading = "Snapshots and recordings")]
pub struct KeepArgs {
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

impl KeepArgs {
    pub fn start(&self, args: &ScenarioArgs) -> Result<Start, Failure> {
        let Some(path) = &self.resume else {
            let scenario = args.load()?;
            let (ticks, inputs) = (scenario.ticks(), args.inputs(&scenario));
            return Ok(Start { ticks, inputs, scenario, snapshot: None });
        };
        let snapshot = read(path, Snapshot::from_bytes)?;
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
    ) -> Result<Keeper<'a>, Failure> {
        let save = outputs.open_if(self.save.as_deref())?;
        let record = outputs.open_if(self.record.as_deref())?;
        Ok(Keeper { controls, save, record, recording: None })
    }
}

impl Start {
    pub fn simulation(&self, options: Options) -> Result<Simulation, Failure> {
        let simulation = match &self.snapshot {
            Some((path, snapshot)) => Simulation::resume(snapshot, options).map_err(blame(path))?,
            None => Simulation::new(&self.scenario, options)?,
        };
        match simulation.tick().0.checked_add(self.ticks) {
            Some(_) => Ok(simulation),
            None => Err(Failure::bad_input("that many more ticks go past the last there can be")),
        }
    }
}

/// Feeds a run its inputs, and records and saves it.
pub struct Keeper<'a> {
    controls: &'a Controls,
    save: Option<OutputFile>,
    record: Option<OutputFile>,
    recording: Option<Recording>,
}

impl Hook for Keeper<'_> {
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

impl Keeper<'_> {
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

/// The moment at which a state stands, where `next` is the tick to be played.
pub fn moment(next: Tick) -> String {
    next.0
        .checked_sub(1)
        .map_or("before the first tick".to_owned(), |tick| format!("at tick {tick}"))
}
