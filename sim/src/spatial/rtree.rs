//! One rstar tree a group, loaded in bulk.

use glam::Vec2;
use rstar::{
    AABB, PointDistance, RStarInsertionStrategy, RTree, RTreeObject, RTreeParams, SelectionFunction,
};

use super::brute::{Brute, Entry, test_each};
use super::form::Circle;
use super::nearest::Nearest;
use super::probe::{Corridor, Probe, Sweep, padded};
use super::rows::{Footprint, Found, GROUPS, GroupMask, set_bits};
use crate::base::workers::Workers;

const ROWS_PER_THREAD: usize = 1_000;

type Envelope = AABB<[f32; 2]>;

struct WideNodes;

impl RTreeParams for WideNodes {
    const MIN_SIZE: usize = 12;
    const MAX_SIZE: usize = 32;
    const REINSERTION_COUNT: usize = 8;
    type DefaultInsertionStrategy = RStarInsertionStrategy;
}

fn envelope(circle: Circle) -> Envelope {
    let reach = padded(circle.radius);
    AABB::from_bounds((circle.center - reach).into(), (circle.center + reach).into())
}

impl RTreeObject for Entry {
    type Envelope = Envelope;

    fn envelope(&self) -> Envelope {
        envelope(self.circle)
    }
}

impl PointDistance for Entry {
    fn distance_2(&self, point: &[f32; 2]) -> f32 {
        Vec2::from(*point).distance_squared(self.circle.center)
    }
}

impl SelectionFunction<Entry> for Corridor {
    fn should_unpack_parent(&self, envelope: &Envelope) -> bool {
        let ([left, bottom], [right, top]) = (envelope.lower(), envelope.upper());
        // An envelope's corners were rounded, perhaps inward.
        self.between(bottom.next_down().into(), top.next_up().into()).is_some_and(
            |(least, greatest)| least <= right.next_up() && greatest >= left.next_down(),
        )
    }

    fn should_unpack_leaf(&self, leaf: &Entry) -> bool {
        self.should_unpack_parent(&leaf.envelope())
    }
}

#[derive(Default)]
pub(super) struct Trees {
    trees: [RTree<Entry, WideNodes>; GROUPS as usize],
}

impl Trees {
    pub fn rebuild(&mut self, positions: &[Vec2], footprints: &[Footprint], workers: Workers) {
        let mut lists = Brute::default();
        lists.rebuild(positions, footprints);
        workers
            .for_work(positions.len(), ROWS_PER_THREAD)
            .each(self.trees.iter_mut().zip(lists.groups), |(tree, entries)| {
                *tree = RTree::bulk_load_with_params(entries)
            });
    }

    // Only entries whose own envelope is met count as tested: which others share a node with them
    // depends on the order of the rows.
    pub fn overlapping(&self, circle: Circle, groups: GroupMask, found: &mut Found) -> u32 {
        let near = |tree| RTree::locate_in_envelope_intersecting(tree, envelope(circle));
        self.find(near, circle, groups, found)
    }

    pub fn swept(&self, sweep: Sweep, groups: GroupMask, found: &mut Found) -> u32 {
        let near = |tree| RTree::locate_with_selection_function(tree, sweep.corridor(0.0));
        self.find(near, sweep, groups, found)
    }

    pub fn nearest(&self, groups: GroupMask, search: &mut Nearest) {
        for group in set_bits(groups.into()) {
            let outward =
                self.trees[group].nearest_neighbor_iter_with_distance_2(search.point.into());
            for (entry, distance_squared) in outward {
                if distance_squared > search.limit {
                    break;
                }
                search.offer(entry.row, entry.circle.center);
            }
        }
    }

    pub fn entries(&self) -> impl Iterator<Item = &Entry> {
        self.trees.iter().flatten()
    }

    fn find<'a, Near: Iterator<Item = &'a Entry>>(
        &'a self,
        near: impl Fn(&'a RTree<Entry, WideNodes>) -> Near,
        probe: impl Probe,
        groups: GroupMask,
        found: &mut Found,
    ) -> u32 {
        set_bits(groups.into()).map(|group| test_each(near(&self.trees[group]), probe, found)).sum()
    }
}
