use crate::support::{Folder, NOVA};
use serde_json::json;

#[test]
fn every_error_is_shown() {
    let folder = Folder::new();
    let faults: String = (0..60).map(|n| format!("units.u{n} = {{ radios = 1 }}\n")).collect();
    folder.write("bad.toml", format!("format = 1\n{faults}"));
    folder.fracas("check bad.toml").exits(2).says("bad.toml:2:").says("bad.toml:61:");
    let document = folder.fracas("check bad.toml --json").exits(2).json();
    assert_eq!(json!([document["ok"], document["errors"][59]["line"]]), json!([false, 61]));
}

#[test]
fn only_check_warns_of_unused_definitions() {
    let folder = Folder::new();
    folder.write("spare.toml", format!("{NOVA}buffs.spare = {{}}\n"));
    folder.fracas("check spare.toml").exits(0).prints("1 warning").says("`spare`");
    assert_eq!(folder.fracas("check spare.toml --json").exits(0).json()["warnings"][0]["line"], 11);
    assert_eq!(folder.fracas("run spare.toml").exits(0).stderr, "");
}

#[test]
fn only_check_warns_of_the_faults_of_format_1() {
    let folder = Folder::new();
    let case = include_str!("../../../scenarios/rules/effects/pull-stops-at-the-puller.toml");
    folder.write("old.toml", case.replace("format = 2", "format = 1"));
    folder.fracas("check old.toml").exits(0).prints("1 warning").says("rules.pulls");
    let document = folder.fracas("check old.toml --json").exits(0).json();
    assert_eq!(json!([document["ok"], document["warnings"][0]["line"]]), json!([true, 18]));
    folder.fracas("check old.toml --set rules.pulls=overshoot").exits(0).prints("0 warnings");
    assert!(!folder.fracas("run old.toml").exits(0).stderr.contains("format"));
}

#[test]
fn a_missing_file_has_a_document_too() {
    let document = Folder::new().fracas("check absent --json").exits(2).json();
    assert_eq!(document["errors"][0]["file"], "absent");
}

#[test]
fn every_built_in_is_listed_and_described() {
    let listed = Folder::new().fracas("list --json").exits(0).json();
    let listed = listed.as_array().unwrap();
    assert!(
        listed.iter().map(|entry| entry["name"].as_str().unwrap()).eq(fracas_scenarios::names())
    );
    assert!(listed.iter().all(|entry| entry["description"] != ""));
}

#[test]
fn a_fraction_that_looks_like_a_percentage_is_shown_as_typed() {
    let line = "check nova.toml --set units.dummy.attributes.crit_chance=1.1";
    Folder::with_nova().fracas(line).exits(0).says("so this is 110%;");
}
