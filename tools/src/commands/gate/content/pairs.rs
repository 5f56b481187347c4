//! Finds the scenarios that the command line means, and loads both versions of each.

use super::committed::Committed;
use crate::commands::gate::args::Args;
use crate::commands::gate::git::absolute;
use crate::io::failure::Failure;
use crate::io::input::{cannot_read, decode};
use crate::io::loading::{Disk, Location};
use fracas_sim::{LoadError, Overrides, Scenario, Source};
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use walkdir::WalkDir;

/// At least one side is there.
pub struct Pair {
    pub name: String,
    /// Its name on the base's side.
    pub base_name: String,
    /// An error here is not the change's fault, and may be what it mends.
    pub base: Option<Result<Scenario, LoadError>>,
    pub head: Option<Scenario>,
}

/// Where one side's files are.
#[derive(Clone, Copy)]
enum Side<'a> {
    /// Where Git is in use, it says which files count.
    Disk {
        in_git: bool,
    },
    Commit(&'a Committed),
}

/// Scenarios by their paths from a folder.
type Found = BTreeMap<String, Result<Scenario, LoadError>>;

pub fn find(args: &Args, commit: Option<&Committed>) -> Result<Vec<Pair>, Failure> {
    let head = Side::Disk { in_git: commit.is_some() };
    let (base, overrides) = (commit.map_or(head, Side::Commit), args.overrides.overrides());
    let mut pairs: Vec<Pair> = Vec::new();
    let here = [".".to_owned()];
    for name in if args.scenarios.is_empty() { &here[..] } else { &args.scenarios } {
        let base_name = args.base_scenario.as_ref().unwrap_or(name);
        let sides = [(base, base_name.as_str()), (head, name.as_str())];
        let found = match sides.iter().any(|(side, path)| side.is_folder(path)) {
            true => in_folders(sides, &overrides)?,
            false => vec![named(sides, args.base_scenario.is_some(), &overrides)?],
        };
        for pair in found {
            if pairs.iter().all(|earlier| earlier.name != pair.name) {
                pairs.push(pair);
            }
        }
    }
    Ok(pairs)
}

fn named(
    [(base, base_name), (head, name)]: [(Side, &str); 2],
    needs_base: bool,
    overrides: &Overrides,
) -> Result<Pair, Failure> {
    if let Side::Commit(commit) = base {
        let is_built_in = matches!(Location::find(base_name), Ok(Location::BuiltIn(_)));
        if is_built_in || commit.revision.within(Path::new(base_name)).is_none() {
            return Err(Failure::bad_input(format!(
                "`{base_name}` is no file of this repository, so it has no earlier version; \
                 --base-scenario without --base-rev compares any two scenarios"
            )));
        }
    }
    let old = match needs_base || base.has(base_name)? {
        true => Some(base.load(base_name, overrides)?),
        false => None,
    };
    if let (true, Some(Err(error))) = (needs_base, &old) {
        return Err(Failure::bad_input(error.to_string().trim_start_matches("error: ")));
    }
    let is_gone = !needs_base && old.is_some() && !head.has(name)?;
    let head = if is_gone { None } else { Some(head.load(name, overrides)??) };
    Ok(Pair { name: name.to_owned(), base_name: base_name.to_owned(), base: old, head })
}

fn in_folders(sides: [(Side, &str); 2], overrides: &Overrides) -> Result<Vec<Pair>, Failure> {
    let [(base, base_folder), (head, folder)] = sides;
    if let Some((_, path)) = sides.iter().find(|(side, path)| side.has(path).unwrap_or(false)) {
        return Err(Failure::bad_input(format!("`{path}` is a file, and the other side a folder")));
    }
    let mut old = base.scenarios(base_folder, overrides)?;
    let mut new = head.scenarios(folder, overrides)?;
    let mut pairs = Vec::new();
    for file in BTreeSet::from_iter(old.keys().chain(new.keys()).cloned()) {
        let (name, base_name) = (join(folder, &file), join(base_folder, &file));
        let (base, mut now) = (old.remove(&file), new.remove(&file));
        // A slip can make a scenario look like none, and that must not pass for its removal.
        if now.is_none() && head.has(&name)? {
            let loaded = head.load(&name, overrides)?;
            now = Some(loaded).filter(|loaded| loaded.is_ok() || !is_part(&name, &pairs, &new));
        }
        pairs.push(Pair { name, base_name, base, head: now.transpose()? });
    }
    if pairs.is_empty() {
        return Err(Failure::bad_input(format!("`{folder}` holds no scenario that has units")));
    }
    Ok(pairs)
}

/// Whether one of the head's scenarios, paired already or not, includes the file.
fn is_part(path: &str, pairs: &[Pair], rest: &Found) -> bool {
    let mut all = pairs.iter().flat_map(|pair| &pair.head).chain(rest.values().flatten());
    all.any(|scenario| includes(scenario, path))
}

fn includes(scenario: &Scenario, path: &str) -> bool {
    let path = absolute(Path::new(path));
    scenario.files().skip(1).any(|(file, _)| absolute(Path::new(file)) == path)
}

fn join(folder: &str, file: &str) -> String {
    match folder.trim_end_matches(['/', '\\']) {
        "." => file.to_owned(),
        folder => format!("{folder}/{file}"),
    }
}

impl Side<'_> {
    fn is_folder(self, path: &str) -> bool {
        match self {
            Self::Disk { .. } => Path::new(path).is_dir(),
            Self::Commit(_) => self.files(path).is_ok_and(|files| !files.is_empty()),
        }
    }

    fn has(self, file: &str) -> Result<bool, Failure> {
        let path = Path::new(file);
        let Self::Commit(commit) = self else { return Ok(path.is_file()) };
        let bytes = commit.revision.within(path).map(|within| commit.bytes(&within)).transpose();
        Ok(bytes.map_err(|cause| cannot_read(path, cause))?.flatten().is_some())
    }

    fn load(self, name: &str, given: &Overrides) -> Result<Result<Scenario, LoadError>, Failure> {
        Ok(match self {
            Self::Disk { .. } => Location::find(name)?.load(given),
            Self::Commit(commit) => Scenario::load(name, commit, given),
        })
    }

    /// At any depth, by their paths from the folder.
    fn files(self, folder: &str) -> Result<Vec<String>, Failure> {
        let path = Path::new(folder);
        match self {
            Self::Commit(commit) => {
                let within = commit.revision.within(path);
                let within =
                    within.ok_or_else(|| cannot_read(path, "it is outside the repository"));
                let lead = within.map(|it| if it.is_empty() { it } else { it + "/" })?;
                let inner = commit.tree.iter().filter_map(|entry| entry.path.strip_prefix(&lead));
                Ok(inner.map(str::to_owned).collect())
            }
            Self::Disk { in_git: true } if !path.is_dir() => Ok(Vec::new()),
            Self::Disk { in_git: true } => {
                Committed::working_files(folder).map_err(|cause| cannot_read(path, cause))
            }
            Self::Disk { in_git: false } => {
                let name = |entry: walkdir::DirEntry| {
                    let inner = entry.path().strip_prefix(path).unwrap_or(entry.path());
                    inner.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
                };
                let names = WalkDir::new(path).into_iter().map(|entry| entry.map(name));
                names.collect::<Result<_, _>>().map_err(|cause| cannot_read(path, cause))
            }
        }
    }

    /// Libraries of definitions are left out, and so are parts that only load within another file.
    fn scenarios(self, folder: &str, overrides: &Overrides) -> Result<Found, Failure> {
        let source: &dyn Source = if let Self::Commit(commit) = self { commit } else { &Disk };
        let mut found = Found::new();
        for file in self.files(folder)? {
            let path = join(folder, &file);
            if file.to_lowercase().ends_with(".toml")
                && source.read(&path).is_ok_and(|bytes| looks_like_a_scenario(&bytes))
            {
                found.insert(file, Scenario::load(&path, source, overrides));
            }
        }
        let whole = Vec::from_iter(found.values().flatten().cloned());
        found.retain(|file, loaded| match loaded {
            Ok(scenario) => scenario.unit_count() > 0,
            Err(_) => !whole.iter().any(|scenario| includes(scenario, &join(folder, file))),
        });
        Ok(found)
    }
}

/// As against a `Cargo.toml`, a baseline or a file of budgets. It goes by the lines, so that a
/// scenario with a slip in it is reported and not passed over.
fn looks_like_a_scenario(bytes: &[u8]) -> bool {
    let text = decode(bytes).unwrap_or_else(|_| String::from_utf8_lossy(bytes).into_owned());
    let key = |line: &str| {
        let start = line.trim_start_matches([' ', '\t', '[', '"', '\'']);
        start.split(|c: char| !c.is_alphanumeric() && !"_-".contains(c)).next().map(str::to_owned)
    };
    let keys = BTreeSet::from_iter(text.split(['\n', '\r']).filter_map(key));
    keys.contains("format")
        && ["spawn", "include", "import"].iter().any(|key| keys.contains(*key))
        && !keys.contains("tool")
        && !keys.contains("package")
}
