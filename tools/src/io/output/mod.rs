//! All that a command shows or writes. Unlike `println!`, nothing here panics on a closed pipe.

pub mod csv;
pub mod draft;
mod file;
mod streams;
mod table;
mod words;

pub use file::{OutputFile, Outputs};
pub use streams::{note, print, print_json, progress, show, warn};
pub use table::Table;
pub use words::{amount, count, harmless, hex, percent, plural};
