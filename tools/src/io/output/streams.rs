//! Standard output and standard error.

use super::words::harmless;
use crate::io::failure::Failure;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use serde::Serialize;
use std::fmt::Display;
use std::io::{self, Write};

/// Writes text and a line end. A closed pipe drops it, so that the exit code is still the verdict.
pub fn print(text: impl Display) -> Result<(), Failure> {
    let mut stdout = io::stdout().lock();
    match stdout.write_all(format!("{text}\n").as_bytes()).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(Failure::bad_input(format!("cannot write to standard output: {error}")))
        }
        _ => Ok(()),
    }
}

pub fn print_json(document: &impl Serialize) -> Result<(), Failure> {
    print(serde_json::to_string_pretty(document).map_err(Failure::bad_input)?)
}

/// The document with `--json`, and else the text.
pub fn show(json: bool, document: &impl Serialize, text: impl Display) -> Result<(), Failure> {
    if json { print_json(document) } else { print(text) }
}

/// Writes lines to standard error.
pub fn note(text: impl Display) {
    let lines: String = text.to_string().split('\n').map(|line| harmless(line) + "\n").collect();
    // There is nowhere left to report that this failed.
    let _ = io::stderr().write_all(lines.as_bytes());
}

pub fn warn(message: impl Display) {
    note(format_args!("warning: {message}"));
}

/// A bar on standard error, drawn only on a terminal, and wiped when it is dropped.
pub fn progress(label: &str, steps: u64) -> ProgressBar {
    let style =
        ProgressStyle::with_template("{msg} [{bar:30}] {human_pos}/{human_len}, {eta} left")
            .expect("the template is valid")
            .progress_chars("=> ");
    ProgressBar::new(steps)
        .with_style(style)
        .with_message(harmless(label))
        .with_finish(ProgressFinish::AndClear)
}
