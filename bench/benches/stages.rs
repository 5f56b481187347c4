//! Each stage of the yardstick's and the gauntlet's tick at 100,000 units, on one thread.
//!
//! A stage needs what the others leave, so whole ticks are played and one stage's time is counted.

use criterion::{Criterion, SamplingMode, criterion_group, criterion_main};
use fracas_bench::{builtin, clock::timed_step};
use fracas_sim::{Options, Simulation, Stage};
use std::time::Duration;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// By then the gauntlet's shots are in flight and its buffs pulse.
const WARM_UP_TICKS: u32 = 60;

fn stages(criterion: &mut Criterion) {
    for name in ["yardstick", "gauntlet"] {
        stages_of(name, criterion);
    }
}

fn stages_of(name: &str, criterion: &mut Criterion) {
    let scenario = builtin::load(name, 1.0).expect("it loads");
    let start = || {
        let mut simulation = Simulation::new(&scenario, Options::default()).expect("it starts");
        (0..WARM_UP_TICKS).for_each(|_| simulation.step().expect("it steps"));
        simulation
    };
    let mut group = criterion.benchmark_group(name);
    group.sampling_mode(SamplingMode::Flat).sample_size(20);
    group.warm_up_time(Duration::from_millis(500)).measurement_time(Duration::from_secs(2));
    for stage in Stage::ALL {
        // A stage that the command line filters out starts nothing.
        let mut simulation = None;
        group.bench_function(stage.name(), |bencher| {
            let simulation = simulation.get_or_insert_with(start);
            bencher.iter_custom(|ticks| {
                let mut step = |_| timed_step(simulation).expect("it steps")[stage as usize];
                Duration::from_nanos((0..ticks).map(&mut step).sum())
            });
        });
    }
    group.finish();
}

criterion_group!(benches, stages);
criterion_main!(benches);
