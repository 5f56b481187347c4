//! Behavior trees: their flat form and their evaluator. Knows nothing of combat, since the caller
//! says what a leaf is and carries it out.

mod run;
#[cfg(test)]
mod tests;
mod tree;

pub use run::{Host, Memory, Status};
pub use tree::{Comparison, Node, NodeId, Slot, Tree};
