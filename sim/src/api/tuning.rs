//! Going on under a changed scenario.

use crate::api::error::Error;
use crate::api::simulation::{Simulation, new_buffers};
use crate::load::Scenario;
use crate::rules::plan::Plan;
use crate::store::state::{Entry, carry_over};

impl Simulation {
    /// Goes on under a changed scenario, and keeps the state. Definitions are matched by name.
    ///
    /// New numbers count from the next tick, for living units too. Timers that run keep their ends,
    /// and spawn entries whose tick has passed do not spawn again. Where the state cannot carry
    /// over, [`Error::Tuning`] says why, and nothing changes.
    ///
    /// As a restore does, it forgets the last tick's events and what was fed. Each [`Key`](crate::Key)
    /// and each index of [`host`](crate::host) must be looked up again, and earlier checkpoints are
    /// of another scenario.
    ///
    /// ```
    /// # use fracas_sim::{Options, Overrides, Scenario, Simulation, UnitId};
    /// let text = "format = 2\nunits.ogre = {}\nspawn = [{ unit = 'ogre', faction = 'red' }]";
    /// let scenario = Scenario::from_toml(text)?;
    /// let mut simulation = Simulation::new(&scenario, Options::default())?;
    /// let mut overrides = Overrides::default();
    /// overrides.sets.push("units.ogre.attributes.max_health=500".into());
    /// simulation.retune(&scenario.with(&overrides)?)?;
    /// assert_eq!(simulation.crowd().unit(UnitId(0))?.health, 500.0);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn retune(&mut self, scenario: &Scenario) -> Result<(), Error> {
        self.stopped.clone().map_or(Ok(()), Err)?;
        let plan = Plan::new(scenario.model());
        let (old, new) = ((self.scenario.model(), &self.plan), (scenario.model(), &plan));
        let world = carry_over(&self.world, old, new).map_err(Error::Tuning)?;
        let charges = self.census();
        self.buffers = new_buffers(scenario, &plan, self.options);
        (self.scenario, self.plan, self.world) = (scenario.clone(), plan, world);
        self.forget_last_tick();
        self.census.earlier = charges;
        self.warnings.clear();
        if let Some(recorder) = &mut self.recorder {
            recorder.add(Entry::Retune(scenario.clone()));
        }
        Ok(())
    }
}
