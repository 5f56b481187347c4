//! Crowds with bodies: maps, spawn layouts, separation, steering and searches, through the public API.

mod errors;
mod layouts;
mod pressure;
mod searches;
mod steering;
mod thoughts;
mod throngs;
mod ways;

use fracas_sim::{Options, Overrides, Scenario, Simulation};
use glam::Vec2;

/// The body starts on line 2.
fn load(body: &str) -> Scenario {
    Scenario::from_toml(&format!("format = 1\n{body}")).unwrap_or_else(|error| panic!("{error}"))
}

fn load_live(body: &str) -> Scenario {
    Scenario::from_toml(&format!("format = 2\n{body}")).unwrap_or_else(|error| panic!("{error}"))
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

/// Steps until `is_done`, for at most `most` ticks.
fn ticks_until(
    simulation: &mut Simulation,
    most: u32,
    mut is_done: impl FnMut(&Simulation) -> bool,
) -> Option<u32> {
    (1..=most).find(|_| {
        simulation.step().unwrap();
        is_done(simulation)
    })
}

/// Among discs of one radius, in radii.
fn deepest_overlap(places: &[Vec2], radius: f32) -> f32 {
    let mut places = places.to_vec();
    places.sort_unstable_by(|a, b| a.x.total_cmp(&b.x));
    let overlaps = places.iter().enumerate().flat_map(|(nth, place)| {
        let near = places[nth + 1..].iter().take_while(|other| other.x - place.x < 2.0 * radius);
        near.map(|other| 2.0 - other.distance(*place) / radius)
    });
    overlaps.fold(0.0, f32::max)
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
