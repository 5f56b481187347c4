//! Each stage of the yardstick's tick at 100,000 units, on one thread.
//!
//! A stage needs what the others leave, so whole ticks are played and one stage's time is counted.

use criterion::{Criterion, SamplingMode, criterion_group, criterion_main};
use fracas_bench::{builtin, clock::timed_step};
use fracas_sim::{Options, Simulation, Stage};
use std::time::Duration;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn stages(criterion: &mut Criterion) {
    let scenario = builtin::load("yardstick", 1.0).expect("the yardstick loads");
    let mut group = criterion.benchmark_group("stage");
    group.sampling_mode(SamplingMode::Flat).sample_size(20);
    group.warm_up_time(Duration::from_millis(500)).measurement_time(Duration::from_secs(2));
    for stage in Stage::ALL {
        let mut simulation = Simulation::new(&scenario, Options::default()).expect("it starts");
        group.bench_function(stage.name(), |bencher| {
            bencher.iter_custom(|ticks| {
                let mut step = |_| timed_step(&mut simulation).expect("it steps")[stage as usize];
                Duration::from_nanos((0..ticks).map(&mut step).sum())
            });
        });
    }
    group.finish();
}

criterion_group!(benches, stages);
criterion_main!(benches);
