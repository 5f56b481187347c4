//! The populations that `keep` tops up. Each such entry has `count` places, held or vacant.

use crate::base::ids::UnitId;
use crate::model::SpawnId;
use std::ops::Range;

/// An entry, and the number of one of its places.
pub type Place = (SpawnId, u32);

#[derive(Clone, Default)]
pub struct Kept {
    /// By unit, so that a newcomer goes last. The dead leave gaps, until those are half of it.
    held: Vec<(UnitId, Option<Place>)>,
    gaps: usize,
    /// In order.
    vacant: Vec<Place>,
}

impl Kept {
    /// Both are in order.
    pub fn from_lists(held: Vec<(UnitId, Place)>, vacant: Vec<Place>) -> Self {
        let held = held.into_iter().map(|(unit, place)| (unit, Some(place))).collect();
        Self { held, gaps: 0, vacant }
    }

    /// By unit.
    pub fn held(&self) -> Vec<(UnitId, Place)> {
        self.held.iter().filter_map(|&(unit, place)| Some((unit, place?))).collect()
    }

    /// In order.
    pub fn vacant(&self) -> Vec<Place> {
        self.vacant.clone()
    }

    /// In order.
    pub fn vacancies(&self, entry: SpawnId) -> impl Iterator<Item = u32> {
        self.vacant[self.range_of(entry)].iter().map(|&(_, place)| place)
    }

    fn range_of(&self, entry: SpawnId) -> Range<usize> {
        self.vacant.partition_point(|it| it.0 < entry)
            ..self.vacant.partition_point(|it| it.0 <= entry)
    }

    /// To be called once all of an entry's places are filled.
    pub fn close(&mut self, entry: SpawnId) {
        self.vacant.drain(self.range_of(entry));
    }

    pub fn fill(&mut self, entry: SpawnId, place: u32, unit: UnitId) {
        let at = self.held.partition_point(|held| held.0 < unit);
        self.held.insert(at, (unit, Some((entry, place))));
    }

    /// Frees the places of those of the dead who had one.
    pub fn vacate(&mut self, dead: impl Iterator<Item = UnitId>) {
        let before = self.vacant.len();
        for unit in dead {
            let at = self.held.binary_search_by_key(&unit, |held| held.0).ok();
            self.vacant.extend(at.and_then(|at| self.held[at].1.take()));
        }
        self.gaps += self.vacant.len() - before;
        // The stable sort merges what is in order already.
        self.vacant.sort();
        if 2 * self.gaps > self.held.len() {
            self.held.retain(|held| held.1.is_some());
            self.gaps = 0;
        }
    }
}
