//! The successors of a cell in jump point search, for moves that cut no corner.

use glam::IVec2;

use super::walls::{SIDES, Walls};

/// Whether a shortest path that arrived at `at` along `heading` may need to leave along `step`.
/// A zero heading is the start.
pub(super) fn may_turn(walls: &Walls, at: IVec2, heading: IVec2, step: IVec2) -> bool {
    if heading == IVec2::ZERO || step == heading {
        return true;
    }
    if is_diagonal(heading) {
        return step == heading.with_x(0) || step == heading.with_y(0);
    }
    [heading.perp(), -heading.perp()]
        .into_iter()
        .any(|side| (step == side || step == side + heading) && opens(walls, at, heading, side))
}

/// Where straight jumps end, so that one across open ground looks at no cell on its way. A stop is
/// a cell whose next is a wall, or a cell at which a shortest path may turn.
#[derive(Clone, Debug)]
pub(super) struct Stops {
    size: IVec2,
    /// The stretches of a row, and of a column.
    per_line: IVec2,
    /// Along +x, +y, −x and −y: line after line, each in the order in which a jump meets its cells.
    stretches: [Vec<Stretch>; 4],
}

/// 64 cells of a line.
#[derive(Clone, Copy, Debug, Default)]
struct Stretch {
    stops: u64,
    /// The place in the line of the first stop after these cells.
    beyond: u32,
}

impl Stops {
    pub fn new(walls: &Walls) -> Self {
        let (size, per_line) = (walls.size(), (walls.size() + 63) / 64);
        let blank =
            |axis: usize| vec![Stretch::default(); (per_line[axis] * size[1 - axis]) as usize];
        let mut all = Self { size, per_line, stretches: [0, 1, 0, 1].map(blank) };
        for at in walls.shore() {
            for step in SIDES {
                let turns = |side| opens(walls, at + step, step, side);
                if !walls.is_open(at + step) || turns(step.perp()) || turns(-step.perp()) {
                    let (side, stretch, place) = all.locate(at, step);
                    all.stretches[side][stretch].stops |= 1 << (place % 64);
                }
            }
        }
        for (side, stretches) in all.stretches.iter_mut().enumerate() {
            for line in stretches.chunks_mut(per_line[side % 2] as usize) {
                let mut next = 0;
                for (nth, stretch) in line.iter_mut().enumerate().rev() {
                    stretch.beyond = next;
                    if stretch.stops != 0 {
                        next = nth as u32 * 64 + stretch.stops.trailing_zeros();
                    }
                }
            }
        }
        all
    }

    /// The list and the stretch that hold a cell, and its place in its line.
    #[inline(always)]
    fn locate(&self, at: IVec2, step: IVec2) -> (usize, usize, u32) {
        let (axis, is_back) = (usize::from(step.x == 0), step.min_element() < 0);
        let place = if is_back { self.size[axis] - 1 - at[axis] } else { at[axis] } as u32;
        let first = (at[1 - axis] * self.per_line[axis]) as usize;
        (axis + 2 * usize::from(is_back), first + place as usize / 64, place)
    }

    /// The next cell along a row or a column at which a shortest path may turn or end.
    #[inline(always)]
    pub fn jump(&self, walls: &Walls, from: IVec2, step: IVec2, goal: IVec2) -> Option<IVec2> {
        let (side, stretch, place) = self.locate(from, step);
        let (axis, Stretch { stops, beyond }) = (side % 2, self.stretches[side][stretch]);
        let ahead = stops >> (place % 64);
        let length = 1 + if ahead != 0 { ahead.trailing_zeros() } else { beyond - place } as i32;
        if goal[1 - axis] == from[1 - axis] && (1..=length).contains(&(goal - from).dot(step)) {
            return Some(goal);
        }
        Some(from + step * length).filter(|&end| walls.is_open(end))
    }

    /// Whether a diagonal jump along `step` ends at `at`.
    pub fn ends_diagonal(&self, walls: &Walls, at: IVec2, step: IVec2, goal: IVec2) -> bool {
        let leads_on = |part| self.jump(walls, at, part, goal).is_some();
        at == goal || leads_on(step.with_y(0)) || leads_on(step.with_x(0))
    }
}

/// Whether a wall on this side has just ended, so that no earlier diagonal reached the cell there.
#[inline]
fn opens(walls: &Walls, at: IVec2, heading: IVec2, side: IVec2) -> bool {
    !walls.is_open(at + side - heading) && walls.is_open(at + side)
}

pub(super) fn is_diagonal(step: IVec2) -> bool {
    step.x != 0 && step.y != 0
}
