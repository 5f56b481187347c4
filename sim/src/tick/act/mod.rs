//! `act`: each unit picks this tick's frame, enters its windows and takes its stance.
//!
//! A unit is looked at only on ticks on which something changes for it.

mod output;
mod performer;
mod site;
mod timeline;

pub use output::Acted;

use super::shared::context::Context;
use super::shared::dispatch::{Dispatcher, Occasion};
use super::shared::limits::{Overrun, Room};
use super::shared::log::Log;
use crate::base::prefetch::{ahead, fetch};
use crate::base::scan::due_by;
use crate::rules::dice::Dice;
use crate::world::access::Actors;
use crate::world::components::Wake;
use crate::world::sheets::Sheets;
use crate::world::{Direct, Origin, Parties, World};
use performer::Performer;
use site::{InWindow, OwnShard};
use timeline::Timeline;

const ROWS_PER_THREAD: usize = 8192;

#[derive(Default)]
pub struct Buffers {
    blocks: Vec<Acted>,
    threads: Vec<ThreadBuffers>,
}

#[derive(Default)]
#[repr(align(128))]
struct ThreadBuffers {
    awake: Vec<u16>,
    /// Those of the awake for whom more than time has passed.
    changed: Vec<u16>,
}

/// Adds the windows' effects to `directs`, and then those that the last tick deferred.
pub fn run<'a>(
    cx: &Context,
    world: &mut World,
    directs: &mut Vec<Direct>,
    log: &mut Log,
    Buffers { blocks, threads }: &'a mut Buffers,
) -> Result<&'a [Acted], Overrun> {
    let World { units, sheets, instances, summons, teleports, deferred, .. } = world;
    let (size, count) = (cx.blocks.size(), cx.blocks.count(units.row_count()));
    let workers = cx.workers.for_work(units.row_count(), ROWS_PER_THREAD);
    blocks.resize_with(count, Acted::default);
    threads.resize_with(threads.len().max(workers.threads()), ThreadBuffers::default);
    let room = Room::new(cx.model, instances.len(), directs.len(), summons.len());
    let mut opened = std::mem::take(&mut instances.opened);
    let mut guard = Actors::lock(units.exclusive());
    let tasks = blocks.iter_mut().zip(instances.homes(count)).zip(guard.columns().blocks(size));
    workers.each_with(
        threads,
        tasks.enumerate(),
        |buffers, (nth, ((out, [held, free]), mut units))| {
            let ThreadBuffers { awake, changed } = buffers;
            let mut buffers = std::mem::take(&mut out.shard);
            let shard = &mut OwnShard { held, free, opened_before: &opened, buffers: &mut buffers };
            out.expiring.clear();
            out.verdicts.clear();
            carry_on(cx, &mut units, nth * size, awake, changed, shard);
            perform(cx, sheets, &mut units, nth * size, changed, shard, out);
            if cx.counting {
                out.performers.clear();
                out.performers
                    .extend(changed.iter().map(|&at| units.identity[usize::from(at)].kind));
            }
            if !cx.plan.windows_look_around {
                play_windows(cx, sheets, &units, nth * size, shard, &room, out);
            }
            out.shard = buffers;
        },
    );
    if cx.plan.windows_look_around {
        let units = guard.columns();
        workers.each(blocks.iter_mut().zip(instances.homes(count)), |(out, [held, free])| {
            let mut buffers = std::mem::take(&mut out.shard);
            let shard = &mut OwnShard { held, free, opened_before: &opened, buffers: &mut buffers };
            play_windows(cx, sheets, &units, 0, shard, &room, out);
            out.shard = buffers;
        });
    }
    opened.clear();
    instances.opened = opened;
    for acted in &mut *blocks {
        directs.append(&mut acted.directs);
        summons.append(&mut acted.summons);
        teleports.append(&mut acted.teleports);
        log.records.append(&mut acted.log.records);
        log.unlucky.append(&mut acted.log.unlucky);
    }
    room.check()?;
    if instances.len() as u64 > cx.model.limits.instances {
        return Err(Overrun::Instances);
    }
    instances.even_out(count);
    directs.append(deferred);
    Ok(blocks)
}

/// Plays on for the awake for whom only time has passed, and lists the others.
#[inline(never)]
fn carry_on(
    cx: &Context,
    units: &mut Actors,
    first_row: usize,
    awake: &mut Vec<u16>,
    changed: &mut Vec<u16>,
    shard: &mut OwnShard,
) {
    let identities = units.identity;
    let (conditions, playings, wakes) = units.clocks();
    due_by(cx.level, wakes, cx.now, awake);
    changed.clear();
    for (coming, current) in ahead(awake) {
        if let Some(&offset) = coming {
            fetch(conditions, offset.into());
            fetch(playings, offset.into());
            fetch(identities, offset.into());
        }
        let Some(&offset) = current else { continue };
        let (at, row) = (usize::from(offset), (first_row + usize::from(offset)) as u32);
        let (identity, condition) = (identities[at], conditions[at]);
        let timeline = Timeline { cx, row, identity, condition, playing: &mut playings[at] };
        match (wakes[at] != Wake::AT_ONCE).then(|| timeline.carry_on(shard)).flatten() {
            Some(next) => wakes[at] = Wake::from(next),
            None if condition.dead => {}
            None => changed.push(offset),
        }
    }
}

#[inline(never)]
fn perform(
    cx: &Context,
    sheets: &Sheets,
    units: &mut Actors,
    first_row: usize,
    changed: &[u16],
    shard: &mut OwnShard,
    out: &mut Acted,
) {
    for (coming, current) in ahead(changed) {
        coming.inspect(|&&offset| units.fetch(offset.into()));
        let Some(&offset) = current else { continue };
        let (unit, row) = (units.unit(offset.into()), (first_row + usize::from(offset)) as u32);
        Performer { cx, sheet: &sheets[unit.condition.sheet], unit, row, shard, out }.act();
    }
}

fn play_windows(
    cx: &Context,
    sheets: &Sheets,
    units: &Actors,
    first_row: usize,
    shard: &mut OwnShard,
    room: &Room,
    out: &mut Acted,
) {
    let mut entered = std::mem::take(&mut shard.buffers.entered);
    for (row, window) in entered.drain(..) {
        let at = row as usize - first_row;
        let (by, action) = (units.agent(at), units.playing(at).action);
        let (def, site) =
            (&cx.model.actions[action], InWindow { cx, sheets, units, at, row, shard, room });
        let parties = Parties { by, target: by.unit, origin: Origin::Window(action) };
        let dice = Dice::new(cx.model.seed, def.salt).at(cx.now, by.unit).with(window.into());
        let Acted { directs: queue, summons, teleports, log, .. } = out;
        Dispatcher { cx, born: cx.now, site, queue, summons, teleports, log }.dispatch(
            def.windows[window as usize].effects,
            Occasion { parties, dice, event: 0.0, here: None },
        );
    }
    shard.buffers.entered = entered;
    shard.buffers.opened.clear();
}
