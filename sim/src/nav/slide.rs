//! Round bodies moving along walls. Lengths are in cells unless they are `f32`.

use glam::{BVec2, DVec2, IVec2, UVec2, Vec2};

use super::grid::Cell;
use super::map::Map;
use super::walls::Walls;

/// Under half a cell, so that a body fits every door and touches only the walls that meet at the
/// nearest corner of its cell.
const MAX_RADIUS: f64 = 0.49;
/// Near walls a body moves half its radius at a time, but no less than this.
const MIN_STRIDE: f64 = 1.0 / 16.0;
/// A stride that gains less than this share of its length has met a corner head on.
const STALLED: f64 = 1e-9;

impl Map {
    /// Moves a round body by `step` of any length, sliding along walls and round corners.
    ///
    /// The center never ends in a wall or passes through one. The body keeps `radius` clear of
    /// walls, but at most 0.49 of a cell, so that it fits every door that paths use. After
    /// [`Map::hold_bodies`] a wide one keeps all of it. A flat wall takes away the part of the step
    /// that points into it.
    ///
    /// A body that starts in a wall is put at [`Map::nearest_open`]. A step that is not finite
    /// counts as none.
    #[inline]
    pub fn slide(&self, from: Vec2, step: Vec2, radius: f32) -> Vec2 {
        let start = self.to_cells(from);
        let Some(at) = self.locate_open(start) else {
            return self.nearest_open(from).unwrap_or(from);
        };
        if self.is_wide(radius) {
            return self.slide_wide(from, step, radius);
        }
        // One cell for the body's own, and half a cell for its radius.
        let room = (f32::from(self.walls.clearance(at)) - 1.5) * self.cell_size();
        if step.x.abs() < room && step.y.abs() < room {
            return from + step;
        }
        self.slide_near_walls(from, if step.is_finite() { step } else { Vec2::ZERO }, radius)
    }

    /// Whether a body that moves by `step` is sure to meet no wall and to stay on one symbol. Where
    /// this holds, [`Map::slide`] gives `from + step`. It takes no branch.
    #[inline(always)]
    pub(crate) fn is_plain(&self, from: Vec2, step: Vec2, radius: f32) -> bool {
        let (per_length, grid) = (1.0 / f64::from(self.cell_size()), self.grid());
        let center = (from.as_dvec2() - self.origin().as_dvec2()) * per_length;
        let is_narrow = !self.is_wide(radius);
        let radius = (f64::from(radius) * per_length).min(MAX_RADIUS) + 2.0 * self.grain;
        let reach = step.as_dvec2().abs() * per_length + radius;
        let (lower, upper) = (center - reach, center + reach);
        let size = UVec2::new(grid.width(), grid.height());
        let is_on_map = (lower.cmpge(DVec2::ZERO) & upper.cmplt(size.as_dvec2())).all();
        let (first, last) = (lower.as_uvec2().min(size - 1), upper.as_uvec2().min(size - 1));
        let symbol = grid.symbol(Cell { x: first.x, y: first.y });
        let is_alike = |x, y| grid.symbol(Cell { x, y }) == symbol;
        (is_on_map & is_narrow)
            & last.cmple(first + 1).all()
            & self.walls.is_open(first.as_ivec2())
            & (is_alike(last.x, first.y) & is_alike(first.x, last.y) & is_alike(last.x, last.y))
    }

    fn slide_near_walls(&self, from: Vec2, step: Vec2, radius: f32) -> Vec2 {
        let cell_size = f64::from(self.cell_size());
        // Staying a grain from walls means that rounding to `f32` cannot land in one.
        let radius = (f64::from(radius) / cell_size).max(self.grain).min(MAX_RADIUS);
        let mut body =
            Slider { walls: &self.walls, center: self.to_cells(from), radius, touched: false };
        body.travel(step.as_dvec2() / cell_size);
        if body.touched { self.to_world(body.center) } else { from + step }
    }
}

/// A circle whose center is always in an open cell.
struct Slider<'a> {
    walls: &'a Walls,
    center: DVec2,
    radius: f64,
    touched: bool,
}

impl Slider<'_> {
    fn cell(&self) -> IVec2 {
        self.center.as_ivec2()
    }

    fn travel(&mut self, mut remaining: DVec2) {
        self.settle(self.cell(), DVec2::ZERO);
        while remaining != DVec2::ZERO {
            let room = f64::from(self.walls.clearance(self.cell())) - 1.5;
            let reach = room.max(self.radius / 2.0).max(MIN_STRIDE);
            let stride = remaining * (reach / remaining.length()).min(1.0);
            remaining -= stride;

            let before = self.center;
            let cell = self.cell_after(stride);
            self.center += stride;
            let push = self.settle(cell, stride);
            let blocked = (push * stride).cmplt(DVec2::ZERO);
            remaining = DVec2::select(blocked, DVec2::ZERO, remaining);
            let gain = (self.center - before).dot(stride);
            if !blocked.any() && gain <= STALLED * stride.length_squared() {
                break;
            }
        }
    }

    /// The open cell in which a stride ends, or else the one in which walls hold it back.
    fn cell_after(&self, stride: DVec2) -> IVec2 {
        let (cell, target) = (self.cell(), self.center + stride);
        // Rounds down without a call to `floor`.
        let cut = target.as_ivec2();
        let wanted = cut - IVec2::from(cut.as_dvec2().cmpgt(target));
        let (across, down) = (cell.with_x(wanted.x), cell.with_y(wanted.y));
        let gap = |cell: IVec2| target.distance_squared(cell.as_dvec2() + 0.5);
        match (self.walls.is_open(across), self.walls.is_open(down)) {
            (false, false) => cell,
            _ if self.walls.is_open(wanted) => wanted,
            (true, true) if gap(down) < gap(across) => down,
            (true, _) => across,
            (false, true) => down,
        }
    }

    /// Pushes the body clear of the walls around `cell`, and returns the push from flat walls.
    fn settle(&mut self, cell: IVec2, stride: DVec2) -> DVec2 {
        let middle = cell.as_dvec2() + 0.5;
        let side = IVec2::select(self.center.cmplt(middle), IVec2::NEG_ONE, IVec2::ONE);
        let outward = side.as_dvec2();
        let corner = middle + outward * 0.5;
        let gap = (corner - self.center) * outward;
        let is_wall = |step| !self.walls.is_open(cell + step);
        let flat = BVec2::new(is_wall(side.with_y(0)), is_wall(side.with_x(0)));

        let before = self.center;
        if flat.any() {
            let pressed = flat & gap.cmplt(DVec2::splat(self.radius));
            self.center = DVec2::select(pressed, corner - outward * self.radius, before);
            self.touched |= pressed.any();
            return self.center - before;
        }
        if is_wall(side) && gap.length_squared() < self.radius * self.radius {
            let away = self.tilted(gap, stride * outward).normalize_or(DVec2::ONE.normalize());
            self.center = corner - away * outward * self.radius;
            self.touched = true;
        }
        DVec2::ZERO
    }

    /// A body that walks along the line of a wall's face meets its corner head on, and would
    /// balance there. Widening the gap across that line tips it to the open side.
    fn tilted(&self, mut gap: DVec2, approach: DVec2) -> DVec2 {
        let (across, along) = if gap.x < gap.y { (0, 1) } else { (1, 0) };
        if approach[across] <= 0.0 && approach[along] > 0.0 {
            gap[across] = gap[across].max(approach[along].min(self.radius / 4.0));
        }
        gap
    }
}
