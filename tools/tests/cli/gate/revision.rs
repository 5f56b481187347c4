//! `--base-rev` builds elsewhere and cleans up.

use super::mocks::FRACAS;
use super::processes::{assert_all_ended, interrupt};
use crate::support::{Folder, NOVA, Ran};

/// `base` is committed, and then replaced by a slower program that is not.
fn repository() -> Folder {
    let folder = Folder::with_mocks("ai=2000");
    folder.write(".gitignore", "pids\n");
    for line in ["init -q", "add base", "commit -qm first", "add nova.toml"] {
        folder.git(line);
    }
    folder.write("base", folder.read("head"));
    folder
}

fn condition(folder: &Folder) -> [String; 3] {
    ["status --short", "worktree list", "branch"].map(|line| folder.git(line))
}

fn gate<'a>(revision: &'a str, command: &'a str) -> Vec<&'a str> {
    let fixed = ["gate", "level", "--head=head", "--built=game", "--json"];
    [&fixed[..], &["--base-rev", revision, "--build-command", command]].concat()
}

#[test]
fn the_revision_is_built_and_the_users_tree_is_left_alone() {
    let folder = repository();
    let before = condition(&folder);
    let report = folder.fracas_with(&gate("HEAD", "echo building; cp base game")).exits(1).json();
    let reproduce = report["scenarios"][0]["reproduce"].as_str().unwrap();
    assert!(reproduce.contains(folder.git("rev-parse HEAD").trim()), "{reproduce}");
    folder.fracas_with(&gate("HEAD", "exit 3")).exits(2).says("`exit 3` failed");
    folder.fracas_with(&gate("HEAD", "true")).exits(2).says("made no `game`");
    folder.fracas_with(&gate("nowhere", "true")).exits(2).says("cannot check out `nowhere`");
    assert_eq!(condition(&folder), before);
}

#[test]
fn a_signal_during_the_build_removes_the_worktree() {
    let folder = repository();
    let (before, pids) = (condition(&folder), folder.path("pids"));
    let build = format!("sleep 600 & echo $! > new; mv new '{}'; wait", pids.display());
    // Tests that run under `nohup` pass that on.
    let mut probe = std::process::Command::new("sh");
    let is_heeded = !probe.args(["-c", "kill -s HUP $$"]).status().unwrap().success();
    let hangup = (cfg!(target_os = "linux") && is_heeded).then_some(("HUP", None));
    for (signal, code) in [("INT", Some(130))].into_iter().chain(hangup) {
        assert_eq!(interrupt(&folder, &gate("HEAD", &build), signal), code);
        assert_all_ended(&folder);
        assert_eq!(condition(&folder), before);
        std::fs::remove_file(&pids).unwrap();
    }
}

/// The base is this build, with the revision's files.
fn gate_files(folder: &Folder, more: &str) -> Ran {
    let build = format!("ln -s '{FRACAS}' game");
    let line = "gate --base-rev HEAD --built game --json --time-limit 1ns --build-command";
    let words = line.split(' ').chain([build.as_str()]).chain(more.split(' '));
    folder.fracas_with(&Vec::from_iter(words))
}

#[test]
fn each_side_plays_its_own_files_and_a_new_or_gone_one_is_told() {
    let folder = Folder::with_nova();
    folder.write("old.toml", NOVA);
    folder.commit();
    std::fs::rename(folder.path("old.toml"), folder.path("new.toml")).unwrap();
    folder.write("nova.toml", NOVA.replace("damage = 30", "damage = 31"));
    let report = gate_files(&folder, "new.toml old.toml nova.toml").exits(4).json();
    let told = |at: usize| ["only_in", "verdict"].map(|it| report["scenarios"][at][it].as_str());
    assert_eq!(told(0), [Some("head"), Some("pass")]);
    assert_eq!(told(1), [Some("base"), Some("pass")]);
    assert_eq!(told(2), [None, Some("outcome_changed")]);
    gate_files(&folder, "nowhere.toml").exits(2).says("nowhere.toml");
}

#[test]
fn a_name_that_only_the_head_knows_is_new() {
    let folder = Folder::with_mocks("");
    let lacking = "[ $rest = cave ] && echo 'error no cave' || echo ready 20";
    folder.script("base", &super::mocks::mock_text("").replace("echo ready 20", lacking));
    folder.commit();
    let mut line = gate("HEAD", "cp base game");
    line.push("cave");
    let report = folder.fracas_with(&line).exits(0).json();
    assert!(report["scenarios"][0]["timing"].is_object());
    assert_eq!(report["scenarios"][1]["only_in"], "head");
}

#[test]
fn the_base_has_its_submodules_at_their_commits() {
    let (folder, library) = (Folder::with_mocks(""), Folder::with_mocks(""));
    library.commit();
    folder.git("init -q");
    folder.git(&format!("submodule -q add {} library", library.path("").display()));
    folder.commit();
    folder.script("library/base", "exit 1");
    folder.git("-C library commit -qam broken");
    let before = condition(&folder);
    folder.fracas_with(&gate("HEAD", "cp library/base game")).exits(0);
    assert_eq!(condition(&folder), before);
    assert_eq!(folder.git("-C library worktree list").lines().count(), 1);
}

#[test]
fn cargo_builds_the_base_with_the_configuration_that_is_not_committed() {
    let folder = Folder::with_mocks("");
    folder.write("Cargo.toml", "package = { name = 'game', edition = '2021' }");
    folder.write("src/main.rs", r#"fn main() { panic!(env!("FLAVOR")) }"#);
    folder.commit();
    folder.write(".cargo/config.toml", "env.FLAVOR = 'built with the flavor'");
    let ran = folder.fracas("gate level --base-rev HEAD --head head --bin game");
    ran.exits(2).says("cargo build --release --bin game").says("built with the flavor");
}

#[test]
fn a_build_that_waits_for_the_terminal_is_an_error() {
    // What the kernel does to a background group that reads the terminal. An orphan may ignore TTIN.
    let ran = repository().fracas_with(&gate("HEAD", "kill -s STOP 0"));
    ran.exits(2).says("wants the terminal, as for a password");
}

#[test]
fn more_work_names_the_definitions() {
    let folder = Folder::with_nova();
    let far = r#"{ unit = "dummy", faction = "blue", at = [90, 0], count = 20, area = [9, 9] },"#;
    let fight = NOVA.replace("spawn = [", &format!("spawn = [{far}"));
    folder.write(
        "nova.toml",
        fight.replace("s.nova", "s.'a b=c'").replace("h = \"nova", "h = \"a b=c"),
    );
    // The same fight, with every unit tested.
    folder.script("head", &format!("(echo option index brute; cat) | '{FRACAS}' \"$@\""));
    let ran =
        folder.fracas(&format!("gate --base {FRACAS} --head head nova.toml --time-limit 1ns"));
    ran.exits(1).prints("attack `a b=c` (nova.toml:10): tested 1 -> 21");
}
