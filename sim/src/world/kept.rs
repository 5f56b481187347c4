//! The populations that `keep` tops up. Each such entry has `count` places, held or vacant.

use crate::base::ids::UnitId;
use crate::model::SpawnId;
use std::collections::{BTreeMap, BTreeSet};

/// An entry, and the number of one of its places.
pub type Place = (SpawnId, u32);

#[derive(Clone, Default)]
pub struct Kept {
    held: BTreeMap<UnitId, Place>,
    vacant: BTreeSet<Place>,
}

impl Kept {
    pub fn from_lists(held: Vec<(UnitId, Place)>, vacant: Vec<Place>) -> Self {
        Self { held: held.into_iter().collect(), vacant: vacant.into_iter().collect() }
    }

    /// By unit.
    pub fn held(&self) -> Vec<(UnitId, Place)> {
        self.held.iter().map(|(&unit, &place)| (unit, place)).collect()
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
        self.held.insert(unit, (entry, place));
    }

    /// Frees the place of a unit that has died, if it had one.
    pub fn vacate(&mut self, unit: UnitId) {
        self.vacant.extend(self.held.remove(&unit));
    }
}
