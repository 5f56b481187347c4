//! The simulation as a resource, and its step.

use bevy_ecs::prelude::*;
use bevy_time::{Fixed, Time};
use fracas_sim::host::OwnedEvent;
use fracas_sim::{Event, LimitError, Simulation};
use std::ops::{Deref, DerefMut};
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

/// The simulation that is played. Removing it despawns its entities, and so does inserting another.
#[derive(Resource, Debug)]
pub struct Fight {
    simulation: Simulation,
    /// While it is set, no tick is played. Commands wait.
    pub is_paused: bool,
    pub(crate) number: FightNumber,
}

/// Tells a fight from the one before, whose units had the same ids.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct FightNumber(u64);

impl Fight {
    /// Only the kinds of event that it [keeps](Simulation::keep_events) become messages.
    pub fn new(simulation: Simulation) -> Self {
        static FIGHTS: AtomicU64 = AtomicU64::new(0);
        let number = FightNumber(FIGHTS.fetch_add(1, Ordering::Relaxed));
        Self { simulation, is_paused: false, number }
    }
}

impl Deref for Fight {
    type Target = Simulation;

    fn deref(&self) -> &Simulation {
        &self.simulation
    }
}

impl DerefMut for Fight {
    fn deref_mut(&mut self) -> &mut Simulation {
        &mut self.simulation
    }
}

/// One event of a tick. They are written in the simulation's order.
#[derive(Message, Clone, Debug)]
pub struct FightEvent(OwnedEvent);

impl FightEvent {
    /// What happened.
    pub fn get(&self) -> Event<'_> {
        self.0.get()
    }
}

/// A tick went past one of the scenario's limits, and the fight has been paused. It can go on only
/// from a checkpoint or a snapshot.
#[derive(Message, Clone, Debug)]
pub struct FightStopped(pub LimitError);

pub(crate) fn step(
    mut fight: ResMut<Fight>,
    mut events: MessageWriter<FightEvent>,
    mut stops: MessageWriter<FightStopped>,
) {
    if fight.is_paused {
        return;
    }
    match fight.step() {
        Ok(()) => _ = events.write_batch(fight.owned_events().map(FightEvent)),
        Err(limit) => {
            fight.is_paused = true;
            stops.write(FightStopped(limit));
        }
    }
}

pub(crate) fn keep_time(fight: Res<Fight>, mut time: ResMut<Time<Fixed>>) {
    let tick = Duration::from_secs(1) / fight.scenario().tick_rate();
    if time.timestep() != tick {
        time.set_timestep(tick);
    }
}
