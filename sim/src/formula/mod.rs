//! Arithmetic in text, compiled to a program and run over columns. It knows nothing of combat: the
//! caller says what each name means, and later what it is worth.

mod operator;
mod parse;
mod program;
#[cfg(test)]
mod tests;

pub use operator::round;
pub use parse::{FUNCTIONS, Mistake, Name, parse};
pub use program::{DEEPEST, Operand, Program};
