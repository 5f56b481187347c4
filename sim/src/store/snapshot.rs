//! A state as bytes, with its scenario.

use super::envelope::{self, Kind, RULES_VERSION};
use crate::api::error::{Error, FileError};
use crate::api::options::Options;
use crate::api::simulation::Simulation;
use crate::load::Scenario;
use crate::tick::shared::limits::LimitError;
use serde::{Deserialize, Serialize};
use std::fmt;

/// The whole state between two ticks, with its scenario: versioned, checksummed, and the same bytes
/// on every machine, but for [`Work::tested`](crate::Work::tested).
///
/// ```
/// # use fracas_sim::{Options, Scenario, Simulation, Snapshot};
/// # let text = "format = 1\nunits.u = {}\nspawn = [{ unit = 'u', faction = 'red' }]";
/// # let mut simulation = Simulation::new(&Scenario::from_toml(text)?, Options::default())?;
/// let bytes = simulation.snapshot()?.into_bytes();
/// let mut resumed = Simulation::resume(&Snapshot::from_bytes(bytes)?, Options::default())?;
/// simulation.step()?;
/// resumed.step()?;
/// assert_eq!(resumed.hash(), simulation.hash());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, PartialEq, Eq)]
pub struct Snapshot {
    file: Vec<u8>,
    rules_version: u32,
}

/// What precedes the state.
#[derive(Serialize, Deserialize)]
struct Preface<'a> {
    fingerprint: u64,
    scenario: &'a [u8],
}

impl Snapshot {
    /// Checks the versions and the checksum. The contents are checked as they are restored.
    pub fn from_bytes(bytes: Vec<u8>) -> Result<Self, FileError> {
        Ok(Self { rules_version: Kind::SNAPSHOT.check(&bytes)?, file: bytes })
    }

    /// The file that `fracas run --resume` goes on from.
    pub fn as_bytes(&self) -> &[u8] {
        &self.file
    }

    /// As [`Self::as_bytes`], without a copy.
    pub fn into_bytes(self) -> Vec<u8> {
        self.file
    }

    /// The [`RULES_VERSION`] of the release that wrote it. An older one goes on under today's rules.
    pub fn rules_version(&self) -> u32 {
        self.rules_version
    }

    /// Loads the scenario that it carries.
    pub fn scenario(&self) -> Result<Scenario, FileError> {
        envelope::unpack(self.parts()?.0.scenario)
    }

    fn parts(&self) -> Result<(Preface<'_>, &[u8]), FileError> {
        let parts = postcard::take_from_bytes(envelope::body(&self.file));
        parts.map_err(|_| FileError::impossible("no scenario"))
    }
}

impl fmt::Debug for Snapshot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Snapshot").field("bytes", &self.file.len()).finish_non_exhaustive()
    }
}

impl Simulation {
    /// Fails where a limit has stopped the simulation in mid-tick.
    pub fn snapshot(&self) -> Result<Snapshot, LimitError> {
        self.stopped.clone().map_or(Ok(()), Err)?;
        let scenario = &envelope::pack(&self.scenario);
        let preface = Preface { fingerprint: self.scenario.fingerprint(), scenario };
        let file = postcard::to_extend(&preface, Kind::SNAPSHOT.begin(RULES_VERSION));
        let file =
            super::state::save(&self.world, &self.plan, file.expect("a preface is plain data"));
        Ok(Snapshot { file: envelope::seal(file), rules_version: RULES_VERSION })
    }

    /// Goes on from a snapshot, with the scenario that it carries.
    pub fn resume(snapshot: &Snapshot, options: Options) -> Result<Self, Error> {
        let mut simulation = Self::empty(&snapshot.scenario()?, options)?;
        simulation.load(snapshot.parts()?.1)?;
        Ok(simulation)
    }

    /// Takes the state of a snapshot of the same scenario. On an error nothing changes.
    pub fn restore(&mut self, snapshot: &Snapshot) -> Result<(), Error> {
        let (preface, state) = snapshot.parts()?;
        if preface.fingerprint != self.scenario.fingerprint() {
            return Err(Error::OtherScenario);
        }
        Ok(self.load(state)?)
    }

    fn load(&mut self, state: &[u8]) -> Result<(), FileError> {
        let world = super::state::load(self.scenario.model(), &self.plan, state);
        let mut world = world.map_err(FileError::impossible)?;
        world.causes.detailed = self.world.causes.detailed;
        self.world = world;
        self.forget_last_tick();
        Ok(())
    }
}
