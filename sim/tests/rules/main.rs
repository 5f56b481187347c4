//! Every scenario that states expectations meets them: the rule files, the cookbook, the duel and
//! the examples in the manual.

mod census;
mod delivery;
mod docs;
mod files;
mod formulas;
mod imports;
mod judge;
mod layout;
mod limits;
mod pictures;
mod repository;
