//! What every stored file begins and ends with, and the scenario that it carries.

use crate::scenario::{Bundle, Scenario};
use std::fmt;
use xxhash_rust::xxh3::xxh3_64;

/// Goes up with each release that changes the result of any scenario. Stored files and lockstep
/// peers carry it.
pub const RULES_VERSION: u32 = 1;

/// Goes up when the layout of a file changes. The header and the checksum never do.
const FORMAT_VERSION: u32 = 1;
const HEADER: usize = 24;
const CHECKSUM: usize = 8;
/// LZ4 cannot shrink anything further.
const MOST_SHRINKING: usize = 255;

/// Why some bytes are not the snapshot or the recording that was asked for.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum FileError {
    /// It does not begin like one.
    #[non_exhaustive]
    Foreign { expected: &'static str, found: Option<&'static str> },
    /// It is shorter than its header says.
    Truncated,
    /// Its checksum or its length is wrong.
    Damaged,
    /// A later release wrote it. `what` is `format` or `rules`.
    #[non_exhaustive]
    Newer { what: &'static str, found: u32, known: u32 },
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

#[derive(Clone, Copy, PartialEq)]
pub struct Kind {
    magic: &'static [u8; 8],
    name: &'static str,
}

impl Kind {
    pub const SNAPSHOT: Self = Self { magic: b"FRACSNAP", name: "snapshot" };
    pub const RECORDING: Self = Self { magic: b"FRACRECD", name: "recording" };

    /// A header, to which the body is appended.
    pub fn begin(self, rules_version: u32) -> Vec<u8> {
        let versions = [FORMAT_VERSION, rules_version].map(u32::to_le_bytes);
        [&self.magic[..], &versions[0], &versions[1], &[0; 8]].concat()
    }

    /// Checks all but the body's contents, and returns the rules version.
    pub fn check(self, file: &[u8]) -> Result<u32, FileError> {
        if !file.starts_with(self.magic) {
            let kinds = [Self::SNAPSHOT, Self::RECORDING];
            let found = kinds.iter().find(|kind| file.starts_with(kind.magic));
            return Err(FileError::Foreign { expected: self.name, found: found.map(|k| k.name) });
        }
        let mut header = &file[self.magic.len()..];
        let mut read = || {
            let versions = [take(&mut header)?, take(&mut header)?].map(u32::from_le_bytes);
            Some((versions, u64::from_le_bytes(take(&mut header)?)))
        };
        let ([format, rules], length) = read().ok_or(FileError::Truncated)?;
        let room = file.len().checked_sub(HEADER + CHECKSUM).map(|room| room as u64);
        let room = room.filter(|&room| length <= room).ok_or(FileError::Truncated)?;
        let (covered, checksum) = file.split_at(file.len() - CHECKSUM);
        if length != room || checksum != xxh3_64(covered).to_le_bytes() {
            return Err(FileError::Damaged);
        }
        let versions = [("format", format, FORMAT_VERSION), ("rules", rules, RULES_VERSION)];
        match versions.into_iter().find(|(_, found, known)| found > known) {
            Some((what, found, known)) => Err(FileError::Newer { what, found, known }),
            None if format == 0 => Err(FileError::impossible("a format version of 0")),
            None => Ok(rules),
        }
    }
}

fn take<const N: usize>(bytes: &mut &[u8]) -> Option<[u8; N]> {
    bytes.split_off(..N)?.try_into().ok()
}

/// Fills in the length, and appends the checksum.
pub fn seal(mut file: Vec<u8>) -> Vec<u8> {
    let length = (file.len() - HEADER) as u64;
    file[HEADER - 8..HEADER].copy_from_slice(&length.to_le_bytes());
    file.extend(xxh3_64(&file).to_le_bytes());
    file
}

/// Of a file that is sealed or checked.
pub fn body(file: &[u8]) -> &[u8] {
    &file[HEADER..file.len() - CHECKSUM]
}

/// The scenario's files and overrides, compressed.
pub fn pack(scenario: &Scenario) -> Vec<u8> {
    let plain = postcard::to_stdvec(scenario.bundle()).expect("a bundle is plain data");
    lz4_flex::compress_prepend_size(&plain)
}

pub fn unpack(packed: &[u8]) -> Result<Scenario, FileError> {
    let unreadable = || FileError::impossible("a scenario that cannot be unpacked");
    let (size, block) = lz4_flex::block::uncompressed_size(packed).map_err(|_| unreadable())?;
    if size > block.len().saturating_mul(MOST_SHRINKING) {
        return Err(unreadable());
    }
    let plain = lz4_flex::decompress(block, size).map_err(|_| unreadable())?;
    let bundle: Bundle = postcard::from_bytes(&plain).map_err(|_| unreadable())?;
    bundle.load().map_err(|error| FileError::impossible(format!("a faulty scenario:\n{error}")))
}
