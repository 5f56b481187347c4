//! Which formulas have failed, for the run's warnings.

use crate::model::{FormulaId, Id, Model};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

/// The formulas that have given a result that is not finite. No rule reads it.
#[derive(Debug)]
pub struct Faults {
    has_news: AtomicBool,
    by_formula: Vec<AtomicBool>,
}

impl Faults {
    pub fn new(model: &Model) -> Self {
        let by_formula = model.formulas.iter().map(|_| AtomicBool::new(false)).collect();
        Self { has_news: AtomicBool::new(false), by_formula }
    }

    #[cold]
    pub fn note(&self, formula: FormulaId) {
        if !self.by_formula[formula.index()].load(Relaxed) {
            self.by_formula[formula.index()].store(true, Relaxed);
            self.has_news.store(true, Relaxed);
        }
    }

    /// All of them, if there is a new one since the last call.
    pub fn news(&self) -> impl Iterator<Item = FormulaId> {
        let all = if self.has_news.swap(false, Relaxed) { &self.by_formula[..] } else { &[] };
        (0..).map(FormulaId).zip(all).filter(|it| it.1.load(Relaxed)).map(|it| it.0)
    }
}
