//! The circle as a scenario. It runs the whole tick, though nobody fights.

use crate::{Crowd, RADIUS, SPEED, TICK_RATE};
use fracas_bench::race::Outcome;
use fracas_sim::{Options, Scenario, Simulation};
use glam::Vec2;

/// A goal belongs to a brain, so each agent has its own, and its own kind.
pub fn start(goals: &[Vec2]) -> Outcome<Simulation> {
    let mut text = format!("format = 2\ntick_rate = {TICK_RATE}\nworld.separation = true\n");
    for (nth, &goal) in goals.iter().enumerate() {
        text += &format!(
            "[units.u{nth}]\nradius = {RADIUS}\nbrain = 'b{nth}'\nattributes.move_speed = {SPEED}\n\
             [brains.b{nth}]\ntree.go_to = {goal}\n\
             [[spawn]]\nunit = 'u{nth}'\nfaction = 'all'\nat = {}\n",
            -goal
        );
    }
    Ok(Simulation::new(&Scenario::from_toml(&text)?, Options::default())?)
}

impl Crowd for Simulation {
    fn step(&mut self) -> Outcome<()> {
        Ok(Simulation::step(self)?)
    }

    fn positions(&self) -> Vec<Vec2> {
        self.units().map(|unit| unit.position.into()).collect()
    }
}
