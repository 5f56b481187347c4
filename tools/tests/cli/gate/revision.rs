//! `--base-rev` builds elsewhere and cleans up.

use super::processes::{assert_all_ended, interrupt};
use crate::support::{Folder, Ran};
use std::process::Command;

fn git(folder: &Folder, line: &str) -> String {
    let mut git = Command::new("git");
    git.env_clear().env("PATH", std::env::var_os("PATH").unwrap()).current_dir(folder.path(""));
    git.args(["-c", "user.name=test", "-c", "user.email=test@example.invalid"]);
    Ran::from(git.args(line.split(' ')).output().unwrap()).exits(0).stdout
}

/// `base` is committed, and then replaced by a slower program that is not.
fn repository() -> Folder {
    let folder = Folder::with_mocks("ai=2000");
    folder.write(".gitignore", "pids\n");
    for line in ["init -q", "add base", "commit -qm first", "add nova.toml"] {
        git(&folder, line);
    }
    folder.write("base", folder.read("head"));
    folder
}

fn condition(folder: &Folder) -> [String; 3] {
    ["status --short", "worktree list", "branch"].map(|line| git(folder, line))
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
    assert!(reproduce.contains(git(&folder, "rev-parse HEAD").trim()), "{reproduce}");
    folder.fracas_with(&gate("HEAD", "exit 3")).exits(2).says("`exit 3` failed");
    folder.fracas_with(&gate("HEAD", "true")).exits(2).says("made no `game`");
    folder.fracas_with(&gate("nowhere", "true")).exits(2).says("cannot check out `nowhere`");
    assert_eq!(condition(&folder), before);
}

#[test]
fn ctrl_c_during_the_build_removes_the_worktree() {
    let folder = repository();
    let (before, pids) = (condition(&folder), folder.path("pids"));
    let build = format!("sleep 600 & echo $! > new; mv new '{}'; wait", pids.display());
    assert_eq!(interrupt(&folder, &gate("HEAD", &build), "INT"), Some(130));
    assert_all_ended(&folder);
    assert_eq!(condition(&folder), before);
}
