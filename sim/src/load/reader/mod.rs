//! Reads a document by a table of keys. Knows none of its sections.
//!
//! A [`Field`] is a value that may be absent, with the type and the default of its key's row.
//! Reading it reports what is wrong and gives the default, or else `None`, so a section goes on:
//!
//! ```text
//! let fields = field.table();
//! let radius = fields.single("radius");
//! let lifetime = fields.get("lifetime").whole();
//! ```
//!
//! A model that was read with errors is thrown away, so a stand-in value does no harm.

mod field;
#[doc(hidden)]
pub mod key;
mod names;
mod scalar;
mod table;

pub use field::{Field, ReadContext};
pub use key::Type;
pub use names::{Mentions, NameId, Names};
pub use table::{TableReader, unread};
