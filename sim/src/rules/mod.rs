//! The rules of combat as pure functions. The tick and `explain` both call them.

pub mod actor;
pub mod agent;
pub mod buff_values;
pub mod buffs;
pub mod choice;
pub mod damage;
pub mod damage_sum;
pub mod detour;
pub mod dice;
pub mod faults;
pub mod formula_plan;
pub mod formulas;
pub mod keys;
pub mod lanes;
pub mod modifiers;
pub mod offense;
pub mod outcome;
pub mod outfit;
pub mod plan;
pub mod pools;
pub mod pursuit;
pub mod reach;
pub mod reaction;
pub mod record;
pub mod separation;
pub mod sheet;
pub mod sheet_key;
pub mod stacking;
#[cfg(test)]
mod stacking_tests;
pub mod stats;
pub mod steering;
pub mod wish;
