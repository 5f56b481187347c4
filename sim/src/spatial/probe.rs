//! The tests that decide whether a query finds a row, for one row and for a vector of them.
//!
//! The two versions of a test do the same operations in the same order, so they agree exactly.

use fearless_simd::prelude::*;
use glam::{DVec2, Vec2};

use super::form::Circle;

/// A distance above every one that can pass for `distance` once squares have been rounded.
#[inline(always)]
pub(super) fn padded(distance: f32) -> f32 {
    distance * (1.0 + 1e-5) + 1e-18
}

/// A vector's worth of circles.
pub(super) struct Circles<S: Simd> {
    pub x: S::f32s,
    pub y: S::f32s,
    pub radius: S::f32s,
}

pub(super) trait Probe: Copy {
    fn finds(self, row: Circle) -> bool;
    fn finds_each<S: Simd>(self, rows: Circles<S>) -> S::mask32s;
}

impl Probe for Circle {
    #[inline(always)]
    fn finds(self, row: Circle) -> bool {
        self.touches(row)
    }

    #[inline(always)]
    fn finds_each<S: Simd>(self, rows: Circles<S>) -> S::mask32s {
        let (dx, dy) = (rows.x - self.center.x, rows.y - self.center.y);
        let reach = rows.radius + self.radius;
        (dx * dx + dy * dy).simd_le(reach * reach)
    }
}

/// A circle moved along a segment, widened a hair so that rounding loses no touch.
#[derive(Clone, Copy)]
pub(super) struct Sweep {
    from: Vec2,
    step: Vec2,
    inverse_length_squared: f32,
    radius: f32,
    /// More than the test's rounding error, which grows with the path.
    slack: f32,
}

impl Sweep {
    const WIDENING: f32 = 1.0 + 2e-6;

    #[inline(always)]
    pub fn new(circle: Circle, to: Vec2) -> Sweep {
        let step = to - circle.center;
        let length_squared = step.length_squared();
        let slack = step.abs().element_sum() * 2e-6 + 1e-14;
        Sweep {
            from: circle.center,
            step,
            inverse_length_squared: if length_squared > 1e-30 { 1.0 / length_squared } else { 0.0 },
            radius: circle.radius + slack,
            slack,
        }
    }

    /// The area that holds the center of every row up to `row_radius` that the sweep finds.
    #[inline(always)]
    pub fn corridor(self, row_radius: f32) -> Corridor {
        let step = self.step.as_dvec2();
        let reach = padded(self.radius + row_radius + self.slack).into();
        Corridor { from: self.from.as_dvec2(), step, inverse_rise: 1.0 / step.y, reach }
    }
}

impl Probe for Sweep {
    #[inline(always)]
    fn finds(self, row: Circle) -> bool {
        let toward = row.center - self.from;
        let along = (toward.dot(self.step) * self.inverse_length_squared).clamp(0.0, 1.0);
        let reach = (row.radius + self.radius) * Self::WIDENING;
        (toward - self.step * along).length_squared() <= reach * reach
    }

    #[inline(always)]
    fn finds_each<S: Simd>(self, rows: Circles<S>) -> S::mask32s {
        let (dx, dy) = (rows.x - self.from.x, rows.y - self.from.y);
        let along = (dx * self.step.x + dy * self.step.y) * self.inverse_length_squared;
        let along = along.max(0.0).min(1.0);
        let (dx, dy) = (dx - along * self.step.x, dy - along * self.step.y);
        let reach = (rows.radius + self.radius) * Self::WIDENING;
        (dx * dx + dy * dy).simd_le(reach * reach)
    }
}

/// A square of half-side `reach`, moved along a segment.
#[derive(Clone, Copy)]
pub(super) struct Corridor {
    from: DVec2,
    step: DVec2,
    inverse_rise: f64,
    reach: f64,
}

impl Corridor {
    /// The lower and the upper corner of its bounding box.
    #[inline(always)]
    pub fn bounds(&self) -> (Vec2, Vec2) {
        let (from, to) = (self.from, self.from + self.step);
        ((from.min(to) - self.reach).as_vec2(), (from.max(to) + self.reach).as_vec2())
    }

    /// The least and the greatest x that it covers between two heights.
    #[inline]
    pub fn between(&self, bottom: f64, top: f64) -> Option<(f32, f32)> {
        let (bottom, top) = (bottom - self.reach - self.from.y, top + self.reach - self.from.y);
        if bottom > self.step.y.max(0.0) || top < self.step.y.min(0.0) {
            return None;
        }
        let fractions = if self.step.y == 0.0 {
            [0.0, 1.0]
        } else {
            [bottom, top].map(|rise| (rise * self.inverse_rise).clamp(0.0, 1.0))
        };
        let [a, b] = fractions.map(|fraction| self.from.x + self.step.x * fraction);
        Some(((a.min(b) - self.reach) as f32, (a.max(b) + self.reach) as f32))
    }
}
