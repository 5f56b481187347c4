//! The successors of a cell in jump point search, for moves that cut no corner.

use glam::IVec2;

use super::walls::Walls;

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

/// The next cell along `step` at which a shortest path may turn or end.
pub(super) fn jump(walls: &Walls, from: IVec2, step: IVec2, goal: IVec2) -> Option<IVec2> {
    if !is_diagonal(step) {
        return jump_straight(walls, from, step, goal);
    }
    let mut at = from;
    while walls.allows(at, step) {
        at += step;
        let leads_on = |part| jump_straight(walls, at, part, goal).is_some();
        if at == goal || leads_on(step.with_y(0)) || leads_on(step.with_x(0)) {
            return Some(at);
        }
    }
    None
}

fn jump_straight(walls: &Walls, from: IVec2, step: IVec2, goal: IVec2) -> Option<IVec2> {
    let side = step.perp();
    let mut at = from + step;
    while walls.is_open(at) {
        if at == goal || opens(walls, at, step, side) || opens(walls, at, step, -side) {
            return Some(at);
        }
        at += step;
    }
    None
}

/// Whether a wall on this side has just ended, so that no earlier diagonal reached the cell there.
#[inline]
fn opens(walls: &Walls, at: IVec2, heading: IVec2, side: IVec2) -> bool {
    !walls.is_open(at + side - heading) && walls.is_open(at + side)
}

fn is_diagonal(step: IVec2) -> bool {
    step.x != 0 && step.y != 0
}
