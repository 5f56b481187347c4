//! Gathers the errors and warnings of one load.

mod diagnostic;
mod origin;
mod wording;

pub use diagnostic::{Diagnostic, LoadError};
pub use origin::{Span, TextOrigin};
pub use wording::{Misspelling, alternatives, quoted};

use crate::base::cold_sort;
use diagnostic::{Excerpt, SHOWN, Severity};
use std::cell::RefCell;
use std::sync::Arc;

/// Past so many problems of one severity, the rest are only counted.
const KEPT: usize = 10_000;

#[derive(Default)]
pub struct Report {
    origins: RefCell<Vec<Arc<TextOrigin>>>,
    /// By severity.
    problems: RefCell<[Problems; 3]>,
}

#[derive(Default)]
struct Problems {
    kept: Vec<Problem>,
    left_out: usize,
}

struct Problem {
    span: Span,
    message: String,
    detail: Detail,
}

enum Detail {
    None,
    FirstDefined(Span),
    Misspelled(Misspelling),
}

impl Report {
    /// Returns the origin's start. The root file comes first.
    pub fn add_origin(&self, origin: TextOrigin) -> Span {
        let mut origins = self.origins.borrow_mut();
        origins.push(Arc::new(origin));
        Span::start_of(origins.len() - 1)
    }

    pub fn origin(&self, span: Span) -> Arc<TextOrigin> {
        Arc::clone(&self.origins.borrow()[span.origin as usize])
    }

    /// The path and text of every file.
    pub fn files(&self) -> Vec<(String, String)> {
        let origins = self.origins.borrow();
        let files = origins.iter().filter(|origin| origin.is_file());
        files.map(|file| (file.name.clone(), file.text.clone())).collect()
    }

    pub fn error(&self, span: Span, message: impl Into<String>) {
        self.add(Severity::Error, span, message.into(), Detail::None);
    }

    /// An error in something that has no lines, such as `--scale 0`.
    pub fn error_in(&self, name: String, message: impl Into<String>) {
        self.error(self.add_origin(TextOrigin::other(name, "")), message);
    }

    /// An error that suggests the nearest known word.
    pub fn unknown(&self, span: Span, message: String, misspelling: Misspelling) {
        self.add(Severity::Error, span, message, Detail::Misspelled(misspelling));
    }

    pub fn defined_twice(&self, what: &str, first: Span, second: Span) {
        let message = format!("{what} is defined twice");
        self.add(Severity::Error, second, message, Detail::FirstDefined(first));
    }

    pub fn warn(&self, span: Span, message: impl Into<String>) {
        self.add(Severity::Warning, span, message.into(), Detail::None);
    }

    /// A warning that suggests the nearest known word.
    pub fn warn_unknown(&self, span: Span, message: String, misspelling: Misspelling) {
        self.add(Severity::Warning, span, message, Detail::Misspelled(misspelling));
    }

    pub fn unused(&self, span: Span, message: String) {
        self.add(Severity::Unused, span, message, Detail::None);
    }

    pub fn has_errors(&self) -> bool {
        !self.problems.borrow()[Severity::Error as usize].kept.is_empty()
    }

    pub fn into_error(self) -> LoadError {
        let (diagnostics, left_out) = self.take(Severity::Error);
        LoadError { count: diagnostics.len() + left_out, diagnostics }
    }

    pub fn into_warnings(self) -> Vec<Diagnostic> {
        let mut all = Vec::new();
        for severity in [Severity::Warning, Severity::Unused] {
            let (warnings, left_out) = self.take(severity);
            let rest = warnings.last().filter(|_| left_out > 0).map(|last| Diagnostic {
                message: format!("{left_out} more warnings are left out"),
                ..last.clone()
            });
            all.extend(warnings.into_iter().chain(rest));
        }
        all
    }

    fn add(&self, severity: Severity, span: Span, message: String, detail: Detail) {
        let problems = &mut self.problems.borrow_mut()[severity as usize];
        if problems.kept.len() < KEPT {
            problems.kept.push(Problem { span, message, detail });
        } else {
            problems.left_out += 1;
        }
    }

    /// The problems in order of place and then message, and how many were left out.
    fn take(&self, severity: Severity) -> (Vec<Diagnostic>, usize) {
        let Problems { mut kept, left_out } =
            std::mem::take(&mut self.problems.borrow_mut()[severity as usize]);
        cold_sort::by(&mut kept, |a, b| (a.span, &a.message).cmp(&(b.span, &b.message)));
        kept.dedup_by(|a, b| a.span == b.span && a.message == b.message);
        let describe = |(index, problem)| self.describe(problem, severity, index < SHOWN);
        (kept.into_iter().enumerate().map(describe).collect(), left_out)
    }

    /// A suggestion costs a pass over all names, so only the first few problems get one.
    fn describe(&self, problem: Problem, severity: Severity, suggest: bool) -> Diagnostic {
        let excerpt = |span: Span| Excerpt { origin: self.origin(span), range: span.range() };
        let Problem { span, mut message, detail } = problem;
        let mut first = None;
        match detail {
            Detail::FirstDefined(span) => first = Some(excerpt(span)),
            Detail::Misspelled(misspelling) if suggest => {
                if let Some(nearest) = misspelling.nearest() {
                    message += &format!("; did you mean {}?", quoted(nearest));
                } else if let Some(choices) = misspelling.choices(&message) {
                    message += &format!("; expected {choices}");
                }
            }
            _ => {}
        }
        Diagnostic { severity, message, place: excerpt(span), first }
    }
}
