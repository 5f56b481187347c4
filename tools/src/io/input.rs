//! Reading users' files, without hanging and without running out of memory.

use crate::io::failure::Failure;
use fracas_sim::tooling;
use glob::MatchOptions;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;

/// The most that a scenario, map or query file may hold.
pub const LARGEST_TEXT: u64 = 64 << 20;

/// The bytes of a regular file that holds at most `most`.
pub fn read(path: &Path, most: u64) -> Result<Vec<u8>, Failure> {
    read_bounded(path, most).map_err(|cause| cannot_read(path, cause))
}

/// In any encoding that a scenario may have.
pub fn read_text(path: &Path) -> Result<String, Failure> {
    decode(&read(path, LARGEST_TEXT)?).map_err(|cause| cannot_read(path, cause))
}

pub fn decode(bytes: &[u8]) -> Result<String, String> {
    tooling::decode(bytes).map_err(|error| format!("line {}: {}", error.line, error.message))
}

/// No Windows shell expands `shard-*`. A name that exists or that matches nothing stays as it is.
pub fn expand<T: AsRef<Path> + From<String> + Clone>(names: &[T]) -> Vec<T> {
    let matches = |name: &T| {
        let pattern = Some(name.as_ref()).filter(|path| !path.exists())?.to_str()?;
        let options = MatchOptions { require_literal_leading_dot: true, ..MatchOptions::new() };
        let found = glob::glob_with(pattern, options)
            .ok()?
            .map(|path| Some(path.ok()?.to_str()?.to_owned().into()));
        found.collect::<Option<Vec<T>>>().filter(|found| !found.is_empty())
    };
    names.iter().flat_map(|name| matches(name).unwrap_or_else(|| vec![name.clone()])).collect()
}

pub fn cannot_read(path: &Path, cause: impl std::fmt::Display) -> Failure {
    Failure::bad_input(format!("cannot read `{}`: {cause}", path.display()))
}

pub fn read_bounded(path: &Path, most: u64) -> io::Result<Vec<u8>> {
    let too_large =
        || io::Error::other(format!("it is larger than the limit of {} MiB", most >> 20));
    // Asked before opening, since opening a pipe waits for its writer.
    let metadata = fs::metadata(path)?;
    if metadata.is_dir() {
        return Err(io::Error::other("it is a folder"));
    } else if !metadata.is_file() {
        return Err(io::Error::other("it is a pipe or a device, not a regular file"));
    } else if metadata.len() > most {
        return Err(too_large());
    }
    let mut bytes = Vec::new();
    File::open(path)?.take(most.saturating_add(1)).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > most { Err(too_large()) } else { Ok(bytes) }
}
