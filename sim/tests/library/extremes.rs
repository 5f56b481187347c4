//! Fights at sizes that random ones do not reach play as they did in release 0.1.0.
//!
//! That release (commit 9e04cdd) gave each last hash and each digest of events:
//!
//!     fracas run extremes/NAME.toml --events events.jsonl
//!     xxhsum -H3 events.jsonl

use crate::released_line;
use fracas_sim::{Options, Scenario, Simulation};
use xxhash_rust::xxh3::Xxh3;

const FIGHTS: &[(&str, u64, u64)] = &[
    ("far-and-thin", 0xfb1b1dcf32ee84be, 0x8a86435941c2c4d9),
    ("hit-records", 0x296d1cef3f2f29ad, 0xcf51c2153b67673e),
    ("long-lists", 0x9ba31a8cceb3f908, 0xdda9842cc31859ad),
    ("many-effects", 0x79a623233560aa8b, 0xd124b2ece685636f),
    ("many-sheets", 0xa4baa1666d41321c, 0x2bdfcacea40d3bd3),
    ("shoving", 0xdff21e2a00710063, 0x4e40a0173da8cd8b),
];

fn start(name: &str, threads: usize, events: bool) -> (Simulation, u32) {
    let path = format!("{}/tests/library/extremes/{name}.toml", env!("CARGO_MANIFEST_DIR"));
    let scenario = Scenario::from_toml(&std::fs::read_to_string(path).unwrap()).unwrap();
    let mut options = Options::default();
    (options.threads, options.split_finely, options.events) = (threads, threads > 1, events);
    (Simulation::new(&scenario, options).unwrap(), scenario.ticks())
}

fn play_until(simulation: &mut Simulation, tick: u32) {
    (simulation.tick().0..tick).for_each(|_| simulation.step().unwrap());
}

#[test]
fn each_has_the_events_and_the_hash_of_the_release() {
    for &(name, hash, digest) in FIGHTS {
        let ((mut simulation, ticks), mut lines) = (start(name, 2, true), Xxh3::new());
        for _ in 0..ticks {
            simulation.step().unwrap();
            for event in simulation.events() {
                lines.update(released_line(&event).as_bytes());
            }
        }
        assert_eq!((simulation.hash(), lines.digest()), (hash, digest), "{name}");
    }
}

#[test]
fn rollbacks_either_way_and_a_snapshot_change_nothing() {
    for &(name, hash, _) in FIGHTS {
        let (mut simulation, ticks) = start(name, 1, false);
        let mut late = simulation.checkpoint();
        play_until(&mut simulation, ticks / 4);
        let early = simulation.checkpoint();
        play_until(&mut simulation, ticks / 2);
        simulation.checkpoint_into(&mut late);
        simulation.roll_back(&early).unwrap();
        play_until(&mut simulation, ticks / 4 + 1);
        simulation.roll_back(&late).unwrap();
        play_until(&mut simulation, ticks * 3 / 4);
        simulation.restore(&simulation.snapshot().unwrap()).unwrap();
        play_until(&mut simulation, ticks);
        assert_eq!(simulation.hash(), hash, "{name}");
        simulation.roll_back(&early).unwrap();
        play_until(&mut simulation, ticks);
        assert_eq!(simulation.hash(), hash, "{name}, played again");
    }
}

/// Each target loses what the rule says, around the sizes of a batch and of a program's columns.
#[test]
fn every_effect_of_every_hit_counts() {
    for (targets, effects) in [(63, 3), (64, 4), (65, 12), (128, 13), (129, 11), (70, 3000)] {
        let on_hit = "{ damage = 3 }, { heal = 1 }, ".repeat(effects);
        let scenario = Scenario::from_toml(&format!(
            "format = 1
            units.u.attributes.max_health = 10_000
            attacks.long = {{ boxes = [{{ circle = 1 }}], on_hit = [{on_hit}] }}
            attacks.short = {{ boxes = [{{ circle = 1 }}], on_hit = [{{ damage = 5 }}] }}
            spawn = [
              {{ name = 'a', unit = 'u', faction = 'red' }},
              {{ unit = 'u', faction = 'blue', count = {targets} }},
            ]
            script = [
              {{ tick = 0, unit = 'a', do = [{{ launch = 'long' }}] }},
              {{ tick = 1, unit = 'a', do = [{{ launch = 'short' }}] }},
            ]"
        ));
        let mut simulation = Simulation::new(&scenario.unwrap(), Options::default()).unwrap();
        play_until(&mut simulation, 2);
        let health: Vec<_> = simulation.units().skip(1).map(|unit| unit.health).collect();
        assert_eq!(health, vec![9995.0 - 2.0 * effects as f64; targets], "{effects} effects");
    }
}
