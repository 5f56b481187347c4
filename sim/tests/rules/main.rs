//! Every scenario that states expectations meets them: the rule files, the cookbook, the duel and
//! the examples in the manual.

mod docs;
mod files;
mod judge;
mod limits;
mod repository;
