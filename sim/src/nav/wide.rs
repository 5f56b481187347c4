//! Bodies wider than a cell, moving along walls. Lengths are in cells unless they are `f32`.
//!
//! A gap lies between two corners or faces of cells, so its width squared is a whole number. A body
//! is therefore told apart from the gaps that it fits, and from those that it does not, by a margin
//! far above rounding.

use glam::{DVec2, IVec2, Vec2};

use super::grid::Grid;
use super::map::Map;
use super::walls::Walls;

/// Less than half the stretch over which the widest gap that is too narrow blocks a body, so that
/// no stride hops over it.
const STRIDE: f64 = 1.0 / 8.0;
/// Each frees a body of the nearest wall. A corner of a room takes two.
const PUSHES: usize = 4;
/// A body this little too near a wall counts as clear of it.
const TOLERANCE: f64 = 1e-7;
/// A stride that gains less than this share of its length has met a wall head on.
const STALLED: f64 = 1e-3;
/// A body that is typed as wide as a gap fits it, however its radius was rounded.
const ROUNDING: f32 = 1e-6;

impl Map {
    /// From now on a body passes only gaps that are at least as wide as it is.
    pub(crate) fn hold_bodies(&mut self) {
        self.wide_from = self.cell_size() / 2.0 * (1.0 + ROUNDING);
    }

    /// Whether a body of this radius fits only some gaps.
    #[inline(always)]
    pub(crate) fn is_wide(&self, radius: f32) -> bool {
        radius > self.wide_from
    }

    /// The least whole number that the square of a gap's width must reach, for a wide body to pass.
    pub(super) fn squared_width(&self, radius: f32) -> u32 {
        let width = (f64::from(radius) / f64::from(self.wide_from)).min(Grid::MAX_SIDE.into());
        (width * width).ceil() as u32
    }

    /// `from` is open.
    pub(super) fn slide_wide(&self, from: Vec2, step: Vec2, radius: f32) -> Vec2 {
        let step = if step.is_finite() { step } else { Vec2::ZERO };
        let (cell_size, squared) = (f64::from(self.cell_size()), self.squared_width(radius));
        let [least, most] = [0.9, 0.04].map(|margin| (f64::from(squared) - margin).sqrt() / 2.0);
        let radius = (f64::from(radius) / cell_size).clamp(least, most);
        let mut body =
            WideBody { walls: &self.walls, center: self.to_cells(from), radius, touched: false };
        let stride = step.as_dvec2() / cell_size;
        if stride.length() < body.room() {
            return from + step;
        }
        body.ease_out();
        body.travel(stride);
        let to = if body.touched { self.to_world(body.center) } else { from + step };
        // One that is wedged against a wall may be rounded into it.
        if self.is_open_at(to) { to } else { from }
    }
}

/// A circle whose center is always in an open cell.
struct WideBody<'a> {
    walls: &'a Walls,
    center: DVec2,
    radius: f64,
    touched: bool,
}

impl WideBody<'_> {
    /// How far it can surely move without touching a wall.
    fn room(&self) -> f64 {
        f64::from(self.walls.clearance(self.center.as_ivec2())) - 1.0 - self.radius
    }

    /// Moves a body that was put into walls away from them. Where the place is too narrow for it,
    /// it counts as being as wide as the place, so that it can leave but get no deeper in.
    fn ease_out(&mut self) {
        let Some(wall) = self.nearest_wall(self.center, self.radius) else { return };
        let (mut clear, mut gain) = (wall.distance(self.center), STRIDE);
        if clear <= TOLERANCE {
            // On a wall's very face no direction leads away from it.
            self.center = self.center.lerp(self.center.floor() + 0.5, 2.0 * STRIDE);
            self.touched = true;
            return self.ease_out();
        }
        while clear < self.radius && gain >= STRIDE / 16.0 {
            let wanted = self.radius.min(clear + gain);
            match self.freed(self.center, wanted) {
                Some(center) => (self.center, self.touched, clear) = (center, true, wanted),
                None => gain /= 2.0,
            }
        }
        self.radius = clear;
    }

    fn travel(&mut self, mut remaining: DVec2) {
        let mut longest = STRIDE.min(self.radius / 2.0);
        while remaining != DVec2::ZERO && longest >= STRIDE / 16.0 {
            let stride = remaining * (self.room().max(longest) / remaining.length()).min(1.0);
            let (before, wanted) = (self.center, self.center + stride);
            let Some(center) = self.freed(wanted, self.radius) else {
                (longest, self.touched) = (longest.min(stride.length()) / 2.0, true);
                continue;
            };
            (self.center, remaining) = (center, remaining - stride);
            let push = center - wanted;
            self.touched |= push != DVec2::ZERO;
            let blocked = (push * stride).cmplt(DVec2::ZERO);
            if blocked.any() && push.cmpeq(DVec2::ZERO).any() {
                remaining = DVec2::select(blocked, DVec2::ZERO, remaining);
            } else if (center - before).dot(stride) <= STALLED * stride.length_squared() {
                return;
            }
        }
        self.touched |= remaining != DVec2::ZERO;
    }

    /// A point near `wanted` that is `radius` clear of walls; `None` in a gap that is too narrow.
    fn freed(&self, wanted: DVec2, radius: f64) -> Option<DVec2> {
        let mut center = wanted;
        for _ in 0..=PUSHES {
            let Some(wall) = self.nearest_wall(center, radius) else { return Some(center) };
            let away = center - wall;
            center = wall + away / away.length() * radius;
            let is_near = center.distance_squared(wanted) <= 2.25 * STRIDE * STRIDE;
            if !is_near {
                break;
            }
        }
        None
    }

    /// The nearest point of a wall, if it is nearer than `radius`.
    fn nearest_wall(&self, center: DVec2, radius: f64) -> Option<DVec2> {
        let (walls, mut nearest) = (self.walls, None);
        let mut within = radius - TOLERANCE;
        let mut least = within * within;
        let cell = |point: DVec2| point.floor().as_ivec2().clamp(IVec2::NEG_ONE, walls.size());
        let clearance = walls.clearance(cell(center));
        if clearance < u8::MAX {
            within = within.min(1.5 * f64::from(clearance));
        }
        let (first, last) = (cell(center - within), cell(center + within));
        for y in first.y..=last.y {
            let mut at = IVec2::new(first.x, y);
            while at.x <= last.x {
                let clearance = walls.clearance(at);
                if clearance == 0 {
                    let point = center.clamp(at.as_dvec2(), at.as_dvec2() + 1.0);
                    if point.distance_squared(center) < least {
                        (least, nearest) = (point.distance_squared(center), Some(point));
                    }
                }
                at.x += i32::from(clearance.max(1));
            }
        }
        nearest
    }
}
