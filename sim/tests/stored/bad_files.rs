use crate::{brawl, play, players};
use fracas_sim::{Error, FileError, Options, Recording, Simulation, Snapshot, UnitId};
use xxhash_rust::xxh3::xxh3_64;

fn snapshot_at(tick: u32) -> (Simulation, Vec<u8>) {
    let mut simulation = brawl();
    play(&mut simulation, tick);
    let bytes = simulation.snapshot().unwrap().into_bytes();
    (simulation, bytes)
}

/// The file with other bytes at `at`, and a checksum that holds.
fn patched(file: &[u8], at: usize, bytes: &[u8]) -> Vec<u8> {
    let mut file = file[..file.len() - 8].to_vec();
    file[at..at + bytes.len()].copy_from_slice(bytes);
    file.extend(xxh3_64(&file).to_le_bytes());
    file
}

#[test]
fn every_cut_and_every_flipped_bit_is_refused() {
    let (_, file) = snapshot_at(20);
    for length in 8..file.len() {
        assert_eq!(Snapshot::from_bytes(file[..length].to_vec()), Err(FileError::Truncated));
    }
    for bit in 0..file.len() * 8 {
        let mut flipped = file.clone();
        flipped[bit / 8] ^= 1 << (bit % 8);
        assert!(Snapshot::from_bytes(flipped).is_err(), "bit {bit}");
    }
    assert_eq!(Snapshot::from_bytes([&file[..], &[0]].concat()), Err(FileError::Damaged));
}

#[test]
fn foreign_and_newer_files_say_so() {
    let (_, file) = snapshot_at(0);
    let message = |bytes: Vec<u8>| Snapshot::from_bytes(bytes).unwrap_err().to_string();
    assert_eq!(message(Vec::new()), "not a Fracas snapshot");
    assert!(message(patched(&file, 8, &[200])).contains("its format version is 200"));
    assert!(message(patched(&file, 12, &[200])).contains("its rules version is 200"));
    let as_recording = Recording::from_bytes(&file).unwrap_err();
    assert_eq!(as_recording.to_string(), "a snapshot, not a recording");
}

#[test]
fn a_nan_is_refused_and_one_bit_is_a_difference() {
    let (simulation, file) = snapshot_at(60);
    let health = simulation.unit(UnitId(1)).unwrap().health;
    let at = file.windows(8).position(|bytes| bytes == health.to_le_bytes()).unwrap();
    let resume = |health: f64| {
        let snapshot = Snapshot::from_bytes(patched(&file, at, &health.to_le_bytes())).unwrap();
        Simulation::resume(&snapshot, Options::default())
    };
    assert!(matches!(resume(f64::NAN), Err(Error::File(FileError::Impossible(_)))));
    let nudged = resume(health.next_up()).unwrap();
    let difference = simulation.difference(&nudged).unwrap();
    assert_eq!((difference.unit, difference.field), (Some(UnitId(1)), "health"));
    assert_ne!(simulation.hash(), nudged.hash());
}

/// Changes each byte of the state in turn. What is let in must then play on.
#[test]
fn contents_behind_a_valid_checksum_are_refused_or_harmless() {
    let (mut simulation, file) = snapshot_at(50);
    let (mut refused, mut played) = (0, 0);
    for at in 24..file.len() - 8 {
        let byte = [0, 0xff, file[at].wrapping_add(1)][at % 3];
        let snapshot = Snapshot::from_bytes(patched(&file, at, &[byte])).unwrap();
        match simulation.restore(&snapshot) {
            Ok(()) => played += u32::from((0..2).all(|_| simulation.step().is_ok())),
            Err(_) => refused += 1,
        }
    }
    assert!(refused > 300 && played > 300, "{refused} refused, {played} played");
}

#[test]
fn a_changed_recording_is_refused_or_harmless() {
    let simulation = brawl();
    let mut recording = Recording::begin(&simulation, &players(&simulation)).unwrap();
    recording.add_tick(&crate::inputs(&simulation), 0);
    let file = recording.to_bytes();
    let mut refused = 0;
    for at in (24..64).chain(file.len() - 128..file.len() - 8) {
        match Recording::from_bytes(&patched(&file, at, &[0xff])) {
            Ok(recording) => {
                let Ok(mut replay) = recording.start(Options::default()) else { continue };
                replay.feed(recording.players(), &recording.inputs(0));
                replay.step().unwrap();
            }
            Err(_) => refused += 1,
        }
    }
    assert!(refused > 20, "{refused}");
}
