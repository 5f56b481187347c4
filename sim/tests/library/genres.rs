//! Each of the three genres, played to its end, uses every rule that it is there to show.

use crate::{fight, load};
use fracas_sim::{EventKind, Options, Simulation, UnitState};
use std::collections::BTreeMap;

/// How often each name came up in a damage, a buff, a trigger or a cost.
#[derive(Debug, Default)]
struct Tally(BTreeMap<String, u32>);

impl Tally {
    fn add(&mut self, simulation: &Simulation) {
        for event in simulation.events() {
            let name = match event.kind {
                EventKind::Damage { name: Some(name), absorbed: 0.0, .. } => name,
                EventKind::Damage { name: Some(_), .. } => "absorbed",
                EventKind::Buff { buff, .. } => buff,
                EventKind::Trigger { trigger, .. } => trigger,
                EventKind::Cost { .. } => "cost",
                EventKind::Refused { .. } => "refused",
                EventKind::Launch { lock: Some(_), .. } => "locked",
                _ => continue,
            };
            match self.0.get_mut(name) {
                Some(count) => *count += 1,
                None => drop(self.0.insert(name.to_owned(), 1)),
            }
        }
    }

    fn has_each(&self, names: &[&str], least: u32) {
        assert!(names.iter().all(|&name| self.0.get(name) >= Some(&least)), "{self:?}");
    }
}

fn with_events() -> Options {
    let mut options = Options::default();
    options.events = true;
    options
}

fn play(name: &str) -> (Tally, Simulation) {
    let (scenario, mut tally) = (load(name, 1.0), Tally::default());
    let end = fight(&scenario, with_events(), scenario.ticks(), |it| tally.add(it));
    (tally, end)
}

/// One hero's hits are bounded by how many bodies fit around it, and not by the size of the swarm.
fn survive(scale: f64, ticks: u32) -> (Tally, Simulation) {
    let mut simulation = Simulation::new(&load("survivors", scale), with_events()).unwrap();
    let (first, mut hits, mut tally) = (simulation.alive(), 0, Tally::default());
    assert!(first as f64 >= 3_000.0 * scale);
    for tick in 1..=ticks {
        simulation.step().unwrap();
        tally.add(&simulation);
        assert!(simulation.alive() * 10 >= first * 9, "tick {tick}");
        if tick % 60 == 0 {
            let before = std::mem::replace(&mut hits, simulation.work().hits);
            assert!(hits - before >= 120, "tick {tick}: {} hits", hits - before);
        }
    }
    (tally, simulation)
}

#[test]
fn the_survivor_fires_six_weapons_and_grows_as_the_swarm_does() {
    let (tally, end) = survive(1.0, load("survivors", 1.0).ticks());
    let units = Vec::from_iter(end.units());
    tally.has_each(&["whip", "aura", "blade", "bolt", "lightning", "pool"], 200);
    let hero = &units[0];
    assert!(hero.alive && hero.stacks["level"] >= 5, "{hero:?}");
    let [haste, area, amount] = ["haste", "area", "amount"].map(|name| hero.attributes[name]);
    assert!(haste > 1.1 && area > 1.2 && amount >= 2.0, "{hero:?}");
    let bats = units.iter().filter(|unit| unit.unit == "bat");
    assert!(bats.map(|bat| bat.attributes["max_health"]).any(|health| health > 2.0 * 160.0));
}

#[test]
fn ten_times_the_swarm_still_meets_the_survivor() {
    assert!(survive(10.0, 120).1.units().next().unwrap().alive);
}

#[test]
fn casters_run_dry_ignite_chill_detonate_and_keep_three_skeletons() {
    let (tally, end) = play("arpg");
    let units = Vec::from_iter(end.units());
    tally
        .has_each(&["firestorm", "frost_nova", "corpse_blast", "claw", "ignite", "chilled"], 1_000);
    tally.has_each(&["detonate", "cost", "refused"], 100);
    let mut minions = BTreeMap::new();
    units
        .iter()
        .filter_map(|unit| unit.summoner)
        .for_each(|id| *minions.entry(id).or_insert(0) += 1);
    assert_eq!(minions.values().max(), Some(&3));
    let champions = || units.iter().filter(|unit| unit.unit == "champion");
    let fireproof = champions().filter(|unit| unit.attributes["resist_fire"] > 0.5).count();
    assert!((200..300).contains(&fireproof), "two affixes of four, but {fireproof} of 500");
}

#[test]
fn both_armies_advance_and_trade_locked_shots() {
    let (tally, end) = play("rts");
    let units = Vec::from_iter(end.units());
    tally.has_each(&["bullet", "shell", "sword", "flame", "locked", "absorbed"], 1_000);
    let recovering = |unit: &&UnitState| {
        let is_shielded = unit.pools.get("shield").is_some_and(|&shield| shield > 0.0);
        is_shielded && unit.health < unit.attributes["max_health"]
    };
    assert!(units.iter().filter(recovering).count() >= 10);
    for (faction, facing) in [("legion", 0.0), ("covenant", 180.0)] {
        let own = units.iter().filter(|unit| unit.faction == faction);
        let marching = own.filter(|unit| (unit.facing.abs() - facing).abs() < 10.0).count();
        assert!(marching > 500, "{marching} of the {faction}");
    }
}
