//! Errors and warnings as users see them.

use super::origin::TextOrigin;
use annotate_snippets::{AnnotationKind, Element, Level, Renderer, Snippet};
use std::fmt;
use std::ops::Range;
use std::sync::Arc;

/// How many errors a [`LoadError`] displays.
pub(super) const SHOWN: usize = 50;
/// The most bytes of a line that are quoted on either side of a fault's start.
const QUOTED: usize = 400;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Severity {
    Error,
    Warning,
    Unused,
}

#[derive(Clone)]
pub(super) struct Excerpt {
    pub origin: Arc<TextOrigin>,
    pub range: Range<usize>,
}

/// One error or warning. It displays with its file, its line and the text at fault.
#[derive(Clone)]
pub struct Diagnostic {
    pub(super) severity: Severity,
    pub(super) message: String,
    pub(super) place: Excerpt,
    /// Where what is defined twice was defined first.
    pub(super) first: Option<Excerpt>,
}

/// Why a scenario did not load. It displays the first 50 errors, and says how many more there are.
#[derive(Clone)]
pub struct LoadError {
    pub(super) diagnostics: Vec<Diagnostic>,
    pub(super) count: usize,
}

impl Diagnostic {
    /// The path of the file at fault, or an override such as `--set seed=x`.
    pub fn file(&self) -> &str {
        &self.place.origin.name
    }

    /// The line, from 1. An override has none, nor has a file that could not be read.
    pub fn line(&self) -> Option<usize> {
        self.place.line()
    }

    /// The cause, without the place.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// Whether it is a warning of a definition that nothing uses.
    pub fn is_unused(&self) -> bool {
        self.severity == Severity::Unused
    }
}

impl LoadError {
    /// The errors, by file and line: at least one, and at most 10,000.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }
}

impl Excerpt {
    fn line(&self) -> Option<usize> {
        self.origin.line(self.range.start)
    }

    fn elements(&self, kind: AnnotationKind, label: Option<&'static str>) -> Vec<Element<'_>> {
        let TextOrigin { name, text, .. } = &*self.origin;
        let heading = annotate_snippets::Origin::path(name);
        let Some((line, whole)) =
            self.line().and_then(|line| Some((line, self.origin.line_range(line)?)))
        else {
            return vec![heading.into()];
        };
        let fault = self.range.start.min(whole.end);
        let start = text.floor_char_boundary(whole.start.max(fault.saturating_sub(QUOTED)));
        let end = text.floor_char_boundary(whole.end.min(fault + QUOTED));
        let within = |offset: usize| text.floor_char_boundary(offset.clamp(start, end)) - start;
        let snippet = Snippet::source(&text[start..end])
            .line_start(line)
            .annotation(kind.span(within(fault)..within(self.range.end.max(fault))).label(label));
        if start == whole.start {
            vec![snippet.path(name).into()]
        } else {
            // The snippet would count its column from where the line was cut.
            vec![heading.line(line).into(), snippet.into()]
        }
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let level = if self.severity == Severity::Error { Level::ERROR } else { Level::WARNING };
        let place = self.place.elements(AnnotationKind::Primary, None);
        let first = self
            .first
            .iter()
            .flat_map(|first| first.elements(AnnotationKind::Context, Some("first defined here")));
        let group = level.primary_title(&self.message).elements(place).elements(first);
        f.write_str(&Renderer::plain().render(&[group]))
    }
}

impl fmt::Display for LoadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, diagnostic) in self.diagnostics.iter().take(SHOWN).enumerate() {
            write!(f, "{}{diagnostic}", if index == 0 { "" } else { "\n\n" })?;
        }
        match self.count.saturating_sub(SHOWN) {
            0 => Ok(()),
            1 => write!(f, "\n\nand 1 more error"),
            more => write!(f, "\n\nand {more} more errors"),
        }
    }
}

impl fmt::Debug for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl fmt::Debug for LoadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for LoadError {}
