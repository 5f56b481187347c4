//! `sort`: puts the instances in commit order, and deals their candidates out to their targets' blocks.
//! Dealing is stable, so each target's candidates are in that order, whatever the lanes and the rows.
//!
//! Each thread takes a share of the order, sorts it and deals it, without waiting for the others.

use super::query::{Found, Run};
use super::shared::context::{Blocks, Context};
use super::shared::touch::{Manner, Touch};
use super::shared::view::View;
use crate::base::ids::{Tick, UnitId};
use crate::base::prefetch::fetch;
use crate::base::radix::{self, bits_for};
use crate::model::Clash;
use crate::world::access::Combatants;
use crate::world::{StrikeId, World};
use rustc_hash::FxHashMap;
use std::ops::RangeInclusive;

const CANDIDATES_PER_THREAD: usize = 8192;
/// So many runs for each share show where to cut the order.
const SAMPLES: usize = 128;

#[derive(Clone, Copy, Debug, Default)]
#[repr(C, align(8))]
pub struct Candidate {
    pub strike: StrikeId,
    /// The target's row within its block.
    pub offset: u16,
    pub manner: Manner,
    /// Its target strikes back on this tick with a higher priority.
    pub is_outclashed: bool,
}

impl Candidate {
    #[inline(always)]
    pub fn is_unusual(self) -> bool {
        u8::from(self.is_outclashed) | self.manner.0 != 0
    }
}

#[derive(Clone, Copy)]
pub struct Candidates<'a> {
    pub found: Found<'a>,
    shares: &'a [Share],
}

impl<'a> Candidates<'a> {
    /// In commit order.
    pub fn of_block(self, block: usize) -> impl Iterator<Item = &'a [Candidate]> {
        self.shares.iter().map(move |share| &share.blocks[block][..])
    }

    pub fn count(self) -> usize {
        self.shares.iter().flat_map(|share| &share.blocks).map(Vec::len).sum()
    }
}

#[derive(Default)]
pub struct Buffers {
    shares: Vec<Share>,
    samples: Vec<u64>,
}

#[derive(Default)]
#[repr(align(128))]
struct Share {
    /// The runs' numbers, in commit order.
    order: Vec<u64>,
    spare: Vec<u64>,
    blocks: Vec<Vec<Candidate>>,
}

/// The start of an instance's key, as a number.
#[inline(always)]
fn rank(run: &Run) -> u64 {
    u64::from(run.born.0) << 32 | u64::from(run.source.0)
}

pub fn run<'a>(
    cx: &Context,
    world: &World,
    found: Found<'a>,
    Buffers { shares, samples }: &'a mut Buffers,
) -> Candidates<'a> {
    let total = found.lanes.iter().map(|lane| lane.touches.end()).sum();
    let runs: usize = found.lanes.iter().map(|lane| lane.runs.len()).sum();
    let workers = cx.workers.for_work(total, CANDIDATES_PER_THREAD);
    let count = workers.threads().min(runs).max(1);
    samples.clear();
    if count > 1 {
        let stride = runs.div_ceil(count * SAMPLES);
        samples.extend(
            found.lanes.iter().flat_map(|it| it.runs.iter().step_by(stride)).map(|it| rank(&it.0)),
        );
        samples.sort_unstable();
    }
    let last_of = |nth: usize| *samples.get(samples.len() * (nth + 1) / count).unwrap_or(&u64::MAX);
    shares.resize_with(shares.len().max(count), Share::default);
    workers.each(shares[..count].iter_mut().enumerate(), |(nth, share)| {
        let first = nth.checked_sub(1).map_or(0, |before| last_of(before) + 1);
        let runs = runs_within(found, first..=last_of(nth), runs.div_ceil(count));
        share.order_runs(&runs, cx.now, world, found);
        share.blocks.resize_with(cx.blocks.count(world.units.row_count()), Vec::new);
        share.deal(cx.blocks, &runs);
    });
    if cx.model.rules.clash == Clash::Priority {
        settle_clashes(cx, world, found, &mut shares[..count]);
    }
    Candidates { found, shares: &shares[..count] }
}

/// A run, with its touches at hand.
#[derive(Clone, Copy)]
#[repr(align(32))]
struct Taken<'a> {
    run: Run,
    touches: &'a [u32],
}

fn runs_within(found: Found<'_>, ranks: RangeInclusive<u64>, expected: usize) -> Vec<Taken<'_>> {
    let mut taken = Vec::with_capacity(expected + expected / 4);
    for lane in found.lanes {
        let (first, touches) = (taken.len(), lane.touches.rows());
        let take = |&(run, first, count): &(Run, u32, u32)| Taken {
            run,
            touches: &touches[first as usize..][..count as usize],
        };
        taken.extend(lane.runs.iter().map(take));
        if ranks != (0..=u64::MAX) {
            let mut kept = first;
            for at in first..taken.len() {
                let own = taken[at];
                taken[kept] = own;
                kept += usize::from(
                    (*ranks.start() <= rank(&own.run)) & (rank(&own.run) <= *ranks.end()),
                );
            }
            taken.truncate(kept);
        }
    }
    taken
}

impl Share {
    /// Sorts by age and source packed into one word with the run's number, and only then looks at
    /// the whole key of those that tie.
    fn order_runs(&mut self, runs: &[Taken], now: Tick, world: &World, found: Found) {
        let run_bits = bits_for(runs.len() as u64);
        let id_bits = bits_for(world.units.spawned() as u64);
        let age = |run: &Run| u64::from(now.since(run.born));
        let room = u64::MAX.unbounded_shr(run_bits + id_bits);
        let oldest = runs.iter().map(|taken| &taken.run).map(age).max().unwrap_or(0);
        self.order.clear();
        self.order.extend(runs.iter().map(|taken| &taken.run).zip(0..).map(|(run, number)| {
            // All that are too young for the bits tie.
            let key = match oldest - age(run) {
                youth if youth < room => youth << id_bits | u64::from(run.source.0),
                _ => room << id_bits,
            };
            key << run_bits | number
        }));
        radix::sort(&mut self.order, run_bits, &mut self.spare);
        let run_mask = (1 << run_bits) - 1;
        let strike = |word: &u64| &found.strikes[runs[(word & run_mask) as usize].run.strike];
        for tied in self.order.chunk_by_mut(|a, b| a ^ b <= run_mask) {
            if tied.len() > 1 {
                tied.sort_unstable_by_key(|word| strike(word).instance(&world.instances).key());
            }
        }
        self.order.iter_mut().for_each(|word| *word &= run_mask);
    }

    #[inline(never)]
    fn deal(&mut self, blocks: Blocks, runs: &[Taken]) {
        const LEAD: usize = 8;
        let (order, lists) = (&self.order[..], &mut self.blocks[..]);
        lists.iter_mut().for_each(Vec::clear);
        for (nth, &number) in order.iter().enumerate() {
            if let Some(&far) = order.get(nth + 2 * LEAD) {
                fetch(runs, far as usize);
                let near = runs[order[nth + LEAD] as usize].touches;
                fetch(near, 0);
                fetch(near, near.len());
            }
            let Taken { run: Run { strike, .. }, touches } = runs[number as usize];
            for touch in touches.iter().map(|&word| Touch(word)) {
                let ((block, offset), manner) = (blocks.locate(touch.row()), touch.manner());
                let list = &mut lists[block];
                fetch(list, list.len() + 16);
                list.push(Candidate { strike, offset, manner, is_outclashed: false });
            }
        }
    }
}

fn settle_clashes(cx: &Context, world: &World, found: Found, shares: &mut [Share]) {
    let units = Combatants::lock(&world.units);
    let view = View::new(cx, units.columns(), world);
    let mut blows = Vec::new();
    let mut highest: FxHashMap<(UnitId, UnitId), i64> = FxHashMap::default();
    for (block, candidates) in shares.iter_mut().flat_map(|it| it.blocks.iter_mut().enumerate()) {
        for candidate in candidates {
            let instance = found.strikes[candidate.strike].instance(&world.instances);
            let row = block * cx.blocks.size() + usize::from(candidate.offset);
            let (source, target) = (instance.by.unit, view.units.identity[row].id);
            let Some(priority) = view.clash_priority(instance).filter(|_| target != source) else {
                continue;
            };
            let entry = highest.entry((source, target)).or_insert(priority);
            *entry = priority.max(*entry);
            blows.push((candidate, (target, source), priority));
        }
    }
    for (candidate, answer, priority) in blows {
        candidate.is_outclashed = highest.get(&answer).is_some_and(|&other| other > priority);
    }
}
