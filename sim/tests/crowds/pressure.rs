//! Crowds under pressure stay out of walls and out of each other, the same way every time.

use crate::{advance, deepest_overlap, draw, load, positions, start};
use fracas_sim::{IndexKind, Options, Scenario, Simulation};
use glam::Vec2;

/// Pillars, and a wall one cell thick that seals off the right.
fn is_wall(x: usize, y: usize) -> bool {
    x == 10 || (x % 4 == 2 && y % 3 == 1)
}

/// Bodies of three sizes that shove, shoot, summon, die and come back, all on the left.
fn brawl(seed: u64) -> Scenario {
    let map = draw(14, 12, is_wall).replacen("..", "~~", 12);
    load(&format!(
        "seed = {seed}
        world = {{ separation = true, bounds = [[0.3, -5], [20, 11.2]], map = '''\n{map}''' }}
        terrain.mud = {{ symbol = '~', speed = 0.4 }}
        triggers.sink = {{ on = 'terrain_enter', do = [{{ damage = 30, chance = 0.5 }}] }}
        actions.fight = {{ frames = 9, windows = [{{ frames = [0, 0], attack = 'slam', do = [
          {{ launch = 'dart' }}, {{ summon = 'rat', scatter = 0.9, lifetime = 5 }}] }}] }}
        attacks.slam = {{ boxes = [{{ circle = 2 }}], on_hit = [{{ knockback = 7, over = 2 }}] }}
        attacks.dart = {{ boxes = [{{ circle = 0.1 }}], speed = 40, range = 9, on_hit = [{{ damage = 40 }}] }}
        units.rat = {{ radius = 0.1, brain = 'drift', attributes.move_speed = 30, triggers = ['sink'] }}
        units.man = {{ brain = 'drift', attributes.move_speed = 9, triggers = ['sink'] }}
        units.ogre = {{ radius = 1.5, mass = 20, idle = 'fight' }}
        spawn = [
          {{ unit = 'rat', faction = 'a', count = 60, at = [9.5, 6], facing = 'random', keep = true }},
          {{ unit = 'man', faction = 'a', count = 90, at = [5, 6], disc = 4.9, keep = true, every = 3 }},
          {{ unit = 'ogre', faction = 'b', count = 4, at = [5, 6], area = [8, 9], frame = 'random' }},
        ]"
    ))
}

#[test]
fn nothing_puts_a_unit_in_or_through_a_wall() {
    for seed in 0..4 {
        let mut simulation = start(&brawl(seed));
        for _ in 0..60 {
            advance(&mut simulation, 1);
            for place in positions(&simulation) {
                let inside = (0.0..10.0).contains(&place.x) && (0.0..12.0).contains(&place.y);
                assert!(inside && !is_wall(place.x as usize, place.y as usize), "{seed}: {place}");
            }
        }
        let work = simulation.work();
        assert!(work.hits > 200 && work.deaths > 20 && work.triggers > 20, "{work:?}");
    }
}

#[test]
fn threads_indexes_storage_order_and_snapshots_change_nothing() {
    let scenario = brawl(7);
    let hash = |threads, index, shuffles: bool| {
        let mut options = Options::default();
        (options.threads, options.index, options.split_finely) = (threads, index, threads > 1);
        let mut simulation = Simulation::new(&scenario, options).unwrap();
        for tick in 0..60 {
            if shuffles {
                simulation.shuffle_storage(tick);
            } else if threads > 1 && tick % 7 == 3 {
                simulation = Simulation::resume(&simulation.snapshot().unwrap(), options).unwrap();
            }
            advance(&mut simulation, 1);
        }
        simulation.hash()
    };
    let expected = hash(1, IndexKind::Auto, false);
    assert_eq!(hash(3, IndexKind::Grid, false), expected);
    assert_eq!(hash(2, IndexKind::RTree, true), expected);
    assert_eq!(hash(1, IndexKind::Brute, true), expected);
}

#[test]
fn a_pile_on_one_point_spreads_out() {
    let spawn = "spawn = [{ unit = 'a', faction = 'f', count = 150 }]";
    let mut simulation = start(&load(&format!("world.separation = true\nunits.a = {{}}\n{spawn}")));
    advance(&mut simulation, 300);
    let overlap = deepest_overlap(&positions(&simulation), 0.5);
    assert!(overlap < 0.25, "{overlap}");
}

/// Each runner keeps turning toward the middle of a door 4 wide, and is taken away beyond it.
#[test]
fn a_jam_passes_a_door_without_being_crushed() {
    let is_wall = |x, y| x == 50 && !(23..27).contains(&y);
    let map = draw(56, 50, is_wall).replace(".\n", "x\n");
    let script: String = (0..2000)
        .map(|nth| format!("{{ tick = 0, unit = 'r{nth}', aim = [55.5, 25] }},"))
        .collect();
    let spawn = |nth: u32| {
        let at = [49.4 - f64::from(nth / 48), 1.5 + f64::from(nth % 48)];
        format!("{{ name = 'r{nth}', unit = 'a', faction = 'f', at = {at:?} }},")
    };
    let spawns: String = (0..2000).map(spawn).collect();
    let mut simulation = start(&load(&format!(
        "world = {{ separation = true, map = '''\n{map}''' }}
        terrain.exit.symbol = 'x'
        triggers.leave = {{ on = 'terrain_enter', do = [{{ damage = 100 }}] }}
        actions.run = {{ frames = 4, turn = 'aim', windows = [{{ frames = [0, 3], root_motion = [5, 0] }}] }}
        units.a = {{ idle = 'run', triggers = ['leave'] }}
        spawn = [{spawns}]
        script = [{script}]"
    )));
    advance(&mut simulation, 100);
    for _ in 0..4 {
        let before = simulation.alive();
        advance(&mut simulation, 100);
        let living = simulation.units().filter(|unit| unit.alive);
        let places: Vec<Vec2> = living.map(|unit| unit.position.into()).collect();
        assert!(places.iter().all(|place| !is_wall(place.x as usize, place.y as usize)));
        let (passed, overlap) = (before - simulation.alive(), deepest_overlap(&places, 0.5));
        assert!(passed >= 5 && overlap < 0.25, "{passed} passed; overlap {overlap}");
    }
}
