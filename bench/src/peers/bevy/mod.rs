//! Built-in scenarios with their rules hard-coded, written the usual way for bevy_ecs: a system a
//! step, a hash-map grid, and messages from hits to damage.

mod field;
mod gauntlet;
mod grid;
mod yardstick;

use bevy_ecs::message::message_update_system;
use bevy_ecs::prelude::*;
use bevy_ecs::schedule::SingleThreadedExecutor;
use field::{Arena, Dice, HitCount, Tick};

/// A scenario in a Bevy world, on one thread.
pub struct Peer {
    world: World,
    schedule: Schedule,
}

impl Peer {
    /// 100,000 units times `scale`, always at the same density. `None` unless the scenario is
    /// `yardstick` or `gauntlet`.
    pub fn new(scenario: &str, scale: f64, seed: u64) -> Option<Self> {
        let mut world = World::new();
        world.insert_resource(Arena::at_scale(scale));
        world.insert_resource(Dice(fastrand::Rng::with_seed(seed)));
        world.init_resource::<Tick>();
        world.init_resource::<HitCount>();
        let combat = match scenario {
            "yardstick" => yardstick::set_up(&mut world, scale),
            "gauntlet" => gauntlet::set_up(&mut world, scale),
            _ => return None,
        };
        let mut schedule = Schedule::default();
        schedule.set_executor(SingleThreadedExecutor::new());
        schedule.add_systems((message_update_system, combat).chain());
        Some(Self { world, schedule })
    }

    /// Plays one tick, and returns its number of hits.
    pub fn step(&mut self) -> u64 {
        self.schedule.run(&mut self.world);
        self.world.resource_mut::<Tick>().0 += 1;
        std::mem::take(&mut self.world.resource_mut::<HitCount>().0)
    }
}

/// A scenario's systems, in their order.
type Systems = bevy_ecs::schedule::ScheduleConfigs<bevy_ecs::system::ScheduleSystem>;
