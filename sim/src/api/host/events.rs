//! Events that outlive their tick.

use crate::api::simulation::Simulation;
use crate::base::ids::Tick;
use crate::load::Scenario;
use crate::tick::shared::log::Record;
use crate::watch::event::Event;
use std::fmt;

/// An event that borrows nothing, for a queue of the game's. It shares its names with the scenario,
/// and so allocates nothing.
#[derive(Clone)]
pub struct OwnedEvent {
    scenario: Scenario,
    tick: Tick,
    record: Record,
}

impl OwnedEvent {
    /// The event itself.
    pub fn get(&self) -> Event<'_> {
        Event::new(self.scenario.model(), self.tick, &self.record)
    }
}

impl fmt::Debug for OwnedEvent {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.get().fmt(f)
    }
}

impl Simulation {
    /// As [`Self::events`], to be kept past the next step.
    pub fn owned_events(&self) -> impl ExactSizeIterator<Item = OwnedEvent> {
        let (scenario, tick) = (&self.scenario, self.world.last_tick());
        let own = move |&record| OwnedEvent { scenario: scenario.clone(), tick, record };
        self.buffers.log.records.iter().map(own)
    }
}
