//! A state as bytes, with its scenario.

use super::envelope::{self, FileKind, RULES_VERSION};
use super::error::FileError;
use super::state;
use crate::load::Scenario;
use crate::rules::plan::Plan;
use crate::world::World;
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
    pub(crate) fn of(scenario: &Scenario, plan: &Plan, world: &World) -> Self {
        let packed = envelope::pack(scenario);
        let preface = Preface { fingerprint: scenario.fingerprint(), scenario: &packed };
        let header = FileKind::SNAPSHOT.begin(RULES_VERSION, !world.host.is_blank());
        let file = postcard::to_extend(&preface, header);
        let file = state::save(world, plan, file.expect("a preface is plain data"));
        Self { file: envelope::seal(file), rules_version: RULES_VERSION }
    }

    /// Checks the versions and the checksum. The contents are checked as they are restored.
    pub fn from_bytes(bytes: Vec<u8>) -> Result<Self, FileError> {
        Ok(Self { rules_version: FileKind::SNAPSHOT.check(&bytes)?, file: bytes })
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

    /// Of the scenario that it was taken in.
    pub(crate) fn fingerprint(&self) -> Result<u64, FileError> {
        Ok(self.parts()?.0.fingerprint)
    }

    pub(crate) fn world(&self, scenario: &Scenario, plan: &Plan) -> Result<World, FileError> {
        state::load(scenario.model(), plan, self.parts()?.1, None).map_err(FileError::impossible)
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
