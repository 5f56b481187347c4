//! Drops the sheets and graves that nothing refers to any more, so that a long run stays small.

use super::World;
use crate::rules::agent::Agent;
use rustc_hash::FxHashSet;

/// Graves are state, so when they are swept may depend on the state alone.
const GRAVE_SWEEP_INTERVAL: u32 = 256;

impl World {
    pub fn sweep(&mut self) {
        if self.sheets.is_crowded() {
            self.sweep_sheets();
        }
        let many_graves = self.graves.len() > 1024 + self.units.alive() / 4;
        if many_graves && self.tick.0.is_multiple_of(GRAVE_SWEEP_INTERVAL) {
            self.sweep_graves();
        }
    }

    pub(super) fn for_each_agent(&self, visit: impl FnMut(&Agent)) {
        let guard = self.units.read();
        let columns = guard.columns();
        let living = columns.buffs.iter().zip(columns.condition).filter(|unit| !unit.1.dead);
        let buffs = living.flat_map(|(buffs, _)| &buffs.0).map(|held| &held.by);
        let instances = self.instances.list.iter().map(|instance| &instance.by);
        let deferred = self.deferred.iter().map(|direct| &direct.parties.by);
        buffs.chain(instances).chain(deferred).for_each(visit);
    }

    fn sweep_sheets(&mut self) {
        let mut used = vec![false; self.sheets.capacity()];
        self.for_each_agent(|agent| used[agent.offense.0 as usize] = true);
        for condition in self.units.read().columns().condition {
            used[condition.sheet.0 as usize] = true;
        }
        self.sheets.keep_only(&used);
    }

    fn sweep_graves(&mut self) {
        let mut remembered: FxHashSet<_> = self.named.values().copied().collect();
        remembered.extend(self.deferred.iter().map(|direct| direct.parties.target));
        let guard = self.units.read();
        let columns = guard.columns();
        self.for_each_agent(|agent| {
            if columns.row_of(agent.unit).is_none() {
                remembered.insert(agent.unit);
            }
        });
        self.graves.retain(|id, _| remembered.contains(id));
    }
}
