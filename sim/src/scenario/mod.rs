//! Text to checked file types to compiled rules.

pub mod model;
