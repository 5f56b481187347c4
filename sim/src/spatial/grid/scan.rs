//! The loops that put a probe to a run of rows: with vector instructions, and without.

use std::ops::Range;

use fearless_simd::prelude::*;
use glam::Vec2;

use super::layer::GridSlices;
use crate::spatial::form::Circle;
use crate::spatial::probe::{Circles, Probe};

pub trait Scanner: Copy {
    /// Puts the rows that the probe finds at the front of `spare`, which has room for the run and a
    /// vector more, and counts them. `radius` is that of every row, if they all have the same.
    fn collect(
        self,
        columns: GridSlices,
        run: Range<usize>,
        radius: Option<f32>,
        probe: impl Probe,
        spare: &mut [u32],
    ) -> usize;
}

#[derive(Clone, Copy)]
pub struct OneByOne;

#[inline(always)]
fn circle(columns: GridSlices, at: usize, radius: Option<f32>) -> Circle {
    let center = Vec2::new(columns.x[at], columns.y[at]);
    Circle { center, radius: radius.unwrap_or_else(|| columns.radius[at]) }
}

impl Scanner for OneByOne {
    #[inline(always)]
    fn collect(
        self,
        columns: GridSlices,
        run: Range<usize>,
        radius: Option<f32>,
        probe: impl Probe,
        spare: &mut [u32],
    ) -> usize {
        let part = columns.part(run);
        let mut kept = 0;
        for (at, &row) in part.row.iter().enumerate() {
            spare[kept] = row;
            kept += usize::from(probe.finds(circle(part, at, radius)));
        }
        kept
    }
}

#[derive(Clone, Copy)]
pub struct VectorScanner<S>(pub S);

impl<S: Simd> VectorScanner<S> {
    const LANES: usize = S::f32s::LEN;

    /// The lanes that the probe finds, and as bits those of them that lie within the run.
    #[inline(always)]
    fn test(
        self,
        columns: GridSlices,
        run: Range<usize>,
        radius: Option<f32>,
        probe: impl Probe,
    ) -> (S::mask32s, u64) {
        let part = columns.part(run.start..run.start + Self::LANES);
        let hits = probe.finds_each(Circles::<S> {
            x: S::f32s::from_slice(self.0, part.x),
            y: S::f32s::from_slice(self.0, part.y),
            radius: match radius {
                Some(radius) => S::f32s::splat(self.0, radius),
                None => S::f32s::from_slice(self.0, part.radius),
            },
        });
        let within = (1 << (run.end - run.start).min(Self::LANES)) - 1;
        (hits, hits.to_bitmask() & within)
    }
}

impl<S: Simd> Scanner for VectorScanner<S> {
    #[inline(always)]
    fn collect(
        self,
        columns: GridSlices,
        run: Range<usize>,
        radius: Option<f32>,
        probe: impl Probe,
        spare: &mut [u32],
    ) -> usize {
        let (mut at, mut kept) = (run.start, 0);
        // An empty run takes one turn too: that costs less than a mispredicted branch.
        loop {
            let (hits, within_run) = self.test(columns, at..run.end, radius, probe);
            let rows = S::u32s::from_slice(self.0, &columns.row[at..at + Self::LANES]);
            rows.compress(hits).store_slice(&mut spare[kept..kept + Self::LANES]);
            // Hits past the end of the run come last, and are not kept.
            kept += within_run.count_ones() as usize;
            at += Self::LANES;
            if at >= run.end {
                return kept;
            }
        }
    }
}
