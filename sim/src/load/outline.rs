//! A scenario's definitions as an editor shows them, also while their values have errors.

use super::document::{Source, TomlNode};
use super::overrides::Overrides;
use super::report::Report;
use super::{assemble, extends, sections};
use serde::Serialize;

/// An entry of a table such as `[actions]`.
#[derive(Serialize)]
pub struct Definition {
    /// Its key in the section.
    pub name: String,
    /// The path of the file that defines it.
    pub file: String,
    /// Whether it is a row of a CSV file.
    pub is_imported: bool,
    /// With its `extends`, and with what it inherits.
    pub value: toml::Value,
    /// The keys that only its bases give.
    pub inherited: Vec<String>,
}

/// Those of each section, by name. There are none where a file cannot be read.
pub fn definitions<const N: usize>(
    path: &str,
    source: &dyn Source,
    sections: [&str; N],
) -> [Vec<Definition>; N] {
    let report = Report::default();
    let Some(document) = assemble::written(path, source, &Overrides::default(), &report) else {
        return sections.map(|_| Vec::new());
    };
    let mut whole = document.root.clone();
    // After an error, an heir is left with its own values.
    extends::resolve(&mut whole, &sections::ready_made::table(&report), &report);
    sections.map(|section| {
        let describe = |(name, own): (&String, &TomlNode)| {
            let mut node = whole.entry(section)?.entry(name)?.clone();
            let entries = node.entries_mut()?;
            let inherited =
                entries.keys().filter(|key| own.entry(key).is_none()).cloned().collect();
            entries.extend(own.entry("extends").map(|base| ("extends".to_owned(), base.clone())));
            Some(Definition {
                name: name.clone(),
                file: report.origin(own.key_span).name.clone(),
                is_imported: report.is_in_cell(own.key_span),
                value: toml::Value::try_from(node).ok()?,
                inherited,
            })
        };
        let entries = document.root.entry(section).and_then(TomlNode::entries);
        entries.into_iter().flatten().filter_map(describe).collect()
    })
}
