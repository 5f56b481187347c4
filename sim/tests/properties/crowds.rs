//! What only a crowd or a long run shows.

use crate::settings::{assert_all_agree, settings};
use crate::{load, start};
use fracas_sim::{EventKind, IndexKind, Options, Overrides, Scenario, Simulation};
use std::collections::{HashMap, HashSet};

/// 6,000 units: three ordinary blocks.
fn small_yardstick(more: &str) -> Scenario {
    let mut overrides = Overrides::default();
    overrides.scale = Some(0.06);
    let text = include_str!("../../../scenarios/builtin/yardstick.toml");
    load(&format!("{text}\n{more}")).with(&overrides).unwrap()
}

#[test]
fn the_yardstick_has_its_rate_of_hits_and_one_result() {
    let work = assert_all_agree(&small_yardstick(""), &settings(false), 6);
    // A tenth cast, each over π × 4.5² with 0.125 enemies to the unit of area: 0.8, less the edges.
    let rate = work.hits as f64 / work.unit_ticks as f64;
    assert!((0.74..0.82).contains(&rate), "{rate}");
}

#[test]
fn a_distant_boss_adds_next_to_nothing_to_the_shapes_tested() {
    let boss =
        "[units.boss]\nradius = 20\n[[spawn]]\nunit = 'boss'\nfaction = 'red'\nat = [300, 300]";
    for index in [IndexKind::Auto, IndexKind::Grid, IndexKind::RTree] {
        let [without, with] = ["", boss].map(|more| {
            let mut options = Options::default();
            options.index = index;
            let mut simulation = Simulation::new(&small_yardstick(more), options).unwrap();
            (0..5).for_each(|_| simulation.step().unwrap());
            simulation.work().tested as f64
        });
        assert!(with <= without * 1.05, "{index:?}: {with} against {without}");
    }
}

/// Mayflies live for three ticks with a random set of 16 buffs, whose armor spells out the set. Some
/// leave a mine, which strikes long after with their offense, and launches from where they died.
fn mayflies() -> Scenario {
    let buff = |n: u32| {
        let modifier = |attribute| format!("{{ attribute = '{attribute}', flat = {} }}", 1 << n);
        format!("buffs.b{n}.modifiers = [{}, {}]\n", modifier("armor"), modifier("damage"))
    };
    let buffs: String = (0..16).map(buff).collect();
    let draws: String = (0..16).map(|n| format!("{{ buff = 'b{n}', chance = 0.5 }}, ")).collect();
    load(&format!(
        "format = 1
        {buffs}
        units.queen = {{ idle = 'breed' }}
        units.mayfly = {{ idle = 'live' }}
        units.dummy.attributes = {{ max_health = 1e15 }}
        actions.breed.frames = 1
        actions.breed.windows = [
          {{ frames = [0, 0], do = [{{ summon = 'mayfly', count = 16, scatter = 3, lifetime = 3 }}] }},
        ]
        actions.live.frames = 3
        actions.live.windows = [
          {{ frames = [0, 0], do = [{draws}] }},
          {{ frames = [2, 2], do = [{{ launch = 'mine', chance = 0.02 }}] }},
        ]
        attacks.spark.boxes = [{{ circle = 0 }}]
        spawn = [{{ unit = 'queen', faction = 'red' }}, {{ unit = 'dummy', faction = 'blue' }}]
        [attacks.mine]
        boxes = [{{ circle = 4 }}]
        duration = 400
        max_hits = 'unlimited'
        hit_interval = 130
        on_hit = [{{ damage = 1 }}, {{ launch = 'spark' }}]"
    ))
}

#[test]
fn the_dead_keep_their_offense_and_their_place_through_a_long_run() {
    let mut simulation = start(&mayflies());
    let (mut last_seen, mut late_blows) = (HashMap::new(), 0);
    for tick in 0..800 {
        simulation.step().unwrap();
        for event in simulation.events() {
            match event.kind {
                EventKind::Damage { source, amount, .. } => {
                    let (armor, _, seen) = last_seen[&source];
                    assert_eq!(amount, 1.0 + armor, "{event:?}");
                    late_blows += usize::from(tick - seen > 256);
                }
                EventKind::Launch { source, position, .. } => {
                    assert_eq!(position, last_seen[&source].1)
                }
                _ => {}
            }
        }
        for unit in simulation.units() {
            let spelled: u32 =
                unit.stacks.keys().map(|name| 1 << name[1..].parse::<u32>().unwrap()).sum();
            assert_eq!(unit.attributes["armor"], f64::from(spelled), "{unit:?}");
            last_seen.insert(unit.id, (f64::from(spelled), unit.position, tick));
        }
    }
    // Well past the counts at which sheets and graves are swept.
    let sets: HashSet<u64> = last_seen.values().map(|seen| seen.0.to_bits()).collect();
    assert!(sets.len() > 10_000 && simulation.work().deaths > 10_000 && late_blows > 100);

    let mut shuffled = Simulation::new(simulation.scenario(), Options::default()).unwrap();
    for tick in 0..800 {
        shuffled.shuffle_storage(tick);
        shuffled.step().unwrap();
    }
    assert_eq!(shuffled.hash(), simulation.hash());
}
