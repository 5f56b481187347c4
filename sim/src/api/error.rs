//! Why a simulation cannot start or go on.

use crate::store::FileError;
use crate::tick::shared::limits::LimitError;
use std::fmt;

/// Why a simulation could not start or go on.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Error {
    /// The options are out of range, or the threads could not be started.
    Options(String),
    /// A tick went past one of the scenario's limits.
    Limit(LimitError),
    /// A snapshot or a recording cannot be used.
    File(FileError),
    /// The snapshot or the checkpoint is of another scenario.
    OtherScenario,
    /// The state cannot carry over to a changed scenario, for this reason.
    Tuning(String),
    /// The system will not give the memory that the first tick's units need.
    #[non_exhaustive]
    Memory {
        /// How many they are.
        units: u64,
        /// What was asked for. A fight with many rules takes more.
        bytes: u64,
    },
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Options(message) => f.write_str(message),
            Self::Limit(limit) => limit.fmt(f),
            Self::File(error) => error.fmt(f),
            Self::OtherScenario => f.write_str("that state is of another scenario"),
            Self::Tuning(reason) => write!(f, "the fight cannot take that scenario: {reason}"),
            Self::Memory { units, bytes } => write!(
                f,
                "{units} units need {:.1} GB of memory or more, at {} bytes a unit, and the system \
                 will not give that; lower the counts or the scale",
                *bytes as f64 / 1e9,
                bytes / units,
            ),
        }
    }
}

impl std::error::Error for Error {}

impl From<LimitError> for Error {
    fn from(limit: LimitError) -> Self {
        Self::Limit(limit)
    }
}

impl From<FileError> for Error {
    fn from(error: FileError) -> Self {
        Self::File(error)
    }
}
