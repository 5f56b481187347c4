//! Searches for a target, by a brain or a homing shot. In a pile each one meets everybody, so such
//! searches count against `limits.bystanders`.

use super::limits::Allowance;
use super::view::View;
use crate::spatial::{Circle, Found, GroupMask, Index, Neighbor};
use glam::Vec2;
use std::cell::Cell;

/// A search with no more units than this within its reach counts for nothing. How many an index
/// offers beyond its reach differs between indexes, so only a larger one is counted, and exactly.
const PILE: usize = 1000;

/// Once the allowance is spent its searches find nobody, and the tick is lost.
#[derive(Clone, Copy)]
pub struct Seeker<'a> {
    pub view: &'a View<'a>,
    pub index: &'a Index,
    pub allowance: &'a Allowance,
}

impl Seeker<'_> {
    /// As [`Index::nearest`], within a circle.
    #[inline]
    pub fn nearest(
        self,
        Circle { center, radius }: Circle,
        groups: GroupMask,
        k: usize,
        id_of: impl Fn(u32) -> Option<u32>,
        out: &mut Vec<Neighbor>,
    ) {
        let (offered, k) = (Cell::new(0), if self.allowance.is_spent() { 0 } else { k });
        let counting = |row| {
            offered.update(|count| count + 1);
            id_of(row)
        };
        self.index.nearest(center, radius, groups, k, counting, out);
        if offered.get() > PILE {
            let reach_squared =
                out.get(k - 1).map_or(radius * radius, |last| last.distance_squared);
            self.charge(center, reach_squared, groups);
        }
    }

    /// As [`Index::overlapping`].
    #[inline]
    pub fn overlapping(self, circle: Circle, groups: GroupMask, found: &mut Found) {
        self.index.overlapping(circle, if self.allowance.is_spent() { 0 } else { groups }, found);
        if found.rows().len() > PILE {
            self.charge(circle.center, circle.radius * circle.radius, groups);
        }
    }

    #[cold]
    fn charge(self, center: Vec2, reach_squared: f32, groups: GroupMask) {
        let (living, conditions) = (Cell::new(0), self.view.units.condition);
        self.index.each_within(center, reach_squared, groups, |row| {
            living.update(|count| count + usize::from(!conditions[row as usize].dead));
        });
        if living.get() > PILE {
            self.allowance.spend(living.get() as u64);
        }
    }
}
