//! What must hold for every scenario, checked on seeded random ones that mix all the rules.
//!
//! A failure prints its seed and its scenario. To try other seeds, or more:
//! `FRACAS_SEEDS=1000..3000 cargo test -p fracas-sim --test properties`.

mod accounts;
mod clashes;
mod crowds;
mod events;
mod explaining;
mod generator;
mod hosts;
mod runaways;
mod settings;

use fracas_sim::{Options, Scenario, Simulation, UnitId};

fn load(text: &str) -> Scenario {
    Scenario::from_toml(text).unwrap_or_else(|error| panic!("{error}"))
}

/// A simulation that keeps its events.
fn start(scenario: &Scenario) -> Simulation {
    let mut options = Options::default();
    options.events = true;
    Simulation::new(scenario, options).unwrap()
}

/// Every unit so far, and any that the next tick of a random fight can bring.
fn everyone(simulation: &Simulation) -> Vec<UnitId> {
    (0..simulation.spawned() as u32 + 200).map(UnitId).collect()
}
