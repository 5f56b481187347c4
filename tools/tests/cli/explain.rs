//! `fracas explain`, and the limit that stops a runaway.

use crate::support::Folder;
use serde_json::json;

const LATE: &str = "--set spawn.1.tick=2 --set script.0.tick=2";

#[test]
fn a_hit_is_explained_as_text_and_as_json() {
    let folder = Folder::with_nova();
    let text = folder.fracas("explain nova.toml --tick 0 --target foe").exits(0);
    text.prints("mage's `nova`: hit: a box touches").prints("Health 100 -> 70");
    let document = folder.fracas("explain nova.toml --tick 0 --target 1 --json").exits(0).json();
    let contact = &document["contacts"][0];
    let fixed =
        json!([contact["attack"], contact["source"], contact["outcome"], contact["reason"]]);
    assert_eq!(fixed, json!(["nova", 0, "hit", "a box touches the hurtbox"]));
    assert_eq!(contact["blows"][0]["amount"], 30.0);
}

#[test]
fn a_near_miss_has_its_distance() {
    let line = "explain nova.toml --tick 0 --target foe --json --set spawn.1.at=[3,0]";
    let document = Folder::with_nova().fracas(line).exits(0).json();
    assert_eq!(document["contacts"][0]["outcome"], "missed");
    assert_eq!(document["contacts"][0]["distance"], 0.5);
}

#[test]
fn a_unit_is_found_by_name_on_its_spawn_tick() {
    let line = format!("explain nova.toml --tick 2 --target foe {LATE}");
    Folder::with_nova().fracas(&line).exits(0).prints("Health 100 -> 70");
}

#[test]
fn a_unit_or_a_tick_that_is_not_there_is_bad_input() {
    let folder = Folder::with_nova();
    let explain = |rest: &str| folder.fracas(&format!("explain nova.toml {rest}")).exits(2);
    explain("--tick 0 --target fo").says("the nearest name is `foe`");
    explain("--tick 0 --target 2").says("unit 2 has not spawned by tick 0");
    explain(&format!("--tick 1 --target foe {LATE}")).says("it spawns on tick 2");
    explain("--tick 5 --target foe").says("there is no tick 5");
}

#[test]
fn a_runaway_ends_with_exit_5_and_names_the_tick_and_the_chain() {
    let folder = Folder::with_nova();
    let echo = "attacks.nova.on_hit=[{launch='nova',count=10}]";
    for command in ["run nova.toml", "explain nova.toml --tick 4 --target foe"] {
        let ran = folder.fracas(&format!("{command} --set {echo} --set limits.instances=500"));
        ran.exits(5).says("tick 2: more than 500 instances").says("attack `nova` -> attack `nova`");
    }
}
