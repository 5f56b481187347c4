//! The logical state, field by field and in id order: what hashes, snapshots and comparisons cover.
//! It leaves out row order, caches, chains of causes, and which place a sheet has in its table.
//!
//! New state goes into the lists here and in `parts`; the compiler refuses a field that is in none.

mod codec;
mod difference;
mod load;
mod parts;
mod save;

pub use difference::Difference;

use super::components::*;
use super::instance::Instance;
use super::units::{Columns, Unit};
use super::{Grave, World};
use crate::ids::{Tick, UnitId};
use crate::rules::agent::SheetId;
use crate::scenario::model::SpawnId;
use crate::spatial::Footprint;
use codec::{Flaw, Reader, Stored, Writer, put_fields, take_fields};
use glam::Vec2;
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
    ($($always:ident),*; $($sparse:ident),*; $($cache:ident: $unset:expr),* $(,)?) => {
        #[inline(always)]
        fn put_unit(columns: &Columns, row: usize, out: &mut Writer) {
            $(let $always = &columns.$always[row];)*
            $(let $sparse = &columns.$sparse[row];)*
            put_fields!(out; $($always),*; $($sparse),*);
        }

        /// Its caches are still to be set.
        #[inline(always)]
        fn take_unit(from: &mut Reader) -> Result<Unit, Flaw> {
            take_fields!(from; $($always),*; $($sparse),*);
            Ok(Unit { $($always,)* $($sparse,)* $($cache: $unset,)* })
        }

        fn unit_fields(columns: &Columns, row: usize, out: &mut impl Fields) {
            $(out.field(stringify!($always), &columns.$always[row]);)*
            $(out.field(stringify!($sparse), &columns.$sparse[row]);)*
        }
    };
}

// The position comes first, so that a reader can put records in spatial order before it opens them.
unit_record! {
    position, facing, health, identity, playing;
    score, intent, timers, buffs, extra, mind;
    condition: Condition::new(SheetId(0)),
    footprint: Footprint { radius: 0.0, group: 0 },
    step: Step(Vec2::ZERO),
    wake: Wake::AT_ONCE,
    due: BuffsDue(Tick::NEVER),
    next_thought: NextThought::default(),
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
