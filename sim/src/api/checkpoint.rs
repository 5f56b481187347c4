//! A state as a copy in memory, for rollback.

use crate::api::error::Error;
use crate::api::recorder::{Mark, Recorder};
use crate::api::simulation::Simulation;
use crate::base::ids::Tick;
use crate::tick::shared::limits::LimitError;
use crate::world::World;
use std::fmt;

/// A copy of the state, to roll back to. It is quicker than a [`Snapshot`](crate::Snapshot), and
/// cannot leave the process.
///
/// ```
/// # use fracas_sim::{Options, Scenario, Simulation};
/// # let text = "format = 1\nunits.u = {}\nspawn = [{ unit = 'u', faction = 'red' }]";
/// # let mut simulation = Simulation::new(&Scenario::from_toml(text)?, Options::default())?;
/// let (checkpoint, hash) = (simulation.checkpoint(), simulation.hash());
/// simulation.step()?;
/// simulation.roll_back(&checkpoint)?;
/// assert_eq!(simulation.hash(), hash);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct Checkpoint {
    world: World,
    fingerprint: u64,
    stopped: Option<LimitError>,
    mark: Option<Mark>,
}

impl Checkpoint {
    /// The tick that is played next after rolling back.
    pub fn tick(&self) -> Tick {
        self.world.tick
    }
}

impl fmt::Debug for Checkpoint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Checkpoint").field("tick", &self.tick()).finish_non_exhaustive()
    }
}

impl Simulation {
    /// Copies the state, with the commands that wait for the next tick, for [`Self::roll_back`].
    pub fn checkpoint(&self) -> Checkpoint {
        let (fingerprint, stopped) = (self.scenario.fingerprint(), self.stopped.clone());
        let mark = self.recorder.as_ref().map(Recorder::mark);
        Checkpoint { world: self.world.clone(), fingerprint, stopped, mark }
    }

    /// As [`Self::checkpoint`], in the memory of an earlier one.
    pub fn checkpoint_into(&self, checkpoint: &mut Checkpoint) {
        if checkpoint.fingerprint == self.scenario.fingerprint() {
            checkpoint.world.clone_from(&self.world);
            checkpoint.stopped.clone_from(&self.stopped);
            checkpoint.mark = self.recorder.as_ref().map(Recorder::mark);
        } else {
            *checkpoint = self.checkpoint();
        }
    }

    /// Takes the state of a checkpoint of the same scenario, earlier or later. It also undoes a stop
    /// at a limit.
    pub fn roll_back(&mut self, checkpoint: &Checkpoint) -> Result<(), Error> {
        if checkpoint.fingerprint != self.scenario.fingerprint() {
            return Err(Error::OtherScenario);
        }
        self.world.clone_from(&checkpoint.world);
        self.forget_last_tick();
        self.stopped.clone_from(&checkpoint.stopped);
        if self.recorder.as_mut().is_some_and(|recorder| !recorder.go_back(checkpoint.mark)) {
            self.record_anew();
        }
        Ok(())
    }
}
