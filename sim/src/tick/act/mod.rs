//! `act`: each unit picks this tick's frame, enters its windows and takes its stance.
//!
//! A unit is looked at only on ticks on which something changes for it.

mod output;
mod performer;
mod site;
mod timeline;

pub use output::{Acted, Payment};

use super::shared::conditions::{Occasion, judging};
use super::shared::context::Context;
use super::shared::dispatch::Dispatcher;
use super::shared::limits::{Overrun, Room};
use super::shared::log::Log;
use super::shared::sheet_change::change_sheet;
use crate::base::prefetch::{ahead, fetch};
use crate::base::scan::due_by;
use crate::rules::dice::Dice;
use crate::spatial::Index;
use crate::world::access::{Actors, Recipients};
use crate::world::components::Wake;
use crate::world::instance::{Instance, Opened};
use crate::world::sheets::Sheets;
use crate::world::{Direct, Moment, Origin, Parties, World};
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
    (world, index): (&mut World, &Index),
    directs: &mut Vec<Direct>,
    log: &mut Log,
    Buffers { blocks, threads }: &'a mut Buffers,
) -> Result<&'a [Acted], Overrun> {
    let (size, count) = (cx.blocks.size(), cx.blocks.count(world.units.row_count()));
    let workers = cx.workers.for_work(world.units.row_count(), ROWS_PER_THREAD);
    blocks.resize_with(count, Acted::default);
    threads.resize_with(threads.len().max(workers.threads()), ThreadBuffers::default);
    let room = Room::new(cx.model, world.instances.len(), directs.len(), world.summons.len());
    let mut opened = std::mem::take(&mut world.instances.opened);
    let (sheets, mut guard) = (&world.sheets, Actors::lock(world.units.exclusive()));
    let tasks =
        blocks.iter_mut().zip(world.instances.homes(count)).zip(guard.columns().blocks(size));
    workers.each_with(threads, tasks.enumerate(), |buffers, (nth, ((out, home), mut units))| {
        let ThreadBuffers { awake, changed } = buffers;
        out.expiring.clear();
        out.payments.clear();
        out.verdicts.clear();
        in_shard(out, home, &opened, |shard, out| {
            carry_on(cx, &mut units, nth * size, awake, changed, shard);
            perform(cx, sheets, &mut units, nth * size, changed, shard, out);
            if cx.counting {
                out.performers.clear();
                out.performers
                    .extend(changed.iter().map(|&at| units.identity[usize::from(at)].kind));
            }
            if !cx.plan.windows_look_around {
                list_windows(cx, shard, out);
                play_windows(cx, sheets, &units, nth * size, shard, &room, out);
            }
        });
    });
    drop(guard);
    if cx.plan.windows_look_around {
        go_on_with_new_sheets(cx, world, &opened, blocks);
        for (out, home) in blocks.iter_mut().zip(world.instances.homes(count)) {
            in_shard(out, home, &opened, |shard, out| list_windows(cx, shard, out));
        }
        if blocks.iter().any(|out| out.docket.needs_judge(cx)) {
            judging(cx, (world, index), &[], |judge| {
                workers.each(blocks.iter_mut(), |out| out.docket.judge(&judge));
            })?;
        }
        let (sheets, mut guard) = (&world.sheets, Actors::lock(world.units.exclusive()));
        let units = guard.columns();
        workers.each(blocks.iter_mut().zip(world.instances.homes(count)), |(out, home)| {
            in_shard(out, home, &opened, |shard, out| {
                play_windows(cx, sheets, &units, 0, shard, &room, out)
            });
        });
    }
    let World { instances, summons, teleports, deferred, .. } = world;
    opened.clear();
    instances.opened = opened;
    let (first_direct, first_teleport) = (directs.len(), teleports.len());
    for acted in &mut *blocks {
        directs.append(&mut acted.directs);
        summons.append(&mut acted.summons);
        teleports.append(&mut acted.teleports);
        log.records.append(&mut acted.log.records);
        log.dropped.append(&mut acted.log.dropped);
    }
    if cx.plan.formulas.has_picks {
        // Several units' windows may have picked the same.
        directs[first_direct..].sort_by_key(|direct| direct.parties.by.unit);
        teleports[first_teleport..].sort_by_key(|teleport| teleport.source);
    }
    room.check()?;
    if instances.len() as u64 > cx.model.limits.instances {
        return Err(Overrun::Instances);
    }
    instances.even_out(count);
    directs.append(deferred);
    Ok(blocks)
}

#[inline(always)]
fn in_shard(
    out: &mut Acted,
    [held, free]: &mut [Vec<Instance>; 2],
    opened_before: &Opened,
    work: impl FnOnce(&mut OwnShard, &mut Acted),
) {
    let mut buffers = std::mem::take(&mut out.shard);
    work(&mut OwnShard { held, free, opened_before, buffers: &mut buffers }, out);
    out.shard = buffers;
}

/// Finishes those whose attributes follow from a status that has come or gone.
fn go_on_with_new_sheets(cx: &Context, world: &mut World, opened: &Opened, blocks: &mut [Acted]) {
    if blocks.iter().all(|out| out.changing.is_empty()) {
        return;
    }
    let mut guard = Recipients::lock(world.units.exclusive());
    for &(row, _, statuses) in blocks.iter().flat_map(|out| &out.changing) {
        let (units, row) = (&mut guard.columns(), row as usize);
        units.see_statuses(row, statuses);
        let sheet = world.sheets.intern(cx.rules(), units.settle_buffs(row, cx.rules()));
        change_sheet(cx, &world.sheets, units, row, sheet);
    }
    drop(guard);
    let (mut guard, count) = (Actors::lock(world.units.exclusive()), blocks.len());
    let mut units = guard.columns();
    for (out, home) in blocks.iter_mut().zip(world.instances.homes(count)) {
        in_shard(out, home, opened, |shard, out| {
            for (row, advanced, _) in std::mem::take(&mut out.changing) {
                let unit = units.unit(row as usize);
                let sheet = &world.sheets[unit.condition.sheet];
                Performer { cx, sheet, unit, row, shard, out }.go_on(advanced);
            }
        });
    }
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
        if let Some(&offset) = coming {
            units.fetch(offset.into());
            if cx.plan.has_walkers {
                units.fetch_walker(offset.into());
            }
        }
        let Some(&offset) = current else { continue };
        let (unit, row) = (units.unit(offset.into()), (first_row + usize::from(offset)) as u32);
        Performer { cx, sheet: &sheets[unit.condition.sheet], unit, row, shard, out }.act();
    }
}

fn list_windows(cx: &Context, shard: &mut OwnShard, out: &mut Acted) {
    for (row, by, action, window) in shard.buffers.entered.drain(..) {
        let def = &cx.model.actions[action];
        let dice = Dice::new(cx.model.seed, def.salt).at(cx.now, by.unit).with(window.into());
        out.rows.push(row);
        out.docket.push(Occasion {
            effects: def.windows[window as usize].effects,
            parties: Parties { by, target: by.unit, origin: Origin::Window(action) },
            moment: Moment::of(dice),
            event: 0.0,
            here: None,
        });
    }
}

fn play_windows(
    cx: &Context,
    sheets: &Sheets,
    units: &Actors,
    first_row: usize,
    shard: &mut OwnShard,
    room: &Room,
    Acted { directs: queue, summons, teleports, log, docket, rows, .. }: &mut Acted,
) {
    rows.iter().for_each(|&row| units.fetch_whereabouts(row as usize - first_row));
    for (row, (occasion, judgment)) in rows.drain(..).zip(docket.occasions.drain(..)) {
        let site = InWindow { cx, sheets, units, at: row as usize - first_row, row, shard, room };
        Dispatcher { cx, born: cx.now, site, queue, summons, teleports, log }
            .dispatch(occasion, judgment.map(|it| (it, &docket.verdicts)));
    }
    shard.buffers.opened.clear();
}
