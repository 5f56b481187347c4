//! Taking a snapshot, and going on from one.

use crate::api::error::Error;
use crate::api::options::Options;
use crate::api::simulation::Simulation;
use crate::store::{FileError, Snapshot};
use crate::tick::shared::limits::LimitError;

impl Simulation {
    /// Fails where a limit has stopped the simulation in mid-tick.
    pub fn snapshot(&self) -> Result<Snapshot, LimitError> {
        self.stopped.clone().map_or(Ok(()), Err)?;
        Ok(Snapshot::of(&self.scenario, &self.plan, &self.world))
    }

    /// Goes on from a snapshot, with the scenario that it carries.
    pub fn resume(snapshot: &Snapshot, options: Options) -> Result<Self, Error> {
        let mut simulation = Self::empty(&snapshot.scenario()?, options)?;
        simulation.load(snapshot)?;
        Ok(simulation)
    }

    /// Takes the state of a snapshot of the same scenario. On an error nothing changes.
    pub fn restore(&mut self, snapshot: &Snapshot) -> Result<(), Error> {
        if snapshot.fingerprint()? != self.scenario.fingerprint() {
            return Err(Error::OtherScenario);
        }
        Ok(self.load(snapshot)?)
    }

    fn load(&mut self, snapshot: &Snapshot) -> Result<(), FileError> {
        let mut world = snapshot.world(&self.scenario, &self.plan)?;
        world.causes.detailed = self.world.causes.detailed;
        self.world = world;
        self.forget_last_tick();
        if self.recorder.is_some() {
            self.record_anew();
        }
        Ok(())
    }
}
