//! A snapshot whose checksum holds is refused, or plays on.

#![no_main]

use fracas_fuzz::{is_small, stored};
use fracas_sim::{Options, Simulation, Snapshot};
use std::hint::black_box;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Ok(snapshot) = Snapshot::from_bytes(input.to_vec()) else { return };
    let mut options = Options::default();
    options.events = true;
    let Ok(mut simulation) = Simulation::resume(&snapshot, options) else { return };
    if !is_small(simulation.scenario()) {
        return;
    }
    for _ in 0..8 {
        black_box((simulation.units().count(), simulation.events().count()));
        if simulation.step().is_err() {
            break;
        }
    }
    black_box(simulation.hash());
});

libfuzzer_sys::fuzz_mutator!(|buffer: &mut [u8], size: usize, most: usize, seed: u32| {
    stored::mutate(buffer, size, most, seed)
});
