//! The doorway: units get through it, stay out of walls, and rest without piling up.

use crate::{Drawing, fight, load};
use fracas_sim::{Activity, Options, Overrides, Simulation};
use glam::Vec2;

const RAIDER_RADIUS: f32 = 0.4;
/// The inner face of the wall with the door.
const WALL_END: f32 = 2.0;

fn raiders(simulation: &Simulation) -> impl Iterator<Item = (Vec2, Activity)> {
    let raiders = simulation.units().filter(|unit| unit.unit == "raider");
    raiders.map(|unit| (unit.position.into(), unit.state))
}

#[test]
fn raiders_pass_the_door_by_paths_and_stay_out_of_walls() {
    let scenario = load("chokepoint", 1.0);
    let drawing = Drawing::of("chokepoint", Vec2::new(-56.0, -24.0), 2.0);
    let simulation = fight(&scenario, Options::default(), scenario.ticks(), |simulation| {
        if simulation.tick().0 == 1 {
            assert!(raiders(simulation).all(|(at, _)| at.x < 0.0));
        }
        if simulation.tick().0 % 20 == 0 {
            assert!(simulation.units().all(|unit| drawing.is_open(unit.position.into())));
        }
    });
    let work = simulation.work();
    assert!(work.path_steps * 2 > work.thinks, "{work:?}");
    let through = raiders(&simulation).filter(|(at, _)| at.x > WALL_END).count();
    assert!(through > 100, "{through} got through");
}

#[test]
fn a_jam_that_is_told_to_halt_rests_with_little_overlap() {
    let mut overrides = Overrides::default();
    overrides.sets = vec![
        // Nobody dies, since a replacement would land on top of those who rest.
        "attacks.flame.on_hit=[]".to_owned(),
        "attacks.slash.on_hit=[]".to_owned(),
        "brains.storm.blackboard={ thoughts = 0 }".to_owned(),
        r#"brains.storm.tree={ selector = [
          { recheck = true, sequence = [
            { test = "thoughts", below = 40 }, { set = "thoughts", add = 1 }, { go_to = [18, 0] },
          ] },
          "stop",
        ] }"#
            .to_owned(),
    ];
    let scenario = load("chokepoint", 1.0).with(&overrides).unwrap();
    let simulation = fight(&scenario, Options::default(), 460, |_| {});
    let is_resting = |(at, state)| (state == Activity::Idle).then_some(at);
    let resting: Vec<_> = raiders(&simulation).filter_map(is_resting).collect();
    let overlaps = resting.iter().enumerate().flat_map(|(nth, one)| {
        resting[..nth].iter().map(|other| 2.0 * RAIDER_RADIUS - one.distance(*other))
    });
    let deepest = overlaps.fold(f32::MIN, f32::max);
    assert!(resting.len() == 2_000, "{} at rest", resting.len());
    assert!((-0.05..RAIDER_RADIUS / 4.0).contains(&deepest), "an overlap of {deepest}");
}
