//! The logical state, field by field: what hashes, snapshots and comparisons cover.
//! It leaves out row order, caches, chains of causes, and which place a sheet has in its table.
//!
//! New state goes into the lists here and in `parts`; the compiler refuses a field that is in none.

use super::codec::{Decoder, Encoder, Flaw, Stored, UNKNOWN_FIELD, put_fields};
use super::parts::StoredExtras;
use crate::base::cold_sort;
use crate::base::ids::UnitId;
use crate::model::SpawnId;
use crate::world::World;
use crate::world::host::Host;
use crate::world::instance::Instance;
use crate::world::units::{Columns, ColumnsMut};
use std::fmt::Debug;

/// Receives the fields of the state.
pub trait Fields {
    fn field(&mut self, name: &'static str, value: &(impl Stored + Debug));
}

impl Fields for Encoder<'_> {
    fn field(&mut self, _: &'static str, value: &(impl Stored + Debug)) {
        value.put(self);
    }
}

/// Lists the columns once for writing, reading and comparing: those always written; those written
/// unless blank, which `extra` follows; more of those; and the rest.
macro_rules! unit_record {
    ($($always:ident),*; $($sparse:ident),*; $($later:ident),*; $($other:ident),* $(,)?) => {
        #[inline(always)]
        pub fn put_unit(columns: &Columns, row: usize, out: &mut Encoder) {
            let Columns { $($always,)* $($sparse,)* $($later,)* $($other: _,)* } = columns;
            $(let $always = &$always[row];)*
            $(let $sparse = &$sparse[row];)*
            $(let $later = &$later[row];)*
            let extra = &StoredExtras::of(columns, row);
            put_fields!(out; $($always),*; $($sparse,)* extra, $($later),*);
        }

        /// Reads into a blank row, and leaves its caches as they are.
        #[inline(always)]
        pub fn take_unit(from: &mut Decoder, columns: &mut ColumnsMut, row: usize) -> Result<(), Flaw> {
            $(columns.$always[row].take_over(from)?;)*
            let mut written = from.number()?;
            let mut is_written = || (written & 1 == 1, written >>= 1).0;
            $(if is_written() { columns.$sparse[row].take_over(from)?; })*
            if is_written() {
                <Option<StoredExtras> as Stored>::take(from)?.into_iter().for_each(|it| it.put_in(columns, row));
            }
            $(if is_written() { columns.$later[row].take_over(from)?; })*
            if written == 0 { Ok(()) } else { Err(UNKNOWN_FIELD) }
        }

        pub fn unit_fields(columns: &Columns, row: usize, out: &mut impl Fields) {
            $(out.field(stringify!($always), &columns.$always[row]);)*
            $(out.field(stringify!($sparse), &columns.$sparse[row]);)*
            out.field("extra", &StoredExtras::of(columns, row));
            $(out.field(stringify!($later), &columns.$later[row]);)*
        }
    };
}

unit_record! {
    position, facing, health, identity, playing;
    score, intent, timers, buffs;
    mind, individual, pools, buff_values, walker;
    // The first two make up `extra`. The others are caches.
    extras, knockbacks, condition, footprint, step, shoved, wake, due, next_thought, rows,
}

/// All but the units, living and buried. `load` reads them in this order.
pub fn other_fields(world: &World, out: &mut impl Fields) {
    let World {
        // These have their own places.
        tick: _,
        units: _,
        graves: _,
        host: _,
        instances,
        deferred,
        summons,
        teleports,
        minions,
        has_teleports_or_minions,
        kept,
        named,
        // These are no state.
        sheets: _,
        names: _,
        causes: _,
        work: _,
        extents: _,
    } = world;
    let mut named: Vec<(SpawnId, UnitId)> = named.iter().map(|(&at, &id)| (at, id)).collect();
    cold_sort::by(&mut named, Ord::cmp);
    out.field("named", &named);
    let mut instances: Vec<Instance> = instances.iter().cloned().collect();
    instances.sort_unstable_by_key(Instance::key);
    out.field("instances", &instances);
    out.field("deferred", deferred);
    out.field("summons", summons);
    if *has_teleports_or_minions {
        out.field("teleports", teleports);
        out.field("minions", &minions.list());
    }
    out.field("kept places", &kept.held());
    out.field("vacant places", &kept.vacant());
}

/// They are written only where they are not blank.
pub fn host_fields(host: &Host, out: &mut impl Fields) {
    out.field("journeys", &host.journeys_by_id());
    out.field("commands", &host.commands().to_vec());
}
