//! Crowds with bodies: maps, spawn layouts, separation and searches, through the public API.

mod errors;
mod layouts;
mod pressure;
mod searches;
mod thoughts;
mod ways;

use fracas_sim::{Options, Overrides, Scenario, Simulation};
use glam::Vec2;

/// The body starts on line 2.
fn load(body: &str) -> Scenario {
    Scenario::from_toml(&format!("format = 1\n{body}")).unwrap_or_else(|error| panic!("{error}"))
}

fn start(scenario: &Scenario) -> Simulation {
    Simulation::new(scenario, Options::default()).unwrap()
}

fn scaled(scenario: &Scenario, scale: f64) -> Scenario {
    let mut overrides = Overrides::default();
    overrides.scale = Some(scale);
    scenario.with(&overrides).unwrap()
}

fn advance(simulation: &mut Simulation, ticks: u32) {
    (0..ticks).for_each(|_| simulation.step().unwrap());
}

/// By id.
fn positions(simulation: &Simulation) -> Vec<Vec2> {
    simulation.units().map(|unit| unit.position.into()).collect()
}

/// Rows of `#` and `.`.
fn draw(width: usize, height: usize, is_wall: impl Fn(usize, usize) -> bool) -> String {
    let row = |y| (0..width).map(|x| if is_wall(x, y) { '#' } else { '.' }).collect::<String>();
    (0..height).map(|y| row(y) + "\n").collect()
}
