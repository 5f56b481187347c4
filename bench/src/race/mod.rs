//! The parts of `versus`. They use only the library's public API, so that they build against an
//! earlier release too.

mod child;
mod contender;
mod messages;
mod serve;
mod standing;

pub use child::Child;
pub use contender::Contender;
pub use messages::Sample;
pub use serve::serve;
pub use standing::Standing;

use std::process::ExitCode;

pub type Outcome<T> = Result<T, Box<dyn std::error::Error>>;

/// Prints an error as its text, which for a scenario has several lines.
pub fn exit_code(outcome: Outcome<()>) -> ExitCode {
    let Err(error) = outcome else { return ExitCode::SUCCESS };
    eprintln!("{error}");
    ExitCode::from(2)
}
