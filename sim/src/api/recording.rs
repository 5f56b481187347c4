//! A run as bytes: where it began, the inputs and commands, and the hash after each tick.

use crate::api::error::Error;
use crate::api::input::{Input, Players};
use crate::api::options::Options;
use crate::api::recorder::{Opening, Playback, Recorder};
use crate::api::simulation::Simulation;
use crate::base::ids::Tick;
use crate::load::Scenario;
use crate::store::envelope::{self, FileKind, RULES_VERSION};
use crate::store::state::{Entry, Journal};
use crate::store::{FileError, Snapshot};
use crate::tick::shared::limits::LimitError;
use serde::{Deserialize, Serialize};
use std::sync::Arc;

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
    /// Blank unless a simulation recorded itself.
    journal: Arc<Journal>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct History {
    first_tick: Tick,
    /// For each player: after how many ticks its input changed, and to what.
    changes: Vec<Vec<(u32, Input)>>,
    /// Of the state at the start, then after each tick.
    hashes: Vec<[u8; 8]>,
}

/// The packed scenario, the players' units, a snapshot or nothing, and the log. In format 2 the
/// journal follows.
type Contents<'a, L> = (&'a [u8], Vec<&'a str>, &'a [u8], L);

impl Recording {
    /// Starts from the simulation's present state. Fails where a limit has stopped it.
    pub fn begin(simulation: &Simulation, players: &Players) -> Result<Self, LimitError> {
        Ok(Self::opening_with(simulation.opening()?, players))
    }

    fn opening_with(
        Opening { scenario, snapshot, tick, hash }: Opening,
        players: &Players,
    ) -> Self {
        let changes = vec![Vec::new(); players.len()];
        Self {
            scenario,
            players: players.clone(),
            rules_version: RULES_VERSION,
            snapshot,
            log: History { first_tick: tick, changes, hashes: vec![hash.to_le_bytes()] },
            journal: Arc::default(),
        }
    }

    /// Adds a tick: what [`Simulation::feed`] was given, and the hash after the step.
    /// For a fight with a host's commands, use [`Simulation::start_recording`].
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
        let has_host = !self.journal.is_blank();
        let header = FileKind::RECORDING.begin(self.rules_version, has_host);
        let mut file = postcard::to_extend(&body, header).expect("a recording is plain data");
        if has_host {
            file.extend(self.journal.to_bytes());
        }
        envelope::seal(file)
    }

    /// Reads such a file, and loads the scenario that it carries.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, FileError> {
        let rules_version = FileKind::RECORDING.check(bytes)?;
        let Ok(((scenario, units, snapshot, log), journal)) =
            postcard::take_from_bytes::<Contents<History>>(envelope::body(bytes))
        else {
            return Err(FileError::impossible("a log that cannot be read"));
        };
        let scenario = envelope::unpack(scenario)?;
        let players = Players::new(&scenario, units)
            .map_err(|error| FileError::impossible(format!("a faulty player: {error}")))?;
        let snapshot = (!snapshot.is_empty()).then(|| Snapshot::from_bytes(snapshot.to_vec()));
        let journal = Arc::new(Journal::from_bytes(journal, &scenario)?);
        let last_tick = u64::from(log.first_tick.0) + log.hashes.len() as u64;
        let is_whole = !log.hashes.is_empty()
            && last_tick <= u64::from(u32::MAX)
            && (journal.ticks() as usize) < log.hashes.len()
            && log.changes.len() == players.len()
            && log.changes.iter().all(|changes| changes.is_sorted_by(|a, b| a.0 < b.0));
        if !is_whole {
            return Err(FileError::impossible("a log whose parts do not fit"));
        }
        Ok(Self { scenario, players, rules_version, snapshot: snapshot.transpose()?, log, journal })
    }

    /// A simulation in the state from which the recording began. Each of its steps takes what a host
    /// gave on that tick, for as long as its scenario is the one that the host had.
    pub fn start(&self, options: Options) -> Result<Simulation, Error> {
        let mut simulation = match &self.snapshot {
            Some(snapshot) => Simulation::resume(snapshot, options)?,
            None => Simulation::new(&self.scenario, options)?,
        };
        let fits = simulation.tick() == self.log.first_tick
            && simulation.scenario.fingerprint() == self.scenario.fingerprint();
        if !self.journal.is_blank() {
            simulation.playback = Some(self.playback(Arc::clone(&self.journal)));
        }
        if fits { Ok(simulation) } else { Err(FileError::impossible("another run's start").into()) }
    }

    /// As [`Self::start`], and each step takes the players' inputs too. Nothing need be fed.
    pub fn replay(&self, options: Options) -> Result<Simulation, Error> {
        let (mut journal, mut controls) = (Journal::default(), Vec::new());
        for tick in 0..self.ticks() {
            self.journal.of_tick(tick).iter().for_each(|entry| journal.push(entry.clone()));
            self.players.merge(self.scenario.model(), &self.inputs(tick), &mut controls);
            controls.iter().for_each(|&(unit, input)| journal.push(Entry::Controls(unit, input)));
            journal.end_tick();
        }
        let mut simulation = self.start(options)?;
        simulation.playback = Some(self.playback(Arc::new(journal)));
        Ok(simulation)
    }

    fn playback(&self, journal: Arc<Journal>) -> Playback {
        Playback { first: self.scenario.clone(), first_tick: self.log.first_tick, journal }
    }

    /// What was played, before any new tuning.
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

impl Simulation {
    /// From now on it records all that it is given, and the hash after each tick: commands, inputs
    /// and new tuning. Hashing makes each step take a few times as long.
    ///
    /// Rolling back to a moment of the recording cuts it there. Going to any other state, or to a
    /// snapshot, begins it anew. It fails where a limit has stopped the simulation.
    pub fn start_recording(&mut self) -> Result<(), LimitError> {
        self.recorder = Some(Recorder::new(self.opening()?));
        Ok(())
    }

    /// The ticks recorded so far. Absent where it is not recording.
    pub fn recording(&self) -> Option<Recording> {
        let recorder = self.recorder.as_ref()?;
        let mut recording = Recording::opening_with(recorder.opening.clone(), &Players::default());
        let (journal, hashes) = recorder.ticks();
        recording.log.hashes.extend(hashes.into_iter().map(u64::to_le_bytes));
        Some(Recording { journal: Arc::new(journal), ..recording })
    }

    /// Ends the recording, and returns it.
    pub fn stop_recording(&mut self) -> Option<Recording> {
        self.recording().inspect(|_| self.recorder = None)
    }

    /// A state at which a limit has stopped it ends the recording, since none can begin there.
    pub(crate) fn record_anew(&mut self) {
        self.recorder = self.opening().ok().map(Recorder::new);
    }

    fn opening(&self) -> Result<Opening, LimitError> {
        let snapshot = (!self.is_new).then(|| self.snapshot()).transpose()?;
        Ok(Opening {
            scenario: self.scenario.clone(),
            snapshot,
            tick: self.tick(),
            hash: self.hash(),
        })
    }

    /// Does what the host did before this tick. What is refused now was not then, so the fight has
    /// gone another way, and the recorded hashes tell of that.
    pub(crate) fn follow_playback(&mut self) {
        let Some(Playback { first, first_tick, journal }) = &self.playback else { return };
        let Some(played) = self.tick().0.checked_sub(first_tick.0) else { return };
        // The entries hold the ids of the scenario that was then in force.
        if journal.tuning_before(played).unwrap_or(first).fingerprint()
            != self.scenario.fingerprint()
        {
            return;
        }
        for entry in Arc::clone(journal).of_tick(played) {
            match entry {
                Entry::Command(command) => _ = self.give(*command),
                Entry::Controls(unit, controls) => self.buffers.controls.push((*unit, *controls)),
                Entry::Retune(scenario) => {
                    if self.retune(scenario).is_err() {
                        return;
                    }
                }
            }
        }
    }
}
