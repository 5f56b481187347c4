//! Overlap and sweep queries: which runs of rows to test.

use std::ops::Range;

use crate::base::simd::dispatch;
use fearless_simd::Level;

use super::layer::{GridRows, Layer, Layers, MAX_LANES};
use super::layout::CellSpan;
use super::scan::{OneByOne, Scanner, VectorScanner};
use crate::spatial::form::Circle;
use crate::spatial::probe::{Probe, Sweep, padded};
use crate::spatial::rows::{Answer, Found, GroupMask};

pub trait Query: Probe {
    /// Visits cells, as [`Layer::cells`] does, that hold every row of the layer that the probe finds. Returns whether a row
    /// may have been visited twice.
    fn cells(self, layer: &Layer, visit: impl FnMut(Range<u32>)) -> bool;
}

impl Query for Circle {
    #[inline(always)]
    fn cells(self, layer: &Layer, visit: impl FnMut(Range<u32>)) -> bool {
        let reach = padded(self.radius + layer.extent.max_radius);
        if let Some((cells, strips)) = layer.cover(self.center - reach, self.center + reach) {
            layer.cells(cells, strips, visit);
        }
        false
    }
}

impl Query for Sweep {
    #[inline(always)]
    fn cells(self, layer: &Layer, mut visit: impl FnMut(Range<u32>)) -> bool {
        let corridor = self.corridor(layer.extent.max_radius);
        let (lower, upper) = corridor.bounds();
        let Some((cells, strips)) = layer.cover(lower, upper) else { return false };
        // A short path fills its box, and one with more strips than rows isn't worth following.
        if strips.len() <= 2 || strips.len() > layer.extent.rows {
            layer.cells(cells, strips, visit);
            return false;
        }
        for strip in strips.first..strips.last + 1 {
            let (bottom, top) = layer.layout.y.interval(strip);
            if let Some((left, right)) = corridor.between(bottom, top) {
                let strip = CellSpan { first: strip, last: strip };
                layer.cells(layer.layout.x.span(left, right), strip, &mut visit);
            }
        }
        strips.len() > layer.layout.y.slots
    }
}

/// Adds the rows that the query finds, and returns how many it tested.
#[inline(always)]
pub fn find(
    layers: &Layers,
    groups: GroupMask,
    columns: &GridRows,
    simd: Option<Level>,
    query: impl Query,
    found: &mut Found,
) -> u32 {
    match simd {
        Some(level) => {
            dispatch!(level, simd => find_by(VectorScanner(simd), layers, groups, columns, query, found))
        }
        None => find_by(OneByOne, layers, groups, columns, query, found),
    }
}

#[inline(always)]
fn find_by(
    scanner: impl Scanner,
    layers: &Layers,
    groups: GroupMask,
    columns: &GridRows,
    query: impl Query,
    found: &mut Found,
) -> u32 {
    let columns = columns.view();
    let (mut tested, mut repeats) = (0, false);
    for layer in layers.of(groups) {
        let radius = layer.extent.one_size.then_some(layer.extent.max_radius);
        repeats |= query.cells(
            layer,
            #[inline(always)]
            |cells| {
                let (run, end) = (layers.table.rows(cells), found.end());
                tested += run.len();
                let spare = found.room_at(end, run.len() + MAX_LANES);
                let count = scanner.collect(columns, run, radius, query, spare);
                found.end_at(end + count);
            },
        );
    }
    if repeats {
        let mut all = Answer { tag: 0, first: 0, count: found.end() as u32, tested: 0 };
        found.drop_repeats(&mut all);
        found.end_at(all.count as usize);
    }
    u32::try_from(tested).unwrap_or(u32::MAX)
}
