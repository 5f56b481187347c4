//! `resolve`: in parallel over blocks of targets, and read-only, each candidate gets an outcome, each
//! effect its amounts, and each target its new health.

mod block;
mod blows;
mod computed;
mod contacts;
mod direct;
mod hits;
mod judging;
mod ledger;
mod output;
mod pools;
mod program;
mod wounds;

pub use output::{
    AskedReaction, Attempt, Breakdown, Contact, Crossing, Death, Fate, Pending, Resolved, Source,
    Stagger, Verdicts,
};

use super::act::Acted;
use super::query::Strike;
use super::shared::conditions::{Judge, judging};
use super::shared::context::Context;
use super::shared::cues::Turns;
use super::shared::limits::{Allowance, Overrun};
use super::sort::Candidates;
use crate::base::prefetch::{ahead, fetch};
use crate::model::Route;
use crate::rules::damage_sum::DamageSum;
use crate::spatial::Index;
use crate::world::{Direct, World};
use block::Block;
use blows::{BATCH, BlowBatch};
use hits::HitBuffers;
use std::mem::take;

const WORK_PER_THREAD: usize = 8192;

#[derive(Default)]
pub struct Buffers {
    blocks: Vec<Resolved>,
    threads: Vec<ThreadBuffers>,
}

#[derive(Default)]
struct ThreadBuffers {
    hits: HitBuffers,
    blows: BlowBatch,
    fold: wounds::FoldBuffers,
    /// Lent to each block in turn, so that its blows never leave the cache.
    blow_list: Vec<Pending<output::Blow>>,
    /// False where the census must look at each blow.
    lends_blows: bool,
    /// Lent likewise.
    turns: Turns,
}

/// `directs` are this tick's effects that need no contact, in commit order.
pub fn run<'a>(
    cx: &Context,
    (world, index): (&World, &Index),
    candidates: Candidates<'a>,
    directs: &[Direct],
    acted: &[Acted],
    buffers: &'a mut Buffers,
) -> Result<Verdicts<'a>, Overrun> {
    let work = |judge: Judge| resolve(cx, (world, judge), candidates, directs, acted, buffers);
    let events = judging(cx, (world, index), &[], work)??;
    Ok(Verdicts { found: candidates.found, blocks: &buffers.blocks, events })
}

/// Returns the number of events.
fn resolve(
    cx: &Context,
    (world, judge): (&World, Judge),
    candidates: Candidates,
    directs: &[Direct],
    acted: &[Acted],
    Buffers { blocks, threads }: &mut Buffers,
) -> Result<u64, Overrun> {
    let view = judge.view;
    let (rows, size, found) = (world.units.row_count(), cx.blocks.size(), candidates.found);
    let block = |nth: usize| {
        let (first_row, instances, strikes) = (nth * size, &world.instances, found.strikes);
        Block { cx, view, judge, instances, strikes, first_row, len: size.min(rows - first_row) }
    };
    let locate = |id| view.units.rows.of(id).map(|row| cx.blocks.locate(row));
    let recipient = |it: &Direct| locate(it.parties.recipient(&cx.model.effects[it.effect]));

    blocks.resize_with(cx.blocks.count(rows), Resolved::default);
    blocks.iter_mut().for_each(Resolved::clear);
    for direct in directs {
        recipient(direct).inspect(|&(nth, offset)| blocks[nth].inbox.push((offset, *direct)));
    }
    for (nth, offset) in acted.iter().flat_map(|it| &it.expiring).filter_map(|&id| locate(id)) {
        blocks[nth].expiring.push(offset);
    }
    for payment in acted.iter().flat_map(|it| &it.payments) {
        locate(payment.unit)
            .inspect(|&(nth, offset)| blocks[nth].payments.push((offset, *payment)));
    }

    let allowance = Allowance::new(cx.model.limits.events);
    let workers = cx.workers.for_work(candidates.count() + rows / 4, WORK_PER_THREAD);
    threads.resize_with(threads.len().max(workers.threads()), ThreadBuffers::default);
    threads.iter_mut().for_each(|buffers| buffers.hits.programs.forget());
    let lends_blows = !cx.counting || found.is_charged_alike(&world.instances);
    threads.iter_mut().for_each(|buffers| buffers.lends_blows = lends_blows);
    workers.each_with(threads, blocks.iter_mut().enumerate(), |buffers, (nth, out)| {
        if resolve_block(&block(nth), candidates, &allowance, buffers, out) {
            fold(&block(nth), buffers, out);
            allowance.spend(out.wounds.cues.matched);
        }
    });
    allowance.total(Overrun::Events)?;
    let events = blocks.iter().map(Resolved::event_count).sum();

    // What a hit or a pulse does to another unit goes to that unit's block.
    let mut crossings = 0;
    for from in 0..blocks.len() {
        crossings += blocks[from].outgoing.len();
        for at in 0..blocks[from].outgoing.len() {
            let crossing = blocks[from].outgoing[at];
            recipient(&crossing.ready.direct)
                .inspect(|&(to, offset)| blocks[to].incoming.push((offset, crossing)));
        }
    }
    let disturbed = blocks.iter_mut().enumerate().filter(|(_, out)| !out.incoming.is_empty());
    workers.for_work(crossings, WORK_PER_THREAD / 8).each_with(
        threads,
        disturbed,
        |buffers, (nth, out)| {
            let is_blow = |it: &(u16, Crossing)| {
                matches!(cx.model.effects[it.1.ready.direct.effect].route(), Route::Damage { .. })
            };
            let has_blows = out.incoming.iter().any(is_blow);
            if has_blows {
                // They come between the blows that were folded, so all is done again.
                *out = Resolved {
                    inbox: take(&mut out.inbox),
                    expiring: take(&mut out.expiring),
                    payments: take(&mut out.payments),
                    incoming: take(&mut out.incoming),
                    ..Resolved::default()
                };
                // It has been counted against the limits once.
                let (mut block, unlimited) = (block(nth), &Allowance::new(u64::MAX));
                (block.judge.picker.seeker.allowance, block.judge.picker.allowance) =
                    (unlimited, unlimited);
                resolve_block(&block, candidates, unlimited, buffers, out);
            }
            direct::take_incoming(&block(nth), &mut buffers.blows, out);
            if has_blows {
                fold(&block(nth), buffers, out);
            }
        },
    );
    if cx.plan.formulas.has_pools {
        let workers = cx.workers.for_work(rows, WORK_PER_THREAD);
        workers.each(blocks.iter_mut().enumerate(), |(nth, out)| pools::close(&block(nth), out));
    }
    send_steals(cx, blocks);
    Ok(events)
}

/// For each target: hits, then pulses, then the other effects. Whether all found room.
fn resolve_block(
    block: &Block,
    candidates: Candidates,
    allowance: &Allowance,
    ThreadBuffers { hits, blows, blow_list, lends_blows, turns, .. }: &mut ThreadBuffers,
    out: &mut Resolved,
) -> bool {
    if *lends_blows {
        std::mem::swap(&mut out.blows, blow_list);
    }
    out.aftermath.cues.swap_turns(turns);
    let mut reported = 0;
    let mut has_room = |out: &Resolved| {
        let count = out.event_count() + out.aftermath.cues.matched;
        allowance.spend(count - std::mem::replace(&mut reported, count))
    };
    // Each hit takes room for as many blows as any of its batch.
    let size = ((1 << 16) / block.view.plan.most_effects.max(1)).clamp(1, BATCH);
    let shares = || candidates.of_block(block.cx.blocks.locate(block.first_row).0);
    block.warm(shares().map(<[_]>::len).sum());
    for stretch in shares().flat_map(|share| share.chunks(Allowance::BATCH as usize)) {
        let mut coming = stretch.chunks(size);
        coming
            .next()
            .into_iter()
            .flatten()
            .for_each(|it| fetch(block.strikes.0, it.strike.0 as usize));
        for batch in stretch.chunks(size) {
            hits::resolve_batch(
                block,
                (batch, coming.next().unwrap_or_default()),
                hits,
                blows,
                out,
            );
        }
        if !has_room(out) {
            return false;
        }
    }
    out.aftermath.cues.swap_turns(turns);
    direct::pulse(block, blows, out);
    let inbox = take(&mut out.inbox);
    for (coming, current) in ahead(&inbox) {
        coming.inspect(|coming| fetch(block.view.units.identity, block.row(coming.0)));
        current.inspect(|(offset, effect)| direct::deal(block, *offset, effect, 1, blows, out));
    }
    out.inbox = inbox;
    block.flush(blows, out);
    has_room(out)
}

fn fold(block: &Block, buffers: &mut ThreadBuffers, out: &mut Resolved) {
    out.wounds.clear();
    out.wounds.cues.swap_turns(&mut buffers.turns);
    wounds::fold(block, &mut buffers.fold, out);
    out.wounds.cues.swap_turns(&mut buffers.turns);
    if buffers.lends_blows && (!block.cx.counting || out.parties.is_empty()) {
        out.counts.folded_blows = out.blows.len() as u64;
        if block.cx.counting {
            out.counts.folded_damage = DamageSum::sum(&out.blows, |blow| blow.what.amount);
        }
        std::mem::swap(&mut out.blows, &mut buffers.blow_list);
        buffers.blow_list.clear();
    }
}

/// Gives each block the life that its rows steal.
fn send_steals(cx: &Context, blocks: &mut [Resolved]) {
    for from in 0..blocks.len() {
        let raw = take(&mut blocks[from].raw_steals);
        let dealt = take(&mut blocks[from].wounds.steals);
        for steal in raw.iter().chain(&dealt).filter(|steal| steal.thief_row != Strike::NO_ROW) {
            blocks[cx.blocks.locate(steal.thief_row as usize).0].stolen.push(*steal);
        }
        (blocks[from].raw_steals, blocks[from].wounds.steals) = (raw, dealt);
    }
}
