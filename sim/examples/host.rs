//! A game that spawns, orders and reads its own units, and records the fight. The same host is written
//! in C, in C# and for Bevy, under `sim/bindings`, and all four print the same line.
//!
//!     cargo run -p fracas-sim --example host -- sim/examples/arena.toml arena.rec
//!     fracas replay arena.rec

use fracas_sim::host::{Among, Area, Hits, Order};
use fracas_sim::{EventSet, Options, Overrides, Scenario, Simulation, UnitId};
use std::error::Error;

const TICKS: u32 = 300;
const MONSTERS: Among = Among::Faction("monsters");

fn main() -> Result<(), Box<dyn Error>> {
    let [_, scenario, recording] = &Vec::from_iter(std::env::args())[..] else {
        return Err("usage: host SCENARIO RECORDING".into());
    };
    let scenario = Scenario::from_toml(&std::fs::read_to_string(scenario)?)?;
    let mut simulation = Simulation::new(&scenario, Options::default())?;
    simulation.keep_events(EventSet::DEATH);
    simulation.start_recording()?;

    let hero = simulation.spawn("knight", "heroes", [2.0, 3.0], 0.0)?;
    simulation.equip(hero, "sword")?;
    simulation.set_attribute(hero, "max_health", 2000.0)?;
    let (mut hits, mut deaths) = (Hits::default(), 0);
    for _ in 0..TICKS {
        command(&mut simulation, hero, &mut hits)?;
        simulation.step()?;
        deaths += simulation.events().count();
    }

    let mut healths = Vec::new();
    simulation.crowd().healths().copy_into(&mut healths);
    let (alive, wounded) = (healths.len(), healths.iter().filter(|&&it| it < 60.0).count());
    println!("hash {:016x}, {deaths} dead, {alive} alive, {wounded} wounded", simulation.hash());
    let recorded = simulation.stop_recording().ok_or("it was not recording")?;
    Ok(std::fs::write(recording, recorded.to_bytes())?)
}

/// Stands for the game's own logic.
fn command(
    simulation: &mut Simulation,
    hero: UnitId,
    hits: &mut Hits,
) -> Result<(), Box<dyn Error>> {
    let tick = simulation.tick().0;
    if tick.is_multiple_of(20) {
        let goblin = simulation.spawn(
            "goblin",
            "monsters",
            [22.0, (1 + tick / 20 % 5 * 2) as f32],
            180.0,
        )?;
        simulation.order(goblin, Order::Target(Some(hero)))?;
    }
    if tick % 10 == 9 {
        let position = simulation.crowd().unit(hero)?.position;
        simulation.nearest(position, 3.0, 1, Among::EnemiesOf(hero), hits)?;
        if let Some(hit) = hits.first() {
            let foe = simulation.crowd().unit(hit.unit)?;
            simulation.order(hero, Order::Aim(Some(foe.position)))?;
            simulation.order(hero, Order::Action("slash"))?;
        }
    }
    if tick % 50 == 25 {
        simulation.overlap(Area::Circle { center: [18.0, 6.0], radius: 4.0 }, MONSTERS, hits)?;
        hits.iter().try_for_each(|hit| simulation.apply("trap", hero, hit.unit, 15.0))?;
    }
    match tick {
        5 => simulation.order(hero, Order::GoTo { point: [14.0, 5.0], within: 0.5 })?,
        121 => {
            simulation.ray([23.0, 3.0], [1.0, 3.0], MONSTERS, hits)?;
            simulation.despawn(hits.first().ok_or("the ray met nobody")?.unit)?;
        }
        150 => {
            let mut overrides = Overrides::default();
            overrides.sets.push("attacks.slash.on_hit.0.damage=14".into());
            simulation.retune(&simulation.scenario().with(&overrides)?)?;
        }
        240 => {
            simulation.place(hero, [4.0, 9.0])?;
            simulation.order(hero, Order::Walk([1.0, 0.0]))?;
        }
        270 => simulation.order(hero, Order::Stop)?,
        _ => {}
    }
    Ok(())
}
