//! `sort`: a radix sort puts the instances in commit order, and two stable counting sorts group their
//! candidates by target: first by its block, then within that. So neither lanes nor rows show in a
//! target's order.

use super::context::{Blocks, Context};
use super::query::{Candidate, Lane, Run};
use super::scratch::Scratch;
use super::view::View;
use crate::base::ids::{Tick, UnitId};
use crate::base::prefetch::fetch;
use crate::base::radix::{self, bits_for, counts_to_starts};
use crate::model::Clash;
use crate::world::World;
use crate::world::instance::Instance;
use rustc_hash::FxHashMap;

const CANDIDATES_PER_THREAD: usize = 8192;

#[derive(Default)]
pub struct Sorter {
    runs: Vec<Run>,
    /// The runs' numbers, in commit order.
    order: Vec<u64>,
    spare: Vec<u64>,
    /// What each thread but the first has dealt out to the blocks, from its share of that order.
    deals: Vec<Vec<Vec<Candidate>>>,
    counters: Vec<Counter>,
}

/// One thread's working memory.
#[derive(Default)]
#[repr(align(128))]
struct Counter {
    unsorted: Vec<Candidate>,
    /// One for each row of a block.
    starts: Vec<u32>,
}

pub fn run(cx: &Context, world: &World, scratch: &mut Scratch) {
    let Scratch { sorter, lanes, candidates, .. } = scratch;
    sorter.runs.clear();
    std::mem::swap(&mut sorter.runs, &mut lanes[0].runs);
    lanes.iter_mut().for_each(|lane| sorter.runs.append(&mut lane.runs));
    sorter.order_runs(cx.now, world.units.spawned(), &world.instances.list);

    let total = lanes.iter().map(|lane| lane.found.held().len()).sum();
    let workers = cx.workers.for_work(total, CANDIDATES_PER_THREAD);
    let Sorter { runs, order, deals, counters, .. } = sorter;
    deals.resize_with((workers.threads() - 1).max(deals.len()), Vec::new);
    let deals = &mut deals[..workers.threads() - 1];
    let mut shares = order.chunks(order.len().div_ceil(workers.threads()).max(1));
    let tasks = std::iter::once(&mut *candidates).chain(&mut *deals);
    workers.each(
        tasks.map(|lists| (shares.next().unwrap_or_default(), lists)),
        |(share, lists)| {
            lists.resize_with(cx.blocks.count(world.units.row_count()), Vec::new);
            deal(cx.blocks, share, runs, lanes, lists);
        },
    );

    counters.resize_with(workers.threads().max(counters.len()), Counter::default);
    workers.each_with(counters, candidates.iter_mut().enumerate(), |counter, (block, list)| {
        deals.iter().for_each(|lists| list.extend_from_slice(&lists[block]));
        counter.group_by_target(cx.blocks.size(), list);
    });
    if cx.model.rules.clash == Clash::Priority {
        settle_clashes(cx, world, candidates);
    }
}

impl Sorter {
    /// Sorts by age and source packed into one word with the run's number, and only then looks at
    /// the whole key of those that tie.
    fn order_runs(&mut self, now: Tick, spawned: usize, instances: &[Instance]) {
        let (run_bits, id_bits) = (bits_for(self.runs.len() as u64), bits_for(spawned as u64));
        let age = |run: &Run| u64::from(now.since(run.born));
        let room = u64::MAX.unbounded_shr(run_bits + id_bits);
        let oldest = self.runs.iter().map(age).max().unwrap_or(0);
        self.order.clear();
        self.order.extend(self.runs.iter().zip(0..).map(|(run, number)| {
            // All that are too young for the bits tie.
            let key = match oldest - age(run) {
                youth if youth < room => youth << id_bits | u64::from(run.source.0),
                _ => room << id_bits,
            };
            key << run_bits | number
        }));
        radix::sort(&mut self.order, run_bits, &mut self.spare);
        let run_mask = (1 << run_bits) - 1;
        let instance = |word: &u64| self.runs[(word & run_mask) as usize].candidate.instance;
        for tied in self.order.chunk_by_mut(|a, b| a ^ b <= run_mask) {
            if tied.len() > 1 {
                tied.sort_unstable_by_key(|word| instances[instance(word) as usize].key());
            }
        }
        self.order.iter_mut().for_each(|word| *word &= run_mask);
    }
}

/// Makes `lists` the candidates of the runs in `order`, by their target's block.
#[inline(never)]
fn deal(blocks: Blocks, order: &[u64], runs: &[Run], lanes: &[Lane], lists: &mut [Vec<Candidate>]) {
    const LEAD: usize = 8;
    lists.iter_mut().for_each(Vec::clear);
    let rows_of = |run: &Run| lanes[run.lane as usize].found.held();
    for (nth, &number) in order.iter().enumerate() {
        if let Some(&far) = order.get(nth + 2 * LEAD) {
            fetch(runs, far as usize);
            let near = &runs[order[nth + LEAD] as usize];
            fetch(rows_of(near), near.first);
            fetch(rows_of(near), near.first + near.count as usize);
        }
        let run = runs[number as usize];
        for &row in &rows_of(&run)[run.first..][..run.count as usize] {
            let (block, offset) = blocks.locate(row as usize);
            let list = &mut lists[block];
            fetch(list, list.len() + 16);
            list.push(run.candidate.with(offset));
        }
    }
}

impl Counter {
    fn group_by_target(&mut self, rows: usize, candidates: &mut [Candidate]) {
        // For so few, a counter for each row would cost more than comparing them.
        if candidates.len() < rows / 32 {
            return candidates.sort_by_key(|candidate| candidate.offset);
        }
        self.unsorted.clear();
        self.unsorted.extend_from_slice(candidates);
        self.starts.clear();
        self.starts.resize(rows, 0);
        let starts = &mut self.starts[..];
        self.unsorted.iter().for_each(|candidate| starts[usize::from(candidate.offset)] += 1);
        counts_to_starts(starts);
        for &candidate in &self.unsorted {
            let start = &mut starts[usize::from(candidate.offset)];
            candidates[*start as usize] = candidate;
            *start += 1;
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
