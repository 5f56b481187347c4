//! `sweep` and `merge`.

use crate::support::Folder;
use serde_json::{Value, json};

/// A mage's nova, every fifth tick, takes 30 health from each of 12 foes who all stand within 3.
const SIEGE: &str = r#"format = 1
ticks = 30
spawn = [
  { unit = "mage", faction = "red", name = "mage" },
  { unit = "foe", faction = "blue", count = 12, area = [4, 4] },
]
units.foe = {}
units.mage = { idle = "cast" }
actions.cast = { frames = 5, windows = [{ frames = [0, 0], attack = "nova" }] }
attacks.nova = { boxes = [{ circle = 3 }], on_hit = [{ damage = 30 }] }
"#;

const MATRIX: &str = "sweep siege.toml --seeds 1-3 --scale 1,4 --index grid,brute \
                      --vary attacks.nova.boxes.0.circle=1,2 --json";

fn siege() -> Folder {
    let folder = Folder::new();
    folder.write("siege.toml", SIEGE);
    folder
}

fn column(list: &Value, pointer: &str) -> Value {
    list.as_array().unwrap().iter().map(|item| item.pointer(pointer).cloned()).collect()
}

#[test]
fn variants_are_priced_by_their_outcomes() {
    let line = "sweep siege.toml --seeds 1,2 --variant capped:attacks.nova.max_targets=2 \
                --variant strong:attacks.nova.on_hit.0.damage=50 --variant strong:ticks=8";
    let folder = siege();
    let rows = &folder.fracas(&format!("{line} --json")).exits(0).json()["rows"];
    assert_eq!(column(rows, "/label"), json!(["base", "capped", "strong"]));
    assert_eq!(column(rows, "/deaths"), json!([12.0, 2.0, 12.0]));
    assert_eq!(column(rows, "/damage"), json!([1440.0, 360.0, 1200.0]));
    assert_eq!(column(rows, "/ticks_to_clear"), json!([16.0, null, 6.0]));
    assert_eq!(column(rows, "/costs/0/relative/samples"), json!([2, 2, 2]));
    folder.fracas(line).exits(0).prints("1,440").says("playing 0 points; 6 already in `sweep-");
}

#[test]
fn a_variant_is_compared_with_the_base_at_its_own_scale() {
    let line =
        "sweep siege.toml --scale 1,4 --threads 1,2 --variant weak:attacks.nova.max_targets=1";
    let folder = siege();
    let sweep = folder.fracas(&format!("{line} --json")).exits(0).json();
    assert_eq!(column(&sweep["rows"], "/base"), json!([0, 0, 2, 2, 0, 1, 2, 3]));
    let cost = |point: usize| sweep["points"][point]["result"]["cost"]["tick_ns"]["mean"].as_f64();
    assert_eq!(
        sweep["rows"][6]["costs"][0]["against_base"]["median"],
        cost(6).unwrap() / cost(2).unwrap()
    );
    folder.fracas(line).exits(0).prints("red 1").prints("undecided 1").prints("One seed gives no");
}

#[test]
fn a_point_is_the_run_with_the_same_flags() {
    let folder = siege();
    let point = &folder.fracas(MATRIX).exits(0).json()["points"][22]["result"];
    let line = "run siege.toml --seed 2 --scale 4 --index brute --json \
                --set attacks.nova.boxes.0.circle=2";
    let run = folder.fracas(line).exits(0).json();
    assert_eq!((&point["hash"], &point["work"]), (&run["hash"], &run["work"]));
}

#[test]
fn merged_shards_equal_the_whole() {
    let folder = siege();
    let whole = folder.fracas(&format!("{MATRIX} --out whole")).exits(0).json();
    for shard in 1..=5 {
        let ran = folder.fracas(&format!("{MATRIX} --shard {shard}/5 --out s{shard}")).exits(0);
        folder.write(&format!("s{shard}.json"), ran.stdout);
    }
    let merged = folder.fracas("merge s5 s1.json s2 s3.json s4 --json").exits(0).json();
    assert_eq!(merged["points"].as_array().unwrap().len(), 24);
    for field in ["/number", "/result/hash", "/result/work", "/result/damage"] {
        assert_eq!(column(&merged["points"], field), column(&whole["points"], field));
    }
    let faulty = folder.fracas("merge s1 s2 s3 s4 s4.json --json").exits(1);
    assert_eq!(faulty.json()["missing"], json!([4, 9, 14, 19]));
    assert_eq!(faulty.json()["repeated"], json!([3, 8, 13, 18, 23]));
    faulty.says("missing: point 4 (attacks.nova.boxes.0.circle=1 scale=1 index=brute, seed 2)");
}

#[test]
fn merge_keeps_cpus_apart_and_notices_divergence() {
    let folder = siege();
    folder.fracas("sweep siege.toml --seeds 1-3 --threads 1,2 --out all").exits(0);
    let edit = |pointer: &str, value: &str| {
        let mut point: Value = serde_json::from_str(&folder.read("all/point-1.json")).unwrap();
        *point.pointer_mut(pointer).unwrap() = value.into();
        folder.write("all/point-1.json", point.to_string());
    };
    edit("/machine/cpu", "~ another");
    let row = &folder.fracas("merge all --json").exits(0).json()["rows"][0];
    assert_eq!(
        (column(&row["costs"], "/tick_ns/p99/samples"), &row["seeds"]),
        (json!([2, 1]), &json!(3))
    );
    folder.fracas("merge all").prints("threads=1 on host 1").prints("host 1: ~ another");
    edit("/result/hash", "0");
    folder.fracas("merge all").exits(4).says("point 1 (threads=1, seed 2) ended with the hash 0");
}

#[test]
fn one_sweep_is_never_mixed_with_another() {
    let folder = siege();
    folder.fracas("sweep siege.toml --out a").exits(0);
    folder.fracas("sweep siege.toml --out a --scale 2").exits(2).says("`scales`");
    folder.fracas("merge a --csv a/point-0.json").exits(2).says("an input");
    folder.write("siege.toml", SIEGE.replace("damage = 30", "damage = 31"));
    folder.fracas("sweep siege.toml --out a").exits(2).says("`scenario_hash`");
    folder.fracas("sweep siege.toml --out b").exits(0);
    folder.fracas("merge a b").exits(2).says("not of the same sweep");
    folder.fracas("merge a/plan.json").exits(2).says("`kind` is not \"sweep\"");
    folder.write("b/point-0.json", r#"{ "kind": "sweep point", "format": 3 }"#);
    folder.fracas("merge b").exits(2).says("point-0.json`: its `format` is 3");
}

#[cfg(unix)]
#[test]
fn ctrl_c_loses_no_finished_point() {
    use std::process::{Command, Stdio};
    let folder = siege();
    // The second point would take hours.
    let line = "sweep siege.toml --vary ticks=30,1000000000 --out saved --csv all.csv";
    let words: Vec<_> = line.split(' ').collect();
    let mut child = folder.command(&words).stderr(Stdio::null()).spawn().unwrap();
    while !folder.path("saved/point-0.json").exists() {
        assert!(child.try_wait().unwrap().is_none());
        std::thread::sleep(std::time::Duration::from_millis(10));
    }
    let interrupt = format!("kill -INT {}", child.id());
    assert!(Command::new("sh").args(["-c", &interrupt]).status().unwrap().success());
    assert_eq!(child.wait().unwrap().code(), Some(130));
    assert_eq!(folder.names(), ["saved", "siege.toml"]);

    let saved = folder.read("saved/point-0.json");
    folder.fracas(&format!("{line} --shard 1/2")).exits(0).says("0 points; 1 already");
    assert_eq!(folder.read("saved/point-0.json"), saved);
}

#[test]
fn a_sweep_plays_only_the_points_that_are_not_saved() {
    let folder = siege();
    let line = "sweep siege.toml --seeds 1-4 --out saved --json";
    let first = folder.fracas(&format!("{line} --shard 2/2")).exits(0).json();
    let resumed = folder.fracas(line).exits(0).says("playing 2 points; 2 already").json();
    assert_eq!((&resumed["points"][3], &resumed["missing"]), (&first["points"][1], &json!([])));
    folder.fracas(&format!("{line} --fresh")).exits(0).says("playing 4 points");
}

#[test]
fn a_limit_stops_one_point_and_not_the_sweep() {
    let ran = siege().fracas("sweep siege.toml --vary limits.candidates=5,50 --json").exits(5);
    assert_eq!(column(&ran.json()["points"], "/result/work/deaths"), json!([null, 12]));
    ran.says("point 0 (limits.candidates=5, seed 0): tick 0: more than 5 candidates");
}

#[test]
fn names_stay_text_in_csv_and_svg() {
    let folder = siege();
    let line = "sweep siege.toml --scale 1,4 --variant =1+<b>&:ticks=9 --csv a.csv --svg a.svg";
    folder.fracas(line).exits(0);
    let (csv, svg) = (folder.read("a.csv"), folder.read("a.svg"));
    assert!(csv.lines().count() == 5 && csv.contains("\n2,\"'=1+<b>&\",1,"), "{csv}");
    assert!(svg.contains("=1+&lt;b&gt;&amp; scale=4") && !svg.contains("<b>"), "{svg}");
    assert!(svg.contains("<polyline") && !svg.contains("NaN"), "{svg}");
}

#[test]
fn bad_axes_are_refused_before_anything_is_played() {
    let folder = siege();
    for (flags, cause) in [
        ("--vary attacks.nova.max_targets=1,lots", "max_targets"),
        ("--vary attacks.nov.max_targets=1", "nova"),
        ("--vary ticks=1,,2", "empty"),
        ("--vary seed=1,2", "--seeds"),
        ("--vary ticks=1,2 --ticks 3", "--ticks"),
        ("--variant ticks=1", "a name"),
        ("--seeds 1-3,2", "repeat"),
        ("--seeds 0-18446744073709551615", "limit of 100000"),
        ("--scale 1,-1", "scale"),
        ("--cell-size 0", "above 0"),
        ("--shard 0/2", "I from 1"),
        ("--warmup 30", "no tick is left"),
    ] {
        folder.fracas(&format!("sweep siege.toml {flags}")).exits(2).says(cause);
        assert_eq!(folder.names(), ["siege.toml"], "{flags}");
    }
}

#[test]
fn format_1_can_be_read() {
    let fixtures = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures");
    for name in ["sweep-1", "sweep-1.json"] {
        let merged = Folder::new().fracas_with(&["merge", &format!("{fixtures}/{name}"), "--json"]);
        let rows = &merged.exits(0).json()["rows"];
        assert_eq!(column(rows, "/damage"), json!([30.0, 45.0]));
        assert_eq!(column(rows, "/outcomes"), json!([null, null]));
        assert_eq!(column(rows, "/costs/0/against_base"), column(rows, "/costs/0/relative"));
    }
}

#[test]
fn a_resumed_sweep_mends_what_a_crash_left_and_spares_a_living_draft() {
    let (folder, line) = (siege(), "sweep siege.toml --seeds 1-3 --out saved");
    folder.fracas(line).exits(0);
    folder.write("saved/point-0.json", "");
    folder.write("saved/point-2.json", [0; 512]);
    folder.write("saved/.fracas-killed", "{");
    let living = std::fs::File::create(folder.path("saved/.fracas-living")).unwrap();
    living.lock().unwrap();
    folder.fracas("merge saved").exits(1).says("2 points missing");
    folder.fracas(line).exits(0).says("point-0.json` is empty").says("playing 2 points; 1 already");
    folder.fracas("merge saved").exits(0);
    let remain =
        ["killed", "living"].map(|it| folder.path(&format!("saved/.fracas-{it}")).exists());
    assert_eq!(remain, [false, true]);
}
