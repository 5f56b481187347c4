//! How long ways take. A time of 1 crosses one cell of the map's fastest terrain.

use glam::{IVec2, Vec2};

use super::map::{Map, Weights};
use super::sight::next_border;
use super::walls::{Walls, cell_of, coordinates};

/// Slower ground counts as this slow, which keeps the sums of a search within their range.
const MOST_SLOWNESS: f64 = 65_536.0;
/// A straight line that may be this much slower than the quickest way is taken without a search.
const TOLERANCE: f64 = 1.02;

/// What a straight line crosses.
pub(super) struct Crossing {
    pub time: f64,
    /// All of it has one speed.
    is_even: bool,
}

impl Map {
    /// From now on every way weighs the terrain, on the floors that are laid too.
    pub(crate) fn weigh_terrain(&mut self) {
        self.floors.iter_mut().for_each(|(_, floor)| floor.weigh_terrain());
        if !self.has_speeds() {
            return;
        }
        let (grid, mut is_used) = (self.grid(), [false; 256]);
        let open = || grid.cells().filter(|&cell| !self.is_wall(cell));
        open().for_each(|cell| is_used[usize::from(grid.symbol(cell))] = true);
        // Floats above zero sort as their bits do.
        let used = self.speeds.iter().zip(is_used).filter(|(_, is_used)| *is_used);
        let mut speeds: std::collections::BTreeSet<_> = used.map(|it| it.0.to_bits()).collect();
        let Some(fastest) = speeds.pop_last().filter(|_| !speeds.is_empty()) else { return };
        let mut to_faster = vec![u8::MAX; self.walls.slots()];
        for speed in speeds.into_iter().map(f32::from_bits) {
            let others = grid.cells().filter(|&it| self.is_wall(it) || self.speed_of(it) <= speed);
            let faster = Walls::with_border(u8::MAX, grid.width(), grid.height(), others);
            for at in open().filter(|&cell| self.speed_of(cell) == speed).map(coordinates) {
                to_faster[self.walls.index(at)] = faster.clearance(at);
            }
        }
        self.weights = Some(Weights { fastest: f32::from_bits(fastest), to_faster });
    }

    /// Whether ways weigh the terrain, and it differs in speed.
    pub(crate) fn is_weighed(&self) -> bool {
        self.weights.is_some()
    }

    /// The time to cross an open cell.
    #[inline]
    pub(super) fn slowness(&self, at: IVec2) -> f64 {
        self.weights.as_ref().map_or(1.0, |weights| {
            (f64::from(weights.fastest) / f64::from(self.speed_of(cell_of(at)))).min(MOST_SLOWNESS)
        })
    }

    /// Whether a straight line meets no wall and, where terrain is weighed, is surely about as
    /// quick as any way.
    #[inline]
    pub(crate) fn is_direct(&self, from: Vec2, to: Vec2) -> bool {
        match &self.weights {
            None => self.line_of_sight(from, to),
            Some(weights) => self.is_quickest(weights, from, to),
        }
    }

    fn is_quickest(&self, weights: &Weights, from: Vec2, to: Vec2) -> bool {
        let Some(line) = self.crossing(from, to) else { return false };
        let ends = [from, to].map(|end| self.to_cells(end));
        let length = ends[0].distance(ends[1]);
        // A way over faster ground has to get there from one end, and from there to the other.
        let [out, back] = ends.map(|end| weights.to_faster[self.walls.index(end.as_ivec2())]);
        let least_detour = f64::from(out) + f64::from(back) - 2.0;
        line.time <= length * TOLERANCE
            || length <= 1.0
            || ends[0].as_ivec2() == ends[1].as_ivec2()
            || line.is_even && length <= least_detour
    }

    /// `None` where [`Map::line_of_sight`] does not hold.
    pub(super) fn crossing(&self, from: Vec2, to: Vec2) -> Option<Crossing> {
        let (start, end) = (self.to_cells(from), self.to_cells(to));
        let (mut at, last) = (self.locate_open(start)?, self.locate_open(end)?);
        let (first, mut passed) = (self.slowness(at), 0.0);
        let (mut mean, mut is_even) = (0.0, true);
        while at != last {
            let (step, share) = next_border((start, end), at, last);
            if !self.walls.allows(at, step) {
                return None;
            }
            mean += (share - passed) * self.slowness(at);
            (at, passed) = (at + step, share);
            is_even &= self.slowness(at) == first;
        }
        mean += (1.0 - passed) * self.slowness(at);
        Some(Crossing { time: mean * start.distance(end), is_even })
    }
}
