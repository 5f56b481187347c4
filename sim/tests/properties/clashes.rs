//! Which of two units has the lower id decides nothing between them.

use crate::generator::{ShownOnFailure, generate};
use crate::{load, start};
use fracas_sim::{EventKind, UnitId};

/// Each tick's contacts and states, by name.
fn duel(rules: &str, spawns: [&str; 2]) -> Vec<Vec<String>> {
    let mut simulation = start(&load(&format!("{rules}\nspawn = [{}]", spawns.join(", "))));
    let tick = |_| {
        simulation.step().unwrap();
        let contacts = simulation.events().filter_map(|event| match event.kind {
            EventKind::Contact { attack, target, outcome, .. } => {
                Some(format!("{attack} on {}: {}", simulation.unit(target)?.unit, outcome.name()))
            }
            _ => None,
        });
        let states = simulation.units().map(|mut unit| {
            unit.id = UnitId(0);
            format!("{unit:?}")
        });
        let mut lines: Vec<String> = contacts.chain(states).collect();
        lines.sort();
        lines
    };
    (0..20).map(tick).collect()
}

#[test]
fn swapping_ids_changes_no_clash() {
    let left = r#"{ name = "left", unit = "left", faction = "red" }"#;
    let right =
        r#"{ name = "right", unit = "right", faction = "blue", at = [1, 0], facing = 180 }"#;
    let mut clashes = 0;
    for seed in 0..100 {
        let rules = generate("duel", seed);
        let _shown = ShownOnFailure(seed, &rules);
        let (one, other) = (duel(&rules, [left, right]), duel(&rules, [right, left]));
        one.iter().zip(&other).for_each(|(one, other)| assert_eq!(one, other));
        clashes += one.iter().flatten().filter(|line| line.ends_with(": clashed")).count();
    }
    assert!(clashes > 50, "{clashes}");
}
