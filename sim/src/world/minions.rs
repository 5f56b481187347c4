//! Who summoned whom, for the summoned units that are capped, bound or earn for their summoner.

use crate::base::ids::UnitId;
use crate::model::KindId;
use std::collections::{BTreeMap, BTreeSet};

#[derive(Clone, Copy, Debug)]
pub struct Minion {
    /// It may have died.
    pub summoner: UnitId,
    pub kind: KindId,
    pub bound: bool,
}

/// Only the living.
#[derive(Clone, Default)]
pub struct Minions {
    by_id: BTreeMap<UnitId, Minion>,
    by_summoner: BTreeSet<(UnitId, KindId, UnitId)>,
}

impl Minions {
    pub fn is_empty(&self) -> bool {
        self.by_id.is_empty()
    }

    pub fn get(&self, id: UnitId) -> Option<&Minion> {
        self.by_id.get(&id)
    }

    /// By id.
    pub fn list(&self) -> Vec<(UnitId, Minion)> {
        self.by_id.iter().map(|(&id, &minion)| (id, minion)).collect()
    }

    pub fn insert(&mut self, id: UnitId, minion: Minion) {
        self.by_id.insert(id, minion);
        self.by_summoner.insert((minion.summoner, minion.kind, id));
    }

    pub fn remove(&mut self, id: UnitId) {
        if let Some(Minion { summoner, kind, .. }) = self.by_id.remove(&id) {
            self.by_summoner.remove(&(summoner, kind, id));
        }
    }

    pub fn youngest_first(&self, summoner: UnitId, kind: KindId) -> impl Iterator<Item = UnitId> {
        let range = (summoner, kind, UnitId(0))..=(summoner, kind, UnitId(u32::MAX));
        self.by_summoner.range(range).rev().map(|entry| entry.2)
    }

    pub fn bound_to(&self, summoner: UnitId) -> impl Iterator<Item = UnitId> {
        let from_first = self.by_summoner.range((summoner, KindId(0), UnitId(0))..);
        let own = from_first.take_while(move |entry| entry.0 == summoner);
        own.map(|entry| entry.2).filter(|id| self.by_id[id].bound)
    }
}
