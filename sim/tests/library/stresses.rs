//! Each crowd, played to its end, does plenty of what its description says.

use crate::{Drawing, fight, load};
use fracas_sim::{EventKind, Options, Outcome, Overrides, Simulation};
use glam::Vec2;
use std::collections::{BTreeMap, BTreeSet};

fn play(name: &str, mut see: impl FnMut(u32, EventKind)) -> Simulation {
    let (scenario, mut options) = (load(name, 1.0), Options::default());
    options.events = true;
    fight(&scenario, options, scenario.ticks(), |simulation| {
        simulation.events().for_each(|event| see(event.tick.0, event.kind));
    })
}

#[test]
fn armies_slash_shoot_heal_and_fall() {
    let mut hits = BTreeMap::new();
    let simulation = play("armies", |_, event| {
        if let EventKind::Contact { attack, outcome: Outcome::Hit, .. } = event {
            *hits.entry(attack.to_owned()).or_insert(0) += 1;
        }
    });
    assert!(["slash", "arrow", "mend"].iter().all(|&attack| hits[attack] > 5_000), "{hits:?}");
    let work = simulation.work();
    assert!(work.deaths > 2_000 && work.thinks * 30 > work.unit_ticks, "{work:?}");
}

#[test]
fn the_horde_uses_paths() {
    let work = play("horde", |_, _| {}).work();
    assert!(work.path_steps * 20 > work.thinks && work.deaths > 500, "{work:?}");
}

/// A place is where a zombie can stand and bite. A hero is surrounded where four times as many
/// zombies as places are within 4 of it, and no wall takes a place away. The whirl is harmless here,
/// since it kills and throws zombies faster than they come.
#[test]
fn the_horde_fills_the_places_around_a_surrounded_hero() {
    let (hero, zombie, reach) = (0.6f32, 0.35, 1.0);
    let places = (std::f32::consts::PI / (zombie / (hero + reach)).asin()) as usize;
    let drawing = Drawing::of("horde", Vec2::new(-48.0, -36.0), 3.0);
    let mut overrides = Overrides::default();
    overrides.sets = vec!["attacks.whirl.on_hit=[]".to_owned()];
    let scenario = load("horde", 1.0).with(&overrides).unwrap();
    let (mut samples, mut filled) = (0, 0);
    fight(&scenario, Options::default(), 600, |simulation| {
        if simulation.tick().0 % 30 > 0 {
            return;
        }
        let (heroes, zombies): (Vec<_>, Vec<_>) =
            simulation.units().partition(|it| it.unit == "hero");
        for center in heroes.iter().map(|hero| Vec2::from(hero.position)) {
            let within = |radius| {
                zombies.iter().filter(|it| center.distance(it.position.into()) <= radius).count()
            };
            let rim = |nth| center + Vec2::from_angle(nth as f32 * 0.4) * (hero + reach + zombie);
            if within(4.0) >= 4 * places && (0..16).all(|nth| drawing.is_open(rim(nth))) {
                (samples, filled) = (samples + 1, filled + within(hero + reach).min(places));
            }
        }
    });
    let is_full = filled * 10 >= samples * places * 8;
    assert!(samples >= 30 && is_full, "{filled} of {samples} times {places} places");
}

#[test]
fn meteors_are_large_and_overlap() {
    let (mut meteors, mut contacts, mut struck) = (0, 0, BTreeSet::new());
    play("meteor-storm", |tick, event| match event {
        EventKind::Launch { attack: "meteor", .. } => meteors += 1,
        EventKind::Contact { attack: "meteor", target, .. } => {
            contacts += 1;
            struck.insert((tick, target));
        }
        _ => {}
    });
    assert!(meteors > 700 && contacts > 80 * meteors, "{contacts} by {meteors}");
    assert!(contacts - struck.len() > 1_000, "{contacts} on {}", struck.len());
}

#[test]
fn the_plague_stacks_and_spreads() {
    let mut coughed_on = 0;
    let simulation = play("plague", |_, event| {
        coughed_on += u32::from(matches!(event, EventKind::Contact { attack: "cough", .. }));
    });
    let stacks: Vec<u32> =
        simulation.units().filter_map(|unit| unit.stacks.get("plague").copied()).collect();
    let full = stacks.iter().filter(|&&stacks| stacks == 8).count();
    assert!(stacks.len() > 2_000 && full > 200, "{full} full of {}", stacks.len());
    assert!(coughed_on > 20_000 && simulation.work().pulses > 50_000, "{coughed_on}");
}

#[test]
fn chains_run_to_their_limit() {
    let mut deepest = 0;
    let simulation = play("chain-reaction", |_, event| {
        if let EventKind::Trigger { depth, .. } = event {
            deepest = deepest.max(depth);
        }
    });
    assert_eq!(deepest, 25, "`chain` is 24, and the last firing's effects are one deeper");
    assert!(simulation.work().triggers > 10_000, "{:?}", simulation.work());
}

#[test]
fn thousands_of_shots_are_in_flight() {
    let (scenario, mut before) = (load("bullet-hell", 1.0), 0);
    fight(&scenario, Options::default(), scenario.ticks(), |simulation| {
        // Every attack there is a shot, and each makes one query a tick.
        let in_flight = simulation.work().queries - before;
        before += in_flight;
        assert!(simulation.tick().0 < 120 || in_flight > 5_000, "{in_flight}");
    });
}

#[test]
fn the_raid_strikes_every_part_of_the_boss() {
    let (mut parts, mut used) = (BTreeMap::new(), BTreeSet::new());
    play("raid", |_, event| match event {
        EventKind::Contact { part: Some(part), .. } => {
            *parts.entry(part.to_owned()).or_insert(0) += 1;
        }
        EventKind::Contact { attack: attack @ ("breath" | "quake"), .. } => {
            used.insert(attack.to_owned());
        }
        _ => {}
    });
    assert!(parts.len() == 4 && parts.values().sum::<u32>() > 500, "{parts:?}");
    assert_eq!(used.len(), 2);
}

#[test]
fn skirmishes_leave_the_world_nearly_empty() {
    let simulation = play("skirmishes", |_, _| {});
    let tile = |position: [f32; 2]| position.map(|at| (at / 20.0).floor() as i64);
    let tiles: BTreeSet<_> = simulation.units().map(|unit| tile(unit.position)).collect();
    let side = |axis: usize| {
        let places = || tiles.iter().map(move |tile| tile[axis]);
        places().max().unwrap() - places().min().unwrap() + 1
    };
    let (taken, all) = (tiles.len() as i64, side(0) * side(1));
    assert!(taken >= 100 && taken * 20 < all, "{taken} of {all}");
}
