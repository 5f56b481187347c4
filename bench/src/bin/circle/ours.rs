//! The circle as a scenario. It runs the whole tick, though nobody fights.

use crate::{Crowd, RADIUS, SPEED, TICK_RATE};
use fracas_bench::race::Outcome;
use fracas_sim::host::Order;
use fracas_sim::{Options, Scenario, Simulation};
use glam::Vec2;

/// As a game would: one kind of unit, and an order for each. A unit swerves only if it has a brain.
pub fn start(goals: &[Vec2]) -> Outcome<Simulation> {
    let text = format!(
        "format = 2\ntick_rate = {TICK_RATE}\nworld.separation = true\nhost.factions = ['all']\n\
         units.agent = {{ radius = {RADIUS}, brain = 'wait', attributes.move_speed = {SPEED} }}\n\
         brains.wait.tree = 'stop'\n"
    );
    let mut simulation = Simulation::new(&Scenario::from_toml(&text)?, Options::default())?;
    for &goal in goals {
        let agent = simulation.spawn("agent", "all", (-goal).into(), 0.0)?;
        simulation.order(agent, Order::GoTo { point: goal.into(), within: 0.5 })?;
    }
    Ok(simulation)
}

impl Crowd for Simulation {
    fn step(&mut self) -> Outcome<()> {
        Ok(Simulation::step(self)?)
    }

    fn positions(&self) -> Vec<Vec2> {
        self.units().map(|unit| unit.position.into()).collect()
    }
}
