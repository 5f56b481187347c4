//! What every stage is told.

use super::event_set::EventSet;
use crate::base::ids::Tick;
use crate::base::workers::Workers;
use crate::model::Model;
use crate::rules::plan::{Plan, Rules};
use crate::world::sparse::PAGE;

#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub model: &'a Model,
    pub plan: &'a Plan,
    pub now: Tick,
    pub workers: Workers<'a>,
    pub blocks: Blocks,
    /// The vector instructions to use.
    pub level: fearless_simd::Level,
    /// Those that are kept.
    pub events: EventSet,
    /// Verdicts on requests and the arithmetic of blows are kept.
    pub explaining: bool,
    /// Work is charged to content.
    pub counting: bool,
}

impl<'a> Context<'a> {
    pub fn rules(&self) -> Rules<'a> {
        (self.model, self.plan)
    }

    #[inline(always)]
    pub fn logs(&self, kind: EventSet) -> bool {
        self.events.contains(kind)
    }
}

/// How rows are cut into blocks, the unit of parallel work. No result depends on it.
#[derive(Clone, Copy)]
pub struct Blocks {
    shift: u32,
}

impl Blocks {
    /// A block's candidates and columns stay in one core's cache.
    pub const USUAL: Self = Self { shift: 12 };
    /// Gives even a small fight several blocks.
    pub const FINE: Self = Self { shift: PAGE.ilog2() };

    pub fn size(self) -> usize {
        1 << self.shift
    }

    pub fn count(self, rows: usize) -> usize {
        rows.div_ceil(self.size())
    }

    /// The block of a row, and its offset there.
    pub fn locate(self, row: usize) -> (usize, u16) {
        (row >> self.shift, (row & (self.size() - 1)) as u16)
    }
}
