//! Choosing a target from the index. Ties go to the nearer center, then to the lower id.

use crate::model::{Find, Pick};
use crate::rules::outcome::Relation;
use crate::spatial::{Circle, Found, GroupMask, Neighbor};
use crate::tick::shared::seeking::Seeker;
use crate::tick::shared::view::View;
use glam::Vec2;

/// Buffers that searches share.
#[derive(Default)]
pub struct Lookout {
    found: Found,
    candidates: Vec<Neighbor>,
}

pub struct Search<'a> {
    pub seeker: Seeker<'a>,
    /// Of the unit that seeks.
    pub row: usize,
    pub find: &'a Find,
}

pub fn health_share(view: &View, row: usize) -> f64 {
    view.units.health[row].0 / view.sheet(row).max_health()
}

impl Search<'_> {
    /// The row of the best target.
    pub fn run(&self, Lookout { found, candidates }: &mut Lookout) -> Option<usize> {
        let Find { pick, within, among, .. } = *self.find;
        let center = self.seeker.view.units.position[self.row].0;
        if let Some(most) = if matches!(pick, Pick::Nearest) { Some(1) } else { among } {
            let id_of = |row| self.id_if_wanted(row);
            self.seeker.nearest(
                Circle { center, radius: within },
                self.groups(),
                most as usize,
                id_of,
                candidates,
            );
        } else {
            candidates.clear();
            candidates.extend(self.around(center, within, found));
        }
        let mut badness = |candidate: &Neighbor| match pick {
            Pick::Nearest => 0,
            // Floats that aren't negative sort as their bits do.
            Pick::Weakest => health_share(self.seeker.view, candidate.row as usize).to_bits(),
            Pick::Densest { radius } => {
                u64::MAX - self.around(candidate.position, radius, found).count() as u64
            }
        };
        let key = |it: &&Neighbor| (badness(it), it.distance_squared.to_bits(), it.id);
        candidates.iter().min_by_key(key).map(|best| best.row as usize)
    }

    fn groups(&self) -> GroupMask {
        self.seeker
            .view
            .plan
            .groups(self.find.of, self.seeker.view.units.identity[self.row].faction)
            .0
    }

    #[inline]
    fn id_if_wanted(&self, row: u32) -> Option<u32> {
        let (row, units) = (row as usize, &self.seeker.view.units);
        let (own, other) = (units.identity[self.row], units.identity[row]);
        let is_wanted = !units.condition[row].dead
            && Relation::between((own.id, own.faction), (other.id, other.faction))
                .is_in(self.find.of)
            && self.find.unit.is_none_or(|kind| kind == other.kind)
            && self.find.below.is_none_or(|share| health_share(self.seeker.view, row) < share);
        is_wanted.then_some(other.id.0)
    }

    /// The wanted units whose centers lie in a circle, in no order.
    fn around(
        &self,
        center: Vec2,
        radius: f32,
        found: &mut Found,
    ) -> impl Iterator<Item = Neighbor> {
        self.seeker.overlapping(Circle { center, radius }, self.groups(), found);
        found.rows().iter().filter_map(move |&row| {
            let position = self.seeker.view.units.position[row as usize].0;
            let distance_squared = center.distance_squared(position);
            let id = self.id_if_wanted(row).filter(|_| distance_squared <= radius * radius)?;
            Some(Neighbor { row, id, position, distance_squared })
        })
    }
}
