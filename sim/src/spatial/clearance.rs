//! Settles most overlaps by circles, eight bodies at a time.
//!
//! A body lies between two circles around its center: a core that it covers, and one that holds it. A
//! shape that reaches into the core touches the body, and one that stays clear of the outer circle
//! does not. Only a body between the two needs the exact test.

use fearless_simd::{f32x8, prelude::*};
use glam::Vec2;
use std::convert::identity;

use super::form::Form;
use super::shape::Placed;

pub const LANES: usize = 8;

/// Far above the rounding of the distances here, as a share of the lengths that go into them.
const TOLERANCE: f32 = 1e-4;

/// A body in each lane.
#[derive(Default)]
#[repr(align(32))]
pub struct Rings {
    pub x: [f32; LANES],
    pub y: [f32; LANES],
    /// Negative where it has none.
    pub core: [f32; LANES],
    pub reach: [f32; LANES],
}

/// A bit for each lane.
#[derive(Clone, Copy, Default)]
pub struct Clearances {
    pub touched: u8,
    /// The touched, and those that only the exact test can tell.
    pub near: u8,
}

/// Tests `bodies` against a shape, or against a circle that is swept.
#[inline(always)]
pub fn classify<S: Simd>(
    simd: S,
    shape: &Placed,
    sweep: Option<Vec2>,
    bodies: &Rings,
) -> Clearances {
    let load = identity(
        #[inline(always)]
        |lanes: [f32; LANES]| f32x8::load_array(simd, lanes),
    );
    let (x, y) = (load(bodies.x) - shape.center.x, load(bodies.y) - shape.center.y);
    let length = identity(
        #[inline(always)]
        |x: f32x8<S>, y: f32x8<S>| (x * x + y * y).sqrt(),
    );
    // From each point to a segment that starts at the origin.
    let to_segment = identity(
        #[inline(always)]
        |x: f32x8<S>, y: f32x8<S>, end: Vec2| {
            let along = (x * end.x + y * end.y) * (1.0 / end.length_squared().max(1e-30));
            let along = along.max(0.0).min(1.0);
            length(x - along * end.x, y - along * end.y)
        },
    );
    let Vec2 { x: cos, y: sin } = shape.facing;
    let (ahead, aside) = (x * cos + y * sin, (y * cos - x * sin).abs());
    let (distance, extent) = match (sweep, shape.form) {
        (Some(sweep), _) => {
            let (radius, step) =
                (shape.bounding_circle().radius, shape.center + sweep - shape.center);
            (to_segment(x, y, step) - radius, radius + step.abs().element_sum())
        }
        (None, Form::Circle { radius }) => (length(x, y) - radius, radius),
        (None, Form::Rect { length: long, width }) => (
            length((ahead.abs() - long / 2.0).max(0.0), (aside - width / 2.0).max(0.0)),
            long + width,
        ),
        (None, Form::Sector(sector)) => {
            let (edge, radius) = (sector.edge().as_vec2(), sector.radius());
            let is_spanned = (ahead * edge.y).simd_ge(aside * edge.x)
                & ahead.simd_ge(if edge.x < 0.0 { f32::NEG_INFINITY } else { 0.0 });
            let to_arc = (length(x, y) - radius).max(0.0);
            (is_spanned.select(to_arc, to_segment(ahead, aside, edge * radius)), radius)
        }
    };
    // A hurtbox with an offset is placed in f32, so far from the origin it may pass its circle.
    let slack = extent * TOLERANCE + shape.center.abs().element_sum() * 2.0 * f32::EPSILON + 1e-12;
    let touched = (distance + slack).simd_lt(load(bodies.core) * (1.0 - TOLERANCE));
    let clear = (distance - slack).simd_gt(load(bodies.reach) * (1.0 + TOLERANCE));
    Clearances { touched: touched.to_bitmask() as u8, near: !clear.to_bitmask() as u8 }
}
