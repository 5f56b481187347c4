//! `profile` and `run --trace`.

use crate::support::Folder;
use serde_json::{Value, json};

/// Everyone jabs all the time; one witch's single curse sets off a chain of blasts on tick 20.
const PLANTED: &str = r#"format = 1
ticks = 40
spawn = [
  { unit = "grunt", faction = "red", count = 60, area = [40, 40], frame = "random" },
  { unit = "grunt", faction = "blue", count = 400, area = [40, 40], frame = "random" },
  { name = "witch", unit = "witch", faction = "red" },
]
script = [{ tick = 20, unit = "witch", do = [{ launch = "curse" }] }]
units.grunt = { idle = "jab", attributes = { evasion = 0.2 } }
units.witch = { triggers = ["detonate"], attributes = { max_health = 1e6 } }
actions.jab = { frames = 20, windows = [{ frames = [0, 0], attack = "jab" }] }
triggers.detonate = { on = "kill", chain = 9, do = [{ launch = "corpse_blast", at = "target" }] }

[attacks]
jab = { boxes = [{ circle = 0.5 }], on_hit = [{ damage = 1 }] }
curse = { boxes = [{ circle = 6 }], on_hit = [{ damage = 500 }] }
corpse_blast = { boxes = [{ circle = 15 }], on_hit = [{ damage = 2 }] }
"#;

fn planted() -> Folder {
    let folder = Folder::new();
    folder.write("planted.toml", PLANTED);
    folder
}

fn items(list: &Value) -> &[Value] {
    list.as_array().unwrap()
}

#[test]
fn the_planted_skill_comes_first_with_its_causes() {
    let folder = planted();
    let profile = folder.fracas("profile planted.toml --json").exits(0).json();
    let mut skills = items(&profile["content"]).iter().filter(|cost| cost["kind"] != "unit");
    assert_eq!(skills.next().unwrap()["name"], "corpse_blast");
    let worst = &profile["heaviest_ticks"][0];
    assert!((21..30).contains(&worst["tick"].as_u64().unwrap()), "{worst}");
    let chain = ["", "/caused/0", "/caused/0/caused/0"]
        .map(|path| worst.pointer(&format!("/causes/0{path}/name")).cloned());
    assert_eq!(json!(chain), json!(["curse", "detonate", "corpse_blast"]));
    let text = folder.fracas("profile planted.toml --top 2").exits(0);
    text.prints("estimated a tick").prints("and 4 more").prints("\n    trigger `detonate`");
    folder.fracas("profile planted.toml").prints("      attack `corpse_blast` at depth ");
}

#[test]
fn counts_add_up_and_depend_on_neither_threads_nor_watching() {
    let folder = planted();
    let run = folder.fracas("run planted.toml --json").exits(0).json();
    let [one, three] = [1, 3].map(|threads| {
        folder.fracas(&format!("profile planted.toml --json --threads {threads}")).exits(0).json()
    });
    assert_eq!((&one["hash"], &one["work"]), (&run["hash"], &run["work"]));
    assert_eq!((&one["totals"], &one["causes"]), (&three["totals"], &three["causes"]));
    for name in ["queries", "tested", "candidates", "hits", "deaths", "blows", "unit_ticks"] {
        let each = items(&one["content"]).iter().map(|cost| cost["counts"][name].as_u64().unwrap());
        assert_eq!(json!(each.sum::<u64>()), run["work"][name], "{name}");
    }
    assert_eq!(one["parallelism"], json!({ "efficiency": 1.0, "serial_share": 1.0 }));
}

#[test]
fn content_accounts_for_the_whole_tick_and_says_where_it_is_written() {
    let profile = planted().fracas("profile planted.toml --json").exits(0).json();
    let row = |name: &str| items(&profile["content"]).iter().find(|it| it["name"] == name).unwrap();
    let places = ["grunt", "detonate", "corpse_blast"].map(|name| &row(name)["line"]);
    assert_eq!(json!([places, row("grunt")["file"]]), json!([[9, 12, 17], "planted.toml"]));
    assert_eq!(row("witch")["counts"]["unit_ticks"], 40);

    // What is left is what a stage takes with nothing to do.
    let estimated =
        items(&profile["content"]).iter().map(|it| it["estimated_ns"].as_f64().unwrap());
    let stages = profile["cost"]["stage_ns"].as_object().unwrap().values();
    let share = estimated.sum::<f64>() / stages.map(|it| it["mean"].as_f64().unwrap()).sum::<f64>();
    assert!((0.5..=1.001).contains(&share), "{share}");
}

#[test]
fn a_run_longer_than_a_stretch_is_replayed_to_its_end() {
    let (folder, flags) =
        (Folder::with_nova(), "nova.toml --ticks 9000 --set script.0.tick=8500 --json");
    let profile = folder.fracas(&format!("profile {flags} --replays 2")).exits(0).json();
    assert_eq!(profile["hash"], folder.fracas(&format!("run {flags}")).json()["hash"]);
    assert!(profile["heaviest_ticks"][0]["tick"] == 8500 && profile["cost"]["replays"] == 2);
    assert!(profile["cost"]["tick_ns"]["mean"].as_u64() <= profile["tick_ns"]["mean"].as_u64());
}

#[test]
fn against_names_what_changed_in_a_scenario_or_since_a_saved_profile() {
    let folder = planted();
    folder.fracas("profile planted.toml --ticks 20 --out old.json").exits(0);
    let text = folder.read("old.json");
    let utf16 = "\u{feff}".encode_utf16().chain(text.encode_utf16()).flat_map(u16::to_le_bytes);
    folder.write("old.txt", Vec::from_iter(utf16));
    let line = "profile planted.toml --ticks 20 --set actions.jab.frames=10 --against";
    for old in ["planted.toml", "old.json", "old.txt"] {
        let against = &folder.fracas(&format!("{line} {old} --json")).exits(0).json()["against"];
        let jab = &against["changes"][0];
        assert_eq!(json!([jab["name"], jab["line"], jab["status"]]), json!(["jab", 15, "changed"]));
        // 460 grunts jab once in 20 ticks, and then twice.
        assert_eq!(jab["counts"]["queries"], json!([23.0, 46.0]));
        assert!(against["relative"]["median"].is_number());
    }
    folder.fracas(&format!("{line} old.json")).prints("planted.toml:15").prints("new / old");
    folder.fracas("profile planted.toml --against old.json").prints(" new ");
    folder.fracas("profile planted.toml --against planted.toml").prints("No definition does more");
    folder.fracas(&format!("{line} old.json --threads 77")).prints("not compared");
    folder.fracas(&format!("{line} old.json --out old.json")).exits(2).says("an input");
    folder.write("run.json", folder.fracas("run planted.toml --json").stdout);
    folder.fracas(&format!("{line} run.json")).exits(2).says("no saved profile");
    folder.write("new.json", text.replace("\"format\": 2", "\"format\": 3"));
    folder.fracas(&format!("{line} new.json")).exits(2).says("its `format` is 3");
}

#[test]
fn a_profile_of_format_1_is_compared_by_its_counts() {
    let folder = crate::determinism::with_brawl();
    folder.write("old.json", include_str!("../fixtures/profile-1.json"));
    let found =
        folder.fracas("profile brawl.toml --ticks 20 --against old.json --json").exits(0).json();
    let against = &found["against"];
    assert_eq!(json!([against["changes"], against["relative"]]), json!([[], null]));
    assert!(against["unchanged"].as_u64() > Some(0) && against["untimed"].is_string());
}

#[test]
fn allocations_are_those_of_the_ticks_alone() {
    let profile = Folder::with_nova().fracas("profile nova.toml --ticks 50 --json").exits(0).json();
    let each = &profile["memory"]["allocations_per_tick"];
    assert!(each["p50"] == 0 && each["max"].as_u64() > Some(0), "{each}");
}

#[test]
fn a_run_of_no_ticks_has_an_empty_profile() {
    let folder = Folder::with_nova();
    let profile = folder.fracas("profile nova.toml --ticks 0 --json").exits(0).json();
    assert_eq!((&profile["content"], &profile["slowest_tick"]), (&json!([]), &Value::Null));
    assert!(!folder.fracas("profile nova.toml --ticks 0").exits(0).stdout.contains("NaN"));
}

#[test]
fn overhead_is_measured_against_a_plain_copy() {
    let overhead =
        Folder::with_nova().fracas("profile nova.toml --overhead --json").exits(0).json();
    assert!(["profiling", "tracing", "nothing"].iter().all(|copy| overhead[copy]["samples"] == 8));
}

#[test]
fn a_trace_nests_its_slices_and_counts_the_work() {
    let folder = Folder::new();
    let line = "run yardstick --scale 0.4 --ticks 5 --threads 2 --json";
    let run = folder.fracas(&format!("{line} --trace trace.json")).exits(0).json();
    assert_eq!(run["hash"], folder.fracas(line).json()["hash"]);

    let trace: Value = serde_json::from_str(&folder.read("trace.json")).unwrap();
    let with = |key: &'static str, value: &'static str| {
        items(&trace["traceEvents"]).iter().filter(move |event| event[key] == value)
    };
    assert_eq!((with("cat", "tick").count(), with("cat", "stage").count()), (5, 40));
    assert!(with("cat", "worker").any(|slice| slice["tid"] == 2));
    assert!(with("cat", "stage").all(|slice| slice["tid"] == 1));
    let hits = with("name", "hits").map(|counter| counter["args"]["count"].as_u64().unwrap());
    assert_eq!(json!(hits.sum::<u64>()), run["work"]["hits"]);

    let ends = |slice: &Value| {
        let ns = |key: &str| (slice[key].as_f64().unwrap() * 1000.0).round() as u64;
        (ns("ts"), ns("ts") + ns("dur"))
    };
    for a in with("ph", "X") {
        for b in with("ph", "X").filter(|b| a["tid"] == b["tid"] && *b != a) {
            let (first, later) = (ends(a).min(ends(b)), ends(a).max(ends(b)));
            let nests = first.0 < later.0 && later.1 < first.1;
            assert!(nests || first.1 < later.0, "{a} overlaps {b}");
        }
    }
}
