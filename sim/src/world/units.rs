//! The units, as one hecs archetype whose columns the stages borrow whole.
//!
//! Rows are kept in spatial order by swapping component values, so a hecs entity names a row, not a
//! unit. Units are found by id, through a table of rows.

use super::components::*;
use crate::base::ids::{Tick, UnitId};
use crate::base::prefetch::fetch;
use crate::model::{ActionId, FactionId, KindId, Model};
use crate::rules::actor::{Actor, Intent, Playing, Timers};
use crate::rules::agent::SheetId;
use crate::rules::buffs::Buffs;
use crate::rules::plan::Plan;
use crate::rules::sheet::Sheet;
use crate::spatial::Footprint;
use glam::Vec2;
use hecs::{
    Archetype, ArchetypeColumn, ArchetypeColumnMut, ColumnBatch, ColumnBatchBuilder,
    ColumnBatchType, Component, Entity,
};

/// The row of a unit that is dead.
const NO_ROW: u32 = u32::MAX;

/// Declares the columns once, each with its value in a blank row, and each way to borrow them.
///
/// `mind` is apart from the rest: where no unit thinks it is left out, and its slices are empty.
macro_rules! columns {
    ($($name:ident: $component:ty = $blank:expr,)*) => {
        pub struct ReadGuard<'w> {
            $($name: ArchetypeColumn<'w, $component>,)*
            mind: Option<ArchetypeColumn<'w, Mind>>,
            rows: &'w [u32],
        }

        pub struct WriteGuard<'w> {
            $($name: ArchetypeColumnMut<'w, $component>,)*
            mind: Option<ArchetypeColumnMut<'w, Mind>>,
            rows: &'w mut [u32],
        }

        #[derive(Clone, Copy)]
        pub struct Columns<'a> {
            $(pub $name: &'a [$component],)*
            pub mind: &'a [Mind],
            rows: &'a [u32],
        }

        pub struct ColumnsMut<'a> {
            $(pub $name: &'a mut [$component],)*
            pub mind: &'a mut [Mind],
            rows: &'a [u32],
        }

        /// One row of every column but `mind`.
        pub struct UnitMut<'a> { $(pub $name: &'a mut $component,)* }

        fn blank_rows(count: u32, minds: bool) -> ColumnBatch {
            let mut layout = ColumnBatchType::new();
            $(layout.add::<$component>();)*
            if minds {
                layout.add::<Mind>();
            }
            let batch = layout.into_batch(count);
            $(fill(&batch, || -> $component { $blank });)*
            fill(&batch, Mind::default);
            batch.build().expect(WHOLE)
        }

        impl Units {
            pub fn read(&self) -> ReadGuard<'_> {
                let archetype = archetype(&self.ecs);
                ReadGuard {
                    $($name: archetype.get::<&$component>().expect(WHOLE),)*
                    mind: archetype.get::<&Mind>(),
                    rows: &self.rows,
                }
            }

            pub fn write(&mut self) -> WriteGuard<'_> {
                let archetype = archetype(&self.ecs);
                WriteGuard {
                    $($name: archetype.get::<&mut $component>().expect(WHOLE),)*
                    mind: archetype.get::<&mut Mind>(),
                    rows: &mut self.rows,
                }
            }

            /// Overwrites each row with the same row of `source`, which has as many.
            fn copy_rows(&mut self, source: Columns) {
                let mut guard = self.write();
                let own = guard.columns();
                $(own.$name.clone_from_slice(source.$name);)*
                own.mind.clone_from_slice(source.mind);
            }
        }

        impl ReadGuard<'_> {
            pub fn columns(&self) -> Columns<'_> {
                let mind = self.mind.as_deref().unwrap_or_default();
                Columns { $($name: &self.$name,)* mind, rows: self.rows }
            }
        }

        impl WriteGuard<'_> {
            pub fn columns(&mut self) -> ColumnsMut<'_> {
                let mind = self.mind.as_deref_mut().unwrap_or_default();
                ColumnsMut { $($name: &mut self.$name,)* mind, rows: self.rows }
            }

            pub fn swap(&mut self, one: usize, other: usize) {
                $(self.$name.swap(one, other);)*
                if let Some(mind) = &mut self.mind {
                    mind.swap(one, other);
                }
                self.note_row(one);
                self.note_row(other);
            }

            /// Asks the CPU for all of a row.
            pub fn fetch(&self, row: usize) {
                $(fetch(&self.$name, row);)*
                if let Some(mind) = &self.mind {
                    fetch(mind, row);
                }
            }
        }

        impl<'a> ColumnsMut<'a> {
            #[inline(always)]
            pub fn shared(&self) -> Columns<'_> {
                Columns { $($name: self.$name,)* mind: self.mind, rows: self.rows }
            }

            #[inline(always)]
            pub fn unit(&mut self, row: usize) -> UnitMut<'_> {
                UnitMut { $($name: &mut self.$name[row],)* }
            }

            /// Runs of `size` rows. Within one, rows count from its start, ids find nobody, and
            /// there are no minds.
            pub fn chunks(mut self, size: usize) -> impl Iterator<Item = ColumnsMut<'a>> + Send {
                std::iter::from_fn(move || {
                    let size = size.min(self.identity.len());
                    (size > 0).then(|| ColumnsMut {
                        $($name: self.$name.split_off_mut(..size).expect(WHOLE),)*
                        mind: &mut [],
                        rows: &[],
                    })
                })
            }
        }
    };
}

columns! {
    identity: Identity = Identity { id: UnitId(0), kind: KindId(0), faction: FactionId::NEUTRAL },
    position: Position = Position(Vec2::ZERO),
    facing: Facing = Facing(Vec2::X),
    health: Health = Health(0.0),
    score: Score = Score::default(),
    playing: Playing = Playing::new(ActionId(0), 0, Tick(0), 0),
    intent: Intent = Intent::default(),
    timers: Timers = Timers::default(),
    buffs: Buffs = Buffs::default(),
    extra: Extra = Extra::default(),
    condition: Condition = Condition::new(SheetId(0)),
    footprint: Footprint = Footprint { radius: 0.0, group: 0 },
    step: Step = Step(Vec2::ZERO),
    wake: Wake = Wake::AT_ONCE,
    due: BuffsDue = BuffsDue(Tick::NEVER),
    next_thought: NextThought = NextThought::default(),
}

const WHOLE: &str = "every unit has every component";

fn archetype(ecs: &hecs::World) -> &Archetype {
    ecs.archetypes().find(|archetype| archetype.has::<Identity>()).expect("made with the world")
}

/// Fills a column, if the batch has it.
fn fill<T: Component>(batch: &ColumnBatchBuilder, blank: impl Fn() -> T) {
    if let Some(mut writer) = batch.writer() {
        while writer.push(blank()).is_ok() {}
    }
}

pub struct Units {
    ecs: hecs::World,
    minds: bool,
    /// The entity of each row. Only the last is ever despawned, so hecs moves no row.
    slots: Vec<Entity>,
    /// The row of each id that was ever given out.
    rows: Vec<u32>,
    /// Rows of the dead that are still there.
    corpses: Vec<u32>,
}

impl Units {
    /// `minds`: whether any unit may think.
    pub fn new(minds: bool) -> Self {
        let (slots, rows, corpses) = Default::default();
        let mut units = Self { ecs: hecs::World::new(), minds, slots, rows, corpses };
        units.add_blank_rows(0);
        units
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

    /// Takes the next `count` ids, and returns the first.
    pub fn take_ids(&mut self, count: usize) -> UnitId {
        let first = self.rows.len();
        self.rows.resize(first + count, NO_ROW);
        UnitId(first as u32)
    }

    /// Appends `count` rows for units whose ids are taken. `embody` is given the blank rows, and
    /// the number of the first; it must at least set their identities.
    pub fn append<E>(
        &mut self,
        count: usize,
        embody: impl FnOnce(ColumnsMut, usize) -> Result<(), E>,
    ) -> Result<(), E> {
        let first = self.row_count();
        self.add_blank_rows(count);
        let mut guard = self.write();
        embody(guard.columns(), first)?;
        (first..first + count).for_each(|row| guard.note_row(row));
        Ok(())
    }

    fn add_blank_rows(&mut self, count: usize) {
        // A new world adopts the batch, where an old one would copy it.
        if self.slots.is_empty() {
            self.ecs = hecs::World::new();
        }
        self.slots.extend(self.ecs.spawn_column_batch(blank_rows(count as u32, self.minds)));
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
        let mut copy = Self::new(self.minds);
        copy.clone_from(self);
        copy
    }

    fn clone_from(&mut self, source: &Self) {
        if self.minds != source.minds {
            *self = Self::new(source.minds);
        }
        match source.row_count().checked_sub(self.row_count()) {
            Some(0) => {}
            Some(missing) => self.add_blank_rows(missing),
            None => self.drop_rows_from(source.row_count()),
        }
        self.copy_rows(source.read().columns());
        self.rows.clone_from(&source.rows);
        self.corpses.clone_from(&source.corpses);
    }
}

fn row_in(rows: &[u32], id: UnitId) -> Option<usize> {
    rows.get(id.0 as usize).filter(|&&row| row != NO_ROW).map(|&row| row as usize)
}

impl WriteGuard<'_> {
    #[inline(always)]
    fn note_row(&mut self, row: usize) {
        if !self.condition[row].dead {
            self.rows[self.identity[row].id.0 as usize] = row as u32;
        }
    }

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
