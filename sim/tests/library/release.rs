//! Each built-in plays as it did in release 0.1.0, state for state and event for event.
//!
//! That release (commit 9e04cdd) made each recording and digest, the gauntlet's from its file:
//!
//!     fracas run NAME --scale X --ticks N --record NAME.rec --events events.jsonl
//!     xxhsum -H3 events.jsonl
//!
//! A recording carries its scenario and scale, and is long enough for its deaths, triggers and
//! shields. The files and the digests never change.

use crate::released_line;
use fracas_sim::{Options, Recording, Simulation};
use xxhash_rust::xxh3::Xxh3;

const FIXTURES: &str =
    concat!(env!("CARGO_MANIFEST_DIR"), "/../tools/tests/fixtures/release-0.1.0");

const EVENT_DIGESTS: &[(&str, u64)] = &[
    ("armies", 0x41ec53386b4e94d6),
    ("bullet-hell", 0xf257f7b28b90b61c),
    ("chain-reaction", 0xf4e56154d56291c5),
    ("chokepoint", 0x3e1d808c2c2272ab),
    ("duel", 0xaa19d59ebdc4c3bf),
    ("gauntlet", 0x5db2c4376ff54869),
    ("horde", 0xf7a19dc3e3e53adf),
    ("meteor-storm", 0xb78655b5915f65d0),
    ("plague", 0xd2eda535b1b492c8),
    ("raid", 0xfe3d0f57d0fafc7b),
    ("skirmishes", 0x4bbb5e1ef6cd9773),
    ("yardstick", 0x34a01817340f0094),
];

/// Checks the hash after every tick.
fn replay(name: &str, threads: usize, events: bool, mut watch: impl FnMut(&Simulation)) {
    let bytes = std::fs::read(format!("{FIXTURES}/{name}.rec")).unwrap();
    let recording = Recording::from_bytes(&bytes).unwrap();
    let mut options = Options::default();
    (options.threads, options.split_finely, options.events) = (threads, threads > 1, events);
    let mut simulation = recording.start(options).unwrap();
    for tick in 0..recording.ticks() {
        simulation.step().unwrap();
        let recorded = recording.hash_after(tick + 1);
        assert_eq!(Some(simulation.hash()), recorded, "{name}, tick {tick}, {threads} threads");
        watch(&simulation);
    }
}

#[test]
fn its_recordings_replay() {
    for (name, _) in EVENT_DIGESTS {
        replay(name, 1, false, |_| {});
    }
}

#[test]
fn events_are_the_same_and_in_the_same_order() {
    for &(name, digest) in EVENT_DIGESTS {
        let mut lines = Xxh3::new();
        replay(name, 2, true, |simulation| {
            for event in simulation.events() {
                lines.update(released_line(&event).as_bytes());
            }
        });
        assert_eq!(lines.digest(), digest, "{name}: compare `--events` with the release's");
    }
}
