//! `hunt`.

use crate::support::Folder;
use serde_json::json;

/// The bomb goes off on tick 7. The worst case is the one in which it stands amid both packs.
const AMBUSH: &str = r#"format = 1
include = ["rules.toml"]
ticks = 12
world.bounds = [[-500, -500], [500, 500]]
spawn = [
  { name = "bomb", unit = "dummy", faction = "red" },
  { unit = "dummy", faction = "blue", count = 10, at = [300, 300], area = [2, 2] },
  { unit = "dummy", faction = "blue", count = 20, at = [-400, 100], area = [2, 2] },
]
script = [{ tick = 7, unit = "bomb", do = [{ launch = "blast" }] }]
expect = [{ unit = "bomb", position = [0, 0] }]
"#;

const RULES: &str = r#"format = 1
units.dummy = {}
attacks.blast = { boxes = [{ circle = 1 }], on_hit = [{ damage = 30 }] }
"#;

const HUNT: &str = "hunt ambush.toml --set attacks.blast.boxes.0.circle=4 --out worst.toml --json";

fn ambush() -> Folder {
    let folder = Folder::new();
    folder.write("ambush.toml", AMBUSH);
    folder.write("rules.toml", RULES);
    folder
}

#[test]
fn the_planted_case_is_found_and_its_file_stands_alone() {
    let folder = ambush();
    let hunt = folder.fracas(&format!("{HUNT} --scale 2")).exits(0).json();
    assert_eq!(hunt["original"]["counts"]["hits"], 0);
    assert!(hunt["worst"]["tick"] == 7 && hunt["worst"]["counts"]["hits"] == 60, "{hunt}");
    assert_eq!(folder.fracas(&format!("{HUNT} --scale 2 --threads 1")).json(), hunt);

    let elsewhere = Folder::new();
    elsewhere.write("worst.toml", folder.read("worst.toml"));
    let profile = elsewhere.fracas("profile worst.toml --json").exits(0).json();
    assert_eq!((&profile["hash"], &profile["ticks"]), (&hunt["hash"], &json!(8)));
    assert_eq!(profile["heaviest_ticks"][0]["counts"], hunt["worst"]["counts"]);
}

#[test]
fn kept_entries_stay_where_they_are() {
    let folder = ambush();
    let hunt = folder.fracas(&format!("{HUNT} --keep bomb --keep 2")).exits(0).json();
    assert!(hunt["worst"]["counts"]["hits"] == 10 && hunt["moves"][1].is_null(), "{hunt}");
    folder.fracas(&format!("{HUNT} --keep 3")).exits(2).says("no spawn has that name or number");
    folder.fracas("hunt ambush.toml --out rules.toml").exits(2).says("an input");
}

#[test]
fn seeds_alone_can_be_searched() {
    let line = "hunt yardstick --scale 0.001 --seed 2 --ticks 3 --only-seeds --tries 20 --json";
    let hunt = Folder::new().fracas(line).exits(0).json();
    assert!(hunt["worst"]["effort"].as_u64() > hunt["original"]["effort"].as_u64());
    assert!(hunt["moves"] == json!([]) && hunt["seed"] != 2);
}

#[test]
fn a_runaway_ends_the_hunt_and_is_written_down() {
    let folder = ambush();
    folder.fracas(&format!("{HUNT} --set limits.candidates=25")).exits(5);
    folder.fracas("run worst.toml").exits(5).says("tick 7: more than 25 candidates");
}
