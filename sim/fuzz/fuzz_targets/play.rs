//! What loads plays. A twin that is watched, uses another index and goes through a snapshot ends
//! in the same state, or stops at the same limit.

#![no_main]

use fracas_fuzz::{files, is_small, values};
use fracas_sim::{IndexKind, Options, Overrides, Simulation, UnitId};
use std::hint::black_box;

const TICKS: u32 = 24;
const LIMITS: [&str; 4] = ["events=2000", "instances=500", "candidates=5000", "units=400"];

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let mut overrides = Overrides::default();
    overrides.sets = LIMITS.map(|limit| format!("limits.{limit}")).into();
    let Some(scenario) = files::load(input, &overrides).ok().filter(is_small) else { return };
    let mut other = Options::default();
    (other.index, other.events, other.census) = (IndexKind::Brute, true, true);
    let mut grid = Options::default();
    grid.index = IndexKind::Grid;
    let [Ok(mut plain), Ok(mut twin)] = [grid, other].map(|it| Simulation::new(&scenario, it))
    else {
        return;
    };
    for tick in 0..TICKS {
        let explained = twin.step_explained(&[UnitId(tick % 3)]);
        assert_eq!(plain.step().err().map(|e| e.limit), explained.as_ref().err().map(|e| e.limit));
        let Ok(explanations) = explained else { return };
        black_box((explanations, twin.events().count(), twin.units().count()));
        if tick % 8 == 3 {
            black_box(twin.census());
            twin.restore(&twin.snapshot().unwrap()).expect("its own snapshot is restored");
        }
    }
    assert_eq!(plain.difference(&twin), None);
});

libfuzzer_sys::fuzz_mutator!(|buffer: &mut [u8], size: usize, most: usize, seed: u32| {
    values::mutate(buffer, size, most, seed)
});

libfuzzer_sys::fuzz_crossover!(|first: &[u8], second: &[u8], out: &mut [u8], seed: u32| {
    values::cross(first, second, out, seed)
});
