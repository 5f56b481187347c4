//! Snapshots, checkpoints, recordings and input: keeping a state changes nothing that follows, and
//! no file can do harm.

mod bad_files;
mod input;
mod round_trips;
mod stops;

use fracas_sim::{Input, Options, Players, Scenario, Simulation};

fn brawl() -> Simulation {
    let scenario = Scenario::from_toml(include_str!("brawl.toml")).unwrap();
    Simulation::new(&scenario, Options::default()).unwrap()
}

fn players(simulation: &Simulation) -> Players {
    Players::new(simulation.scenario(), simulation.scenario().named_units()).unwrap()
}

/// Busy inputs that follow from the tick.
fn inputs(simulation: &Simulation) -> [Input; 3] {
    [0, 1, 2].map(|player| {
        let turn = simulation.tick().0 / 3 + player * 5;
        let key = ["a", "b", "down", "a", "up"][turn as usize % 5];
        let way = [(turn % 3) as f32 - 1.0, (turn % 7) as f32 / 3.0 - 1.0];
        Input::default().holding(simulation.scenario().key(key).unwrap()).walking(way).aiming(way)
    })
}

fn play(simulation: &mut Simulation, ticks: u32) {
    for _ in 0..ticks {
        simulation.feed(&players(simulation), &inputs(simulation));
        simulation.step().unwrap();
    }
}
