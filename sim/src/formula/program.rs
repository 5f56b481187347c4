//! A formula in postfix order.

use super::operator::Operator;

/// The most values that a program holds at once.
pub const DEEPEST: usize = 32;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Step<I> {
    Number(f64),
    Operand(Operand<I>),
    Operator(Operator),
}

/// A value that the caller gives.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Operand<I> {
    Input(I),
    /// The formula's nth roll, in [0, 1).
    Roll(u32),
}

/// `I` is what a name stands for.
#[derive(Clone, Debug)]
pub struct Program<I>(pub(super) Vec<Step<I>>);

impl<I: Copy> Program<I> {
    /// In the order in which a run asks for them.
    pub fn operands(&self) -> impl Iterator<Item = Operand<I>> {
        self.0.iter().filter_map(|step| if let Step::Operand(it) = step { Some(*it) } else { None })
    }

    pub fn inputs(&self) -> impl Iterator<Item = I> {
        self.operands().filter_map(|it| if let Operand::Input(it) = it { Some(it) } else { None })
    }

    /// Runs it `count` times side by side, and leaves the results in `stack[0]`. `fill` gives a column
    /// of an operand's values.
    #[inline(always)]
    pub fn run<const N: usize>(
        &self,
        stack: &mut [[f64; N]; DEEPEST],
        count: usize,
        mut fill: impl FnMut(Operand<I>, &mut [f64]),
    ) {
        let mut depth = 0;
        for step in &self.0 {
            match *step {
                Step::Number(number) => stack[depth][..count].fill(number),
                Step::Operand(operand) => fill(operand, &mut stack[depth][..count]),
                Step::Operator(operator) => {
                    depth -= operator.arity();
                    operator.apply(&mut stack[depth..], count);
                }
            }
            depth += 1;
        }
    }

    /// A run of one.
    pub fn value(&self, read: &mut dyn FnMut(Operand<I>) -> f64) -> f64 {
        let mut stack = [[0.0]; DEEPEST];
        self.run(&mut stack, 1, |operand, column| column[0] = read(operand));
        stack[0][0]
    }
}
