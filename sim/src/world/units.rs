//! The units' rows: adding, moving and removing them.
//!
//! Rows are kept in spatial order by swapping component values, so a hecs entity names a row, not a
//! unit. Units are found by id, through a table of rows.

use super::columns::{Exclusive, NO_ROW, Storage, column, columns, reads, writes};
use super::components::{
    BuffsDue, Condition, Facing, Health, Identity, Knockbacks, Mind, NextThought, Position, Score,
    Shoved, Step, Wake,
};
use super::sparse::{PAGE, Page};
use crate::base::ids::{Tick, UnitId};
use crate::base::prefetch::fetch;
use crate::model::{ActionId, FactionId, KindId};
use crate::rules::actor::{Extras, Intent, Playing, Timers};
use crate::rules::agent::SheetId;
use crate::rules::buff_values::BuffValues;
use crate::rules::buffs::Buffs;
use crate::rules::pools::Pools;
use crate::rules::sheet_key::Individual;
use crate::rules::steering::Walker;
use crate::spatial::Footprint;
use glam::Vec2;
use hecs::Entity;
use std::ops::Range;

/// Declares every component once: those of each row with their blank values, then the sparse ones.
macro_rules! components {
    ($($dense:ident: $D:ty = $blank:expr,)* ; $($sparse:ident: $S:ty,)*) => {
        reads! {
            /// Every component, for what stores or shows the state.
            Columns in ReadGuard { $($dense: read $D,)* $($sparse: read_sparse $S,)* }
        }

        writes! {
            /// Every component, for what makes and moves rows. It wakes nobody.
            ColumnsMut in WriteGuard { $(pub $dense: write $D,)* $(pub $sparse: write_sparse $S,)* }
        }

        fn blank_row() -> ($($D,)*) {
            ($($blank,)*)
        }

        fn blank_rows(count: u32) -> hecs::ColumnBatch {
            let mut types = hecs::ColumnBatchType::new();
            $(types.add::<$D>();)*
            let batch = types.into_batch(count);
            $({
                let mut column = batch.writer::<$D>().expect("its type was added");
                while column.push($blank).is_ok() && column.fill() < count {}
            })*
            batch.build().expect("every column is full")
        }

        fn absent_pages() -> ($(Page<$S>,)*) {
            ($(Page::<$S>::ABSENT,)*)
        }

        impl ColumnsMut<'_> {
            fn swap(&mut self, one: usize, other: usize) {
                $(self.$dense.swap(one, other);)*
                $(self.$sparse.swap(one, other);)*
            }

            /// Asks the CPU for all of a row.
            pub fn fetch(&self, row: usize) {
                $(fetch(self.$dense, row);)*
                $(self.$sparse.shared().fetch(row);)*
            }

            fn fill_gap(&mut self, row: usize, last: usize) {
                $(self.$dense.swap(row, last);)*
                $(self.$sparse.fill_gap(row, last);)*
            }

            /// `source` has as many rows.
            fn copy_from(&mut self, source: Columns) {
                $(self.$dense.clone_from_slice(source.$dense);)*
                $(self.$sparse.0.clone_from_slice(source.$sparse.0);)*
            }
        }
    };
}

components! {
    identity: Identity = Identity { id: UnitId(0), kind: KindId(0), faction: FactionId::NEUTRAL },
    position: Position = Position(Vec2::ZERO),
    facing: Facing = Facing(Vec2::X),
    health: Health = Health(0.0),
    playing: Playing = Playing::new(ActionId(0), 0, Tick(0), 0),
    buffs: Buffs = Buffs::default(),
    condition: Condition = Condition { sheet: SheetId(0), statuses: 0, defends: false, calm: false, dead: false },
    footprint: Footprint = Footprint { radius: 0.0, group: 0 },
    step: Step = Step(Vec2::ZERO),
    shoved: Shoved = Shoved(false),
    wake: Wake = Wake::AT_ONCE,
    due: BuffsDue = BuffsDue::from(Tick::NEVER),
    next_thought: NextThought = NextThought::from(Tick(0)),
    ;
    score: Score,
    intent: Intent,
    timers: Timers,
    extras: Option<Box<Extras>>,
    knockbacks: Knockbacks,
    mind: Mind,
    individual: Individual,
    pools: Pools,
    buff_values: BuffValues,
    walker: Walker,
}

pub struct Units {
    storage: Storage,
    /// The entity of each row, and of each page. Only the last is ever despawned, so hecs moves
    /// nothing.
    slots: Vec<Entity>,
    pages: Vec<Entity>,
    /// Rows of the dead that are still there, the last first.
    corpses: Vec<u32>,
}

impl std::ops::Deref for Units {
    type Target = Storage;

    fn deref(&self) -> &Storage {
        &self.storage
    }
}

impl Default for Units {
    fn default() -> Self {
        let (storage, slots, pages, corpses) = Default::default();
        let mut units = Self { storage, slots, pages, corpses };
        // This makes the archetypes.
        units.resize(0);
        units
    }
}

impl Units {
    pub fn exclusive(&mut self) -> Exclusive<'_> {
        Exclusive(&self.storage)
    }

    pub fn row_count(&self) -> usize {
        self.slots.len()
    }

    pub fn alive(&self) -> usize {
        self.slots.len() - self.corpses.len()
    }

    pub fn spawned(&self) -> usize {
        self.storage.rows.len()
    }

    pub fn lives(&self, id: UnitId) -> bool {
        super::columns::Rows(&self.storage.rows).of(id).is_some()
    }

    /// The rows of the living, as runs.
    pub fn living_rows(&self) -> impl Iterator<Item = Range<usize>> {
        let ends = self.corpses.iter().rev().map(|&row| row as usize).chain([self.row_count()]);
        ends.scan(0, |start, end| Some(std::mem::replace(start, end + 1)..end))
    }

    /// Takes the next `count` ids, and returns the first.
    pub fn take_ids(&mut self, count: usize) -> UnitId {
        let first = self.spawned();
        self.storage.rows.resize(first + count, NO_ROW);
        UnitId(first as u32)
    }

    /// Appends `count` rows for units whose ids are taken. `fill` is given all rows, and the number
    /// of the first blank one; it must at least set their identities.
    pub fn append<E>(
        &mut self,
        count: usize,
        fill: impl FnOnce(ColumnsMut, usize) -> Result<(), E>,
    ) -> Result<(), E> {
        let first = self.row_count();
        self.resize(first + count);
        fill(ColumnsMut::lock(self.exclusive()).columns(), first)?;
        self.rearrange(|rows| (first..first + count).for_each(|row| rows.note(row)));
        Ok(())
    }

    fn resize(&mut self, rows: usize) {
        let ecs = &mut self.storage.ecs;
        // Whole columns are added several times as fast as single rows.
        const BATCH: u32 = 1024;
        reserve(ecs, rows.saturating_sub(self.slots.len()), blank_row);
        while self.slots.len() + BATCH as usize <= rows {
            self.slots.extend(ecs.spawn_column_batch(blank_rows(BATCH)));
        }
        resize_archetype(ecs, &mut self.slots, rows, blank_row);
        resize_archetype(ecs, &mut self.pages, rows.div_ceil(PAGE), absent_pages);
    }

    /// Takes dead units off the table of rows.
    pub fn bury(&mut self, dead: impl Iterator<Item = UnitId>) {
        let rows = &mut self.storage.rows;
        self.corpses.extend(dead.map(|id| std::mem::replace(&mut rows[id.0 as usize], NO_ROW)));
        self.corpses.sort_unstable_by(|a, b| b.cmp(a));
    }

    /// Frees the rows of the dead. Other rows move.
    pub fn remove_corpses(&mut self) {
        if self.corpses.is_empty() {
            return;
        }
        let (mut corpses, mut end) = (std::mem::take(&mut self.corpses), self.slots.len());
        // From the back, so that the last row is never a corpse that is yet to go.
        self.rearrange(|rows| {
            for row in corpses.drain(..) {
                end -= 1;
                rows.columns.fill_gap(row as usize, end);
                rows.note(row as usize);
            }
        });
        self.resize(end);
        self.corpses = corpses;
    }

    pub fn rearrange(&mut self, work: impl FnOnce(&mut Rearranging)) {
        let mut table = std::mem::take(&mut self.storage.rows);
        work(&mut Rearranging {
            columns: ColumnsMut::lock(self.exclusive()).columns(),
            table: &mut table,
        });
        self.storage.rows = table;
    }
}

fn reserve<B: hecs::Bundle + 'static>(ecs: &mut hecs::World, more: usize, _like: fn() -> B) {
    ecs.reserve::<B>(more as u32);
}

fn resize_archetype<B: hecs::Bundle + 'static>(
    ecs: &mut hecs::World,
    entities: &mut Vec<Entity>,
    count: usize,
    blank: fn() -> B,
) {
    for entity in entities.drain(count.min(entities.len())..).rev() {
        ecs.despawn(entity).expect("it is a live entity");
    }
    entities.extend(ecs.spawn_batch((entities.len()..count).map(|_| blank())));
}

/// The rows, while they change places.
pub struct Rearranging<'a> {
    pub columns: ColumnsMut<'a>,
    table: &'a mut [u32],
}

impl Rearranging<'_> {
    pub fn row_of(&self, id: UnitId) -> Option<usize> {
        super::columns::Rows(self.table).of(id)
    }

    pub fn swap(&mut self, one: usize, other: usize) {
        self.columns.swap(one, other);
        self.note(one);
        self.note(other);
    }

    #[inline(always)]
    fn note(&mut self, row: usize) {
        if !self.columns.condition[row].dead {
            self.table[self.columns.identity[row].id.0 as usize] = row as u32;
        }
    }
}

impl Clone for Units {
    fn clone(&self) -> Self {
        let mut copy = Self::default();
        copy.clone_from(self);
        copy
    }

    fn clone_from(&mut self, source: &Self) {
        self.resize(source.row_count());
        ColumnsMut::lock(self.exclusive()).columns().copy_from(Columns::lock(source).columns());
        self.storage.rows.clone_from(&source.storage.rows);
        self.corpses.clone_from(&source.corpses);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rows_stay_in_place_as_the_table_grows_and_shrinks() {
        let mut units = Units::default();
        for rows in [3000, 500, 6000, 5999, 2500, 0, 2048, 1] {
            let kept = units.row_count().min(rows);
            units.resize(rows);
            let mut guard = ColumnsMut::lock(units.exclusive());
            let health = guard.columns().health;
            assert_eq!(health.len(), rows);
            for (row, health) in health.iter_mut().enumerate() {
                assert_eq!(health.0, if row < kept { row as f64 + 1.0 } else { 0.0 });
                health.0 = row as f64 + 1.0;
            }
        }
    }
}
