//! What `query` hands on.

use crate::base::ids::{Tick, UnitId};
use crate::model::AttackId;
use crate::rules::agent::Agent;
use crate::rules::dice::TickDice;
use crate::rules::sheet::Listens;
use crate::spatial;
use crate::world::instance::{Instance, Instances};
use crate::world::{Origin, Parties, StrikeId};
use glam::Vec2;

#[derive(Clone, Copy)]
pub struct Found<'a> {
    /// One for each shard of the instances.
    pub lanes: &'a [Lane],
    pub strikes: Strikes<'a>,
}

/// A place for each instance. Only one that has candidates is filled in.
#[derive(Clone, Copy)]
pub struct Strikes<'a>(pub &'a [Strike]);

impl std::ops::Index<StrikeId> for Strikes<'_> {
    type Output = Strike;

    #[inline(always)]
    fn index(&self, id: StrikeId) -> &Strike {
        &self.0[id.0 as usize]
    }
}

/// What is the same for all of an instance's candidates, in one cache line.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub struct Strike {
    pub by: Agent,
    /// Ready for its targets' ids.
    pub dice: TickDice,
    pub attack: AttackId,
    /// The row of a living source, and what that waits for. Known where hits are noted or steal life.
    pub source_row: u32,
    pub source_listens: Listens,
    /// It belongs to an action.
    pub is_held: bool,
    /// The ends of this tick's path. Of an instance that is not swept, they are the same.
    pub from: Vec2,
    pub to: Vec2,
    pub life_steal: f64,
    pub(super) shard: u32,
    pub(super) index: u16,
}

impl Strike {
    pub const NO_ROW: u32 = u32::MAX;

    /// Strikes with the same have the same effects.
    #[inline(always)]
    pub fn program_key(&self) -> u64 {
        u64::from(self.attack.0) << 32 | u64::from(self.by.offense.0)
    }

    #[inline(always)]
    pub fn instance<'a>(&self, instances: &'a Instances) -> &'a Instance {
        &instances.shards[self.shard as usize][usize::from(self.index)]
    }

    #[inline(always)]
    pub fn parties(&self, id: StrikeId, target: UnitId) -> Parties {
        Parties { by: self.by, target, origin: Origin::Hit(self.attack, id) }
    }
}

impl Found<'_> {
    /// Whether the census charges every instance alike. Known only where it is taken.
    pub fn is_charged_alike(&self, instances: &Instances) -> bool {
        let mut firsts = instances.shards.iter().filter_map(|shard| shard.first());
        self.lanes.iter().all(|lane| lane.each.is_empty())
            && firsts.next().is_some_and(|first| firsts.all(|it| it.is_charged_like(first)))
    }

    /// Where a target stopped the instance on this tick.
    pub fn rest(&self, strike: &Strike) -> Option<Vec2> {
        let rests = &self.lanes[strike.shard as usize].rests;
        rests.binary_search_by_key(&strike.index, |rest| rest.0).ok().map(|at| rests[at].1)
    }
}

/// The candidates of one instance.
#[derive(Clone, Copy)]
pub struct Run {
    pub strike: StrikeId,
    /// The start of the instance's key.
    pub born: Tick,
    pub source: UnitId,
}

/// The work of one instance, or of several.
#[derive(Clone, Copy, Default)]
pub struct Searched {
    pub queries: u64,
    pub tested: u64,
    pub candidates: u64,
    pub duplicate: u64,
    pub capped: u64,
}

/// What one shard of the instances found.
#[derive(Default)]
// Aligned, so that threads working on neighbors share no cache line.
#[repr(align(128))]
pub struct Lane {
    /// Each with the place of its first touch, and how many it has.
    pub runs: Vec<(Run, u32, u32)>,
    /// It holds the touches of the runs.
    pub touches: spatial::Found,
    /// Instances that may end with this tick even if nobody stops them, in order.
    pub ending: Vec<u16>,
    /// Instances that come to rest at a target, and where, in order.
    pub rests: Vec<(u16, Vec2)>,
    /// Instances with additions to their hit record, and how many each has in `struck`.
    pub records: Vec<(u16, u32)>,
    pub struck: Vec<UnitId>,
    pub total: Searched,
    /// Kept for the census: how many instances from the first on are charged alike, and their work.
    pub alike: (usize, Searched),
    /// By instance, for those that come after them. Empty where none does.
    pub each: Vec<Searched>,
}

impl Lane {
    /// Frees the rows that are in no run, given how many runs and rows came before the batch. Gaps
    /// between runs are worth closing only where it found many.
    pub(super) fn close_batch(&mut self, (runs, mut end): (usize, usize)) {
        let has_many = self.touches.end() - end > 2048;
        for (_, first, count) in self.runs[runs..].iter_mut().filter(|_| has_many) {
            let from = std::mem::replace(first, end as u32) as usize - end;
            self.touches.slice(*first, from as u32 + *count).copy_within(from.., 0);
            end += *count as usize;
        }
        self.touches.end_at(self.runs.last().map_or(0, |run| (run.1 + run.2) as usize));
    }

    pub(super) fn clear(&mut self) {
        self.runs.clear();
        self.touches.clear();
        self.rests.clear();
        self.records.clear();
        self.struck.clear();
        self.alike = Default::default();
        self.each.clear();
        self.ending.clear();
        self.total = Searched::default();
    }
}
