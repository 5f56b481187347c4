//! Why a stored file cannot be read back.

use std::fmt;

/// Why some bytes are not the snapshot or the recording that was asked for.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum FileError {
    /// It does not begin like one.
    #[non_exhaustive]
    Foreign {
        /// `snapshot` or `recording`.
        expected: &'static str,
        /// The other of the two, where it is that.
        found: Option<&'static str>,
    },
    /// It is shorter than its header says.
    Truncated,
    /// Its checksum or its length is wrong.
    Damaged,
    /// A later release wrote it.
    #[non_exhaustive]
    Newer {
        /// `format` or `rules`.
        what: &'static str,
        /// The file's version.
        found: u32,
        /// This release's version.
        known: u32,
    },
    /// Its checksum holds, but no run can have written it.
    Impossible(String),
}

impl FileError {
    pub(crate) fn impossible(flaw: impl fmt::Display) -> Self {
        Self::Impossible(flaw.to_string())
    }
}

impl fmt::Display for FileError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Foreign { expected, found: None } => write!(f, "not a Fracas {expected}"),
            Self::Foreign { expected, found: Some(found) } => {
                write!(f, "a {found}, not a {expected}")
            }
            Self::Truncated => f.write_str("truncated: the file is shorter than its header says"),
            Self::Damaged => f.write_str("damaged: the file does not match its checksum"),
            Self::Newer { what, found, known } => write!(
                f,
                "written by a newer Fracas: its {what} version is {found}, and this one's {known}"
            ),
            Self::Impossible(flaw) => write!(f, "impossible contents: it holds {flaw}"),
        }
    }
}

impl std::error::Error for FileError {}
