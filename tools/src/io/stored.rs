//! Reading snapshots and recordings.

use crate::io::failure::Failure;
use crate::io::input;
use fracas_sim::{Error, FileError, Recording, Snapshot, Tick};
use std::fs::File;
use std::io::Read;
use std::path::Path;

const LARGEST_FILE: u64 = 16 << 30;
/// Enough of a file to tell what kind it is.
const MAGIC: u64 = 8;

pub enum Stored {
    Snapshot(Snapshot),
    Recording(Recording),
}

/// Names the file in an error that is the file's fault.
pub fn in_file(path: &Path) -> impl Fn(Error) -> Failure {
    move |error| match error {
        Error::File(_) | Error::OtherScenario => input::cannot_read(path, error),
        other => other.into(),
    }
}

fn head(path: &Path) -> Option<Vec<u8>> {
    let (file, mut head) = (path.is_file().then(|| File::open(path))?.ok()?, Vec::new());
    file.take(MAGIC).read_to_end(&mut head).ok().map(|_| head)
}

pub fn is_recording(path: &Path) -> bool {
    let head = head(path).filter(|head| head.len() as u64 == MAGIC);
    head.is_some_and(|head| !matches!(Recording::from_bytes(&head), Err(FileError::Foreign { .. })))
}

/// What to do with a snapshot or a recording that was given as a scenario.
pub fn advice_for(path: &Path) -> Option<&'static str> {
    let head = head(path).filter(|head| head.len() as u64 == MAGIC)?;
    if is_recording(path) {
        Some("it is a recording, not a scenario; `fracas replay` plays it")
    } else if !matches!(Snapshot::from_bytes(head), Err(FileError::Foreign { .. })) {
        Some("it is a snapshot, not a scenario; `fracas run --resume` goes on from it")
    } else {
        None
    }
}

/// A foreign file is refused by its first bytes, however large it is.
fn read<T>(path: &Path, parse: impl Fn(Vec<u8>) -> Result<T, FileError>) -> Result<T, Failure> {
    if let Some(Err(foreign @ FileError::Foreign { .. })) = head(path).map(&parse) {
        return Err(input::cannot_read(path, foreign));
    }
    parse(input::read(path, LARGEST_FILE)?).map_err(|error| input::cannot_read(path, error))
}

pub fn read_snapshot(path: &Path) -> Result<Snapshot, Failure> {
    read(path, Snapshot::from_bytes)
}

pub fn read_recording(path: &Path) -> Result<Recording, Failure> {
    read(path, |bytes| Recording::from_bytes(&bytes))
}

pub fn read_either(path: &Path) -> Result<Stored, Failure> {
    read(path, |bytes| match Recording::from_bytes(&bytes) {
        Err(FileError::Foreign { .. }) => Snapshot::from_bytes(bytes).map(Stored::Snapshot),
        other => other.map(Stored::Recording),
    })
}

/// The moment at which a state stands, where `next` is the tick to be played.
pub fn moment(next: Tick) -> String {
    next.0
        .checked_sub(1)
        .map_or("before the first tick".to_owned(), |tick| format!("at tick {tick}"))
}
