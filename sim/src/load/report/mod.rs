//! Gathers the errors and warnings of one load.

mod cells;
mod diagnostic;
mod lineage;
mod origin;
mod wording;

pub use cells::Address;
pub use diagnostic::{Diagnostic, LoadError};
pub use lineage::Lineage;
pub use origin::{Span, TextOrigin};
pub use wording::{Misspelling, alternatives, quoted};

use crate::base::cold_sort;
use cells::Cells;
use diagnostic::{Excerpt, SHOWN, Severity};
use std::cell::RefCell;
use std::collections::HashSet;
use std::sync::Arc;

/// Past so many problems of one severity, the rest are only counted.
const KEPT: usize = 10_000;

/// A line that ends with this comment draws no warning.
pub const NO_WARNING: &str = "# no warning";

#[derive(Default)]
pub struct Report {
    origins: RefCell<Vec<Arc<TextOrigin>>>,
    /// By severity.
    problems: RefCell<[Problems; 3]>,
    lineage: RefCell<Lineage>,
    cells: RefCell<Cells>,
}

/// How far a report had come.
#[derive(Clone, Copy)]
pub struct Mark {
    errors_found: usize,
    /// Of errors and of warnings.
    kept: [usize; 2],
}

#[derive(Default)]
struct Problems {
    kept: Vec<Problem>,
    /// An inherited value is read once for each heir, and its fault is told once.
    distinct: HashSet<(Span, String)>,
    left_out: usize,
    /// With repeats.
    found: usize,
}

struct Problem {
    span: Span,
    message: String,
    detail: Detail,
    /// The first definition in which an inherited value was at fault.
    heir: Option<String>,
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

    /// Each problem at this place will begin with the address.
    pub fn add_cell(&self, span: Span, address: Address) {
        self.cells.borrow_mut().add(span, address);
    }

    pub fn is_in_cell(&self, span: Span) -> bool {
        self.cells.borrow().address(span).is_some()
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

    /// To be extended is to be used.
    pub fn unused(&self, span: Span, message: String) {
        if !self.lineage.borrow().bases.contains_key(&span) {
            self.add(Severity::Unused, span, message, Detail::None);
        }
    }

    /// An empty report on the same texts, for a reading whose problems are not told.
    pub fn trial(&self, lineage: Lineage) -> Self {
        Self { origins: self.origins.clone(), lineage: lineage.into(), ..Self::default() }
    }

    pub fn set_lineage(&self, lineage: Lineage) {
        self.lineage.replace(lineage);
    }

    pub fn into_lineage(self) -> Lineage {
        self.lineage.into_inner()
    }

    /// Something refers to the definition whose name stands here.
    pub fn note_named(&self, place: Span) {
        if let Some(base) = self.lineage.borrow_mut().bases.get_mut(&place) {
            base.is_named = true;
        }
    }

    pub fn mark(&self) -> Mark {
        let [errors, warnings, _] = &*self.problems.borrow();
        Mark { errors_found: errors.found, kept: [errors.kept.len(), warnings.kept.len()] }
    }

    /// The table whose key stands at `place` has been read, and the problems since `mark` are its.
    pub fn note_read(&self, place: Span, mark: Mark) {
        let Lineage { bases, heirs } = &mut *self.lineage.borrow_mut();
        let [errors, warnings, _] = &mut *self.problems.borrow_mut();
        if let Some(heir) = heirs.get(&place) {
            let new = errors.kept[mark.kept[0]..].iter_mut();
            for problem in new.chain(&mut warnings.kept[mark.kept[1]..]) {
                if !heir.own.iter().any(|own| own.contains(problem.span)) {
                    problem.heir = Some(heir.name.clone());
                }
            }
        }
        let Some(base) = bases.get_mut(&place) else { return };
        base.has_errors = errors.found > mark.errors_found;
        if !base.is_named {
            // Its heirs draw the warnings that still hold for them.
            for Problem { span, message, .. } in warnings.kept.drain(mark.kept[1]..) {
                warnings.distinct.remove(&(span, message));
            }
        }
    }

    pub fn has_errors(&self) -> bool {
        !self.problems.borrow()[Severity::Error as usize].kept.is_empty()
    }

    pub fn has_errors_since(&self, mark: Mark) -> bool {
        self.mark().errors_found > mark.errors_found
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
        if severity != Severity::Error && self.origin(span).line_ends_with(span, NO_WARNING) {
            return;
        }
        let problems = &mut self.problems.borrow_mut()[severity as usize];
        problems.found += 1;
        let key = (span, message.clone());
        if problems.distinct.contains(&key) {
            return;
        }
        if problems.kept.len() < KEPT {
            problems.distinct.insert(key);
            problems.kept.push(Problem { span, message, detail, heir: None });
        } else {
            problems.left_out += 1;
        }
    }

    /// The problems in order of place and then message, and how many were left out.
    fn take(&self, severity: Severity) -> (Vec<Diagnostic>, usize) {
        let Problems { mut kept, left_out, .. } =
            std::mem::take(&mut self.problems.borrow_mut()[severity as usize]);
        cold_sort::by(&mut kept, |a, b| (a.span, &a.message).cmp(&(b.span, &b.message)));
        let describe = |(index, problem)| self.describe(problem, severity, index < SHOWN);
        (kept.into_iter().enumerate().map(describe).collect(), left_out)
    }

    /// A suggestion costs a pass over all names, so only the first few problems get one.
    fn describe(&self, problem: Problem, severity: Severity, suggest: bool) -> Diagnostic {
        let excerpt = |span: Span| Excerpt { origin: self.origin(span), range: span.range() };
        let Problem { span, mut message, detail, heir } = problem;
        if let Some(heir) = heir {
            message += &format!(", as {} inherits it", quoted(&heir));
        }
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
        if let Some(address) = self.cells.borrow().address(span) {
            message = format!("{address}: {message}");
        }
        Diagnostic { severity, message, place: excerpt(span), first }
    }
}
