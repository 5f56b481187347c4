//! The logical state, field by field and in id order: what the hash covers. It leaves out row
//! order, caches, and which place a sheet has in its table.

use super::World;
use super::units::Columns;
use crate::ids::UnitId;
use crate::rules::agent::{Agent, SheetId};
use crate::rules::buffs::ActiveBuff;
use crate::scenario::model::FactionId;
use serde::Serialize;
use smallvec::SmallVec;
use std::fmt::Debug;
use xxhash_rust::xxh3::{Xxh3, xxh3_64};

/// Receives the fields of the state.
pub trait Fields {
    fn field(&mut self, name: &'static str, value: &(impl Serialize + Debug));
}

/// An agent with its sheet named by content.
#[derive(Debug, Serialize)]
struct Source {
    unit: UnitId,
    offense: u64,
    faction: FactionId,
    depth: u16,
}

struct Bytes(Vec<u8>);

impl Fields for Bytes {
    fn field(&mut self, _: &'static str, value: &(impl Serialize + Debug)) {
        let bytes = std::mem::take(&mut self.0);
        self.0 = postcard::to_extend(value, bytes).expect("state is plain data");
    }
}

/// Stands in where the source is given apart.
const NOBODY: Agent = Agent {
    unit: UnitId(0),
    offense: SheetId(0),
    faction: FactionId::NEUTRAL,
    depth: 0,
    cause: crate::rules::agent::CauseId::ROOT,
};

impl World {
    pub fn hash(&self) -> u64 {
        let guard = self.units.read();
        let columns = guard.columns();
        let mut bytes = Bytes(Vec::new());
        // Rows are read in the order they lie in; only their digests are then picked out by id.
        let digests: Vec<u64> = (0..self.units.row_count())
            .map(|row| {
                bytes.0.clear();
                self.unit_fields(columns, row, &mut bytes);
                xxh3_64(&bytes.0)
            })
            .collect();
        let mut hasher = Xxh3::new();
        columns.rows_by_id().for_each(|row| hasher.update(&digests[row].to_le_bytes()));
        bytes.0.clear();
        self.other_fields(&mut bytes);
        hasher.update(&bytes.0);
        hasher.digest()
    }

    fn source(&self, by: &Agent) -> Source {
        let offense = self.sheets[by.offense].digest;
        Source { unit: by.unit, offense, faction: by.faction, depth: by.depth }
    }

    pub fn unit_fields(&self, columns: Columns, row: usize, out: &mut impl Fields) {
        out.field("identity", &columns.identity[row]);
        out.field("position", &columns.position[row].0);
        out.field("facing", &columns.facing[row].0);
        out.field("health", &columns.health[row].0);
        out.field("score", &columns.score[row]);
        out.field("action", &columns.playing[row]);
        out.field("intent", &columns.intent[row]);
        out.field("timers", &columns.timers[row]);
        let buffs: SmallVec<[_; 4]> = (columns.buffs[row].0.iter())
            .map(|held| (self.source(&held.by), ActiveBuff { by: NOBODY, ..*held }))
            .collect();
        out.field("buffs", &buffs);
        out.field("extra", &columns.extra[row].get());
    }

    /// All but the living units.
    pub fn other_fields(&self, out: &mut impl Fields) {
        out.field("tick", &self.tick);
        out.field("spawned", &(self.units.spawned() as u64));
        let mut graves: Vec<_> = self.graves.values().collect();
        graves.sort_unstable_by_key(|grave| grave.identity.id);
        out.field("graves", &graves);
        let mut instances: Vec<_> = (self.instances.list.iter())
            .map(|i| {
                (i.key(), self.source(&i.by), i.playing, i.position, i.facing, &i.record.entries)
            })
            .collect();
        instances.sort_unstable_by_key(|instance| instance.0);
        out.field("instances", &instances);
        let deferred: Vec<_> = (self.deferred.iter())
            .map(|d| {
                (d.effect, self.source(&d.parties.by), d.parties.target, d.parties.origin, d.event)
            })
            .collect();
        out.field("deferred effects", &deferred);
        out.field("summons", &self.summons);
    }
}
