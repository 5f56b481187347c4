//! What is wrong with a map or a list of queries.

use std::fmt;

/// A fault in the text of a map or of its queries. The caller adds the file's name.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct MapError {
    /// The line in the parsed text, from 1.
    pub line: usize,
    /// The cause, without the line.
    pub message: String,
}

impl MapError {
    pub(super) fn new(line: usize, message: impl Into<String>) -> Self {
        Self { line, message: message.into() }
    }

    /// Quotes only the start of `found`, since a wrong file may have very long lines.
    pub(super) fn expected(line: usize, wanted: &str, found: &str) -> Self {
        let mut characters = found.trim().chars();
        let start: String = characters.by_ref().take(40).collect();
        let more = if characters.next().is_some() { "..." } else { "" };
        Self::new(line, format!("expected {wanted}, found {start:?}{more}"))
    }
}

impl fmt::Display for MapError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "line {}: {}", self.line, self.message)
    }
}

impl std::error::Error for MapError {}
