//! `index`: rows change places, and the spatial index is built over them.
//!
//! Rows move nowhere else, so the index stays good until the next tick's `index` stage.

use super::shared::context::Context;
use crate::rules::plan::Plan;
use crate::spatial::{Index, IndexConfig};
use crate::world::access::Bodies;
use crate::world::components::Position;
use crate::world::order::RowOrder;
use crate::world::units::Units;
use bytemuck::TransparentWrapper;

pub struct Indexer {
    pub order: RowOrder,
    index: Index,
    /// The index holds every row that the last tick ended with.
    is_current: bool,
}

pub fn run<'a>(cx: &Context, units: &mut Units, indexer: &'a mut Indexer) -> &'a Index {
    units.remove_corpses();
    indexer.order.keep_up(units);
    indexer.forget();
    indexer.catch_up(cx, units);
    &indexer.index
}

impl Indexer {
    pub fn new(plan: &Plan, config: IndexConfig) -> Self {
        Self {
            order: RowOrder::new(plan.typical_reach),
            index: Index::new(config),
            is_current: false,
        }
    }

    pub fn index(&self) -> &Index {
        &self.index
    }

    /// The index, if it holds every row.
    pub fn current(&self) -> Option<&Index> {
        self.is_current.then_some(&self.index)
    }

    /// To be called when the rows have been moved or replaced.
    pub fn forget(&mut self) {
        self.is_current = false;
    }

    pub fn catch_up(&mut self, cx: &Context, units: &Units) {
        if !std::mem::replace(&mut self.is_current, true) {
            let bodies = Bodies::lock(units);
            let Bodies { position, footprint, .. } = bodies.columns();
            self.index.rebuild(Position::peel_slice(position), footprint, cx.workers);
        }
    }
}
