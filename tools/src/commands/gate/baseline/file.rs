//! The baseline file: for each scenario, its hashes, its work and its budgets.

use super::budget::Budget;
use crate::commands::gate::case::Play;
use crate::commands::gate::exact::History;
use crate::commands::gate::program::Figures;
use crate::commands::gate::versioned;
use crate::io::failure::Failure;
use crate::io::input;
use crate::io::output::hex;
use serde::{Deserialize, Serialize};
use std::path::Path;

const FORMAT: u32 = 1;
const HASHES_IN_A_ROW: usize = 5;
const HEADER: &str = "\
# Written by `fracas gate --baseline FILE --update`, which keeps your edits to the budgets.
# `hashes` holds the state after each tick, and `work` the totals of the run.
";

#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Baseline {
    format: u32,
    #[serde(rename = "scenario", default)]
    pub entries: Vec<BaselineEntry>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct BaselineEntry {
    /// A built-in's name, or a path from the baseline's folder.
    pub name: String,
    /// Only for a built-in that was recorded in another format than 1.
    pub built_in_format: Option<u32>,
    hashes: Vec<HashRow>,
    #[serde(default)]
    pub options: Play,
    work: Figures,
    #[serde(default)]
    pub budget: Budget,
}

/// Several hashes in one string, which keeps the file short.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
struct HashRow(Vec<u64>);

impl TryFrom<String> for HashRow {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let hash = |word| u64::from_str_radix(word, 16).map_err(|_| format!("`{word}` is no hash"));
        text.split_whitespace().map(hash).collect::<Result<_, _>>().map(Self)
    }
}

impl From<HashRow> for String {
    fn from(row: HashRow) -> Self {
        row.0.into_iter().map(hex).collect::<Vec<_>>().join(" ")
    }
}

impl BaselineEntry {
    pub fn new(
        name: &str,
        (options, built_in_format): (Play, Option<u32>),
        history: &History,
        budget: Budget,
    ) -> Self {
        let hashes =
            history.hashes.chunks(HASHES_IN_A_ROW).map(|row| HashRow(row.to_vec())).collect();
        Self {
            name: name.to_owned(),
            built_in_format,
            hashes,
            options,
            work: history.totals.clone(),
            budget,
        }
    }

    pub fn history(&self) -> History {
        let hashes = self.hashes.iter().flat_map(|row| &row.0).copied().collect();
        History { hashes, totals: self.work.clone(), ..History::default() }
    }
}

impl Baseline {
    pub fn empty() -> Self {
        Self { format: FORMAT, entries: Vec::new() }
    }

    pub fn read(path: &Path) -> Result<Self, Failure> {
        Self::parse(&input::read_text(path)?).map_err(|cause| input::cannot_read(path, cause))
    }

    fn parse(text: &str) -> Result<Self, String> {
        let baseline: Self = versioned::parse(text, FORMAT)?;
        let names = baseline.entries.iter().map(|entry| &entry.name);
        match crate::commands::gate::case::repeated(names) {
            Some(name) => Err(format!("it lists `{name}` twice")),
            None => Ok(baseline),
        }
    }

    pub fn entry(&self, name: &str) -> Option<&BaselineEntry> {
        self.entries.iter().find(|entry| entry.name == name)
    }

    pub fn put(&mut self, entry: BaselineEntry) {
        match self.entries.iter_mut().find(|old| old.name == entry.name) {
            Some(old) => *old = entry,
            None => self.entries.push(entry),
        }
    }

    pub fn text(&self) -> Result<String, Failure> {
        Ok(HEADER.to_owned() + &toml::to_string_pretty(self).map_err(Failure::bad_input)?)
    }
}
