//! Where one block's new instances go. A window's effects have their own unit as source,
//! and write nothing in any other block.

use crate::base::ids::UnitId;
use crate::model::{ActionId, AttackId};
use crate::rules::agent::Agent;
use crate::tick::shared::context::Context;
use crate::tick::shared::dispatch::Site;
use crate::tick::shared::limits::Room;
use crate::world::access::{Actors, Whereabouts};
use crate::world::instance::{Instance, Opened};
use crate::world::sheets::Sheets;
use glam::Vec2;

#[derive(Default)]
pub(super) struct ShardBuffers {
    /// Each window with effects that a row has entered: the row, the unit, the action and the window.
    pub entered: Vec<(u32, Agent, ActionId, u32)>,
    pub opened: Opened,
}

pub(super) struct OwnShard<'a> {
    pub held: &'a mut Vec<Instance>,
    pub free: &'a mut Vec<Instance>,
    /// What the last commit and the script opened for this tick.
    pub opened_before: &'a Opened,
    pub buffers: &'a mut ShardBuffers,
}

impl OwnShard<'_> {
    pub fn take_numbers(&mut self, source: UnitId, attack: AttackId, count: u32) -> u32 {
        let before = || self.opened_before.get(&(source, attack)).copied().unwrap_or(0);
        let opened = self.buffers.opened.entry((source, attack)).or_insert_with(before);
        std::mem::replace(opened, *opened + count)
    }
}

/// One unit that has entered a window.
pub(super) struct InWindow<'a, 's> {
    pub cx: &'a Context<'a>,
    pub sheets: &'a Sheets,
    /// Those of all rows where windows look around, and otherwise of one block, which knows no ids.
    pub units: &'a Actors<'a>,
    /// The unit's place among them.
    pub at: usize,
    pub row: u32,
    pub shard: &'a mut OwnShard<'s>,
    pub room: &'a Room,
}

impl Site for InWindow<'_, '_> {
    fn whereabouts(&self, id: UnitId) -> Whereabouts {
        self.units.whereabouts(self.units.rows.of(id).unwrap_or(self.at))
    }

    fn brains_target(&self, _: UnitId) -> Option<UnitId> {
        self.units.brains_target(self.at)
    }

    fn stride(&self, id: UnitId) -> Vec2 {
        let row = self.units.rows.of(id).unwrap_or(self.at);
        self.units.stride(row, self.cx.rules(), self.sheets, self.cx.now)
    }

    fn open(&mut self, source: UnitId, attack: AttackId, count: u32) -> (u32, &mut Vec<Instance>) {
        (self.shard.take_numbers(source, attack, count), self.shard.free)
    }

    /// It comes too late for this tick's `act`.
    fn force(&mut self, _: UnitId, _: ActionId) -> bool {
        false
    }

    fn row_hint(&self, _: UnitId) -> u32 {
        self.row
    }

    fn room(&self) -> &Room {
        self.room
    }
}
