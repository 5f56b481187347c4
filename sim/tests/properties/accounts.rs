//! The books of a random fight balance.

use crate::generator::{Fight, TICKS, for_each_fight};
use crate::start;
use fracas_sim::{EventKind, Outcome, Simulation, UnitId, UnitState};
use std::collections::{HashMap, HashSet};
use std::iter::successors;
use toml::Table;

/// Plays a fight to its end or its limit, and calls `check` after each tick.
fn after_each_tick(fight: &Fight, mut check: impl FnMut(&Simulation)) {
    let mut simulation = start(&fight.scenario);
    while simulation.tick().0 < TICKS && simulation.step().is_ok() {
        check(&simulation);
    }
}

#[test]
fn hits_keep_to_max_hits_hit_interval_and_max_targets() {
    let (mut at_max_hits, mut at_max_targets) = (0, 0);
    for_each_fight(120, |fight| {
        let file: Table = fight.text.parse().unwrap();
        let mut struck: HashMap<_, HashMap<UnitId, Vec<u32>>> = HashMap::new();
        after_each_tick(fight, |simulation| {
            for event in simulation.events() {
                if let EventKind::Contact { attack, source, target, instance, outcome, .. } =
                    event.kind
                    && outcome != Outcome::Invulnerable
                {
                    let targets = struck.entry((attack.to_owned(), source, instance)).or_default();
                    targets.entry(target).or_default().push(event.tick.0);
                }
            }
        });
        for (instance, targets) in struck {
            let number = |key, default| {
                let attack = |name: &str| &file["attacks"][name];
                let base = |it: &&toml::Value| Some(attack(it.get("extends")?.as_str()?));
                let value = successors(Some(attack(&instance.0)), base).find_map(|it| it.get(key));
                value.map_or(default, |value| value.as_integer().map_or(usize::MAX, |n| n as usize))
            };
            assert!(
                targets.len() <= number("max_targets", usize::MAX),
                "{instance:?}: {targets:?}"
            );
            at_max_targets += usize::from(targets.len() == number("max_targets", 0));
            for ticks in targets.values() {
                assert!(ticks.len() <= number("max_hits", 1), "{instance:?}: {targets:?}");
                let is_spaced =
                    |pair: &[u32]| (pair[1] - pair[0]) as usize >= number("hit_interval", 1);
                assert!(ticks.windows(2).all(is_spaced), "{instance:?}: {targets:?}");
                at_max_hits += usize::from(ticks.len() > 1 && ticks.len() == number("max_hits", 1));
            }
        }
    });
    assert!(at_max_hits > 50 && at_max_targets > 50, "{at_max_hits}, {at_max_targets}");
}

#[test]
fn every_value_stays_finite_and_health_within_its_range() {
    for_each_fight(120, |fight| {
        after_each_tick(fight, |simulation| {
            for unit in simulation.units() {
                let UnitState { health, energy, experience, stamina, shield, position, .. } = unit;
                let [x, y, facing] = [position[0], position[1], unit.facing].map(f64::from);
                let values = [health, energy, experience, stamina, shield, x, y, facing];
                assert!(
                    values.iter().chain(unit.attributes.values()).all(|v| v.is_finite()),
                    "{unit:?}"
                );
                assert!(
                    health <= unit.attributes["max_health"] && unit.alive == (health > 0.0),
                    "{unit:?}"
                );
            }
            for event in simulation.events() {
                let values = match event.kind {
                    EventKind::Contact { point: [x, y], direction: [dx, dy], .. } => {
                        [x, y, dx, dy].map(f64::from)
                    }
                    EventKind::Launch { position: [x, y], facing, .. } => {
                        [x, y, facing, 0.0].map(f64::from)
                    }
                    EventKind::Damage { amount, absorbed, overkill, .. } => {
                        [amount, absorbed, overkill, 0.0]
                    }
                    EventKind::Heal { amount, .. } => [amount; 4],
                    _ => continue,
                };
                assert!(values.iter().all(|value| value.is_finite()), "{event:?}");
            }
        });
    });
}

#[test]
fn modifiers_that_have_gone_leave_no_residue() {
    let mut recoveries = 0;
    for_each_fight(200, |fight| {
        let (mut pristine, mut modified) = (HashMap::new(), HashSet::new());
        after_each_tick(fight, |simulation| {
            // A contact can end a status, and what follows from that waits for the next `act`.
            let met = simulation.events().filter_map(|event| match event.kind {
                EventKind::Contact { target, .. } => Some(target),
                _ => None,
            });
            let met: HashSet<_> = met.collect();
            for unit in simulation.units().filter(|unit| unit.alive && !met.contains(&unit.id)) {
                // Units roll attributes of their own, and a modifier may ask for a status.
                let key = (unit.id, unit.statuses.join(" "));
                let values: Vec<f64> = unit.attributes.values().copied().collect();
                if unit.stacks.is_empty() {
                    assert_eq!(
                        *pristine.entry(key.clone()).or_insert(values.clone()),
                        values,
                        "{unit:?}"
                    );
                    recoveries += usize::from(modified.remove(&key));
                } else if pristine.get(&key).is_some_and(|first| *first != values) {
                    modified.insert(key);
                }
            }
        });
    });
    assert!(recoveries > 30, "{recoveries}");
}

/// What one tick's events say of a unit.
#[derive(Clone, Copy, Debug, Default)]
struct Account {
    taken: f64,
    absorbed: f64,
    overkill: f64,
    healed: f64,
    paid: f64,
    buffs_changed: bool,
    ended_itself: bool,
}

fn accounts(simulation: &Simulation) -> HashMap<UnitId, Account> {
    let mut accounts: HashMap<UnitId, Account> = HashMap::new();
    for event in simulation.events() {
        match event.kind {
            EventKind::Damage { target, amount, absorbed, overkill, .. } => {
                assert!(amount > 0.0 && absorbed >= 0.0 && overkill >= 0.0, "{event:?}");
                let account = accounts.entry(target).or_default();
                account.taken += amount;
                account.absorbed += absorbed;
                account.overkill += overkill;
            }
            EventKind::Heal { target, amount, .. } => {
                accounts.entry(target).or_default().healed += amount
            }
            EventKind::Cost { source, pool: "health", amount, .. } => {
                accounts.entry(source).or_default().paid += amount
            }
            EventKind::Buff { target, .. } => {
                accounts.entry(target).or_default().buffs_changed = true
            }
            EventKind::Death { source, target, .. } => {
                accounts.entry(target).or_default().ended_itself = source == target;
            }
            _ => {}
        }
    }
    accounts
}

#[test]
fn damage_taken_is_health_lost_plus_absorbed_plus_overkill() {
    let (mut with_shield, mut with_overkill) = (0, 0);
    for_each_fight(120, |fight| {
        let mut before: Vec<(UnitId, [f64; 3])> = Vec::new();
        let figures = |unit: &UnitState| [unit.health, unit.attributes["max_health"], unit.shield];
        after_each_tick(fight, |simulation| {
            let accounts = accounts(simulation);
            let pooled = simulation.units().filter(|unit| !unit.pools.is_empty());
            let pooled: HashSet<_> = pooled.map(|unit| unit.id).collect();
            let living = simulation.units().filter(|unit| unit.alive);
            let after: Vec<_> = living.map(|unit| (unit.id, figures(&unit))).collect();
            for &(id, [health, most, shield]) in &before {
                let account = accounts.get(&id).copied().unwrap_or_default();
                let left = after.iter().find(|unit| unit.0 == id).map(|unit| unit.1);
                let [new_health, new_most, new_shield] = left.unwrap_or([0.0, most, 0.0]);
                // A new maximum moves health, and a summoned unit's end takes it without a blow.
                if new_most != most || account.ended_itself {
                    continue;
                }
                let slack = 1e-12 * (most + shield + account.taken);
                let (lost, place) =
                    (health + account.healed - account.paid - new_health, (simulation.tick(), id));
                let rest = account.taken - lost - account.absorbed - account.overkill;
                assert!(rest.abs() <= slack, "{place:?} lost {lost}: {account:?}");
                if left.is_some() && !account.buffs_changed {
                    let by_pools = account.absorbed - (shield - new_shield);
                    assert!(
                        by_pools.abs() <= slack || (by_pools > 0.0 && pooled.contains(&id)),
                        "{place:?}"
                    );
                }
                with_shield += usize::from(account.absorbed > 0.0);
                with_overkill += usize::from(account.overkill > 0.0);
            }
            before = after;
        });
    });
    assert!(with_shield > 50 && with_overkill > 50, "{with_shield}, {with_overkill}");
}
