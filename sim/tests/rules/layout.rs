//! No source file imports itself by way of others, and no folder imports from a later row.

use crate::imports::imports;
use crate::repository;
use std::collections::BTreeSet;

#[test]
fn the_command_is_layered() {
    check("tools/src", "main.rs", "io, outcomes, timing, pages, commands");
}

#[test]
fn the_library_is_layered() {
    let rows =
        "base, spatial nav brain, formula, model, load, rules, world, tick, watch, store, api";
    check("sim/src", "lib.rs", rows);
}

fn check(folder: &str, root: &str, rows: &str) {
    let read = |file: &str| {
        let path = format!("{folder}/{file}");
        repository::exists(&path).then(|| repository::text(&path))
    };
    let faults = faults(root, rows, &read);
    assert!(faults.is_empty(), "in {folder}:\n{}", faults.join("\n"));
}

fn faults(root: &str, rows: &str, read: &dyn Fn(&str) -> Option<String>) -> Vec<String> {
    let (imports, rows) = (imports(root, read), format!("{rows}, {root}"));
    let row = |file: &str| {
        let folder = file.split('/').next();
        let row = rows.split(", ").position(|row| row.split(' ').any(|it| Some(it) == folder));
        row.unwrap_or_else(|| panic!("{file} is in none of the rows"))
    };
    let mut faults = BTreeSet::new();
    for (file, imported) in &imports {
        let own = row(file);
        let later = imported.iter().filter(|other| row(other) > own);
        faults.extend(later.map(|other| format!("later row: {file} -> {other}")));
        if let Some(mut cycle) = pathfinding::prelude::bfs_loop(file, |it| imports[it].clone()) {
            cycle.pop();
            let first = (0..cycle.len()).min_by_key(|&nth| &cycle[nth]).unwrap();
            cycle.rotate_left(first);
            faults.insert(format!("cycle: {} -> {}", cycle.join(" -> "), cycle[0]));
        }
    }
    faults.into_iter().collect()
}

#[test]
fn faults_are_found_however_the_path_is_written() {
    let faults_with = |leaf: &str| {
        let files = [
            ("lib.rs", "mod high; mod low; pub use high::Top; pub use low::other::Other;"),
            ("high/mod.rs", "pub struct Top;"),
            ("low/mod.rs", "mod leaf; pub mod other; pub struct Low(leaf::Leaf);"),
            ("low/other.rs", "pub struct Other;"),
            ("low/leaf.rs", leaf),
        ];
        faults("lib.rs", "low, high", &|path| Some(files.iter().find(|it| it.0 == path)?.1.into()))
    };
    for leaf in ["use super::Low;", "use super::*;", "mod inner { type A = super::super::Low; }"] {
        assert_eq!(faults_with(leaf), ["cycle: low/leaf.rs -> low/mod.rs -> low/leaf.rs"]);
    }
    for leaf in ["use crate::{Other, Top};", "use crate::high::{self as up}; m!(up::Top);"] {
        assert_eq!(faults_with(leaf), ["later row: low/leaf.rs -> high/mod.rs"]);
    }
    for leaf in
        ["use crate::Other; // super::Low", "#[cfg(test)] mod tests { use super::super::*; }"]
    {
        assert_eq!(faults_with(leaf), [""; 0]);
    }
}
