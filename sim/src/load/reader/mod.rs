//! Typed reading of a document. Knows none of its sections.
//!
//! A [`Field`] is a value that may be absent. Each way of reading one gives `None` where it is
//! absent or wrong, and reports what is wrong, so a section states its defaults and goes on:
//!
//! ```text
//! let fields = field.table(&KEYS);
//! let radius = fields.get("radius").length().unwrap_or(0.5);
//! let frames = fields.require("frames").time(1).unwrap_or(1);
//! ```
//!
//! A model that was read with errors is thrown away, so a stand-in value does no harm.

mod field;
mod names;
mod quantity;
mod table;

pub use field::{Field, Reading};
pub use names::{Mentions, Names, Serial};
pub use quantity::{ANY, COORDINATE, LARGEST, NON_NEGATIVE, POSITIVE, SHARE};
pub use table::{Fields, Keys};
