//! The built-in crowds really fight: each holds its population, keeps hitting, stresses what it says
//! it does, and has one result however it is run.

mod chokepoint;
mod extremes;
mod genres;
mod hashes;
mod host;
mod release;
mod stresses;

use fracas_sim::{Event, EventKind, Options, Overrides, Scenario, Simulation, Source, Work};
use glam::Vec2;
use std::io;

/// The built-in scenarios that are no part of the crowd library.
const OTHERS: [&str; 3] = ["duel", "gauntlet", "yardstick"];

struct BuiltIn;

impl Source for BuiltIn {
    fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        fracas_scenarios::file(path).map(<[u8]>::to_vec).ok_or(io::ErrorKind::NotFound.into())
    }
}

/// An event as release 0.1.0 wrote it: its heals and deaths did not say where they came from.
fn released_line(event: &Event) -> String {
    let mut line = serde_json::to_string(event).unwrap();
    if let EventKind::Death { .. } | EventKind::Heal { .. } = event.kind {
        line.replace_range(line.find(r#","from""#).unwrap().., "}");
    }
    line + "\n"
}

/// A built-in's map, read from its text, so that a check does not lean on the code for maps.
struct Drawing {
    rows: Vec<&'static str>,
    origin: Vec2,
    cell: f32,
}

impl Drawing {
    fn of(name: &str, origin: Vec2, cell: f32) -> Self {
        let text =
            str::from_utf8(fracas_scenarios::file(&format!("{name}.toml")).unwrap()).unwrap();
        Self { rows: text.split("\"\"\"").nth(1).unwrap().trim().lines().collect(), origin, cell }
    }

    fn is_open(&self, position: Vec2) -> bool {
        let cell = (position - self.origin) / self.cell;
        let symbol =
            self.rows.get(cell.y as usize).and_then(|row| row.as_bytes().get(cell.x as usize));
        cell.min_element() >= 0.0 && symbol.is_some_and(|&symbol| symbol != b'#')
    }
}

fn crowds() -> impl Iterator<Item = &'static str> {
    fracas_scenarios::names().filter(|name| !OTHERS.contains(name))
}

fn load(name: &str, scale: f64) -> Scenario {
    let mut overrides = Overrides::default();
    overrides.scale = Some(scale);
    Scenario::load(&format!("{name}.toml"), &BuiltIn, &overrides).unwrap()
}

/// Plays `ticks`, and checks over each 30 of them that the fight is not hollow.
fn fight(
    scenario: &Scenario,
    options: Options,
    ticks: u32,
    mut watch: impl FnMut(&Simulation),
) -> Simulation {
    let mut simulation = Simulation::new(scenario, options).unwrap();
    let (name, first) = (scenario.name(), simulation.alive());
    assert!(first >= 2_000, "{name} has {first} units");
    let mut before = Work::default();
    for tick in 1..=ticks {
        simulation.step().unwrap();
        watch(&simulation);
        let (alive, work) = (simulation.alive(), simulation.work());
        assert!(alive * 10 >= first * 9, "{name} has {alive} of {first} left on tick {tick}");
        if tick % 30 == 0 {
            let struck = work.hits + work.pulses - before.hits - before.pulses;
            let unit_ticks = work.unit_ticks - before.unit_ticks;
            assert!(struck * 100 >= unit_ticks, "{name}, tick {tick}: {struck} in {unit_ticks}");
            before = work;
        }
    }
    simulation
}

#[test]
fn ten_times_the_units_still_fight_with_work_in_proportion() {
    // A lone hero's hits do not grow with the swarm.
    for name in crowds().filter(|&name| name != "survivors") {
        let [small, large] =
            [1.0, 10.0].map(|scale| fight(&load(name, scale), Options::default(), 60, |_| {}));
        assert!(large.alive() > 9 * small.alive(), "{name}");
        let (small, large) = (small.work(), large.work());
        assert!(large.candidates <= 15 * small.candidates, "{name}: {small:?}, {large:?}");
    }
}

#[test]
fn each_is_described_and_draws_no_warning_but_for_a_chain() {
    for name in crowds() {
        let scenario = load(name, 1.0);
        assert!(scenario.name() == name && !scenario.description().is_empty(), "{name}");
        let expected = usize::from(name == "chain-reaction");
        assert_eq!(scenario.warnings().len(), expected, "{name}: {:?}", scenario.warnings());
    }
}
