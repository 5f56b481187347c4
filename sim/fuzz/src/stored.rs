//! Changing snapshots and recordings so that their readers go past the checksum.

use libfuzzer_sys::fuzzer_mutate;
use xxhash_rust::xxh3::xxh3_64;

const HEADER: usize = 24;
const CHECKSUM: usize = 8;

/// Changes a file and seals it again, so that a finding is a file that `fracas` opens too.
pub fn mutate(buffer: &mut [u8], size: usize, most: usize, seed: u32) -> usize {
    // Nearly every change to the compressed scenario breaks it, so most rounds leave it alone.
    let kept = scenario_end(&buffer[..size]).filter(|&end| end < most && !seed.is_multiple_of(8));
    let kept = kept.unwrap_or(0);
    let size = kept + fuzzer_mutate(&mut buffer[kept..], size - kept, most - kept);
    seal(&mut buffer[..size]);
    size
}

fn scenario_end(file: &[u8]) -> Option<usize> {
    let mut body = file.get(HEADER..)?;
    if file.starts_with(b"FRACSNAP") {
        (_, body) = postcard::take_from_bytes::<u64>(body).ok()?;
    }
    let (_, rest) = postcard::take_from_bytes::<&[u8]>(body).ok()?;
    Some(file.len() - rest.len())
}

fn seal(file: &mut [u8]) {
    let Some(length) = file.len().checked_sub(HEADER + CHECKSUM) else { return };
    if let Some(snapshot) = snapshot_within(file) {
        seal(&mut file[snapshot]);
    }
    file[HEADER - 8..HEADER].copy_from_slice(&(length as u64).to_le_bytes());
    let (covered, checksum) = file.split_at_mut(HEADER + length);
    checksum.copy_from_slice(&xxh3_64(covered).to_le_bytes());
}

/// Where a recording holds the snapshot from which it begins.
fn snapshot_within(file: &[u8]) -> Option<std::ops::Range<usize>> {
    let body = file.starts_with(b"FRACRECD").then(|| &file[HEADER..])?;
    let ((_, _, snapshot), rest) =
        postcard::take_from_bytes::<(&[u8], Vec<&str>, &[u8])>(body).ok()?;
    let end = file.len() - rest.len();
    Some(end - snapshot.len()..end)
}
