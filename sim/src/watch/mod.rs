//! Ways to see what a tick did. None of them changes a result.

pub mod census;
pub mod event;
pub mod explain;
