//! The units, as one hecs archetype whose columns the stages borrow whole.
//!
//! Rows are kept in spatial order by swapping component values, so a hecs entity names a row, not a
//! unit. Units are found by id, through a table of rows.

use super::components::*;
use crate::ids::{Tick, UnitId};
use crate::rules::actor::{Actor, Intent, Playing, Timers};
use crate::rules::buffs::Buffs;
use crate::rules::plan::Plan;
use crate::rules::sheet::Sheet;
use crate::scenario::model::Model;
use crate::spatial::Footprint;
use hecs::{Archetype, ArchetypeColumn, ArchetypeColumnMut, ColumnBatchType, Entity};
use std::convert::Infallible;

/// The row of a unit that is dead.
const NO_ROW: u32 = u32::MAX;

/// Declares the columns once, and each way to borrow them.
macro_rules! columns {
    ($($name:ident: $component:ty,)*) => {
        #[derive(Clone, hecs::Bundle)]
        pub struct Unit { $(pub $name: $component,)* }

        pub struct ReadGuard<'w> { $($name: ArchetypeColumn<'w, $component>,)* rows: &'w [u32] }
        pub struct WriteGuard<'w> { $($name: ArchetypeColumnMut<'w, $component>,)* rows: &'w mut [u32] }

        #[derive(Clone, Copy)]
        pub struct Columns<'a> { $(pub $name: &'a [$component],)* rows: &'a [u32] }
        pub struct ColumnsMut<'a> { $(pub $name: &'a mut [$component],)* rows: &'a [u32] }

        /// One row of every column.
        #[allow(dead_code, reason = "not every column is written through a row")]
        pub struct UnitMut<'a> { $(pub $name: &'a mut $component,)* }

        impl Units {
            pub fn read(&self) -> ReadGuard<'_> {
                let archetype = archetype(&self.ecs);
                ReadGuard { $($name: archetype.get::<&$component>().expect(WHOLE),)* rows: &self.rows }
            }

            pub fn write(&mut self) -> WriteGuard<'_> {
                let archetype = archetype(&self.ecs);
                WriteGuard {
                    $($name: archetype.get::<&mut $component>().expect(WHOLE),)*
                    rows: &mut self.rows,
                }
            }

            /// Makes `count` rows from `unit_in(row)`, many times faster than inserting them.
            #[inline(always)]
            pub fn try_build<E>(
                spawned: usize,
                count: usize,
                mut unit_in: impl FnMut(usize) -> Result<Unit, E>,
            ) -> Result<Self, E> {
                let (mut rows, mut corpses) = (vec![NO_ROW; spawned], Vec::new());
                let mut layout = ColumnBatchType::new();
                layout.add_bundle::<Unit>();
                let batch = layout.into_batch(count as u32);
                $(let mut $name = batch.writer::<$component>().expect(WHOLE);)*
                for row in 0..count {
                    let unit = unit_in(row)?;
                    note_row(&unit, row as u32, &mut rows, &mut corpses);
                    $(assert!($name.push(unit.$name).is_ok(), "the batch has `count` rows");)*
                }
                drop(($($name,)*));
                let mut ecs = hecs::World::new();
                let slots = ecs.spawn_column_batch(batch.build().expect(WHOLE)).collect();
                Ok(Self { ecs, slots, rows, corpses })
            }

            /// Overwrites each row with the same row of `source`, which has at least as many.
            fn copy_rows(&mut self, source: Columns) {
                let (count, mut guard) = (self.row_count(), self.write());
                $(guard.$name.clone_from_slice(&source.$name[..count]);)*
            }
        }

        impl ReadGuard<'_> {
            pub fn columns(&self) -> Columns<'_> {
                Columns { $($name: &self.$name,)* rows: self.rows }
            }
        }

        impl WriteGuard<'_> {
            pub fn columns(&mut self) -> ColumnsMut<'_> {
                ColumnsMut { $($name: &mut self.$name,)* rows: self.rows }
            }

            pub fn swap(&mut self, one: usize, other: usize) {
                $(self.$name.swap(one, other);)*
                for row in [one, other] {
                    if !self.condition[row].dead {
                        self.rows[self.identity[row].id.0 as usize] = row as u32;
                    }
                }
            }
        }

        impl Columns<'_> {
            pub fn unit(&self, row: usize) -> Unit {
                Unit { $($name: Clone::clone(&self.$name[row]),)* }
            }
        }

        impl<'a> ColumnsMut<'a> {
            #[inline(always)]
            pub fn shared(&self) -> Columns<'_> {
                Columns { $($name: self.$name,)* rows: self.rows }
            }

            #[inline(always)]
            pub fn unit(&mut self, row: usize) -> UnitMut<'_> {
                UnitMut { $($name: &mut self.$name[row],)* }
            }

            /// Runs of `size` rows. Within one, rows count from its start, and ids find nobody.
            pub fn chunks(mut self, size: usize) -> impl Iterator<Item = ColumnsMut<'a>> + Send {
                std::iter::from_fn(move || {
                    let size = size.min(self.identity.len());
                    (size > 0).then(|| ColumnsMut {
                        $($name: self.$name.split_off_mut(..size).expect(WHOLE),)*
                        rows: &[],
                    })
                })
            }
        }
    };
}

columns! {
    identity: Identity,
    position: Position,
    facing: Facing,
    health: Health,
    score: Score,
    playing: Playing,
    intent: Intent,
    timers: Timers,
    buffs: Buffs,
    extra: Extra,
    mind: Mind,
    condition: Condition,
    footprint: Footprint,
    step: Step,
    wake: Wake,
    due: BuffsDue,
    next_thought: NextThought,
}

const WHOLE: &str = "every unit has every component";

fn archetype(ecs: &hecs::World) -> &Archetype {
    ecs.archetypes().find(|archetype| archetype.has::<Identity>()).expect("made with the world")
}

pub struct Units {
    ecs: hecs::World,
    /// The entity of each row. Only the last is ever despawned, so hecs moves no row.
    slots: Vec<Entity>,
    /// The row of each id that was ever given out.
    rows: Vec<u32>,
    /// Rows of the dead that are still there.
    corpses: Vec<u32>,
}

impl Units {
    pub fn new() -> Self {
        let mut ecs = hecs::World::new();
        ecs.reserve::<Unit>(1);
        Self { ecs, slots: Vec::new(), rows: Vec::new(), corpses: Vec::new() }
    }

    pub fn row_count(&self) -> usize {
        self.slots.len()
    }

    pub fn alive(&self) -> usize {
        self.slots.len() - self.corpses.len()
    }

    pub fn spawned(&self) -> usize {
        self.rows.len()
    }

    pub fn take_id(&mut self) -> UnitId {
        self.rows.push(NO_ROW);
        UnitId(self.rows.len() as u32 - 1)
    }

    /// Appends rows for units whose ids are taken.
    pub fn insert(&mut self, units: impl ExactSizeIterator<Item = Unit>) {
        let mut row = self.slots.len() as u32;
        let units = units.inspect(|unit| {
            note_row(unit, row, &mut self.rows, &mut self.corpses);
            row += 1;
        });
        self.slots.extend(self.ecs.spawn_batch(units));
    }

    /// Takes a dead unit off the table of rows.
    pub fn bury(&mut self, id: UnitId) {
        self.corpses.push(std::mem::replace(&mut self.rows[id.0 as usize], NO_ROW));
    }

    /// Frees the rows of the dead. Other rows move.
    pub fn remove_corpses(&mut self) {
        if self.corpses.is_empty() {
            return;
        }
        let (mut corpses, alive) = (std::mem::take(&mut self.corpses), self.slots.len());
        // From the back, so that the last row is never a corpse that is yet to go.
        corpses.sort_unstable_by(|a, b| b.cmp(a));
        let mut guard = self.write();
        for (gone, &row) in corpses.iter().enumerate() {
            guard.swap(row as usize, alive - 1 - gone);
        }
        drop(guard);
        self.drop_rows_from(alive - corpses.len());
        corpses.clear();
        self.corpses = corpses;
    }

    fn drop_rows_from(&mut self, first: usize) {
        for entity in self.slots.drain(first..).rev() {
            self.ecs.despawn(entity).expect("a slot is a live entity");
        }
    }
}

impl Clone for Units {
    fn clone(&self) -> Self {
        let guard = self.read();
        let columns = guard.columns();
        let unit_in = |row| Ok::<_, Infallible>(columns.unit(row));
        let Ok(copy) = Self::try_build(self.spawned(), self.row_count(), unit_in);
        copy
    }

    fn clone_from(&mut self, source: &Self) {
        let guard = source.read();
        let (columns, shared) = (guard.columns(), self.row_count().min(source.row_count()));
        self.drop_rows_from(shared);
        self.copy_rows(columns);
        self.rows.clone_from(&source.rows);
        self.insert((shared..source.row_count()).map(|row| columns.unit(row)));
        self.corpses.clone_from(&source.corpses);
    }
}

#[inline(always)]
fn note_row(unit: &Unit, row: u32, rows: &mut [u32], corpses: &mut Vec<u32>) {
    if unit.condition.dead {
        corpses.push(row);
    } else {
        rows[unit.identity.id.0 as usize] = row;
    }
}

fn row_in(rows: &[u32], id: UnitId) -> Option<usize> {
    rows.get(id.0 as usize).filter(|&&row| row != NO_ROW).map(|&row| row as usize)
}

impl WriteGuard<'_> {
    pub fn row_of(&self, id: UnitId) -> Option<usize> {
        row_in(self.rows, id)
    }
}

impl ColumnsMut<'_> {
    /// Finds those who die in a commit until that commit ends.
    pub fn row_of(&self, id: UnitId) -> Option<usize> {
        row_in(self.rows, id)
    }

    pub fn living(&self, id: UnitId) -> Option<usize> {
        self.row_of(id).filter(|&row| !self.condition[row].dead)
    }
}

impl<'a> Columns<'a> {
    pub fn row_of(&self, id: UnitId) -> Option<usize> {
        row_in(self.rows, id)
    }

    /// As [`Self::row_of`], without a trip to the table where the unit is still at `hint`.
    pub fn row_near(&self, id: UnitId, hint: u32) -> Option<usize> {
        let hint = hint as usize;
        let is_there = self.identity.get(hint).is_some_and(|identity| identity.id == id);
        if is_there { Some(hint) } else { self.row_of(id) }.filter(|&row| !self.condition[row].dead)
    }

    /// The rows of the living, by id.
    pub fn rows_by_id(&self) -> impl Iterator<Item = usize> + use<'a> {
        self.rows.iter().filter(|&&row| row != NO_ROW).map(|&row| row as usize)
    }

    pub fn actor(
        &self,
        rules: (&'a Model, &'a Plan),
        sheet: &'a Sheet,
        row: usize,
        now: Tick,
    ) -> Actor<'a> {
        Actor {
            model: rules.0,
            plan: rules.1,
            now,
            sheet,
            playing: &self.playing[row],
            timers: &self.timers[row],
            buffs: &self.buffs[row],
            seldom: self.extra[row].get(),
        }
    }
}

impl UnitMut<'_> {
    #[inline(always)]
    pub fn actor<'a>(
        &'a self,
        rules: (&'a Model, &'a Plan),
        sheet: &'a Sheet,
        now: Tick,
    ) -> Actor<'a> {
        Actor {
            model: rules.0,
            plan: rules.1,
            now,
            sheet,
            playing: self.playing,
            timers: self.timers,
            buffs: self.buffs,
            seldom: self.extra.get(),
        }
    }
}
