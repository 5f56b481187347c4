//! `sort`: a stable counting sort groups each block's candidates by target. A target's own then go
//! by their instances' keys, so that neither lanes nor rows show in the order.

use super::context::Context;
use super::query::{Candidate, Lane};
use super::scratch::Scratch;
use super::view::View;
use crate::ids::UnitId;
use crate::scenario::model::Clash;
use crate::world::World;
use crate::world::instance::Instance;
use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

const CANDIDATES_PER_THREAD: usize = 8192;

pub fn run(cx: &Context, world: &World, scratch: &mut Scratch) {
    let (rows, size) = (world.units.row_count(), cx.blocks.size());
    scratch.candidates.resize_with(cx.blocks.count(rows), Vec::new);
    let total = scratch.lanes.iter().flat_map(|lane| &lane.candidates).map(Vec::len).sum();
    let workers = cx.workers.for_work(total, CANDIDATES_PER_THREAD);
    workers.each(scratch.candidates.iter_mut().enumerate(), |(block, sorted)| {
        group_by_target(&scratch.lanes, block, size.min(rows - block * size), sorted);
        order_within_targets(sorted, &world.instances.list);
    });
    if cx.model.rules.clash == Clash::Priority {
        settle_clashes(cx, world, &mut scratch.candidates);
    }
}

fn group_by_target(lanes: &[Lane], block: usize, rows: usize, sorted: &mut Vec<Candidate>) {
    let unsorted = || lanes.iter().map(|lane| &lane.candidates[block]);
    sorted.resize(unsorted().map(Vec::len).sum(), Candidate::default());
    if sorted.is_empty() {
        return;
    }
    let mut starts: SmallVec<[u32; 2048]> = smallvec![0; rows];
    let starts = &mut starts[..];
    unsorted().for_each(|lane| lane.iter().for_each(|c| starts[usize::from(c.offset)] += 1));
    let mut next = 0;
    for start in starts.iter_mut() {
        next += std::mem::replace(start, next);
    }
    for lane in unsorted() {
        for &candidate in lane {
            let start = &mut starts[usize::from(candidate.offset)];
            sorted[*start as usize] = candidate;
            *start += 1;
        }
    }
}

fn order_within_targets(sorted: &mut [Candidate], instances: &[Instance]) {
    let key = |candidate: &Candidate| instances[candidate.instance as usize].key();
    for group in sorted.chunk_by_mut(|a, b| a.offset == b.offset) {
        if group.len() > 1 {
            group.sort_unstable_by_key(key);
        }
    }
}

/// Marks each candidate whose target strikes back on this tick with a higher priority.
fn settle_clashes(cx: &Context, world: &World, blocks: &mut [Vec<Candidate>]) {
    let guard = world.units.read();
    let view = View::new(cx, guard.columns(), &world.sheets);
    let blow = |block: usize, candidate: &Candidate| {
        let instance = &world.instances.list[candidate.instance as usize];
        let target =
            view.units.identity[block * cx.blocks.size() + usize::from(candidate.offset)].id;
        let priority = view.clash_priority(instance).filter(|_| target != instance.by.unit)?;
        Some((instance.by.unit, target, priority))
    };
    let mut highest: FxHashMap<(UnitId, UnitId), i64> = FxHashMap::default();
    for (block, candidates) in blocks.iter().enumerate() {
        for (source, target, priority) in candidates.iter().filter_map(|c| blow(block, c)) {
            let entry = highest.entry((source, target)).or_insert(priority);
            *entry = priority.max(*entry);
        }
    }
    for (block, candidates) in blocks.iter_mut().enumerate() {
        for candidate in candidates {
            if let Some((source, target, priority)) = blow(block, candidate)
                && highest.get(&(target, source)).is_some_and(|&other| other > priority)
            {
                candidate.lose_clash();
            }
        }
    }
}
