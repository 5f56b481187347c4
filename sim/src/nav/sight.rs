//! Straight lines through a map.

use glam::{DVec2, IVec2, Vec2};

use super::map::Map;

impl Map {
    /// The fraction of the segment at which it enters a wall: 0 if it starts in one, `None` if it
    /// meets none. Passing exactly through a wall's corner counts, so no line slips between two
    /// walls that touch diagonally.
    pub fn first_wall(&self, from: Vec2, to: Vec2) -> Option<f32> {
        let (start, end) = (self.to_cells(from), self.to_cells(to));
        let Some(mut at) = self.locate_open(start).filter(|_| to.is_finite()) else {
            return Some(0.0);
        };
        // The walk is counted in cells, so rounding cannot make it miss the last one.
        let last = end.floor().clamp(DVec2::NEG_ONE, DVec2::splat(1e9)).as_ivec2();
        while (last - at).abs().max_element() >= i32::from(self.walls.clearance(at)) {
            let (step, share) = next_border((start, end), at, last);
            if !self.walls.allows(at, step) {
                return Some(share as f32);
            }
            at += step;
        }
        None
    }

    /// Where a wall cuts short a straight run of `length` along the unit vector `way`: the distance
    /// to an open point just before that wall.
    pub(crate) fn run_to_wall(&self, from: Vec2, way: Vec2, length: f32) -> Option<f32> {
        let to_wall = self.first_wall(from, from + way * length)? * length;
        let mut margin = self.cell_size() / 4096.0;
        // Rounding may carry the point into the wall, most of all at a grazing angle.
        while margin < to_wall {
            if self.line_of_sight(from, from + way * (to_wall - margin)) {
                return Some(to_wall - margin);
            }
            margin *= 4.0;
        }
        Some(0.0)
    }

    /// Whether the segment meets no wall.
    pub fn line_of_sight(&self, from: Vec2, to: Vec2) -> bool {
        self.first_wall(from, to).is_none()
    }
}

/// The step by which a segment leaves the cell `at` on its way to the cell `last`, and the fraction
/// of the segment at which it does.
#[inline(always)]
pub(super) fn next_border((start, end): (DVec2, DVec2), at: IVec2, last: IVec2) -> (IVec2, f64) {
    let heading = (last - at).signum();
    let crossing = |axis: usize| {
        if heading[axis] == 0 {
            return f64::INFINITY;
        }
        let border = f64::from(at[axis] + heading[axis].max(0));
        ((border - start[axis]) / (end[axis] - start[axis])).abs()
    };
    let (x, y) = (crossing(0), crossing(1));
    (heading * IVec2::new((x <= y).into(), (y <= x).into()), x.min(y))
}
