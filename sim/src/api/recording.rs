//! A run as bytes: where it began, the inputs, and the hash after each tick.

use crate::api::error::Error;
use crate::api::input::{Input, Players};
use crate::api::options::Options;
use crate::api::simulation::Simulation;
use crate::base::ids::Tick;
use crate::load::Scenario;
use crate::store::envelope::{self, FileKind, RULES_VERSION};
use crate::store::{FileError, Snapshot};
use crate::tick::shared::limits::LimitError;
use serde::{Deserialize, Serialize};

/// All that is needed to play a run again and to tell where it goes differently.
///
/// ```
/// # use fracas_sim::{Options, Players, Recording, Scenario, Simulation};
/// # let text = "format = 1\nunits.u = {}\nspawn = [{ unit = 'u', faction = 'red' }]";
/// # let mut simulation = Simulation::new(&Scenario::from_toml(text)?, Options::default())?;
/// let mut recording = Recording::begin(&simulation, &Players::default())?;
/// simulation.step()?;
/// recording.add_tick(&[], simulation.hash());
///
/// let recording = Recording::from_bytes(&recording.to_bytes())?;
/// let mut replay = recording.start(Options::default())?;
/// for tick in 0..recording.ticks() {
///     replay.feed(recording.players(), &recording.inputs(tick));
///     replay.step()?;
///     assert_eq!(Some(replay.hash()), recording.hash_after(tick + 1));
/// }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Recording {
    scenario: Scenario,
    players: Players,
    rules_version: u32,
    /// Absent where it begins with the first tick.
    snapshot: Option<Snapshot>,
    log: History,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct History {
    first_tick: Tick,
    /// For each player: after how many ticks its input changed, and to what.
    changes: Vec<Vec<(u32, Input)>>,
    /// Of the state at the start, then after each tick.
    hashes: Vec<[u8; 8]>,
}

/// The packed scenario, the players' units, a snapshot or nothing, and the log.
type Contents<'a, L> = (&'a [u8], Vec<&'a str>, &'a [u8], L);

impl Recording {
    /// Starts from the simulation's present state. Fails where a limit has stopped it.
    pub fn begin(simulation: &Simulation, players: &Players) -> Result<Self, LimitError> {
        let is_new = simulation.tick() == Tick(0) && simulation.stopped.is_none();
        Ok(Self {
            scenario: simulation.scenario.clone(),
            players: players.clone(),
            rules_version: RULES_VERSION,
            snapshot: (!is_new).then(|| simulation.snapshot()).transpose()?,
            log: History {
                first_tick: simulation.tick(),
                changes: vec![Vec::new(); players.len()],
                hashes: vec![simulation.hash().to_le_bytes()],
            },
        })
    }

    /// Adds a tick: what [`Simulation::feed`] was given, and the hash after the step.
    pub fn add_tick(&mut self, inputs: &[Input], hash: u64) {
        let ticks = self.ticks();
        for (player, changes) in self.log.changes.iter_mut().enumerate() {
            let input = inputs.get(player).copied().unwrap_or_default();
            if input != changes.last().map(|change| change.1).unwrap_or_default() {
                changes.push((ticks, input));
            }
        }
        self.log.hashes.push(hash.to_le_bytes());
    }

    /// The file that `fracas replay` plays.
    pub fn to_bytes(&self) -> Vec<u8> {
        let scenario = envelope::pack(&self.scenario);
        let snapshot = self.snapshot.as_ref().map_or(&[][..], Snapshot::as_bytes);
        let body: Contents<&History> =
            (&scenario, self.players.units().collect(), snapshot, &self.log);
        let file = postcard::to_extend(&body, FileKind::RECORDING.begin(self.rules_version));
        envelope::seal(file.expect("a recording is plain data"))
    }

    /// Reads such a file, and loads the scenario that it carries.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, FileError> {
        let rules_version = FileKind::RECORDING.check(bytes)?;
        let Ok(((scenario, units, snapshot, log), [])) =
            postcard::take_from_bytes::<Contents<History>>(envelope::body(bytes))
        else {
            return Err(FileError::impossible("a log that cannot be read"));
        };
        let scenario = envelope::unpack(scenario)?;
        let players = Players::new(&scenario, units)
            .map_err(|error| FileError::impossible(format!("a faulty player: {error}")))?;
        let snapshot = (!snapshot.is_empty()).then(|| Snapshot::from_bytes(snapshot.to_vec()));
        let last_tick = u64::from(log.first_tick.0) + log.hashes.len() as u64;
        let is_whole = !log.hashes.is_empty()
            && last_tick <= u64::from(u32::MAX)
            && log.changes.len() == players.len()
            && log.changes.iter().all(|changes| changes.is_sorted_by(|a, b| a.0 < b.0));
        if !is_whole {
            return Err(FileError::impossible("a log whose parts do not fit"));
        }
        Ok(Self { scenario, players, rules_version, snapshot: snapshot.transpose()?, log })
    }

    /// A simulation in the state from which the recording began.
    pub fn start(&self, options: Options) -> Result<Simulation, Error> {
        let simulation = match &self.snapshot {
            Some(snapshot) => Simulation::resume(snapshot, options)?,
            None => Simulation::new(&self.scenario, options)?,
        };
        let fits = simulation.tick() == self.log.first_tick
            && simulation.scenario.fingerprint() == self.scenario.fingerprint();
        if fits { Ok(simulation) } else { Err(FileError::impossible("another run's start").into()) }
    }

    /// What was played.
    pub fn scenario(&self) -> &Scenario {
        &self.scenario
    }

    /// Whose inputs it holds, for [`Simulation::feed`].
    pub fn players(&self) -> &Players {
        &self.players
    }

    /// The [`RULES_VERSION`] of the release that made it. Under other rules it may go differently.
    pub fn rules_version(&self) -> u32 {
        self.rules_version
    }

    /// The first tick that it plays.
    pub fn first_tick(&self) -> Tick {
        self.log.first_tick
    }

    /// How many ticks it holds.
    pub fn ticks(&self) -> u32 {
        self.log.hashes.len() as u32 - 1
    }

    /// Each player's input for the tick that follows so many of the recording's ticks.
    pub fn inputs(&self, ticks: u32) -> Vec<Input> {
        let latest = |changes: &Vec<(u32, Input)>| {
            let past = &changes[..changes.partition_point(|change| change.0 <= ticks)];
            past.last().map(|change| change.1).unwrap_or_default()
        };
        self.log.changes.iter().map(latest).collect()
    }

    /// The hash after so many of the recording's ticks, from 0 to [`Self::ticks`].
    pub fn hash_after(&self, ticks: u32) -> Option<u64> {
        self.log.hashes.get(ticks as usize).copied().map(u64::from_le_bytes)
    }
}
