//! A game's side of the library, with values worked out from the rules.

mod commands;
mod reading;
mod recording;
mod tuning;

use fracas_sim::{Options, Overrides, Scenario, Simulation, UnitId};

/// A unit walks 1 on each tick.
const YARD: &str = r#"
format = 2
tick_rate = 10
spawn = [{ name = "post", unit = "dummy", faction = "blue", at = [-20, 0] }]

[host]
factions = ["red"]
items = ["axe", "cloak"]
effects.hurt = [{ damage = "event", type = "true" }]
effects.chill = [{ buff = "chill" }]
effects.call = [{ summon = "dummy", bound = true }]

[units]
dummy = { attributes = { move_speed = 10 } }
knight = { equipment = ["sword"], triggers = ["last_words"], attributes = { move_speed = 10 } }
wolf = { brain = "chase", attributes = { move_speed = 10 } }

[items]
sword = { slot = "hand", modifiers = [{ attribute = "armor", flat = 1 }] }
axe = { slot = "hand", modifiers = [{ attribute = "armor", flat = 10 }] }
cloak = { modifiers = [{ attribute = "armor", more = 1 }, { attribute = "max_health", more = 1 }] }

[actions]
wave = { frames = 5 }
block = { frames = 2, hold = "shield", commands = [{ keys = ["shield"] }] }

[buffs.chill]
duration = 50
max_stacks = 3

[triggers.last_words]
on = "death"
do = [{ summon = "dummy" }]
"#;
const POST: UnitId = UnitId(0);

fn yard_with(sets: &[&str]) -> Scenario {
    larger_yard("", sets)
}

/// An override cannot add a definition, so `tables` do.
fn larger_yard(tables: &str, sets: &[&str]) -> Scenario {
    let mut overrides = Overrides::default();
    overrides.sets = sets.iter().map(|&set| set.to_owned()).collect();
    Scenario::from_toml(&format!("{YARD}{tables}")).unwrap().with(&overrides).unwrap()
}

fn start(sets: &[&str]) -> Simulation {
    let mut options = Options::default();
    options.events = true;
    Simulation::new(&yard_with(sets), options).unwrap()
}

fn steps(simulation: &mut Simulation, ticks: u32) {
    (0..ticks).for_each(|_| simulation.step().unwrap());
}

fn position(simulation: &Simulation, id: UnitId) -> [f32; 2] {
    simulation.crowd().unit(id).unwrap().position
}

/// Cells are 2 wide, and the wall runs from [4, 0] to [6, 8]. The last room is sealed.
const MAZE: [&str; 4] = [
    "spawn.0.at=[1, 9]",
    r#"world.map="..#..#.\n..#..#.\n..#..#.\n..#..#.\n.....#.""#,
    "world.map_cell=2",
    "world.map_origin=[0, 0]",
];
