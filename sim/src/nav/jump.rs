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

/// Where straight jumps end, so that one across open ground looks at no cell on its way.
#[derive(Clone, Debug)]
pub(super) struct Stops {
    /// For each of [`SIDES`], and each row or column along it: the places, in order, of the cells
    /// whose next is a wall or a cell at which a shortest path may turn.
    lines: [Vec<Vec<u16>>; 4],
}

impl Stops {
    pub fn new(walls: &Walls) -> Self {
        let mut lines = [0, 1, 0, 1].map(|axis| vec![Vec::new(); walls.size()[1 - axis] as usize]);
        for at in walls.shore() {
            for (side, step) in SIDES.into_iter().enumerate() {
                let (axis, next) = (side % 2, at + step);
                let turns = |side| opens(walls, next, step, side);
                if !walls.is_open(next) || turns(step.perp()) || turns(-step.perp()) {
                    lines[side][at[1 - axis] as usize].push(at[axis] as u16);
                }
            }
        }
        Self { lines }
    }

    /// The next cell along a row or a column at which a shortest path may turn or end.
    pub fn jump(&self, walls: &Walls, from: IVec2, step: IVec2, goal: IVec2) -> Option<IVec2> {
        let (axis, is_back) = (usize::from(step.x == 0), step.min_element() < 0);
        let line = &self.lines[axis + 2 * usize::from(is_back)][from[1 - axis] as usize];
        let place = from[axis] as u16;
        let last = match is_back {
            false => line[line.partition_point(|&stop| stop < place)],
            true => line[line.partition_point(|&stop| stop <= place) - 1],
        };
        let length = i32::from(last.abs_diff(place)) + 1;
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
