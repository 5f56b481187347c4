//! Searches that pass over most of a crowd find what brute force does.

use super::{advance, load, start};
use fracas_sim::{IndexKind, Options, Scenario, Simulation, UnitState};
use glam::Vec2;

type Passes = fn(&UnitState) -> bool;

/// Nine factions and the neutral one, so that some share a group of the index. Most are of the
/// first, few are `rare`, and tick 0 hurts every 13th. All walk toward what they find.
fn crowd(find: &str) -> Scenario {
    let (mut spawn, mut script) = (String::new(), String::new());
    for nth in 0..200 {
        let unit = if nth % 17 == 0 { "rare" } else { "common" };
        let faction = match nth % 40 {
            0..9 => format!("f{}", nth % 40),
            9..12 => "neutral".into(),
            _ => "f0".into(),
        };
        let [x, y] = [nth * 389, nth * nth * 5 + nth].map(|n| f64::from(n % 1009) * 0.04);
        spawn += &format!(
            "{{ name = 'u{nth}', unit = '{unit}', faction = '{faction}', at = [{x}, {y}] }},"
        );
        if nth % 13 == 0 {
            let damage = 40 + nth / 5;
            script += &format!("{{ tick = 0, unit = 'u{nth}', do = [{{ damage = {damage} }}] }},");
        }
    }
    let kind = "{ radius = 0, brain = 'b', attributes = { max_health = 100, move_speed = 3 } }";
    load(&format!(
        "tick_rate = 30
        spawn = [{spawn}]
        script = [{script}]
        units = {{ common = {kind}, rare = {kind} }}
        brains.b.think = 1
        brains.b.tree.selector = [
          {{ recheck = true, sequence = [{{ {find} }}, {{ approach = 0 }}] }},
          'stop',
        ]"
    ))
}

fn relation(own: &UnitState, other: &UnitState) -> &'static str {
    match [own.faction, other.faction] {
        _ if own.id == other.id => "self",
        [a, b] if a == b => "ally",
        ["neutral", _] | [_, "neutral"] => "neutral",
        _ => "enemy",
    }
}

/// The target that the manual's words give, among those who pass the filter.
fn choice(
    own: Vec2,
    passing: &[&UnitState],
    pick: &str,
    among: usize,
    within: f32,
) -> Option<Vec2> {
    let gap = |from: Vec2, unit: &UnitState| from.distance_squared(unit.position.into());
    let mut near = passing.to_vec();
    near.retain(|unit| gap(own, unit) <= within * within);
    near.sort_by_key(|unit| (gap(own, unit).to_bits(), unit.id));
    let badness = |unit: &&&UnitState| match pick {
        "weakest" => unit.health as i64,
        "densest" => {
            -(passing.iter().filter(|it| gap(unit.position.into(), it) <= 9.0).count() as i64)
        }
        _ => 0,
    };
    near.iter().take(among).min_by_key(badness).map(|unit| unit.position.into())
}

#[test]
fn every_pick_and_filter_finds_what_brute_force_does() {
    let picks = [
        ("nearest", None, 1e6),
        ("nearest", None, 9.0),
        ("weakest", None, 1e6),
        ("weakest", Some(3), 30.0),
        ("densest", None, 12.0),
        ("densest", Some(3), 1e6),
    ];
    let filters: [(&str, Passes); 5] = [
        ("", |_| true),
        (", unit = 'rare'", |unit| unit.unit == "rare"),
        (", below = 0.5", |unit| unit.health < 50.0),
        (", below = 0.01", |_| false),
        (", unit = 'common', below = 1", |unit| unit.unit == "common" && unit.health < 100.0),
    ];
    let setups =
        [(IndexKind::Grid, 1), (IndexKind::Grid, 3), (IndexKind::RTree, 1), (IndexKind::Brute, 2)];
    let (mut setups, mut found) = (setups.into_iter().cycle(), 0);
    for (pick, among, within) in picks {
        for ((keys, passes), of) in
            filters.iter().flat_map(|it| ["enemy", "ally", "neutral"].map(|of| (it, of)))
        {
            let limit = among.map_or(String::new(), |among| format!(", among = {among}"));
            let find = format!("find = '{pick}', of = '{of}', within = {within}{keys}{limit}");
            let mut options = Options::default();
            (options.index, options.threads) = setups.next().unwrap();
            options.split_finely = true;
            let scenario = crowd(&find);
            let [mut before, mut after] =
                [(); 2].map(|()| Simulation::new(&scenario, options).unwrap());
            advance(&mut before, 1);
            advance(&mut after, 2);
            let units: Vec<UnitState> = before.units().collect();
            for (own, moved) in units.iter().zip(after.units()) {
                let passing: Vec<_> =
                    units.iter().filter(|it| relation(own, it) == of && passes(it)).collect();
                let from = Vec2::from(own.position);
                let target = choice(from, &passing, pick, among.unwrap_or(usize::MAX), within);
                let expected = target.map_or(from, |target| from.move_towards(target, 0.1));
                assert!(expected.distance(moved.position.into()) < 2e-5, "{find}: {:?}", own.name);
                found += usize::from(target.is_some());
            }
        }
    }
    assert!(found > 5000, "only {found} searches found anybody");
}

/// With more factions than the index has groups, the shots' own side is searched too.
#[test]
fn shots_home_in_past_a_crowd_of_their_own_side() {
    let far = |nth| format!("{{ unit = 'dummy', faction = 'f{nth}', at = [900, 0] }},");
    let mut simulation = start(&load(&format!(
        "tick_rate = 30
        spawn = [
          {{ name = 'foe', unit = 'dummy', faction = 'blue', at = [0, 20] }},
          {{ unit = 'dummy', faction = 'neutral', count = 50, area = [9, 9] }},
          {{ unit = 'gun', faction = 'red', count = 200, area = [9, 9] }},
          {}
        ]
        units.dummy.attributes.max_health = 1000
        units.gun.idle = 'fire'
        actions.fire.frames = 999
        actions.fire.windows = [{{ frames = [0, 0], do = [{{ launch = 'shot' }}] }}]
        [attacks.shot]
        boxes = [{{ circle = 0.1 }}]
        speed = 30
        range = 40
        homing = 3600
        homing_range = 50
        max_targets = 1
        on_hit = [{{ damage = 1 }}]",
        (0..8).map(far).collect::<String>()
    )));
    advance(&mut simulation, 40);
    assert_eq!(simulation.unit(simulation.id_of("foe").unwrap()).unwrap().health, 800.0);
}

#[test]
fn those_whom_a_search_filters_out_are_no_bystanders() {
    let run = |filter: &str| {
        let scenario = load(&format!(
            "limits.bystanders = 1
            units = {{ dummy = {{}}, seeker = {{ brain = 'b' }} }}
            brains.b = {{ think = 1, tree = {{ find = 'weakest', {filter} }} }}
            spawn = [
              {{ unit = 'dummy', faction = 'blue', count = 1500 }},
              {{ unit = 'seeker', faction = 'red', count = 3 }},
            ]"
        ));
        start(&scenario).step().map_err(|error| error.limit)
    };
    assert_eq!(run("below = 0.5"), Ok(()));
    assert_eq!(run("unit = 'seeker'"), Ok(()));
    assert_eq!(run("unit = 'dummy'"), Err("bystanders"));
}
