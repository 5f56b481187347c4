//! `bench` and `capacity`. No test here depends on how fast the machine is.

use crate::support::Folder;
use serde_json::{Value, json};

#[test]
fn bench_records_its_repeats_and_where_they_ran() {
    let folder = Folder::with_nova();
    let flags = "--scale 0.002 --ticks 20 --seed 5 --threads 1 --index rtree --set tick_rate=30";
    let line = format!("bench yardstick nova.toml {flags} --repeats 3 --out bench.json --json");
    let bench = folder.fracas(&line).exits(0).json();
    assert_eq!(bench, serde_json::from_str::<Value>(&folder.read("bench.json")).unwrap());
    assert!(bench["format"] == 2 && bench["machine"]["cpu"].is_string());
    assert!(bench["build"]["binary"].is_string() && bench["benchmarks"][1]["scenario"] == "nova");

    let run = folder.fracas(&format!("run yardstick {flags} --json")).json();
    let repeats = bench["benchmarks"][0]["repeats"].as_array().unwrap();
    for repeat in repeats {
        assert_eq!((&repeat["hash"], &repeat["work"]), (&run["hash"], &run["work"]));
        assert!(repeat["warmup"] == 2 && repeat["index"] == "rtree");
    }
    let mut p99: Vec<_> =
        repeats.iter().map(|one| one["tick_ns"]["p99"].as_f64().unwrap()).collect();
    p99.sort_by(f64::total_cmp);
    let estimate = &bench["benchmarks"][0]["tick_ns"]["p99"];
    assert_eq!(json!([estimate["low"], estimate["median"], estimate["high"]]), json!(p99));

    let cost = &bench["benchmarks"][0]["cost"];
    let means = repeats.iter().map(|one| one["tick_ns"]["mean"].as_u64());
    assert!(cost["replays"] == 3 && Some(cost["tick_ns"]["mean"].as_u64()) <= means.min());
    assert_eq!(bench["benchmarks"][1]["relative"]["samples"], 3);
}

#[test]
fn bench_passes_on_what_stops_a_repeat() {
    let folder = Folder::with_nova();
    folder.fracas("bench nova.toml --repeats 1").exits(0).prints("Medians of 1 run");
    folder.fracas("bench nova.toml --warmup 5").exits(2).says("no tick is left");
    let line = "bench yardstick --scale 0.01 --set limits.candidates=1 --out b.json";
    folder.fracas(line).exits(5).says("error: tick 0: more than 1 candidates");
    assert_eq!(folder.names(), ["nova.toml"]);
}

/// With a budget of an hour, the scenario's own limit is the only thing that a crowd can exceed.
#[test]
fn capacity_brackets_the_size_at_which_runs_fail() {
    let folder = Folder::new();
    let line = "capacity yardstick --ticks 2 --budget 3600s --repeats 2 --set limits.units=300";
    let found = folder.fracas(&format!("{line} --json")).exits(5).says("limits.units").json();
    let [units, high] = [&found["units"], &found["interval"]["high"]].map(Value::as_u64);
    assert!((Some(286)..=Some(300)).contains(&units) && (Some(301)..=Some(316)).contains(&high));
    assert!(found["limiting_stage"].is_string());
    let run = folder.fracas(&format!("run yardstick --ticks 1 --json --scale {}", found["scale"]));
    assert_eq!(run.json()["units"]["spawned"], found["units"]);
}

#[test]
fn capacity_says_when_the_budget_decides_nothing() {
    let folder = Folder::with_nova();
    let line = "capacity yardstick --ticks 2 --repeats 1 --most 40";
    assert_eq!(folder.fracas(&format!("{line} --budget 1ns --json")).exits(1).json()["units"], 0);
    folder.fracas(&format!("{line} --budget 3600s")).exits(5).prints("40 to more").says("--most");
    folder.fracas("capacity nova.toml --budget 4ms").exits(2).says("no crowd to grow");
}

/// The ring stands within the hero's reach, until `--scale` widens it. Its pulses harm nobody.
const RING: &str = r#"format = 1
ticks = 10
spawn = [
  { unit = "hero", faction = "red", name = "hero" },
  { unit = "foe", faction = "blue", count = 30, ring = [4, 5] },
]
units.hero = { idle = "spin" }
units.foe = { buffs = ["mending"] }
buffs.mending = { period = 1, on_pulse = [{ heal = 1 }] }
actions.spin = { frames = 1, windows = [{ frames = [0, 0], attack = "spin" }] }
attacks.spin = { boxes = [{ circle = 6 }], on_hit = [{ damage = 1 }] }
"#;

#[test]
fn a_fight_that_goes_hollow_as_it_grows_is_not_sized() {
    let folder = Folder::new();
    folder.write("ring.toml", RING);
    let line = "capacity ring.toml --budget 3600s --most 2000 --repeats 1 --threads 1";
    let refused =
        folder.fracas(line).exits(1).says("300 blows as it is written, but 0").says("scaling");
    assert_eq!(refused.stdout, "");
    let document = folder.fracas(&format!("{line} --json")).exits(1).json();
    assert!(document["units"] == 0 && document["hollow"].is_string());
    folder.fracas("run ring.toml --scale 30").exits(0).says("no tick had a hit").says("scaling");
}

#[test]
fn threads_that_take_turns_play_the_same_fight() {
    let (folder, flags) = (Folder::new(), "yardstick --scale 0.4 --ticks 3 --threads 2");
    let replay = folder.fracas(&format!("trial {flags} --take-turns")).exits(0).json();
    assert_eq!(
        replay["trial"]["hash"],
        folder.fracas(&format!("run {flags} --json")).json()["hash"]
    );
    for sample in replay["samples"].as_array().unwrap() {
        assert!(sample["own"]["tick_ns"].as_u64() < sample["clock"]["tick_ns"].as_u64());
    }
}

#[test]
fn a_long_benchmark_hands_back_some_of_its_ticks() {
    let replay =
        Folder::with_nova().fracas("trial nova.toml --ticks 20000 --warmup 2").exits(0).json();
    assert_eq!(replay["samples"].as_array().unwrap().len(), 19_998 / 3);
}
