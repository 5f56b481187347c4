//! Why a command ends early, and the exit code that says so.

use fracas_sim::{LimitError, LoadError};
use std::fmt::Display;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exit {
    /// Whoever read the output has stopped reading, which is no fault.
    ClosedPipe = 0,
    /// An expectation, a budget or a regression.
    CheckFailed = 1,
    BadInput = 2,
    Undecided = 3,
    Diverged = 4,
    Limit = 5,
    Interrupted = 130,
}

#[derive(Debug)]
pub struct Failure {
    pub exit: Exit,
    text: Option<String>,
}

impl Failure {
    pub fn new(exit: Exit, message: impl Display) -> Self {
        Self { exit, text: Some(format!("error: {message}")) }
    }

    /// For a command that has already said what is wrong.
    pub fn silent(exit: Exit) -> Self {
        Self { exit, text: None }
    }

    pub fn bad_input(message: impl Display) -> Self {
        Self::new(Exit::BadInput, message)
    }

    /// The message, if a limit stopped a run. For a command that goes on to other runs.
    pub fn into_limit(self) -> Result<String, Self> {
        match (self.exit, self.text()) {
            (Exit::Limit, Some(text)) => Ok(text.trim_start_matches("error: ").to_owned()),
            _ => Err(self),
        }
    }

    /// What standard error gets.
    pub fn text(&self) -> Option<&str> {
        self.text.as_deref()
    }
}

impl From<LoadError> for Failure {
    fn from(error: LoadError) -> Self {
        Self { exit: Exit::BadInput, text: Some(error.to_string()) }
    }
}

impl From<LimitError> for Failure {
    fn from(error: LimitError) -> Self {
        Self::new(Exit::Limit, error)
    }
}

impl From<fracas_sim::Error> for Failure {
    fn from(error: fracas_sim::Error) -> Self {
        match error {
            fracas_sim::Error::Limit(limit) => limit.into(),
            fracas_sim::Error::Memory { .. } => Self::new(Exit::Limit, error),
            other => Self::bad_input(other),
        }
    }
}
