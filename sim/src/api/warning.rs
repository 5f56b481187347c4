//! What a run has to say about its scenario.

use crate::base::ids::Tick;
use crate::model::{FormulaId, Model};
use serde::Serialize;
use std::fmt;

/// A formula gave a result that is not finite, which counted as 0. Each formula warns once.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Warning {
    /// The file that holds the formula.
    pub file: String,
    /// Its line there, from 1.
    pub line: usize,
    /// The first tick on which it happened.
    pub tick: Tick,
    /// What happened, in words.
    pub message: String,
    #[serde(skip)]
    pub(crate) formula: FormulaId,
}

impl Warning {
    pub(crate) fn new(model: &Model, formula: FormulaId, tick: Tick) -> Self {
        let def = &model.formulas[formula];
        let message = format!("`{}` is not a finite number, and counts as 0", def.text);
        Self { file: def.file.clone(), line: def.line, tick, message, formula }
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}: on tick {}, {}", self.file, self.line, self.tick, self.message)
    }
}
