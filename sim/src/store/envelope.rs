//! What every stored file begins and ends with, and the scenario that it carries.

use super::error::FileError;
use crate::load::{Bundle, Scenario};
use xxhash_rust::xxh3::xxh3_64;

/// Goes up with each release that changes the result of any scenario. Stored files and lockstep
/// peers carry it.
pub const RULES_VERSION: u32 = 1;

/// Goes up when the layout of a file changes. The header and the checksum never do.
const FORMAT_VERSION: u32 = 2;
/// A file with nothing of a host's is still written in this one, which older releases read.
const FORMAT_WITHOUT_HOST: u32 = 1;
const HEADER: usize = 24;
const CHECKSUM: usize = 8;
/// LZ4 cannot shrink anything further.
const MOST_SHRINKING: usize = 255;

#[derive(Clone, Copy, PartialEq)]
pub struct FileKind {
    magic: &'static [u8; 8],
    name: &'static str,
}

impl FileKind {
    pub const SNAPSHOT: Self = Self { magic: b"FRACSNAP", name: "snapshot" };
    pub const RECORDING: Self = Self { magic: b"FRACRECD", name: "recording" };

    /// A header, to which the body is appended.
    pub fn begin(self, rules_version: u32, has_host: bool) -> Vec<u8> {
        let format = if has_host { FORMAT_VERSION } else { FORMAT_WITHOUT_HOST };
        let versions = [format, rules_version].map(u32::to_le_bytes);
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
