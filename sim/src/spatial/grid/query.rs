//! Overlap and sweep queries: which runs of rows to test, and the loops that test them.

use std::ops::Range;

use fearless_simd::{Level, dispatch, prelude::*};
use glam::Vec2;

use super::layer::{Columns, Layer};
use super::layout::Span;
use crate::spatial::form::Circle;
use crate::spatial::probe::{Circles, Probe, Sweep, padded};
use crate::spatial::rows::Found;

pub trait Query: Probe {
    /// Visits runs that hold every row of the layer that the probe finds. Returns whether a row
    /// may have been visited twice.
    fn runs(self, layer: &Layer, visit: impl FnMut(Range<usize>)) -> bool;
}

impl Query for Circle {
    #[inline(always)]
    fn runs(self, layer: &Layer, visit: impl FnMut(Range<usize>)) -> bool {
        let reach = padded(self.radius + layer.extent.max_radius);
        if let Some((cells, strips)) = layer.cover(self.center - reach, self.center + reach) {
            layer.runs(cells, strips, visit);
        }
        false
    }
}

impl Query for Sweep {
    #[inline(always)]
    fn runs(self, layer: &Layer, mut visit: impl FnMut(Range<usize>)) -> bool {
        let corridor = self.corridor(layer.extent.max_radius);
        let (lower, upper) = corridor.bounds();
        let Some((cells, strips)) = layer.cover(lower, upper) else { return false };
        // A short path fills its box, and one with more strips than rows isn't worth following.
        if strips.len() <= 2 || strips.len() > layer.extent.rows {
            layer.runs(cells, strips, visit);
            return false;
        }
        for strip in strips.first..strips.last + 1 {
            let (bottom, top) = layer.layout.y.interval(strip);
            if let Some((left, right)) = corridor.between(bottom, top) {
                let strip = Span { first: strip, last: strip };
                layer.runs(layer.layout.x.span(left, right), strip, &mut visit);
            }
        }
        strips.len() > layer.layout.y.slots
    }
}

/// Adds the rows that the query finds, and returns how many it tested.
#[inline(always)]
pub fn find<'a>(
    layers: impl Iterator<Item = &'a Layer>,
    columns: &Columns,
    simd: Option<Level>,
    query: impl Query,
    found: &mut Found,
) -> u32 {
    match simd {
        Some(level) => {
            dispatch!(level, simd => find_by(Vectors(simd), layers, columns, query, found))
        }
        None => find_by(OneByOne, layers, columns, query, found),
    }
}

#[inline(always)]
fn find_by<'a>(
    tester: impl Tester,
    layers: impl Iterator<Item = &'a Layer>,
    columns: &Columns,
    query: impl Query,
    found: &mut Found,
) -> u32 {
    let (mut tested, mut repeats) = (0, false);
    for layer in layers {
        repeats |= query.runs(
            layer,
            #[inline(always)]
            |run| {
                tested += run.end - run.start;
                tester.test(columns, run, query, found);
            },
        );
    }
    if repeats {
        found.drop_repeats();
    }
    u32::try_from(tested).unwrap_or(u32::MAX)
}

trait Tester: Copy {
    fn test(self, columns: &Columns, run: Range<usize>, probe: impl Probe, found: &mut Found);
}

#[derive(Clone, Copy)]
struct OneByOne;

impl Tester for OneByOne {
    #[inline(always)]
    fn test(self, columns: &Columns, run: Range<usize>, probe: impl Probe, found: &mut Found) {
        let centers = columns.x[run.clone()].iter().zip(&columns.y[run.clone()]);
        let rows = columns.radius[run.clone()].iter().zip(&columns.row[run.clone()]);
        let (spare, mut kept) = (found.spare(run.len()), 0);
        for ((&x, &y), (&radius, &row)) in centers.zip(rows) {
            spare[kept] = row;
            kept += usize::from(probe.finds(Circle { center: Vec2::new(x, y), radius }));
        }
        found.keep(kept);
    }
}

#[derive(Clone, Copy)]
struct Vectors<S>(S);

impl<S: Simd> Tester for Vectors<S> {
    #[inline(always)]
    fn test(self, columns: &Columns, run: Range<usize>, probe: impl Probe, found: &mut Found) {
        let (simd, lanes) = (self.0, S::f32s::LEN);
        let mut at = run.start;
        // An empty run takes one turn too: that costs less than a mispredicted branch.
        loop {
            let circles = Circles::<S> {
                x: S::f32s::from_slice(simd, &columns.x[at..at + lanes]),
                y: S::f32s::from_slice(simd, &columns.y[at..at + lanes]),
                radius: S::f32s::from_slice(simd, &columns.radius[at..at + lanes]),
            };
            let hits = probe.finds_each(circles);
            let rows = S::u32s::from_slice(simd, &columns.row[at..at + lanes]);
            rows.compress(hits).store_slice(found.spare(lanes));
            // Hits past the end of the run come last, and are not kept.
            let within = (1 << (run.end - at).min(lanes)) - 1;
            found.keep((hits.to_bitmask() & within).count_ones() as usize);
            at += lanes;
            if at >= run.end {
                break;
            }
        }
    }
}
