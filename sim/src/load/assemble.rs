//! The steps from a scenario's files to the document that the sections read.

use super::document::{Document, Source};
use super::overrides::Overrides;
use super::report::Report;
use super::{extends, import, keys, sections};

/// The files, their tables and the overrides as one tree, in which `extends` still stands. Absent
/// where a file is missing or unreadable, since its names would then seem unknown.
pub fn written(
    path: &str,
    source: &dyn Source,
    overrides: &Overrides,
    report: &Report,
) -> Option<Document> {
    let mut document = Document::read(path, source, report)?;
    document.apply(overrides, |key| key == import::KEY, report);
    import::expand(&mut document.root, path, source, report)?;
    document.apply(overrides, |key| key != import::KEY, report);
    document.take_map(path, source, report);
    Some(document)
}

/// Only a reading tells whether a base is named and whether it is complete, so there is a trial one.
pub fn inherit(mut document: Document, overrides: &Overrides, report: &Report) -> Option<Document> {
    let ready_made = sections::ready_made::table(report);
    let mut lineage = extends::resolve(&mut document.root, &ready_made, report)?;
    if lineage.has_bases() {
        let trial = report.trial(lineage);
        sections::compile(&document, keys::TABLES, overrides, &trial);
        lineage = trial.into_lineage();
        extends::remove(&mut document.root, &lineage.templates());
    }
    report.set_lineage(lineage);
    Some(document)
}
