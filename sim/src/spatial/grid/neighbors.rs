//! The k nearest rows, sought in ever wider rings.
//!
//! Each ring's cells include those of the last, but rings don't overlap, so no row is offered twice.

use std::ops::Range;

use crate::base::simd::dispatch;
use fearless_simd::{Level, f32x8, mask32x8, prelude::*, u32x8};
use glam::Vec2;

use super::layer::{GridRows, Layer, Layers};
use super::layout::{CellLayout, CellSpan};
use super::table::CellTable;
use crate::base::prefetch::fetch;
use crate::spatial::nearest::Nearest;
use crate::spatial::probe::padded;
use crate::spatial::rows::{GroupMask, set_bits};

/// How much wider each ring is than the last.
const GROWTH: f32 = 2.0;
const LANES: usize = 8;

pub fn search(
    layers: &Layers,
    groups: GroupMask,
    columns: &GridRows,
    simd: Option<Level>,
    best: &mut Nearest,
) {
    for layer in layers.of(groups) {
        let (level, table) = (simd.unwrap_or(Level::baseline()), &layers.table);
        Search { level, layer, table, columns }.run(best);
    }
}

/// The centers whose squared distance is above `inner` and up to `outer`.
#[derive(Clone, Copy)]
struct Ring {
    center: Vec2,
    inner: f32,
    outer: f32,
}

struct Search<'a> {
    level: Level,
    layer: &'a Layer,
    table: &'a CellTable,
    columns: &'a GridRows,
}

impl Search<'_> {
    fn run(&self, best: &mut Nearest) {
        let (center, lower, upper) = (best.point, self.layer.extent.lower, self.layer.extent.upper);
        let closest = center.distance_squared(center.max(lower).min(upper));
        let farthest = (center - lower).abs().max((center - upper).abs()).length_squared();
        let outside = closest.sqrt();
        let mut width = (self.layer.layout.cell_size / 2.0).max(outside * 1e-3);
        let mut inner = closest.next_down();
        while inner < best.limit && inner < farthest {
            let outer = ((outside + width) * (outside + width)).min(best.limit);
            self.ring(Ring { center, inner, outer }, best);
            (inner, width) = (outer, width * GROWTH);
        }
    }

    fn ring(&self, ring: Ring, best: &mut Nearest) {
        let (center, reach) = (ring.center, padded(ring.outer.sqrt()));
        let Some((cells, strips)) = self.layer.cover(center - reach, center + reach) else {
            return;
        };
        let CellLayout { x, y, .. } = &self.layer.layout;
        if strips.len() <= 5 {
            // Searches come in spatial order, so the next ones go on along these strips.
            for strip in [strips.first, strips.last] {
                let at = self.layer.entries(y.slot(strip)..0).start + x.slot(cells.last);
                fetch(self.table.entries(), at as usize + 16);
            }
        }
        if strips.len() <= 5 || strips.len() > y.slots {
            return self.offer(cells, strips, ring, best);
        }
        // Nearer strips go first, since what they hold narrows the search of the others.
        let own = y.cell(center.y).clamp(strips.first, strips.last);
        for turn in 0..=2 * (own - strips.first).max(strips.last - own) {
            let strip = if turn % 2 == 0 { own + turn / 2 } else { own.wrapping_sub(turn / 2 + 1) };
            let ring = Ring { outer: ring.outer.min(best.limit), ..ring };
            if (strips.first..=strips.last).contains(&strip)
                && let Some(cells) = self.chord(strip, center, ring.outer)
            {
                self.offer(cells, CellSpan { first: strip, last: strip }, ring, best);
            }
        }
    }

    /// The cells of a strip that come within a squared distance of a point.
    fn chord(&self, strip: u32, point: Vec2, distance_squared: f32) -> Option<CellSpan> {
        let (bottom, top) = self.layer.layout.y.interval(strip);
        let rise = (bottom - f64::from(point.y)).max(f64::from(point.y) - top).max(0.0);
        let half_squared = f64::from(padded(distance_squared)) - rise * rise;
        (half_squared >= 0.0).then(|| {
            let half = padded((half_squared as f32).sqrt());
            self.layer.layout.x.span(point.x - half, point.x + half)
        })
    }

    /// Offers the rows of a block of cells that lie in the ring and may get in.
    fn offer(&self, cells: CellSpan, strips: CellSpan, mut ring: Ring, best: &mut Nearest) {
        // Asking whether a row is wanted costs more than measuring many, and the closest mostly is.
        if best.k == 1 {
            let closest = dispatch!(self.level, simd => self.closest(simd, cells, strips, ring));
            let Some((distance_squared, alone)) = closest else { return };
            if let Some(at) = alone {
                self.offer_one(at, best);
                ring.inner = distance_squared;
            }
        }
        if ring.inner < best.limit {
            dispatch!(self.level, simd => self.offer_all(simd, cells, strips, ring, best));
        }
    }

    /// The least squared distance in the ring, and the place of its row unless several have it.
    #[inline(always)]
    fn closest<S: Simd>(
        &self,
        simd: S,
        cells: CellSpan,
        strips: CellSpan,
        ring: Ring,
    ) -> Option<(f32, Option<usize>)> {
        let none = f32x8::splat(simd, f32::INFINITY);
        let (mut least, mut second, mut place) = (none, none, u32x8::splat(simd, 0));
        self.layer.runs(
            self.table,
            cells,
            strips,
            #[inline(always)]
            |mut run| {
                for ahead in [16, 32] {
                    fetch(&self.columns.x, run.end + ahead);
                    fetch(&self.columns.y, run.end + ahead);
                }
                fetch(&self.columns.row, run.start);
                fetch(&self.columns.row, run.end);
                // An empty run takes one turn too: that costs less than a mispredicted branch.
                loop {
                    let (places, distances, is_in) = self.measure(simd, run.clone(), ring);
                    let distances = is_in.select(distances, none);
                    place = distances.simd_lt(least).select(places, place);
                    (least, second) = (least.min(distances), second.min(least.max(distances)));
                    run.start += LANES;
                    if run.is_empty() {
                        break;
                    }
                }
            },
        );
        let closest = least.reduce_min();
        let lanes = least.simd_eq(closest).to_bitmask();
        let is_alone = lanes.is_power_of_two() && second.simd_gt(closest).all_true();
        let place = place.to_array()[lanes.trailing_zeros() as usize % LANES];
        (closest <= ring.outer).then_some((closest, is_alone.then_some(place as usize)))
    }

    #[inline(always)]
    fn offer_all<S: Simd>(
        &self,
        simd: S,
        cells: CellSpan,
        strips: CellSpan,
        ring: Ring,
        best: &mut Nearest,
    ) {
        self.layer.runs(
            self.table,
            cells,
            strips,
            #[inline(always)]
            |run| {
                for first in run.clone().step_by(LANES) {
                    let (_, distances, is_in) = self.measure(simd, first..run.end, ring);
                    let hits = is_in & distances.simd_le(ring.outer.min(best.limit));
                    set_bits(hits.to_bitmask()).for_each(|lane| self.offer_one(first + lane, best));
                }
            },
        );
    }

    /// A run's first places, their squared distances, and which of them belong to the run and lie
    /// beyond the ring's inner edge.
    #[inline(always)]
    fn measure<S: Simd>(
        &self,
        simd: S,
        run: Range<usize>,
        ring: Ring,
    ) -> (u32x8<S>, f32x8<S>, mask32x8<S>) {
        let lanes = run.start..run.start + LANES;
        let dx = f32x8::from_slice(simd, &self.columns.x[lanes.clone()]) - ring.center.x;
        let dy = f32x8::from_slice(simd, &self.columns.y[lanes]) - ring.center.y;
        let places = u32x8::from_fn(simd, |lane| lane as u32) + run.start as u32;
        let distances = dx * dx + dy * dy;
        (places, distances, places.simd_lt(run.end as u32) & distances.simd_gt(ring.inner))
    }

    #[inline(always)]
    fn offer_one(&self, at: usize, best: &mut Nearest) {
        best.offer(self.columns.row[at], Vec2::new(self.columns.x[at], self.columns.y[at]));
    }
}
