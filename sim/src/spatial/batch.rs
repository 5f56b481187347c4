//! Queries that are put to an index together.

use glam::Vec2;

use super::form::Circle;
use super::grid::Stretch;
use super::probe::Sweep;
use super::rows::{Answer, GroupMask};

/// What a query covers: a circle, which may be on its way to a point.
#[derive(Clone, Copy)]
pub struct Area {
    pub circle: Circle,
    pub to: Option<Vec2>,
}

/// Each query has a tag of the caller's. Reuse it, and queries allocate nothing.
#[derive(Default)]
pub struct Batch {
    pub(super) circles: Vec<(Circle, GroupMask)>,
    pub(super) sweeps: Vec<(Sweep, GroupMask)>,
    /// Those of the circles, and those of the sweeps.
    pub(super) answers: [Vec<Answer>; 2],
    pub(super) stretches: Vec<Stretch>,
}

impl Batch {
    pub fn clear(&mut self) {
        self.circles.clear();
        self.sweeps.clear();
        self.answers.iter_mut().for_each(Vec::clear);
    }

    #[inline(always)]
    pub fn push(&mut self, tag: u32, Area { circle, to }: Area, groups: GroupMask) {
        match to {
            None => self.circles.push((circle, groups)),
            Some(to) => self.sweeps.push((Sweep::new(circle, to), groups)),
        }
        self.answers[usize::from(to.is_some())].push(Answer { tag, first: 0, count: 0, tested: 0 });
    }

    /// In no order that matters.
    #[inline(always)]
    pub fn answers(&self) -> impl Iterator<Item = &Answer> {
        self.answers.iter().flatten()
    }
}
