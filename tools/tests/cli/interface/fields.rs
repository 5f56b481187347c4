//! Every JSON document has the fields that `fields.txt` lists.

use super::lists;
use crate::determinism::with_brawl;
use crate::lockstep::session;
use crate::test::expecting;
use serde_json::Value;
use std::collections::{BTreeMap, BTreeSet};

/// The kind of its output, a command, and its exit code. `path` prints no object.
const COMMANDS: &[(&str, &str, i32)] = &[
    ("run", "run brawl.toml --players 1 --record 0.rec --json", 0),
    ("run", "run brawl.toml --players 1 --record 1.rec --input-seed 1 --json", 0),
    ("run", "replay 0.rec --json", 0),
    ("diff", "diff 0.rec 1.rec --json", 4),
    ("unit", "run brawl.toml --state -", 0),
    ("event", "run brawl.toml --events -", 0),
    ("event", "run duel --events -", 0),
    ("event", "run told.toml --events -", 0),
    ("built-in", "list --json", 0),
    ("check", "check nova.toml --json", 0),
    ("check", "check nova.toml --set ticks=x --json", 2),
    ("test", "test nova.toml --json", 0),
    ("explain", "explain told.toml --tick 1 --target foe --json", 0),
    ("verify", "verify nova.toml --json", 0),
    ("gate", "gate --calibrate nova.toml --json", 0),
    ("gate", "gate --content --base-scenario nova.toml brawl.toml --json", 1),
    ("profile", "profile brawl.toml --json", 0),
    ("profile", "profile nova.toml --scale 2 --against brawl.toml --json", 0),
    ("outcomes", "outcomes brawl.toml --seeds 1 --json", 0),
    ("outcomes", "outcomes nova.toml --set units.dummy.attributes.max_health=9 --json", 0),
    ("overhead", "profile nova.toml --overhead --json", 0),
    ("hunt", "hunt brawl.toml --tries 6 --ticks 30 --json", 0),
    ("bench", "bench nova.toml --repeats 1 --json", 0),
    ("sweep", "sweep nova.toml --vary attacks.nova.max_targets=1,2 --out swept --json", 0),
    ("sweep", "merge swept --json", 0),
    ("capacity", "capacity yardstick --ticks 2 --budget 3600s --most 200 --json", 5),
];

struct Kinds {
    fields: BTreeMap<&'static str, Vec<&'static str>>,
    seen: BTreeSet<String>,
}

impl Kinds {
    fn check(&mut self, kind: &str, value: &Value) {
        match value {
            Value::Null => {}
            Value::Array(items) => items.iter().for_each(|item| self.check(kind, item)),
            _ => {
                let object = value.as_object().unwrap_or_else(|| panic!("{value} is no `{kind}`"));
                let found: BTreeSet<_> = object.keys().map(String::as_str).collect();
                assert_eq!(found, self.check_within(kind, value), "the fields of a `{kind}`");
            }
        }
    }

    /// Checks the objects that it holds, and returns the fields that it must have itself.
    fn check_within(&mut self, kind: &str, object: &Value) -> BTreeSet<&'static str> {
        self.seen.insert(kind.to_owned());
        let words = self.fields.get(kind).unwrap_or_else(|| panic!("`{kind}` is not listed"));
        let mut fields = BTreeSet::new();
        for word in words.clone() {
            if let Some(other) = word.strip_prefix('+') {
                fields.extend(self.check_within(other, object));
            } else if let Some(field) = word.strip_prefix('@') {
                fields.extend(self.check_within(object[field].as_str().unwrap(), object));
                fields.insert(field);
            } else if let Some(field) = word.strip_prefix('?') {
                fields.extend(object.get(field).and(Some(field)));
            } else if let Some((field, inner)) = word.split_once('=') {
                self.check(inner, &object[field]);
                fields.insert(field);
            } else {
                fields.insert(word);
            }
        }
        fields
    }
}

#[test]
fn the_fields_stay() {
    let folder = with_brawl();
    folder.write("nova.toml", expecting(70) + "buffs.spare = {}");
    folder.write("told.toml", include_str!("told.toml"));
    let mut kinds = Kinds { fields: lists(include_str!("fields.txt")), seen: BTreeSet::new() };
    for &(kind, line, code) in COMMANDS {
        let ran = folder.fracas(line).exits(code);
        let documents = match line.ends_with("--json") {
            true => ran.json(),
            false => ran.stdout.lines().map(|line| line.parse::<Value>().unwrap()).collect(),
        };
        kinds.check(kind, &documents);
    }
    for ran in session(&folder, &["--ticks 10"; 2]) {
        kinds.check("lockstep", &ran.exits(0).json());
    }
    let unseen: Vec<_> = kinds.fields.keys().filter(|&&kind| !kinds.seen.contains(kind)).collect();
    assert!(unseen.is_empty(), "no command printed {unseen:?}");
}

#[test]
fn no_command_with_json_is_left_out() {
    let mut held: BTreeSet<_> = COMMANDS.iter().filter_map(|it| it.1.split(' ').next()).collect();
    held.extend(["lockstep", "path"]);
    let flags = lists(include_str!("flags.txt")).into_iter();
    assert_eq!(held, flags.filter(|it| it.1.contains(&"--json")).map(|it| it.0).collect());
}
