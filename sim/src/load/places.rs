//! Where a scenario's definitions are written.

use super::assemble;
use super::bundle::Bundle;
use super::document::Document;
use super::report::Report;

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
        let node =
            path.iter().try_fold(&self.document.root, |node, key| node.entries()?.get(*key))?;
        let origin = self.report.origin(node.key_span);
        Some((origin.name.clone(), origin.line(node.key_span.range().start)))
    }
}
