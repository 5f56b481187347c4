//! The texts that values come from, and places in them.

use std::ops::Range;

/// A file, or an override as it was typed.
pub struct TextOrigin {
    pub name: String,
    pub text: String,
    /// Absent where lines mean nothing: in an override, or a file that could not be read.
    line_starts: Option<Vec<u32>>,
}

/// Bytes of one origin.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span {
    pub(super) origin: u32,
    start: u32,
    end: u32,
}

impl TextOrigin {
    pub fn file(path: &str, text: String) -> Self {
        let after_breaks = text.match_indices('\n').map(|(at, _)| at as u32 + 1);
        let line_starts = Some([0].into_iter().chain(after_breaks).collect());
        Self { name: path.to_owned(), text, line_starts }
    }

    pub fn other(name: String, text: &str) -> Self {
        Self { name, text: text.to_owned(), line_starts: None }
    }

    pub fn is_file(&self) -> bool {
        self.line_starts.is_some()
    }

    /// The line, from 1, that holds this byte.
    pub fn line(&self, offset: usize) -> Option<usize> {
        Some(self.line_starts.as_ref()?.partition_point(|&start| start as usize <= offset))
    }

    /// Of the line on which the span starts, without trailing spaces.
    pub fn line_ends_with(&self, span: Span, ending: &str) -> bool {
        let line = self.line(span.range().start).and_then(|line| self.line_range(line));
        line.is_some_and(|line| self.text[line].trim_end().ends_with(ending))
    }

    /// The bytes of a line, without its break.
    pub fn line_range(&self, line: usize) -> Option<Range<usize>> {
        let starts = self.line_starts.as_ref()?;
        let end = starts.get(line).map_or(self.text.len(), |&next| next as usize - 1);
        Some(*starts.get(line.checked_sub(1)?)? as usize..end)
    }
}

impl Span {
    pub(super) fn start_of(origin: usize) -> Self {
        Self { origin: origin as u32, start: 0, end: 0 }
    }

    /// Other bytes of the same origin.
    pub fn at(self, range: Range<usize>) -> Self {
        Self { start: range.start as u32, end: range.end as u32, ..self }
    }

    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    pub fn contains(self, other: Self) -> bool {
        self.origin == other.origin && self.start <= other.start && other.end <= self.end
    }

    pub fn in_root_file(self) -> bool {
        self.origin == 0
    }
}
