//! The logical state, field by field: what hashes, snapshots and comparisons cover.
//! It leaves out row order, caches, chains of causes, and which place a sheet has in its table.
//!
//! New state goes into the lists here and in `parts`; the compiler refuses a field that is in none.

mod codec;
mod difference;
mod load;
mod parts;
mod save;

pub use difference::Difference;

use super::components::Mind;
use super::instance::Instance;
use super::units::{Columns, ColumnsMut, UnitMut};
use super::{Grave, World};
use crate::base::ids::UnitId;
use crate::brain::Memory;
use crate::model::SpawnId;
use codec::{Flaw, Reader, Stored, UNKNOWN_FIELD, Writer, put_fields};
use smallvec::SmallVec;
use std::fmt::Debug;

/// Receives the fields of the state.
trait Fields {
    fn field(&mut self, name: &'static str, value: &(impl Stored + Debug));
}

impl Fields for Writer<'_> {
    fn field(&mut self, _: &'static str, value: &(impl Stored + Debug)) {
        value.put(self);
    }
}

/// Lists the columns once for writing, reading and comparing.
macro_rules! unit_record {
    ($($always:ident),*; $($sparse:ident),*; $($cache:ident),* $(,)?) => {
        #[inline(always)]
        fn put_unit(columns: &Columns, row: usize, out: &mut Writer) {
            $(let $always = &columns.$always[row];)*
            $(let $sparse = &columns.$sparse[row];)*
            let mind = columns.mind.get(row).unwrap_or(&NO_MIND);
            put_fields!(out; $($always),*; $($sparse,)* mind);
        }

        /// Reads into a blank row, and leaves its caches as they are.
        #[inline(always)]
        fn take_unit(from: &mut Reader, columns: &mut ColumnsMut, row: usize) -> Result<(), Flaw> {
            let UnitMut { $($always,)* $($sparse,)* $($cache: _,)* } = columns.unit(row);
            $($always.take_over(from)?;)*
            let mut written = from.number()?;
            $(
                if written & 1 == 1 {
                    $sparse.take_over(from)?;
                }
                written >>= 1;
            )*
            match written {
                0 => Ok(()),
                1 => columns.mind.get_mut(row).ok_or("a mind without a brain")?.take_over(from),
                _ => Err(UNKNOWN_FIELD),
            }
        }

        fn unit_fields(columns: &Columns, row: usize, out: &mut impl Fields) {
            $(out.field(stringify!($always), &columns.$always[row]);)*
            $(out.field(stringify!($sparse), &columns.$sparse[row]);)*
            out.field("mind", columns.mind.get(row).unwrap_or(&NO_MIND));
        }
    };
}

static NO_MIND: Mind =
    Mind { target: None, memory: Memory { running: None, slots: SmallVec::new_const() } };

unit_record! {
    position, facing, health, identity, playing;
    score, intent, timers, buffs, extra;
    condition, footprint, step, wake, due, next_thought,
}

impl World {
    /// All but the living units. `load` reads them in this order.
    fn other_fields(&self, out: &mut impl Fields) {
        let Self {
            // These two have their own places.
            tick: _,
            units: _,
            instances,
            graves,
            deferred,
            summons,
            kept,
            named,
            // These are no state.
            sheets: _,
            names: _,
            causes: _,
            work: _,
        } = self;
        let mut graves: Vec<Grave> = graves.values().copied().collect();
        graves.sort_unstable_by_key(|grave| grave.identity.id);
        out.field("graves", &graves);
        let mut named: Vec<(SpawnId, UnitId)> = named.iter().map(|(&at, &id)| (at, id)).collect();
        named.sort_unstable();
        out.field("named", &named);
        let mut instances: Vec<Instance> = instances.list.clone();
        instances.sort_unstable_by_key(Instance::key);
        out.field("instances", &instances);
        out.field("deferred", deferred);
        out.field("summons", summons);
        out.field("kept places", &kept.held());
        out.field("vacant places", &kept.vacant());
    }
}
