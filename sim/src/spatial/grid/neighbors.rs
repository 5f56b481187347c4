//! The k nearest rows of a layer, sought in ever wider rings.

use std::ops::Range;

use glam::Vec2;

use super::layer::{Columns, Layer};
use super::layout::Span;
use crate::spatial::nearest::Nearest;
use crate::spatial::probe::padded;

/// How much wider each ring is than the last.
const GROWTH: f32 = 3.0;

/// Squared distances above `inner` and up to `outer`. Rings don't overlap, so no row is offered
/// twice, although each ring's cells include those of the last.
#[derive(Clone, Copy)]
struct Ring {
    inner: f32,
    outer: f32,
}

pub fn search(layer: &Layer, columns: &Columns, search: &mut Nearest<impl Fn(u32) -> Option<u32>>) {
    let (point, lower, upper) = (search.point, layer.extent.lower, layer.extent.upper);
    let closest = point.distance_squared(point.max(lower).min(upper));
    let farthest = (point - lower).abs().max((point - upper).abs()).length_squared();
    let outside = closest.sqrt();
    let mut width = (layer.layout.cell_size / 2.0).max(outside * 1e-3);
    let mut inner = closest.next_down();
    while inner < search.limit && inner < farthest {
        let outer = ((outside + width) * (outside + width)).min(search.limit);
        search_ring(layer, columns, Ring { inner, outer }, search);
        (inner, width) = (outer, width * GROWTH);
    }
}

fn search_ring(
    layer: &Layer,
    columns: &Columns,
    ring: Ring,
    search: &mut Nearest<impl Fn(u32) -> Option<u32>>,
) {
    let (point, reach) = (search.point, padded(ring.outer.sqrt()));
    let Some((cells, strips)) = layer.cover(point - reach, point + reach) else { return };
    if strips.len() <= 3 || strips.len() > layer.layout.y.slots {
        return layer.runs(cells, strips, |run| offer(columns, run, ring, search));
    }
    // Nearer strips go first, since what they hold narrows the search of the others.
    let own = layer.layout.y.cell(point.y).clamp(strips.first, strips.last);
    let mut search_strip = |strip| {
        let Some(cells) = chord(layer, strip, point, ring.outer.min(search.limit)) else { return };
        let strip = Span { first: strip, last: strip };
        layer.runs(cells, strip, |run| offer(columns, run, ring, search));
    };
    for away in 0..strips.len() {
        if own + away <= strips.last {
            search_strip(own + away);
        }
        if own > strips.first + away {
            search_strip(own - away - 1);
        }
    }
}

/// The cells of a strip that come within a squared distance of a point.
#[inline(always)]
fn chord(layer: &Layer, strip: u32, point: Vec2, distance_squared: f32) -> Option<Span> {
    let (bottom, top) = layer.layout.y.interval(strip);
    let rise = (bottom - f64::from(point.y)).max(f64::from(point.y) - top).max(0.0);
    let half_squared = f64::from(padded(distance_squared)) - rise * rise;
    (half_squared >= 0.0).then(|| {
        let half = padded((half_squared as f32).sqrt());
        layer.layout.x.span(point.x - half, point.x + half)
    })
}

#[inline(always)]
fn offer(
    columns: &Columns,
    run: Range<usize>,
    ring: Ring,
    search: &mut Nearest<impl Fn(u32) -> Option<u32>>,
) {
    let centers = columns.x[run.clone()].iter().zip(&columns.y[run.clone()]);
    for ((&x, &y), &row) in centers.zip(&columns.row[run]) {
        let distance_squared = search.point.distance_squared(Vec2::new(x, y));
        if (distance_squared <= ring.outer.min(search.limit)) & (distance_squared > ring.inner) {
            search.offer(row, Vec2::new(x, y));
        }
    }
}
