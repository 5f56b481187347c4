//! The census: work charged to content. It counts from what the stages hand on, and only where asked.

mod account;
mod charges;
mod counts;
mod population;
mod taking;

pub use charges::{Charge, Content, ContentKind, charges};
pub use counts::Counts;
pub use taking::Census;
