//! From a formula's program to its key's value.

use super::dice::{Dice, Purpose};
use super::modifiers::at_most;
use super::plan::Rules;
use crate::base::ids::Tick;
use crate::formula::{Operand, round};
use crate::model::{FormulaDef, FormulaId, Input, Model};
use smallvec::SmallVec;

/// All that a formula may ask.
pub trait Facts {
    fn rules(&self) -> Rules<'_>;

    fn read(&self, input: Input) -> f64;

    fn dice(&self) -> Dice;

    #[inline(always)]
    fn operand(&self, def: &FormulaDef, operand: Operand<Input>) -> f64 {
        match operand {
            Operand::Input(input) => self.read(input),
            Operand::Roll(nth) => {
                self.dice().with(def.salt ^ u64::from(nth) << 48).roll(Purpose::X)
            }
        }
    }

    fn value(&self, formula: FormulaId) -> f64 {
        let def = &self.rules().0.formulas[formula];
        finish(self.rules(), formula, def.program.value(&mut |operand| self.operand(def, operand)))
    }

    #[inline]
    fn holds(&self, condition: Option<FormulaId>) -> bool {
        condition.is_none_or(|condition| self.value(condition) != 0.0)
    }

    #[inline]
    fn value_or(&self, formula: Option<FormulaId>, fixed: f64) -> f64 {
        formula.map_or(fixed, |formula| self.value(formula))
    }

    fn reading(&self, formula: FormulaId) -> Reading {
        let def = &self.rules().0.formulas[formula];
        Reading {
            formula,
            operands: def.program.operands().map(|it| self.operand(def, it)).collect(),
        }
    }
}

/// What `time` means.
#[inline(always)]
pub fn seconds(model: &Model, now: Tick) -> f64 {
    f64::from(now.0) / f64::from(model.tick_rate)
}

/// What a program's result counts as.
#[inline(always)]
pub fn finish((model, plan): Rules, formula: FormulaId, mut result: f64) -> f64 {
    if !result.is_finite() {
        plan.faults.note(formula);
        result = 0.0;
    }
    let FormulaDef { range: [least, most], is_whole, .. } = model.formulas[formula];
    let result = if is_whole { round(result) } else { result };
    // Adding 0 turns -0 into 0.
    (if result > least { at_most(result, most) } else { least }) + 0.0
}

/// A formula with all that went into it, to be worked out later or shown.
#[derive(Clone, Debug)]
pub struct Reading {
    pub formula: FormulaId,
    pub operands: SmallVec<[f64; 4]>,
}

impl Reading {
    /// With another `magnitude`, if one is given.
    pub fn value(&self, rules: Rules, magnitude: Option<f64>) -> f64 {
        let mut operands = self.operands.iter().copied();
        let result = rules.0.formulas[self.formula].program.value(&mut |operand| {
            let read = operands.next().unwrap_or_default();
            magnitude.filter(|_| operand == Operand::Input(Input::Magnitude)).unwrap_or(read)
        });
        finish(rules, self.formula, result)
    }
}
