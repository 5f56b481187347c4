//! Formulas, with each name resolved.

use super::index::{AttributeId, BuffId, FormulaId, PoolId, StatusId, UnitTagId};
use crate::formula::Program;

#[derive(Debug)]
pub struct FormulaDef {
    pub program: Program<Input>,
    /// Its key's range, within which the result is held.
    pub range: [f64; 2],
    /// The result is a time or a count.
    pub is_whole: bool,
    /// It reads nothing but its owner's attributes, stacks, statuses and tags, and `magnitude`.
    pub is_steady: bool,
    pub salt: u64,
    pub text: String,
    /// Each input as it is written, in the program's order.
    pub names: Vec<String>,
    pub file: String,
    pub line: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Input {
    Unit(Party, Stat),
    Distance,
    Time,
    Level,
    Crit,
    Magnitude,
    Event,
    /// What reaches armor.
    Damage,
}

/// The owner of an action, a pool or a brain is its source.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Party {
    Source,
    Target,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stat {
    Attribute(AttributeId),
    Health,
    Pool(PoolId),
    Stacks(BuffId),
    Has(StatusId),
    Is(UnitTagId),
}

/// A number or a formula.
#[derive(Clone, Copy, Debug, Default)]
pub struct Quantity {
    /// Beside a formula it is 1, so that the key counts as given and as above 0.
    pub fixed: f64,
    pub formula: Option<FormulaId>,
}

impl FormulaDef {
    pub fn reads(&self, input: Input) -> bool {
        self.program.inputs().any(|own| own == input)
    }

    pub fn attributes(&self) -> impl Iterator<Item = AttributeId> {
        self.program.inputs().filter_map(|input| match input {
            Input::Unit(_, Stat::Attribute(attribute)) => Some(attribute),
            _ => None,
        })
    }
}
