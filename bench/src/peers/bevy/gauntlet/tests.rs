//! The peer fights the fight that Fracas does, as far as other dice allow.

use super::health::{Cause, Damage, Health};
use super::hits::{Attack, Contact};
use crate::builtin;
use crate::peers::bevy::Peer;
use bevy_ecs::prelude::*;
use fracas_sim::{EventKind, Options, Simulation};
use std::collections::{BTreeMap, HashSet};

const SCALE: f64 = 0.1;
const TICKS: u32 = 240;

type Totals = BTreeMap<String, f64>;

fn add(totals: &mut Totals, name: &str, amount: f64) {
    *totals.entry(name.to_owned()).or_default() += amount;
}

fn ours() -> Totals {
    let (scenario, mut options) = (builtin::load("gauntlet", SCALE).unwrap(), Options::default());
    options.events = true;
    let (mut simulation, mut totals) =
        (Simulation::new(&scenario, options).unwrap(), Totals::new());
    for _ in 0..TICKS {
        simulation.step().unwrap();
        for event in simulation.events() {
            match event.kind {
                EventKind::Contact { attack, .. } => add(&mut totals, attack, 1.0),
                EventKind::Damage { amount, .. } => add(&mut totals, "damage", amount),
                _ => {}
            }
        }
    }
    let work = simulation.work();
    add(&mut totals, "hits", work.hits as f64);
    add(&mut totals, "pulses", work.pulses as f64);
    add(&mut totals, "deaths", work.deaths as f64);
    add(&mut totals, "health", simulation.units().map(|unit| unit.health).sum());
    totals
}

fn peers() -> Totals {
    let (mut peer, mut totals) = (Peer::new("gauntlet", SCALE, 1).unwrap(), Totals::new());
    let mut units = peer.world.query::<(Entity, &Health)>();
    let mut seen: HashSet<_> = units.iter(&peer.world).map(|(entity, _)| entity).collect();
    let first = seen.len();
    for _ in 0..TICKS {
        add(&mut totals, "hits", peer.step() as f64);
        seen.extend(units.iter(&peer.world).map(|(entity, _)| entity));
        for contact in peer.world.resource::<Messages<Contact>>().iter_current_update_messages() {
            let name = match contact.attack {
                Attack::Cleave => "cleave",
                Attack::Fireball => "fireball",
                Attack::Burst { .. } => "burst",
                Attack::Arrow => "arrow",
                Attack::Lightning { .. } => "lightning",
                Attack::Slam { .. } => "slam",
                Attack::Blessing => "blessing",
            };
            add(&mut totals, name, 1.0);
        }
        for blow in peer.world.resource::<Messages<Damage>>().iter_current_update_messages() {
            add(&mut totals, "damage", blow.amount);
            add(&mut totals, "pulses", matches!(blow.cause, Cause::Pulse).into());
        }
    }
    add(&mut totals, "deaths", (seen.len() - first) as f64);
    add(&mut totals, "health", units.iter(&peer.world).map(|(_, health)| health.now).sum());
    totals
}

#[test]
fn each_attack_lands_as_often_and_the_crowd_fares_the_same() {
    let (ours, peers) = (ours(), peers());
    assert!(ours.keys().eq(peers.keys()), "{ours:?}\n{peers:?}");
    for (name, total) in &ours {
        // Deaths are few, and so the most a matter of luck.
        let margin = if name == "deaths" { 0.1 } else { 0.05 };
        assert!((peers[name] / total - 1.0).abs() < margin, "{name}:\n{ours:?}\n{peers:?}");
    }
}
