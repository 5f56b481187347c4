//! The k nearest rows, sought in ever wider rings.
//!
//! Each ring's cells include those of the last, but rings don't overlap, so no row is offered twice.

use fearless_simd::{Level, dispatch};
use glam::Vec2;

use super::layer::{Columns, Layer, Layers, View};
use super::layout::Span;
use super::scan::{OneByOne, Scanner, Vectors};
use super::table::Table;
use crate::spatial::nearest::Nearest;
use crate::spatial::probe::{Ring, padded};
use crate::spatial::rows::{GroupMask, set_bits};

/// How much wider each ring is than the last.
const GROWTH: f32 = 2.0;

pub fn search(
    layers: &Layers,
    groups: GroupMask,
    columns: &Columns,
    simd: Option<Level>,
    best: &mut Nearest<impl Fn(u32) -> Option<u32>>,
) {
    let (table, columns) = (&layers.table, columns.view());
    for layer in layers.of(groups) {
        match simd {
            Some(level) => {
                dispatch!(level, simd => Search { scanner: Vectors(simd), layer, table, columns }.run(best))
            }
            None => Search { scanner: OneByOne, layer, table, columns }.run(best),
        }
    }
}

#[derive(Clone, Copy)]
struct Search<'a, T> {
    scanner: T,
    layer: &'a Layer,
    table: &'a Table,
    columns: View<'a>,
}

impl<T: Scanner> Search<'_, T> {
    #[inline(always)]
    fn run(self, best: &mut Nearest<impl Fn(u32) -> Option<u32>>) {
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

    #[inline(always)]
    fn ring(self, ring: Ring, best: &mut Nearest<impl Fn(u32) -> Option<u32>>) {
        let (center, reach) = (ring.center, padded(ring.outer.sqrt()));
        let Some((cells, strips)) = self.layer.cover(center - reach, center + reach) else {
            return;
        };
        if strips.len() <= 3 || strips.len() > self.layer.layout.y.slots {
            return self.offer(cells, strips, ring, best);
        }
        // Nearer strips go first, since what they hold narrows the search of the others.
        let own = self.layer.layout.y.cell(center.y).clamp(strips.first, strips.last);
        for turn in 0..=2 * (own - strips.first).max(strips.last - own) {
            let strip = if turn % 2 == 0 { own + turn / 2 } else { own.wrapping_sub(turn / 2 + 1) };
            if (strips.first..=strips.last).contains(&strip)
                && let Some(cells) = self.chord(strip, center, ring.outer.min(best.limit))
            {
                self.offer(cells, Span { first: strip, last: strip }, ring, best);
            }
        }
    }

    /// The cells of a strip that come within a squared distance of a point.
    #[inline(always)]
    fn chord(self, strip: u32, point: Vec2, distance_squared: f32) -> Option<Span> {
        let (bottom, top) = self.layer.layout.y.interval(strip);
        let rise = (bottom - f64::from(point.y)).max(f64::from(point.y) - top).max(0.0);
        let half_squared = f64::from(padded(distance_squared)) - rise * rise;
        (half_squared >= 0.0).then(|| {
            let half = padded((half_squared as f32).sqrt());
            self.layer.layout.x.span(point.x - half, point.x + half)
        })
    }

    #[inline(always)]
    fn offer(
        self,
        cells: Span,
        strips: Span,
        ring: Ring,
        best: &mut Nearest<impl Fn(u32) -> Option<u32>>,
    ) {
        let View { x, y, row, .. } = self.columns;
        self.layer.runs(
            self.table,
            cells,
            strips,
            #[inline(always)]
            |mut run| {
                while !run.is_empty() {
                    let ring = Ring { outer: ring.outer.min(best.limit), ..ring };
                    for lane in
                        set_bits(self.scanner.matches(self.columns, run.clone(), Some(0.0), ring))
                    {
                        let at = run.start + lane;
                        best.offer(row[at], Vec2::new(x[at], y[at]));
                    }
                    run.start += T::LANES;
                }
            },
        );
    }
}
