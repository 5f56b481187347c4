//! A scenario's files and overrides as one tree of values. Knows few of its keys.

pub mod ancestry;
mod include;
mod map;
pub mod parse;
mod set;
mod size;
pub mod source;
mod tiled;
mod tree;
mod write;

pub use map::MapText;
pub use source::Source;
pub use tree::{Entries, TomlNode, TomlValue};

use super::overrides::Overrides;
use super::report::{Report, TextOrigin};
use crate::model::Model;
use xxhash_rust::xxh3::Xxh3;

pub struct Document {
    /// A table, without `format` and `include`.
    pub root: TomlNode,
    /// The root file's.
    pub format: u32,
    /// The root file's name without its extension.
    pub stem: String,
    /// `ticks` before any override: what expectations were written for.
    pub own_ticks: Option<TomlNode>,
    /// Absent too where the map could not be read.
    pub map: Option<MapText>,
}

/// The table of a text that is part of the program.
pub fn embedded(name: &str, text: &str, report: &Report) -> TomlNode {
    let start = report.add_origin(TextOrigin::other(name.to_owned(), text));
    TomlNode::new(TomlValue::Table(parse::file(start, report).unwrap_or_default()), start)
}

/// A value that is part of the program.
pub fn embedded_value(text: &str, report: &Report) -> TomlNode {
    let start = report.add_origin(TextOrigin::other("a default".to_owned(), text));
    parse::value_or_text(text, start, report).expect("it is neither huge nor deep")
}

impl Document {
    /// A file and all that it includes.
    pub fn read(path: &str, source: &dyn Source, report: &Report) -> Option<Self> {
        let (root, format) = include::merged(path, source, report)?;
        let own_ticks = root.entry("ticks").cloned();
        Some(Self { root, format, stem: source::stem(path).to_owned(), own_ticks, map: None })
    }

    /// Makes the overrides of those top-level keys that are `chosen`.
    pub fn apply(&mut self, overrides: &Overrides, chosen: fn(&str) -> bool, report: &Report) {
        for set in overrides.sets.iter().filter(|set| chosen(set::top_key(set))) {
            set::apply(&mut self.root, set, report);
        }
    }

    /// `path` is the root file's.
    pub fn take_map(&mut self, path: &str, source: &dyn Source, report: &Report) {
        self.map = map::take(&mut self.root, path, source, report);
    }

    /// The top-level `scale`, or 1 where that is absent or no number.
    pub fn own_scale(&self) -> f64 {
        match self.root.entries().and_then(|entries| entries.get("scale")).map(|node| &node.value) {
            Some(TomlValue::Decimal(scale)) => *scale,
            Some(TomlValue::Whole(scale)) => *scale as f64,
            _ => 1.0,
        }
    }

    /// `model` was compiled from it, with `scale` on top of the file's own.
    pub fn into_toml(self, model: &Model, scale: f64) -> String {
        let scale = scale * self.own_scale();
        write::text(self.root, model, scale)
    }

    /// `seed` is the one in force, wherever it came from.
    pub fn fingerprint(&self, seed: u64, scale: f64) -> u64 {
        const LEFT_OUT: [&str; 6] = ["name", "description", "seed", "ticks", "scale", "expect"];
        let mut hasher = Xxh3::new();
        hasher.update(&seed.to_le_bytes());
        hasher.update(&(scale * self.own_scale()).to_le_bytes());
        // Format 1's fingerprints are stored, and have no part for it.
        if self.format > 1 {
            hasher.update(&self.format.to_le_bytes());
        }
        let entries = self.root.entries().into_iter().flatten();
        let counted = entries.filter(|(key, _)| !LEFT_OUT.contains(&key.as_str()));
        tree::hash_entries(counted, &mut hasher);
        hasher.digest()
    }
}
