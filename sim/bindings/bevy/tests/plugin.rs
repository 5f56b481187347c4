//! Entities follow the simulation.

use bevy_app::App;
use bevy_ecs::prelude::*;
use bevy_math::Vec3;
use bevy_time::{TimePlugin, TimeUpdateStrategy};
use bevy_transform::components::Transform;
use fracas_bevy::{Entities, Fight, FightStopped, FracasPlugin, Plane, Unit};
use fracas_sim::host::Order;
use fracas_sim::{Options, Scenario, Simulation, UnitId};
use std::time::Duration;

const SCOUT: UnitId = UnitId(0);

/// A tick is 100 ms, in which the scout walks 1.
fn new_fight() -> Fight {
    let text = "format = 2
        tick_rate = 10
        limits.units = 2
        units.scout.attributes.move_speed = 10
        spawn = [{ unit = 'scout', faction = 'red' }]
        host.effects.swarm = [{ summon = 'scout', count = 5 }]";
    Fight::new(Simulation::new(&Scenario::from_toml(text).unwrap(), Options::default()).unwrap())
}

fn app(plane: Plane) -> App {
    let mut app = App::new();
    app.add_plugins((TimePlugin, FracasPlugin::new(plane))).insert_resource(new_fight());
    // The first frame takes no time.
    app.update();
    app
}

fn frame(app: &mut App, milliseconds: u64) {
    app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(milliseconds)));
    app.update();
}

fn fight(app: &mut App) -> Mut<'_, Fight> {
    app.world_mut().resource_mut()
}

fn mirrored(app: &mut App) -> Vec<UnitId> {
    let world = app.world_mut();
    let mut ids: Vec<_> = world.query::<&Unit>().iter(world).map(|unit| unit.id).collect();
    ids.sort();
    ids
}

#[test]
fn a_transform_lies_between_the_last_two_ticks_and_keeps_its_height() {
    for (plane, up, ahead) in [(Plane::XY, Vec3::Z, Vec3::Y), (Plane::XZ, Vec3::Y, -Vec3::Z)] {
        let app = &mut app(plane);
        fight(app).order(SCOUT, Order::Walk([0.0, 1.0])).unwrap();
        frame(app, 100);
        let entity = app.world().resource::<Entities>().get(SCOUT).unwrap();
        app.world_mut().get_mut::<Transform>(entity).unwrap().translation += up * 7.0;
        frame(app, 125);
        assert_eq!(app.world().get::<Unit>(entity).unwrap().position, [0.0, 2.0]);
        let transform = app.world().get::<Transform>(entity).unwrap();
        assert!(transform.translation.abs_diff_eq(ahead * 1.25 + up * 7.0, 1e-5), "{transform:?}");
        assert!((transform.rotation * Vec3::X).abs_diff_eq(ahead, 1e-5), "{transform:?}");
    }
}

#[test]
fn entities_follow_spawns_despawns_rollbacks_and_new_fights() {
    let app = &mut app(Plane::XY);
    let checkpoint = fight(app).checkpoint();
    let second = fight(app).spawn("scout", "red", [3.0, 0.0], 0.0).unwrap();
    frame(app, 100);
    assert_eq!(mirrored(app), [SCOUT, second]);
    fight(app).despawn(SCOUT).unwrap();
    frame(app, 100);
    assert_eq!(mirrored(app), [second]);
    fight(app).roll_back(&checkpoint).unwrap();
    frame(app, 100);
    assert_eq!(mirrored(app), [SCOUT]);

    let old = app.world().resource::<Entities>().get(SCOUT).unwrap();
    app.insert_resource(new_fight());
    frame(app, 100);
    assert_eq!(mirrored(app), [SCOUT]);
    assert!(app.world().get_entity(old).is_err());
    app.world_mut().remove_resource::<Fight>();
    frame(app, 100);
    assert_eq!(mirrored(app), []);
}

#[test]
fn a_limit_pauses_the_fight_and_is_told_once() {
    let app = &mut app(Plane::XY);
    fight(app).apply("swarm", SCOUT, SCOUT, 0.0).unwrap();
    frame(app, 200);
    let stops: Vec<_> = app.world_mut().resource_mut::<Messages<FightStopped>>().drain().collect();
    assert_eq!(Vec::from_iter(stops.iter().map(|stop| stop.0.limit)), ["units"]);
    assert!(fight(app).is_paused);
}
