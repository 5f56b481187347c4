//! The one formula of modifiers, for attributes and for damage.

use crate::model::Operation;

/// No attribute or factor is larger, so that no product of them is infinite or NaN.
pub const HUGE: f64 = 1e30;

/// The sum of some modifiers.
#[derive(Clone, Copy, Debug)]
pub struct ModifierSum {
    pub flat: f64,
    /// Some `flat` counts, if only one of 0.
    pub has_flat: bool,
    increased: f64,
    more: f64,
    replacement: Option<f64>,
}

impl ModifierSum {
    pub const NONE: Self =
        Self { flat: 0.0, has_flat: false, increased: 0.0, more: 1.0, replacement: None };

    pub fn add(&mut self, operation: Operation, stacks: u32) {
        let times = f64::from(stacks);
        match operation {
            Operation::Flat(value) => {
                (self.flat, self.has_flat) = (self.flat + value * times, true)
            }
            Operation::Increased(value) => self.increased += value * times,
            Operation::More(value) => {
                self.more = at_most(self.more * power(positive(1.0 + value), stacks), HUGE);
            }
            Operation::Override(value) => self.replacement = Some(value),
        }
    }

    /// All that it holds, for a digest.
    pub fn numbers(&self) -> [f64; 4] {
        [self.flat, self.increased, self.more, self.replacement.unwrap_or(f64::INFINITY)]
    }

    #[inline(always)]
    pub fn apply(&self, base: f64) -> f64 {
        let value = (base + self.flat) * positive(1.0 + self.increased) * self.more;
        // Adding 0 turns -0 into 0.
        self.replacement.unwrap_or(value.clamp(-HUGE, HUGE)) + 0.0
    }
}

/// `value`, or 0 where it is below. Unlike `f64::max`, the same zero on every CPU.
pub fn positive(value: f64) -> f64 {
    if value > 0.0 { value } else { 0.0 }
}

/// The lesser of two, with the same zero on every CPU.
pub fn at_most(value: f64, most: f64) -> f64 {
    if value < most { value } else { most }
}

pub fn power(base: f64, exponent: u32) -> f64 {
    at_most(libm::pow(base, f64::from(exponent)), HUGE)
}
