//! `outcomes`.

use crate::determinism::with_brawl;
use crate::support::Folder;
use serde_json::{Value, json};
use std::collections::BTreeMap;

/// On ticks 0, 5, 10 and 15 a nova takes 30 of each foe's 100 health, and chills it for 2 ticks. The
/// mage is hurt once, and mends 1 on every tenth tick.
const SIEGE: &str = r#"format = 1
ticks = 40
tick_rate = 10
spawn = [
  { unit = "mage", faction = "red", name = "mage" },
  { unit = "foe", faction = "blue", count = 12, area = [4, 4] },
  { unit = "foe", faction = "neutral", at = [50, 0] },
]
script = [{ tick = 0, unit = "mage", target = "mage", do = [{ damage = 50 }] }]
units.foe = {}
units.mage = { idle = "cast", buffs = ["mending"] }
actions.cast = { frames = 5, windows = [{ frames = [0, 0], attack = "nova" }] }
attacks.nova = { boxes = [{ circle = 3 }], on_hit = [{ damage = 30 }, { buff = "chill" }] }
buffs.chill = { duration = 2 }
buffs.mending = { period = 10, on_pulse = [{ heal = 1 }] }
"#;

/// Four of each side stand in one spot, and strike at random.
const MIRROR: &str = r#"format = 1
ticks = 200
spawn = [
  { unit = "fighter", faction = "red", count = 4, area = [1, 1], frame = "random" },
  { unit = "fighter", faction = "blue", count = 4, area = [1, 1], frame = "random" },
]
units.fighter = { idle = "swing", attributes = { evasion = 0.5, crit_chance = 0.3 } }
actions.swing = { frames = 4, windows = [{ frames = [0, 0], attack = "swing" }] }
attacks.swing = { boxes = [{ circle = 3 }], max_targets = 1, on_hit = [{ damage = 25 }] }
"#;

fn folder_with(text: &str) -> Folder {
    let folder = Folder::new();
    folder.write("fight.toml", text);
    folder
}

fn items(list: &Value) -> &[Value] {
    list.as_array().unwrap()
}

#[track_caller]
fn row<'a>(list: &'a Value, key: &str, name: &str) -> &'a Value {
    items(list).iter().find(|row| row[key] == name).unwrap()
}

#[test]
fn each_figure_follows_from_the_rules() {
    let folder = folder_with(SIEGE);
    let found = folder.fracas("outcomes fight.toml --seeds 1,2 --json").exits(0).json();
    let [red, blue] = ["red", "blue"].map(|name| row(&found["factions"], "faction", name));
    assert_eq!(
        json!([red["wins"], blue["wins"], found["draws"], found["undecided"]]),
        json!([2, 0, 0, 0])
    );
    assert_eq!(json!([red["survivors"], blue["survivors"]]), json!([1.0, 0.0]));
    assert_eq!(json!([found["seconds_to_clear"]["median"], found["seconds"]]), json!([1.6, 3.2]));

    let nova = row(&found["skills"], "name", "nova");
    let dealt = |damage: f64, overkill: f64, kills: f64| json!({ "damage": damage, "overkill": overkill, "healing": 0.0, "kills": kills });
    assert_eq!(nova["total"], dealt(2400.0, 480.0, 24.0));
    assert_eq!(nova["per_second"], dealt(750.0, 150.0, 7.5));
    // It pulses on ticks 9, 19, 29 and 39, of which only the first is in the fight.
    let mending = row(&found["skills"], "name", "mending");
    assert_eq!(
        json!([mending["total"]["healing"], mending["per_second"]["healing"]]),
        json!([8.0, 0.625])
    );

    assert_eq!(row(&found["units"], "faction", "blue")["seconds_to_kill"], 1.5);
    assert_eq!(row(&found["buffs"], "buff", "chill")["uptime"], 6.0 / 15.0);
    assert_eq!(row(&found["buffs"], "buff", "mending")["uptime"], 1.0);
}

#[test]
fn the_totals_are_the_sums_of_the_events() {
    let folder = with_brawl();
    for fight in
        ["brawl.toml", "gauntlet --scale 0.002 --ticks 150", "horde --scale 0.05 --ticks 150"]
    {
        folder.fracas(&format!("run {fight} --seed 7 --events events")).exits(0);
        let (mut units, mut sums) = (BTreeMap::new(), BTreeMap::<String, f64>::new());
        for event in folder.json_lines("events") {
            let number = |key: &str| event[key].as_f64().unwrap();
            let figures = match event["event"].as_str().unwrap() {
                "spawn" => {
                    units.insert(event["target"].as_u64(), event);
                    continue;
                }
                "damage" => vec![
                    ("damage", number("amount") - number("overkill")),
                    ("overkill", number("overkill")),
                ],
                "heal" => vec![("healing", number("amount"))],
                "death" if event["from"] != "lifetime" => vec![("kills", 1.0)],
                _ => continue,
            };
            let Value::Object(source) = &units[&event["source"].as_u64()] else { unreachable!() };
            let kind = match event["from"].as_str().unwrap() {
                "hit" | "end" => "attack",
                "pulse" => "buff",
                "window" => "action",
                other => other,
            };
            let skill =
                format!("{} {}", json!(kind), json!(event["name"].as_str().unwrap_or(kind)));
            for (figure, amount) in figures.into_iter().filter(|it| it.1 != 0.0) {
                for part in [
                    "null null null".into(),
                    format!("{} null null", source["unit"]),
                    format!("null {skill}"),
                ] {
                    *sums.entry(format!("{} {part} {figure}", source["faction"])).or_default() +=
                        amount;
                }
            }
        }
        let found = folder.fracas(&format!("outcomes {fight} --seed 7 --json")).exits(0).json();
        let mut totals = BTreeMap::new();
        for row in ["factions", "units", "skills"].iter().flat_map(|list| items(&found[list])) {
            let name =
                ["faction", "unit", "kind", "name"].map(|key| row[key].to_string()).join(" ");
            for (figure, total) in
                row["total"].as_object().unwrap().iter().filter(|it| *it.1 != 0.0)
            {
                totals.insert(format!("{name} {figure}"), total.as_f64().unwrap());
            }
        }
        assert!(totals.len() >= 9, "{fight}: {totals:?}");
        assert_eq!(totals, sums, "{fight}");
    }
}

#[test]
fn casts_that_a_pool_cannot_pay_for_are_counted() {
    // It pays for the casts of ticks 0 and 4, and for none of those of ticks 8 and 12.
    let folder = folder_with(
        r#"format = 1
        ticks = 20
        tick_rate = 10
        spawn = [{ name = "mage", unit = "mage", faction = "red" }]
        script = [
          { tick = 0, unit = "mage", action = "cast" },
          { tick = 4, unit = "mage", action = "cast" },
          { tick = 8, unit = "mage", action = "cast" },
          { tick = 12, unit = "mage", action = "cast" },
        ]
        pools.mana = { max = 25 }
        units.mage = { pools = ["mana"], actions = ["cast"] }
        actions.cast = { frames = 2, cost = { mana = 10 } }
        "#,
    );
    let found = folder.fracas("outcomes fight.toml --seeds 1-3 --json").exits(0).json();
    let row = json!({
        "faction": "red", "unit": "mage", "action": "cast", "pool": "mana", "total": 6, "per_second": 1.0,
    });
    assert_eq!(found["refused"], json!([row]));
    folder.fracas("outcomes fight.toml").exits(0).prints("refused/s");
}

#[test]
fn equal_armies_split_within_the_interval_and_a_larger_one_wins() {
    let folder = folder_with(MIRROR);
    let line = "outcomes fight.toml --seeds 1-200";
    let found = folder.fracas(&format!("{line} --json --threads 3")).exits(0).json();
    let even = (200.0 - found["draws"].as_f64().unwrap()) / 400.0;
    for faction in items(&found["factions"]) {
        let [low, high] = ["low", "high"].map(|end| faction["win_rate"][end].as_f64().unwrap());
        assert!((low..high).contains(&even) && high - low < 0.14, "{faction}");
    }
    assert_eq!(found, folder.fracas(&format!("{line} --json --threads 1")).json());
    folder.fracas(line).exits(0).prints("no clear difference");
    folder.fracas("outcomes fight.toml --set spawn.1.count=7").prints("blue wins more often");
}

#[test]
fn a_fight_may_be_drawn_undecided_or_taken_up_again() {
    let folder = folder_with(SIEGE);
    let ends = |flags: &str| {
        let found =
            folder.fracas(&format!("outcomes fight.toml --seed 1 --json {flags}")).exits(0).json();
        json!([
            found["runs"][0]["winner"],
            found["runs"][0]["ticks_to_clear"],
            found["draws"],
            found["undecided"]
        ])
    };
    assert_eq!(ends("--ticks 15"), json!([null, null, 0, 1]));
    assert_eq!(
        ends("--set script.0.tick=15 --set script.0.do.0.damage=500"),
        json!([null, 16, 1, 0])
    );
    let second_wave = "--set spawn.2={unit='foe',faction='blue',tick=20}";
    assert_eq!(ends(second_wave), json!(["red", 36, 0, 0]));
}

#[test]
fn the_csv_has_every_row_and_keeps_names_as_text() {
    let folder = folder_with(&SIEGE.replace("\"red\"", "\"=red\""));
    folder.fracas("outcomes fight.toml --seeds 1,2 --csv all.csv").exits(0).prints("attack `nova`");
    let rows = csv::Reader::from_path(folder.path("all.csv")).unwrap().into_deserialize();
    let rows: Vec<BTreeMap<String, String>> = rows.map(Result::unwrap).collect();
    assert_eq!(rows.len(), 1 + 3 + 3 + 3 + 2);
    let nova = rows.iter().find(|row| row["name"] == "nova").unwrap();
    assert_eq!(
        [&nova["faction"], &nova["damage_per_second"], &nova["kills"]],
        ["'=red", "750", "24"]
    );
}

#[test]
fn what_has_no_outcome_is_refused() {
    let folder = folder_with(SIEGE);
    for (flags, code, cause) in [
        ("--ticks 0", 2, "no ticks"),
        ("--seeds 1-3,2", 2, "repeat"),
        ("--seeds 0-18446744073709551615", 2, "limit of 100,000"),
        ("--seeds 1-3 --seed 4", 2, "cannot be used"),
        ("--seeds 3,4 --set limits.candidates=1 --csv a.csv", 5, "seed 3: tick 0"),
    ] {
        folder.fracas(&format!("outcomes fight.toml {flags}")).exits(code).says(cause);
    }
    assert_eq!(folder.names(), ["fight.toml"]);
}

#[test]
fn a_sweeps_shards_add_up_to_the_same_outcomes() {
    let folder = folder_with(MIRROR);
    for shard in 1..=3 {
        folder
            .fracas(&format!("sweep fight.toml --seeds 1-8 --shard {shard}/3 --out s{shard}"))
            .exits(0);
    }
    let merged = folder.fracas("merge s3 s1 s2 --json").exits(0).json();
    let whole = folder.fracas("outcomes fight.toml --seeds 1-8 --json").exits(0).json();
    for (field, value) in merged["rows"][0]["outcomes"].as_object().unwrap() {
        assert_eq!(*value, whole[field], "{field}");
    }
    folder
        .fracas("merge s1 s2 s3")
        .prints(&format!("red {}", row(&whole["factions"], "faction", "red")["wins"]));
}
