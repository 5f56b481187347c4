//! What a command plays: a scenario, or a recording with all that was given to it.

use crate::io::failure::{Exit, Failure};
use crate::io::loading::ScenarioArgs;
use crate::io::stored;
use fracas_sim::{Options, Overrides, Recording, Scenario, Simulation, Tick};
use std::path::{Path, PathBuf};

pub enum Fight {
    Scenario(Scenario),
    Recorded { path: PathBuf, recording: Box<Recording>, ticks: u32 },
}

impl Fight {
    /// Prints a scenario's warnings.
    pub fn load(args: &ScenarioArgs) -> Result<Self, Failure> {
        let recorded = |name| Self::recorded(name, &args.overrides.overrides()).transpose();
        args.scenario
            .as_deref()
            .and_then(recorded)
            .unwrap_or_else(|| args.load().map(Self::Scenario))
    }

    /// Absent where the name is not that of a recording.
    pub fn recorded(name: &str, overrides: &Overrides) -> Result<Option<Self>, Failure> {
        let path = Path::new(name);
        if !stored::is_recording(path) {
            return Ok(None);
        }
        if overrides.seed.is_some() || overrides.scale.is_some() || !overrides.sets.is_empty() {
            return Err(Failure::bad_input(format!(
                "`{name}` is a recording, which is played as it was: without --seed, --scale or --set"
            )));
        }
        let recording = Box::new(stored::read_recording(path)?);
        let (all, ticks) = (recording.ticks(), overrides.ticks.unwrap_or(recording.ticks()));
        if ticks > all {
            return Err(Failure::bad_input(format!("`{name}` holds {all} ticks, not {ticks}")));
        }
        Ok(Some(Self::Recorded { path: path.into(), recording, ticks }))
    }

    /// The one that it begins with.
    pub fn scenario(&self) -> &Scenario {
        match self {
            Self::Scenario(scenario) => scenario,
            Self::Recorded { recording, .. } => recording.scenario(),
        }
    }

    pub fn first_tick(&self) -> Tick {
        match self {
            Self::Scenario(_) => Tick(0),
            Self::Recorded { recording, .. } => recording.first_tick(),
        }
    }

    pub fn ticks(&self) -> u32 {
        match self {
            Self::Scenario(scenario) => scenario.ticks(),
            Self::Recorded { ticks, .. } => *ticks,
        }
    }

    /// The files that no output may replace.
    pub fn inputs(&self, args: &ScenarioArgs) -> Vec<PathBuf> {
        match self {
            Self::Scenario(scenario) => args.inputs(scenario),
            Self::Recorded { path, .. } => vec![path.clone()],
        }
    }

    /// It needs nothing but steps.
    pub fn start(&self, options: Options) -> Result<Simulation, Failure> {
        match self {
            Self::Scenario(scenario) => Ok(Simulation::new(scenario, options)?),
            Self::Recorded { path, recording, .. } => {
                recording.replay(options).map_err(stored::in_file(path))
            }
        }
    }

    /// Fails where a replay is not in the state that was recorded.
    pub fn check(&self, simulation: &Simulation) -> Result<(), Failure> {
        let Self::Recorded { path, recording, .. } = self else { return Ok(()) };
        let recorded = recording.hash_after(simulation.tick().0 - recording.first_tick().0);
        if recorded == Some(simulation.hash()) {
            return Ok(());
        }
        let advice = "`fracas replay` finds the tick";
        let message =
            format!("`{}` does not play here as it was recorded; {advice}", path.display());
        Err(Failure::new(Exit::Diverged, message))
    }
}
