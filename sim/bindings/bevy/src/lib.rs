//! Fracas as a Bevy plugin. The logic stays in the simulation, and entities only show it.
//!
//! Add [`FracasPlugin`], and insert a [`Fight`]. While there is one, each `FixedUpdate` plays a tick,
//! in the sets of [`FracasSystems`]. Each living unit has an entity with a [`Unit`], whose
//! `Transform` is interpolated between the last two ticks. Events come as [`FightEvent`] messages.
//! Commands are given through `ResMut<Fight>`, which is a [`Simulation`](fracas_sim::Simulation).
//!
//! `examples/host.rs` is a whole program without a window.

#![forbid(unsafe_code)]

mod fight;
mod interpolation;
mod mirror;

pub use fight::{Fight, FightEvent, FightStopped};
pub use fracas_sim;
pub use interpolation::Plane;
pub use mirror::{Entities, Unit};

use bevy_app::{App, FixedUpdate, Plugin, RunFixedMainLoop, RunFixedMainLoopSystems};
use bevy_ecs::prelude::*;

/// Needs Bevy's `TimePlugin`, and sets its fixed timestep to the scenario's tick.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct FracasPlugin {
    /// Where the fight lies in the world.
    pub plane: Plane,
}

impl FracasPlugin {
    /// For a fight in this plane.
    pub fn new(plane: Plane) -> Self {
        Self { plane }
    }
}

/// The first four run in `FixedUpdate`, in this order, and only while there is a [`Fight`].
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum FracasSystems {
    /// For your systems that give this tick its commands. One given elsewhere waits for the next.
    Command,
    /// Plays the tick, and writes its [`FightEvent`]s. The entities of its dead are still there.
    Step,
    /// Spawns, updates and despawns the entities.
    Mirror,
    /// For your systems that read the tick: its events, and the entities as it left them.
    React,
    /// Sets each `Transform`, once a frame, after the fixed ticks and before `Update`.
    Interpolate,
}

impl Plugin for FracasPlugin {
    fn build(&self, app: &mut App) {
        use FracasSystems::{Command, Interpolate, Mirror, React, Step};
        use RunFixedMainLoopSystems::{AfterFixedMainLoop, BeforeFixedMainLoop};
        let is_gone = not(resource_exists::<Fight>);
        app.add_message::<FightEvent>()
            .add_message::<FightStopped>()
            .insert_resource(self.plane)
            .init_resource::<Entities>()
            .configure_sets(
                FixedUpdate,
                (Command, Step, Mirror, React)
                    .chain()
                    .distributive_run_if(resource_exists::<Fight>),
            )
            .configure_sets(RunFixedMainLoop, Interpolate.in_set(AfterFixedMainLoop))
            .add_systems(FixedUpdate, (fight::step.in_set(Step), mirror::update.in_set(Mirror)))
            .add_systems(
                RunFixedMainLoop,
                (
                    fight::keep_time.run_if(resource_exists::<Fight>).in_set(BeforeFixedMainLoop),
                    mirror::clear.run_if(is_gone).in_set(BeforeFixedMainLoop),
                    interpolation::update.in_set(Interpolate),
                ),
            );
    }
}
