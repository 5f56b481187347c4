//! Snapshots, recordings, `verify` and `diff`.

use crate::support::Folder;
use serde_json::{Value, json};
use std::process::Stdio;
use std::time::{Duration, Instant};
use std::{fs, thread};
use xxhash_rust::xxh3::xxh3_64;

pub fn with_brawl() -> Folder {
    let folder = Folder::new();
    folder.write("brawl.toml", include_str!("../../../sim/tests/stored/brawl.toml"));
    folder
}

pub fn hash_of(folder: &Folder, line: &str) -> Value {
    let hash = folder.fracas(&format!("{line} --json")).exits(0).json()["hash"].clone();
    assert!(hash.is_string());
    hash
}

/// Changes a stored file, and mends its checksum.
fn tamper(folder: &Folder, name: &str, change: impl FnOnce(&mut [u8])) {
    let mut file = fs::read(folder.path(name)).unwrap();
    file.truncate(file.len() - 8);
    change(&mut file);
    file.extend(xxh3_64(&file).to_le_bytes());
    folder.write(name, file);
}

#[test]
fn verify_passes_on_every_built_in() {
    let folder = Folder::new();
    for name in fracas_scenarios::names() {
        let first = folder.fracas(&format!("run {name} --scale 0.001 --ticks 0 --json")).exits(0);
        let units = first.json()["units"]["spawned"].as_f64().unwrap();
        let scale = (0.001 * 120.0 / units).min(1.0);
        let line = format!("verify {name} --scale {scale} --ticks 45 --json");
        let report = folder.fracas(&line).exits(0).json();
        assert!(report["runs"].as_array().unwrap().iter().all(|run| run["result"] == "same"));
    }
}

#[test]
fn verify_plays_the_same_run_as_run_does() {
    let folder = with_brawl();
    let hashes =
        ["verify", "run"].map(|it| hash_of(&folder, &format!("{it} brawl.toml --players 3")));
    assert_eq!(hashes[0], hashes[1]);
}

#[test]
fn a_resumed_run_ends_where_a_whole_one_does_and_needs_no_other_file() {
    let folder = with_brawl();
    let whole = hash_of(&folder, "run brawl.toml --players 3");
    folder.fracas("run brawl.toml --players 3 --ticks 50 --save a.snap").exits(0);
    folder.fracas("run brawl.toml --seed 9 --resume a.snap").exits(2).says("another scenario");
    fs::remove_file(folder.path("brawl.toml")).unwrap();
    folder.fracas("run --resume a.snap --players 3 --ticks 30 --save a.snap").exits(0);
    assert_eq!(
        hash_of(&folder, "run --resume a.snap --players 3 --ticks 40 --record a.rec"),
        whole
    );
    assert_eq!(hash_of(&folder, "replay a.rec --threads 3 --index rtree"), whole);
}

#[test]
fn a_replay_that_differs_names_the_first_tick() {
    let folder = with_brawl();
    folder.fracas("run brawl.toml --players 2 --ticks 40 --record a.rec").exits(0);
    folder.write("b.rec", fs::read(folder.path("a.rec")).unwrap());
    // The file ends with a hash for each tick.
    tamper(&folder, "a.rec", |file| file[file.len() - 8 * 10] ^= 1);
    folder.fracas("replay a.rec").exits(4).says("diverges at tick 30:");
    folder.fracas("diff a.rec b.rec").exits(4).says("at tick 30: `a.rec` does not replay here");
    tamper(&folder, "a.rec", |file| file[12] = 0);
    folder.fracas("replay a.rec").exits(2).says("rules version 0");
}

#[test]
fn diff_names_the_tick_the_unit_and_the_field() {
    let folder = with_brawl();
    folder.write("a.jsonl", r#"{ "tick": 0, "player": 0 }"#);
    folder.write("b.jsonl", r#"{ "tick": 2, "player": 1, "walk": [-1, 0] }"#);
    for side in ["a", "b"] {
        let files = format!("--inputs {side}.jsonl --record {side}.rec --save {side}.snap");
        folder.fracas(&format!("run brawl.toml --ticks 3 --players 2 {files}")).exits(0);
    }
    for pair in ["a.rec b.rec", "a.snap b.snap", "a.rec b.snap"] {
        let found = &folder.fracas(&format!("diff {pair} --json")).exits(4).json()["divergence"];
        let place = json!([found["tick"], found["unit"], found["name"], found["field"]]);
        assert_eq!(place, json!([2, 1, "bo", "position"]), "{pair}");
    }
    let told = folder.fracas("diff a.snap b.snap").exits(4);
    assert!((told.stdout + &told.stderr).contains("field `position`: ["));
    folder.fracas("diff a.rec a.snap").exits(0).prints("the files agree");
}

#[test]
fn bad_files_get_a_clear_error() {
    let folder = with_brawl();
    folder.fracas("run brawl.toml --ticks 5 --save good.snap --record good.rec").exits(0);
    for (good, command) in [("good.snap", "run --resume"), ("good.rec", "replay")] {
        let bytes = fs::read(folder.path(good)).unwrap();
        let refuses = |cause: &str| {
            folder.fracas(&format!("{command} bad")).exits(2).says("`bad`").says(cause);
            folder.fracas(&format!("diff {good} bad")).exits(2).says(cause);
        };
        folder.write("bad", &bytes[..bytes.len() / 2]);
        refuses("truncated");
        folder.write("bad", [&bytes[..99], &[bytes[99] ^ 4], &bytes[100..]].concat());
        refuses("damaged");
        folder.write("bad", "format = 1\n");
        refuses("not a Fracas");
        folder.write("bad", &bytes);
        tamper(&folder, "bad", |file| file[8] = 3);
        refuses("newer");
    }
}

#[test]
fn a_bad_file_of_inputs_names_the_line() {
    let folder = with_brawl();
    let cases = [
        (r#"{ "tick": 1, "player": 0, "keys": ["z"] }"#, "no key `z`"),
        (r#"{ "tick": 0, "player": 0 }"#, "not later"),
        (r#"{ "tick": 1, "player": 2 }"#, "0 to 1, not 2"),
        (r#"{ "tick": 1, "player": 0, "run": true }"#, "unknown field `run`"),
    ];
    for (line, cause) in cases {
        folder.write("in.jsonl", format!("{{ \"tick\": 0, \"player\": 0 }}\n{line}"));
        let ran = folder.fracas("run brawl.toml --players 2 --inputs in.jsonl");
        ran.exits(2).says("in.jsonl:2:").says(cause);
    }
    folder.write("in.jsonl", "\r\n");
    folder.fracas("run brawl.toml --players 2 --inputs in.jsonl").exits(2).says("holds no input");
    folder.fracas("run brawl.toml --players 4").exits(2).says("4 named units");
}

#[test]
fn a_kill_leaves_the_old_snapshot_whole() {
    let folder = with_brawl();
    folder.fracas("run brawl.toml --ticks 5 --save a.snap").exits(0);
    let (old, names) = (fs::read(folder.path("a.snap")).unwrap(), folder.names());
    let line = ["run", "brawl.toml", "--ticks", "100000000", "--save", "a.snap"];
    let mut child = folder.command(&line).stderr(Stdio::null()).spawn().unwrap();
    let start = Instant::now();
    while folder.names() == names && start.elapsed() < Duration::from_secs(60) {
        thread::sleep(Duration::from_millis(5));
    }
    child.kill().unwrap();
    child.wait().unwrap();
    assert_ne!(folder.names(), names, "the new snapshot grows beside the old one");
    assert_eq!(fs::read(folder.path("a.snap")).unwrap(), old);
}

/// These files never change.
#[test]
fn files_of_format_1_still_open() {
    let (folder, recording) = (Folder::new(), include_bytes!("../fixtures/format-1.rec"));
    folder.write("old.snap", include_bytes!("../fixtures/format-1.snap"));
    folder.write("old.rec", recording);
    assert_eq!(
        folder.fracas("run --resume old.snap --ticks 9 --json").exits(0).json()["ticks"],
        69
    );
    let recording = fracas_sim::Recording::from_bytes(recording).unwrap();
    assert_eq!((recording.ticks(), recording.players().len()), (60, 3));
    if recording.rules_version() == fracas_sim::RULES_VERSION {
        // If this fails, a result has changed, and `RULES_VERSION` must go up.
        folder.fracas("replay old.rec").exits(0);
        folder.fracas("diff old.rec old.snap").exits(0);
    }
}

#[test]
fn a_stored_file_given_as_a_scenario_is_told_apart() {
    let folder = Folder::new();
    folder.fracas("run duel --ticks 2 --save a.snap --record a.rec").exits(0);
    folder.fracas("run a.snap").exits(2).says("`fracas run --resume` goes on from it");
    folder.fracas("run a.rec").exits(2).says("`fracas replay` plays it");
}
