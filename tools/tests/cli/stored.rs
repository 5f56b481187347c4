//! Files as the release with format 2 stored them. They never change.
//!
//! `tools/tests/make-fixtures` wrote most. `host.snap` is the end of `format-2.rec`, and `budgets.toml`
//! and the draft are as a user and the editor wrote them.

use crate::support::Folder;
use serde_json::json;
use std::fs;

const FIXTURES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/format-2");

fn copy() -> Folder {
    let folder = Folder::new();
    let entries = walkdir::WalkDir::new(FIXTURES).into_iter().map(Result::unwrap);
    for entry in entries.filter(|entry| entry.file_type().is_file()) {
        let name = entry.path().strip_prefix(FIXTURES).unwrap();
        folder.write(name.to_str().unwrap(), fs::read(entry.path()).unwrap());
    }
    folder
}

#[test]
fn recordings_replay_and_snapshots_go_on_to_the_same_end() {
    let folder = copy();
    for genre in ["survivors", "arpg", "rts"] {
        let replayed = folder.fracas(&format!("replay {genre}.rec --json")).exits(0).json();
        let resumed = folder.fracas(&format!("run --resume {genre}.snap --ticks 40 --json"));
        assert_eq!(resumed.exits(0).json()["hash"], replayed["hash"], "{genre}");
    }
}

#[test]
fn a_hosts_snapshot_opens_whole() {
    let folder = copy();
    folder.write("game.rec", include_bytes!("../fixtures/format-2.rec"));
    let replayed = folder.fracas("replay game.rec --json").exits(0).json();
    let resumed = folder.fracas("run --resume host.snap --ticks 0 --json").exits(0).json();
    assert_eq!((&resumed["hash"], &resumed["ticks"]), (&replayed["hash"], &json!(300)));
}

#[test]
fn a_scenario_and_its_table_still_meet_their_baseline_and_profile() {
    let folder = copy();
    folder.fracas("gate --baseline baseline.toml").exits(0);
    let line =
        "profile game.toml --scale 0.01 --ticks 30 --replays 1 --against profile.json --json";
    let against = &folder.fracas(line).exits(0).json()["against"];
    assert!(
        against["changes"] == json!([]) && against["unchanged"].as_u64() > Some(0),
        "{against}"
    );
}

#[test]
fn a_sweep_merges_with_its_outcomes() {
    let merged = copy().fracas("merge sweep --json").exits(0).json();
    let rows = merged["rows"].as_array().unwrap();
    assert!(rows.len() == 2 && rows.iter().all(|row| row["outcomes"].is_object()), "{merged}");
}

#[test]
fn budgets_hold() {
    let line = "gate --content --base-scenario game.toml game.toml --scale 0.01 --ticks 30";
    let ran = copy().fracas(&format!("{line} --budgets budgets.toml"));
    ran.exits(1).prints("over its budget of 50 (budgets.toml:4)");
}
