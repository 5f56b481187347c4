//! Keeping units within the world.

use crate::model::{Bounds, Brain};
use crate::tick::shared::context::Context;
use crate::world::access::Movers;
use glam::Vec2;

/// Where a world without bounds ends: beyond it, an f32 cannot tell whole numbers apart for long.
pub const EDGE: Bounds = Bounds { min: Vec2::splat(-1e7), max: Vec2::splat(1e7) };

#[inline(always)]
pub fn is_outside(bounds: Bounds, point: Vec2) -> bool {
    point.cmplt(bounds.min).any() | point.cmpgt(bounds.max).any()
}

pub fn hold_within(cx: &Context, bounds: Bounds, units: &mut Movers, row: usize) {
    let drifts = cx.model.units[units.identity[row].kind].brain == Some(Brain::Drift);
    for axis in 0..2 {
        let (at, least, most) = (units.position[row].0[axis], bounds.min[axis], bounds.max[axis]);
        let held = at.clamp(least, most);
        units.position[row].0[axis] = held;
        if drifts && held != at {
            units.position[row].0[axis] = (held + (held - at)).clamp(least, most);
            units.turn_from(row, axis, at - held);
        }
    }
}
