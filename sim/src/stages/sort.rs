//! `sort`: a block's candidates are taken instance by instance, in commit order, and a stable
//! counting sort groups them by target. So neither lanes nor rows show in a target's order.

use super::context::Context;
use super::query::{Candidate, Lane, Strike};
use super::scratch::Scratch;
use super::view::View;
use crate::ids::{Tick, UnitId};
use crate::scenario::model::Clash;
use crate::world::World;
use crate::world::instance::Instance;
use rustc_hash::FxHashMap;

const CANDIDATES_PER_THREAD: usize = 8192;

pub fn run(cx: &Context, world: &World, scratch: &mut Scratch) {
    let (rows, size) = (world.units.row_count(), cx.blocks.size());
    scratch.candidates.resize_with(cx.blocks.count(rows), Vec::new);
    let total = scratch.lanes.iter().flat_map(|lane| &lane.candidates).map(Vec::len).sum();
    let workers = cx.workers.for_work(total, CANDIDATES_PER_THREAD);
    scratch.sorters.resize_with(workers.threads().max(scratch.sorters.len()), Sorter::default);
    let blocks = scratch.candidates.iter_mut().enumerate();
    workers.each_with(&mut scratch.sorters, blocks, |sorter, (block, sorted)| {
        sorter.gather(&scratch.lanes, block);
        sorter.order_runs(cx.now, &scratch.strikes, &world.instances.list);
        sorter.group_by_target(size.min(rows - block * size), sorted);
    });
    if cx.model.rules.clash == Clash::Priority {
        settle_clashes(cx, world, &mut scratch.candidates);
    }
}

/// One thread's working memory.
#[derive(Default)]
#[repr(align(128))]
pub struct Sorter {
    /// Each instance's candidates lie together, as a run.
    unsorted: Vec<Candidate>,
    /// Where each run begins, and where the last ends.
    bounds: Vec<u32>,
    /// The runs' numbers, in commit order.
    runs: Vec<u64>,
    starts: Vec<u32>,
}

impl Sorter {
    fn gather(&mut self, lanes: &[Lane], block: usize) {
        self.unsorted.clear();
        lanes.iter().for_each(|lane| self.unsorted.extend_from_slice(&lane.candidates[block]));
        self.bounds.resize(self.unsorted.len() + 1, 0);
        let (bounds, mut runs, mut last) = (&mut self.bounds[..], 0, u32::MAX);
        for (at, candidate) in (0..).zip(&self.unsorted) {
            bounds[runs] = at;
            runs += usize::from(std::mem::replace(&mut last, candidate.instance) != last);
        }
        bounds[runs] = self.unsorted.len() as u32;
        self.bounds.truncate(runs + 1);
    }

    /// Sorts by age and source packed into one word with the run's number, and only then looks at
    /// the whole key of those that tie.
    fn order_runs(&mut self, now: Tick, strikes: &[Strike], instances: &[Instance]) {
        let count = self.bounds.len() as u64 - 1;
        let run_bits = count.next_power_of_two().ilog2();
        let (run_mask, oldest) = ((1 << run_bits) - 1, u64::from(u32::MAX) >> run_bits);
        let instance_of = |run: u64| {
            self.unsorted[self.bounds[(run & run_mask) as usize] as usize].instance as usize
        };
        self.runs.clear();
        self.runs.extend((0..count).map(|run| {
            let Strike { by, born, .. } = &strikes[instance_of(run)];
            // All that are too old for the bits tie at 0.
            let youth = oldest.checked_sub(now.since(*born).into()).filter(|&youth| youth > 0);
            youth.map_or(0, |youth| youth << 32 | u64::from(by.unit.0)) << run_bits | run
        }));
        self.runs.sort_unstable();
        for tied in self.runs.chunk_by_mut(|a, b| a >> run_bits == b >> run_bits) {
            if tied.len() > 1 {
                tied.sort_unstable_by_key(|&run| instances[instance_of(run)].key());
            }
        }
        self.runs.iter_mut().for_each(|run| *run &= run_mask);
    }

    fn group_by_target(&mut self, rows: usize, sorted: &mut Vec<Candidate>) {
        // Filling it in order fetches it faster than the scattered writes would.
        sorted.clear();
        sorted.resize(self.unsorted.len(), Candidate::default());
        if sorted.is_empty() {
            return;
        }
        self.starts.clear();
        self.starts.resize(rows, 0);
        let (starts, sorted) = (&mut self.starts[..], &mut sorted[..]);
        self.unsorted.iter().for_each(|candidate| starts[usize::from(candidate.offset)] += 1);
        let mut next = 0;
        for start in starts.iter_mut() {
            next += std::mem::replace(start, next);
        }
        for run in self.runs.iter().map(|&run| run as usize) {
            for &candidate in
                &self.unsorted[self.bounds[run] as usize..self.bounds[run + 1] as usize]
            {
                let start = &mut starts[usize::from(candidate.offset)];
                sorted[*start as usize] = candidate;
                *start += 1;
            }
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
