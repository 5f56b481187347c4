//! A recording whose checksum holds is refused, or replays.

#![no_main]

use fracas_fuzz::{is_small, stored};
use fracas_sim::{Options, Recording};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Ok(recording) = Recording::from_bytes(input) else { return };
    if !is_small(recording.scenario()) {
        return;
    }
    let Ok(mut replay) = recording.start(Options::default()) else { return };
    for tick in 0..recording.ticks().min(20) {
        assert!(recording.hash_after(tick + 1).is_some());
        replay.feed(recording.players(), &recording.inputs(tick));
        if replay.step().is_err() {
            break;
        }
    }
});

libfuzzer_sys::fuzz_mutator!(|buffer: &mut [u8], size: usize, most: usize, seed: u32| {
    stored::mutate(buffer, size, most, seed)
});
