//! Where one block's new instances go. A window's effects have their own unit as source and as target,
//! so they need nothing of any other block.

use crate::base::ids::UnitId;
use crate::model::{ActionId, AttackId};
use crate::tick::shared::dispatch::Site;
use crate::tick::shared::limits::Room;
use crate::world::access::Whereabouts;
use crate::world::instance::{Instance, Opened};

#[derive(Default)]
pub(super) struct ShardBuffers {
    /// Rows that entered a window with effects, and which window.
    pub entered: Vec<(u32, u32)>,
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
    pub row: u32,
    pub whereabouts: Whereabouts,
    pub shard: &'a mut OwnShard<'s>,
    pub room: &'a Room,
}

impl Site for InWindow<'_, '_> {
    fn whereabouts(&self, _: UnitId) -> Whereabouts {
        self.whereabouts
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
