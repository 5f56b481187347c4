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
    assert!(bench["format"] == 1 && bench["machine"]["cpu"].is_string());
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
