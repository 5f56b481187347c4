//! The grid's kernels, on crowds of two groups that query each other.

use std::hint::black_box;

use criterion::{Criterion, criterion_group, criterion_main};
use fracas_bench::crowds::{Crowd, QUERY_RADIUS, Spread};
use fracas_sim::internals::spatial::{
    Circle, Found, GroupMask, Index, IndexConfig, IndexKind, Nearest,
};
use fracas_sim::internals::workers::Workers;
use glam::Vec2;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// A crowd that has walked long enough to leave some rows out of order.
fn crowd(spread: Spread, units: usize) -> Crowd {
    let mut crowd = Crowd::new(spread, units, 2);
    (0..8).for_each(|_| crowd.drift());
    crowd
}

fn grid(crowd: &Crowd, simd: bool) -> Index {
    let kind = IndexKind::Grid;
    let mut index =
        Index::new(IndexConfig { kind, cell_size: None, simd, typical_query_radius: QUERY_RADIUS });
    index.rebuild(&crowd.positions, &crowd.footprints, Workers::SERIAL);
    index
}

fn rebuild(c: &mut Criterion) {
    let cases = Spread::ALL.map(|spread| (spread, 100_000));
    for (spread, units) in cases.into_iter().chain([(Spread::Uniform, 1_000_000)]) {
        let crowd = crowd(spread, units);
        for (threads, simd) in [(1, true), (2, true), (1, false)] {
            let pool =
                rayon::ThreadPoolBuilder::new().num_threads(threads).build().expect("a pool");
            let (mut index, workers) = (grid(&crowd, simd), Workers::new(threads, None));
            let name = format!("rebuild/{}/{units}/threads={threads}/simd={simd}", spread.name());
            c.bench_function(&name, |b| {
                b.iter(|| {
                    pool.install(|| index.rebuild(&crowd.positions, &crowd.footprints, workers))
                });
            });
        }
    }
}

/// Times one tick's queries, each against the other group.
fn each_query(
    c: &mut Criterion,
    name: &str,
    crowd: &Crowd,
    mut query: impl FnMut(Circle, GroupMask),
) {
    let queries = crowd.queries();
    c.bench_function(name, |b| {
        b.iter(|| queries.iter().for_each(|&(circle, group)| query(circle, !(1 << group))));
    });
}

fn queries(c: &mut Criterion) {
    let (mut found, mut neighbors) = (Found::default(), Vec::new());
    for spread in Spread::ALL {
        let (crowd, name) = (crowd(spread, 100_000), spread.name());
        for simd in [true, false] {
            let index = grid(&crowd, simd);
            each_query(c, &format!("overlapping/{name}/simd={simd}"), &crowd, |circle, groups| {
                black_box(index.overlapping(circle, groups, &mut found));
            });
        }
        let index = grid(&crowd, true);
        for length in [1.0, 100.0] {
            each_query(c, &format!("swept/{name}/length={length}"), &crowd, |circle, groups| {
                let to = circle.center + Vec2::new(0.6, 0.8) * length;
                black_box(index.swept(Circle { radius: 0.2, ..circle }, to, groups, &mut found));
            });
        }
        for k in [1, 8] {
            each_query(c, &format!("nearest/{name}/k={k}"), &crowd, |circle, groups| {
                index.nearest(groups, Nearest::new(circle.center, 1e4, k, &Some, &mut neighbors));
                black_box(&neighbors);
            });
        }
    }
}

criterion_group!(benches, rebuild, queries);
criterion_main!(benches);
