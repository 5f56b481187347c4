//! The populations that `keep` tops up. Each such entry has `count` places, held or vacant.

use crate::base::ids::UnitId;
use crate::model::SpawnId;
use std::collections::{BTreeMap, BTreeSet};

/// An entry, and the number of one of its places.
pub type Place = (SpawnId, u32);

#[derive(Clone, Default)]
pub struct Kept {
    /// By unit, so that a newcomer goes last. The dead leave gaps, until those are half of it.
    held: Vec<(UnitId, Option<Place>)>,
    gaps: usize,
    vacant: BTreeSet<Place>,
}

impl Kept {
    pub fn from_lists(held: Vec<(UnitId, Place)>, vacant: Vec<Place>) -> Self {
        let by_unit: BTreeMap<_, _> = held.into_iter().collect();
        let held = by_unit.into_iter().map(|(unit, place)| (unit, Some(place))).collect();
        Self { held, gaps: 0, vacant: vacant.into_iter().collect() }
    }

    /// By unit.
    pub fn held(&self) -> Vec<(UnitId, Place)> {
        self.held.iter().filter_map(|&(unit, place)| Some((unit, place?))).collect()
    }

    /// In order.
    pub fn vacant(&self) -> Vec<Place> {
        self.vacant.iter().copied().collect()
    }

    /// In order.
    pub fn vacancies(&self, entry: SpawnId) -> impl Iterator<Item = u32> {
        self.vacant.range((entry, 0)..=(entry, u32::MAX)).map(|&(_, place)| place)
    }

    pub fn fill(&mut self, entry: SpawnId, place: u32, unit: UnitId) {
        self.vacant.remove(&(entry, place));
        let at = self.held.partition_point(|held| held.0 < unit);
        self.held.insert(at, (unit, Some((entry, place))));
    }

    /// Frees the place of a unit that has died, if it had one.
    pub fn vacate(&mut self, unit: UnitId) {
        let at = self.held.binary_search_by_key(&unit, |held| held.0).ok();
        let Some(place) = at.and_then(|at| self.held[at].1.take()) else { return };
        self.vacant.insert(place);
        self.gaps += 1;
        if 2 * self.gaps > self.held.len() {
            self.held.retain(|held| held.1.is_some());
            self.gaps = 0;
        }
    }
}
