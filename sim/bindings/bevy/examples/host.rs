//! The scripted host of `sim/examples/host.rs`, as a Bevy app without a window.
//!
//!     cargo run -p fracas-bevy --example host -- ../examples/arena.toml arena.rec

use bevy_app::{App, FixedUpdate, Startup};
use bevy_ecs::prelude::*;
use bevy_time::{TimePlugin, TimeUpdateStrategy};
use fracas_bevy::{Fight, FightEvent, FightStopped, FracasPlugin, FracasSystems, Unit};
use fracas_sim::host::{Among, Area, Hits, Order};
use fracas_sim::{EventKind, EventSet, Options, Overrides, Scenario, Simulation, UnitId};
use std::time::Duration;

const TICKS: u32 = 300;
const MONSTERS: Among = Among::Faction("monsters");

#[derive(Resource)]
struct Hero(UnitId);

#[derive(Resource, Default)]
struct Deaths(usize);

fn main() -> Result {
    let [_, scenario, recording] = &Vec::from_iter(std::env::args())[..] else {
        return Err("usage: host SCENARIO RECORDING".into());
    };
    let scenario = Scenario::from_toml(&std::fs::read_to_string(scenario)?)?;
    let mut simulation = Simulation::new(&scenario, Options::default())?;
    simulation.keep_events(EventSet::DEATH);
    simulation.start_recording()?;

    let mut app = App::new();
    app.add_plugins((TimePlugin, FracasPlugin::default()))
        // Stands for a display whose frames are longer than a tick.
        .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(23)))
        .insert_resource(Fight::new(simulation))
        .init_resource::<Deaths>()
        .add_systems(Startup, spawn_hero)
        .add_systems(FixedUpdate, command.in_set(FracasSystems::Command).run_if(is_running))
        .add_systems(FixedUpdate, keep_score.in_set(FracasSystems::React));
    while !app.world().resource::<Fight>().is_paused {
        app.update();
    }

    let world = app.world_mut();
    let healths: Vec<_> = world.query::<&Unit>().iter(world).map(|unit| unit.health).collect();
    let (alive, wounded) = (healths.len(), healths.iter().filter(|&&it| it < 60.0).count());
    let (fight, deaths) = (world.resource::<Fight>(), world.resource::<Deaths>().0);
    println!("hash {:016x}, {deaths} dead, {alive} alive, {wounded} wounded", fight.hash());
    Ok(std::fs::write(recording, fight.recording().ok_or("it was not recording")?.to_bytes())?)
}

fn is_running(fight: Res<Fight>) -> bool {
    !fight.is_paused
}

fn spawn_hero(mut commands: Commands, mut fight: ResMut<Fight>) -> Result {
    let hero = fight.spawn("knight", "heroes", [2.0, 3.0], 0.0)?;
    fight.equip(hero, "sword")?;
    fight.set_attribute(hero, "max_health", 2000.0)?;
    commands.insert_resource(Hero(hero));
    Ok(())
}

/// Stands for the game's own logic.
fn command(mut fight: ResMut<Fight>, hero: Res<Hero>, mut hits: Local<Hits>) -> Result {
    let (tick, hero) = (fight.tick().0, hero.0);
    if tick.is_multiple_of(20) {
        let goblin =
            fight.spawn("goblin", "monsters", [22.0, (1 + tick / 20 % 5 * 2) as f32], 180.0)?;
        fight.order(goblin, Order::Target(Some(hero)))?;
    }
    if tick % 10 == 9 {
        let position = fight.crowd().unit(hero)?.position;
        fight.nearest(position, 3.0, 1, Among::EnemiesOf(hero), &mut hits)?;
        if let Some(hit) = hits.first() {
            let foe = fight.crowd().unit(hit.unit)?;
            fight.order(hero, Order::Aim(Some(foe.position)))?;
            fight.order(hero, Order::Action("slash"))?;
        }
    }
    if tick % 50 == 25 {
        fight.overlap(Area::Circle { center: [18.0, 6.0], radius: 4.0 }, MONSTERS, &mut hits)?;
        hits.iter().try_for_each(|hit| fight.apply("trap", hero, hit.unit, 15.0))?;
    }
    match tick {
        5 => fight.order(hero, Order::GoTo { point: [14.0, 5.0], within: 0.5 })?,
        121 => {
            fight.ray([23.0, 3.0], [1.0, 3.0], MONSTERS, &mut hits)?;
            fight.despawn(hits.first().ok_or("the ray met nobody")?.unit)?;
        }
        150 => {
            let mut overrides = Overrides::default();
            overrides.sets.push("attacks.slash.on_hit.0.damage=14".into());
            let tuned = fight.scenario().with(&overrides)?;
            fight.retune(&tuned)?;
        }
        240 => {
            fight.place(hero, [4.0, 9.0])?;
            fight.order(hero, Order::Walk([1.0, 0.0]))?;
        }
        270 => fight.order(hero, Order::Stop)?,
        _ => {}
    }
    Ok(())
}

fn keep_score(
    mut fight: ResMut<Fight>,
    (mut events, mut stops): (MessageReader<FightEvent>, MessageReader<FightStopped>),
    mut deaths: ResMut<Deaths>,
) -> Result {
    deaths.0 += events.read().filter(|it| matches!(it.get().kind, EventKind::Death { .. })).count();
    fight.is_paused |= fight.tick().0 == TICKS;
    stops.read().next().map_or(Ok(()), |stop| Err(stop.0.clone().into()))
}
