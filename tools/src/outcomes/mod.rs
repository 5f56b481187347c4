//! How fights come out: who won, and who did what. It is all summed from the events.

pub mod books;
pub mod scorer;
pub mod summary;
