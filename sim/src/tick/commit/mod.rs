//! `commit`: the one writer of health, buffs and attributes.
//!
//! What stays within one unit is stored a block of rows at a time, and each row has one writer. What
//! crosses units is done on one thread, in the order of ids.

mod alterations;
mod buffs;
mod deaths;
mod endings;
mod interrupts;
mod stores;
mod triggers;

use super::movement::Moved;
use super::resolve::{Resolved, Verdicts};
use super::shared::conditions::{Docket, judging};
use super::shared::context::Context;
use super::shared::cues::Cues;
use super::shared::dispatch::Dispatcher;
use super::shared::limits::Overrun;
use super::shared::log::Log;
use crate::spatial::Index;
use crate::world::access::{Actors, Bodies, Recipients};
use crate::world::{Work, World};
use stores::{BlockBuffers, Writer};

const WRITES_PER_THREAD: usize = 2048;

#[derive(Default)]
pub struct Buffers {
    blocks: Vec<BlockBuffers>,
    deaths: deaths::Buffers,
    interrupts: interrupts::Buffers,
    endings: endings::Buffers,
    cues: Cues,
    triggers: triggers::Buffers,
    docket: Docket,
}

pub fn run(
    cx: &Context,
    (world, index): (&mut World, &Index),
    moved: &[Moved],
    verdicts: Verdicts,
    log: &mut Log,
    buffers: &mut Buffers,
) -> Result<(), Overrun> {
    let Buffers { blocks, cues, deaths, triggers, docket, .. } = buffers;
    blocks.resize_with(verdicts.blocks.len(), BlockBuffers::default);
    cues.clear();
    count_work(&mut world.work, verdicts);
    triggers::cue_entries(cx, world, moved, cues);
    for block in verdicts.blocks {
        cues.add(&block.aftermath.cues);
        cues.add(&block.wounds.cues);
        log.records.extend(block.aftermath.records.iter().chain(&block.wounds.records));
    }
    deaths.gather(cx, world, verdicts.blocks, cues, log);
    interrupts::cue_stuns(cx, world, verdicts.blocks, &deaths.dying, cues);
    triggers.clear();
    let (has_judged, early) = (cx.plan.formulas.has_judged_triggers, cues.firings.len());
    if has_judged && early > 0 {
        judging(cx, (world, index), &deaths.dying, |judge| {
            triggers.judge(&judge, &cues.firings, 0)
        })??;
    }

    write_blocks(cx, world, verdicts, blocks, |writer| writer.store_wounds());
    deaths.settle(cx, world, blocks, log);
    interrupts::run(cx, world, verdicts.blocks, log, &mut buffers.interrupts);
    write_blocks(cx, world, verdicts, blocks, |writer| {
        writer.heal();
        buffs::apply(writer);
        buffs::dispel(writer);
        alterations::apply(writer);
        buffs::expire(writer);
        buffs::settle(writer);
    });
    stores::give_new_sheets(cx, world, blocks);
    for block in &mut *blocks {
        cues.add(&block.cues);
        block.cues.clear();
        log.records.append(&mut block.records);
    }
    if verdicts.events + cues.matched > cx.model.limits.events {
        return Err(Overrun::Events);
    }
    log.misses.append(&mut cues.misses);

    let World { units, sheets, graves, instances, causes, deferred, summons, teleports, .. } =
        world;
    let units = units.exclusive();
    let (born, ending) = (cx.now.next(), &mut buffers.endings);
    if verdicts.blocks.iter().any(|block| !block.creations.is_empty()) {
        let mut actors = Actors::lock(units);
        let site = (actors.columns(), &*sheets, &*graves, &mut *instances);
        ending.create(
            Dispatcher::anywhere(cx, born, site, (deferred, summons, teleports), log),
            verdicts,
            causes,
        )?;
    }
    ending.end_instances(cx, units, instances, verdicts.found);
    ending.list_ends(cx, causes, docket);
    buffs::list_passages(cx, blocks, causes, docket);
    if docket.needs_judge(cx) || (has_judged && cues.firings.len() > early) {
        judging(cx, (world, index), &[], |judge| {
            docket.judge(&judge);
            triggers.judge(&judge, &cues.firings, early)
        })??;
    }
    if !docket.occasions.is_empty() || !cues.firings.is_empty() {
        let mut actors = Actors::lock(world.units.exclusive());
        let site = (actors.columns(), &world.sheets, &world.graves, &mut world.instances);
        let queues = (&mut world.deferred, &mut world.summons, &mut world.teleports);
        let mut dispatcher = Dispatcher::anywhere(cx, born, site, queues, log);
        dispatcher.play(docket)?;
        world.work.triggers += triggers.fire(&mut dispatcher, &cues.firings, &mut world.causes)?;
    }

    endings::check_records(cx, &world.instances)?;

    deaths.bury(cx, world);
    world.summons.sort_by_key(|summoned| summoned.summoner);
    world.work.unit_ticks += world.units.alive() as u64;
    world.tick = born;
    world.sweep();
    log.publish();
    Ok(())
}

fn count_work(work: &mut Work, verdicts: Verdicts) {
    for lane in verdicts.found.lanes {
        work.queries += lane.total.queries;
        work.tested += lane.total.tested;
        work.candidates += lane.total.candidates;
    }
    for block in verdicts.blocks {
        work.hits += block.counts.hits;
        work.pulses += block.counts.pulses;
        work.blows += block.blow_count();
        work.buffs += block.buffs.len() as u64;
        work.deaths += block.wounds.deaths.len() as u64;
    }
}

fn write_blocks(
    cx: &Context,
    world: &mut World,
    verdicts: Verdicts,
    buffers: &mut [BlockBuffers],
    write: fn(&mut Writer),
) {
    let World { units, sheets, graves, instances, .. } = world;
    let units = units.exclusive();
    let (bodies, mut recipients) = (Bodies::lock(&units), Recipients::lock(units));
    let (bodies, strikes, size) = (bodies.columns(), verdicts.found.strikes, cx.blocks.size());
    // Blows come folded, and so cost little.
    let work = |it: &Resolved| (it.event_count() - it.blow_count() * 7 / 8) as usize + it.due.len();
    let writes = verdicts.blocks.iter().map(work).sum();
    let tasks = verdicts.blocks.iter().zip(buffers).zip(recipients.columns().blocks(size));
    let workers = cx.workers.for_work(writes, WRITES_PER_THREAD);
    workers.each(tasks.enumerate(), |(nth, ((resolved, buffers), units))| {
        let first_row = nth * size;
        write(&mut Writer {
            cx,
            sheets,
            graves,
            instances,
            strikes,
            bodies,
            first_row,
            resolved,
            units,
            buffers,
        });
    });
}
