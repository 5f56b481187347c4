//! `fracas gate`. Timings come from mock programs that state them, never from a clock.
//!
//! The mocks are shell scripts, and `processes` also needs `ps` and `kill`. So the tests with them run
//! on Unix alone. The others need Git at most.

mod baseline;
mod budgets;
mod content;
#[cfg(unix)]
mod formats;
#[cfg(unix)]
mod mocks;
#[cfg(unix)]
mod processes;
#[cfg(unix)]
mod revision;
#[cfg(unix)]
mod verdicts;
