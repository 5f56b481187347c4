//! Where a scenario's definitions are written.

use super::assemble;
use super::bundle::Bundle;
use super::document::{Document, TomlNode};
use super::report::{Report, Span};
use super::sections::ready_made;

/// A scenario's files, read again.
pub struct Places {
    document: Document,
    report: Report,
}

impl Places {
    pub(super) fn new(bundle: &Bundle) -> Self {
        let report = Report::default();
        let document = assemble::written(bundle.root(), bundle, bundle.overrides(), &report);
        Self { document: document.expect("these files have loaded before"), report }
    }

    /// The file and the line of the key at this path. An override has no line, and what is built in
    /// has no place.
    pub fn find(&self, path: &[&str]) -> Option<(String, Option<usize>)> {
        let node = path.iter().try_fold(self.root(), |node, key| node.entry(key))?;
        Some(self.at(node.key_span))
    }

    /// Whether a section and a name stand for a definition, written or ready-made.
    pub fn defines(&self, path: &[&str]) -> bool {
        let is_ready_made = |name| ready_made::table(&Report::default()).entry(name).is_some();
        self.find(path).is_some() || matches!(path, ["brains", name] if is_ready_made(name))
    }

    pub(super) fn root(&self) -> &TomlNode {
        &self.document.root
    }

    pub(super) fn at(&self, span: Span) -> (String, Option<usize>) {
        let origin = self.report.origin(span);
        (origin.name.clone(), origin.line(span.range().start))
    }
}
