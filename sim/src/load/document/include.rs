//! Reads a file and all that it includes, and merges them.

use super::source::{self, Source};
use super::tree::{Entries, TomlNode, TomlValue};
use super::{parse, size};
use crate::load::report::{Report, Span, quoted};
use std::collections::BTreeSet;
use std::collections::btree_map::Entry;

const DEEPEST_INCLUDE: usize = 64;
const MOST_FILES: usize = 10_000;
const MOST_BYTES: usize = 256 << 20;

/// The one table of all the files and the root file's format, unless one of them cannot be read.
pub fn merged(path: &str, source: &dyn Source, report: &Report) -> Option<(TomlNode, u32)> {
    let start = source::read(source, path, None, report)?;
    let mut walk = IncludeWalk {
        source,
        report,
        open: Vec::new(),
        seen: BTreeSet::new(),
        bytes: 0,
        tables: 0,
        included: Vec::new(),
        complete: true,
    };
    let (root, format) = walk.visit(source::normalize(path), start).filter(|_| walk.complete)?;

    let overridden = ["seed", "ticks"].into_iter().filter(|key| root.contains_key(*key));
    let ignored: Vec<_> = overridden.chain(["name", "description"]).collect();
    let mut all = Entries::new();
    for mut file in walk.included {
        file.retain(|key, _| !ignored.contains(&key.as_str()));
        merge(&mut all, file, report);
    }
    merge(&mut all, root, report);
    Some((TomlNode::new(TomlValue::Table(all), start), format))
}

struct IncludeWalk<'a> {
    source: &'a dyn Source,
    report: &'a Report,
    /// The chain of files from the root to the one being read.
    open: Vec<String>,
    seen: BTreeSet<String>,
    bytes: usize,
    tables: usize,
    /// Each file after those that it includes.
    included: Vec<Entries>,
    complete: bool,
}

impl IncludeWalk<'_> {
    /// Takes in the files that this one includes, and returns its own entries and its format.
    fn visit(&mut self, path: String, start: Span) -> Option<(Entries, u32)> {
        self.bytes += self.report.origin(start).text.len();
        if self.bytes > MOST_BYTES {
            self.report.error(start, too_much());
            return None;
        }
        size::admits(start, &mut self.tables, self.report).then_some(())?;
        let mut entries = parse::file(start, self.report)?;
        let format = read_format(entries.remove("format"), start, self.report)?;
        self.open.push(path);
        match entries.remove("include") {
            Some(TomlNode { value: TomlValue::List(items), .. }) => {
                for item in &items {
                    self.complete &= self.include(item).is_some();
                }
            }
            Some(other) => {
                self.report.error(other.span, "`include` must be a list of paths, as in [\"a\"]");
                self.complete = false;
            }
            None => {}
        }
        self.open.pop();
        Some((entries, format))
    }

    fn include(&mut self, item: &TomlNode) -> Option<()> {
        let path = self.admit(item).map_err(|cause| self.report.error(item.span, cause)).ok()?;
        if self.seen.insert(path.clone()) {
            let start = source::read(self.source, &path, Some(item.span), self.report)?;
            let (entries, _) = self.visit(path, start)?;
            self.included.push(entries);
        }
        Some(())
    }

    /// The path that an item of `include` names, or why it may not be read.
    fn admit(&self, item: &TomlNode) -> Result<String, String> {
        let TomlValue::Text(relative) = &item.value else {
            return Err(format!("`include` takes paths in quotes, not {}", item.value.describe()));
        };
        let path = source::beside(self.open.last().map_or("", String::as_str), relative);
        if let Some(first) = self.open.iter().position(|open| *open == path) {
            Err(format!("circular include: {} -> {path}", self.open[first..].join(" -> ")))
        } else if self.seen.contains(&path) {
            Ok(path)
        } else if self.open.len() > DEEPEST_INCLUDE {
            Err(format!("includes are nested more than {DEEPEST_INCLUDE} deep"))
        } else if self.seen.len() >= MOST_FILES || self.bytes > MOST_BYTES {
            Err(too_much())
        } else {
            Ok(path)
        }
    }
}

fn too_much() -> String {
    format!("the includes pass the limit of {MOST_FILES} files or {} MiB", MOST_BYTES >> 20)
}

/// Absent for a file of another format, whose keys mean nothing here.
fn read_format(format: Option<TomlNode>, start: Span, report: &Report) -> Option<u32> {
    match format {
        Some(TomlNode { value: TomlValue::Whole(1) | TomlValue::Decimal(1.0), .. }) => Some(1),
        Some(TomlNode { value: TomlValue::Whole(2) | TomlValue::Decimal(2.0), .. }) => Some(2),
        Some(TomlNode { value, span, .. }) => {
            let found = value.describe();
            report.error(span, format!("this version reads `format` 1 and 2, not {found}"));
            None
        }
        None => {
            report.error(start, "`format` is missing: begin the file with `format = 2`");
            Some(2)
        }
    }
}

/// Lists append, and tables join; nothing in a table may be given twice.
fn merge(all: &mut Entries, file: Entries, report: &Report) {
    for (key, node) in file {
        let Some(earlier) = all.get_mut(&key) else {
            all.insert(key, node);
            continue;
        };
        match (&mut earlier.value, node.value) {
            (TomlValue::List(items), TomlValue::List(more)) => items.extend(more),
            (TomlValue::Table(entries), TomlValue::Table(more)) => {
                join(&key, entries, more, report)
            }
            _ => report.defined_twice(&quoted(&key), earlier.key_span, node.key_span),
        }
    }
}

fn join(section: &str, entries: &mut Entries, more: Entries, report: &Report) {
    for (name, node) in more {
        match entries.entry(name) {
            Entry::Vacant(entry) => drop(entry.insert(node)),
            Entry::Occupied(first) => {
                let what = quoted(&format!("{section}.{}", first.key()));
                report.defined_twice(&what, first.get().key_span, node.key_span);
            }
        }
    }
}
