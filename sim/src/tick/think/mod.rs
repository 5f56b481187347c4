//! The part of `decide` in which brains think.
//!
//! A brain writes only its own unit's intent and mind, and reads nobody else's, so every unit sees
//! the state at the start of the tick in whatever order they think.

mod find;
mod routes;
mod thinker;

use super::context::Context;
use super::limits::{Allowance, Overrun};
use super::scratch::Scratch;
use super::seeking::Seeker;
use super::view::View;
use crate::base::ids::{Tick, UnitId};
use crate::base::prefetch::{ahead, fetch};
use crate::base::scan::offsets_where;
use crate::model::{Brain, BrainId, Table};
use crate::rules::actor::Intent;
use crate::world::World;
use crate::world::components::{Mind, NextThought, Wake};
use find::Lookout;
use glam::Vec2;
use routes::{Errand, Router};
use std::mem::take;
use thinker::{Course, Thinker};

const THOUGHTS_PER_THREAD: usize = 256;

/// What thinking keeps from tick to tick. None of it is state.
#[derive(Default)]
pub struct Thinking {
    /// How often each brain thought on the last tick. Empty where no unit has one.
    pub thinks: Table<BrainId, u64>,
    /// The brain of each unit that steered by a path, kept until the census takes it.
    pub steered: Vec<BrainId>,
    desks: Vec<Desk>,
    router: Router,
}

/// One block's buffers and findings.
#[derive(Default)]
struct Desk {
    due: Vec<u16>,
    lookout: Lookout,
    thought: Vec<BrainId>,
    errands: Vec<Errand>,
}

/// One block of the columns that brains write.
struct Block<'a> {
    first_row: usize,
    next_thought: &'a mut [NextThought],
    mind: &'a mut [Mind],
    intent: &'a mut [Intent],
    wake: &'a mut [Wake],
}

pub fn run(cx: &Context, world: &mut World, scratch: &mut Scratch) -> Result<(), Overrun> {
    let (rows, size) = (world.units.row_count(), cx.blocks.size());
    let Thinking { thinks, steered, desks, router } = &mut scratch.thinking;
    desks.resize_with(cx.blocks.count(rows), Desk::default);
    let mut guard = world.units.write();
    let mut units = guard.columns();
    // Taken out, so that the view cannot show what another thread is writing.
    let (next_thought, mind) = (take(&mut units.next_thought), take(&mut units.mind));
    let (intent, wake) = (take(&mut units.intent), take(&mut units.wake));
    let view = View::new(cx, units.shared(), &world.sheets);

    let allowance = Allowance::new(cx.model.limits.bystanders);
    let seeker = Seeker { view: &view, index: &scratch.index, allowance: &allowance };
    let blocks = (next_thought.chunks_mut(size).zip(mind.chunks_mut(size)))
        .zip(intent.chunks_mut(size).zip(wake.chunks_mut(size)))
        .zip((0..).step_by(size))
        .map(|(((next_thought, mind), (intent, wake)), first_row)| Block {
            first_row,
            next_thought,
            mind,
            intent,
            wake,
        });
    let last_thoughts = thinks.values().iter().sum::<u64>() as usize;
    cx.workers.for_work(last_thoughts.max(rows.div_ceil(32)), THOUGHTS_PER_THREAD).each(
        blocks.zip(desks.iter_mut()),
        |(block, desk)| {
            think_in(seeker, block, desk);
        },
    );
    allowance.total(Overrun::Bystanders)?;

    if thinks.len() == 0 {
        *thinks = cx.model.brains.iter().map(|_| 0).collect();
    }
    cx.model.brains.iter().for_each(|(brain, _)| thinks[brain] = 0);
    for brain in desks.iter_mut().flat_map(|desk| desk.thought.drain(..)) {
        thinks[brain] += 1;
        world.work.thinks += 1;
    }
    if let Some(map) = &cx.model.world.map {
        let errands = desks.iter_mut().flat_map(|desk| desk.errands.drain(..));
        for (row, heading) in router.route(map, errands, cx.workers) {
            steer(&mut intent[row], &mut wake[row], heading);
            world.work.path_steps += 1;
            if cx.counting
                && let Some(Brain::Tree(id)) = cx.model.units[view.units.identity[row].kind].brain
            {
                steered.push(id);
            }
        }
    }
    Ok(())
}

fn think_in(seeker: Seeker, block: Block, desk: &mut Desk) {
    let view = seeker.view;
    offsets_where(block.next_thought, |next| next.0 <= view.now, &mut desk.due);
    for (coming, current) in ahead(&desk.due) {
        if let Some(&offset) = coming {
            fetch_unit(view, &block, offset.into());
        }
        let Some(&offset) = current else { continue };
        let (at, row) = (usize::from(offset), block.first_row + usize::from(offset));
        let identity = view.units.identity[row];
        let Some(Brain::Tree(id)) = view.model.units[identity.kind].brain else {
            block.next_thought[at].0 = Tick::NEVER;
            continue;
        };
        let brain = &view.model.brains[id];
        let wait = ticks_to_turn(identity.id, brain.think, view.now);
        block.next_thought[at].0 = view.now.after(if wait == 0 { brain.think } else { wait });
        if wait > 0 || view.units.condition[row].dead {
            continue;
        }
        let (intent, wake) = (&mut block.intent[at], &mut block.wake[at]);
        let thinker = Thinker::new(seeker, &mut desk.lookout, brain, row, intent);
        match thinker.think(&mut block.mind[at]) {
            Course::Same => {}
            Course::Straight(heading) => steer(intent, wake, heading),
            Course::Around(errand) => desk.errands.push(errand),
        }
        if !intent.requests.is_empty() {
            *wake = Wake::AT_ONCE;
        }
        desk.thought.push(id);
    }
}

/// Asks for what nearly every thought reads of its own unit.
#[inline(always)]
fn fetch_unit(view: &View, block: &Block, offset: usize) {
    let row = block.first_row + offset;
    fetch(view.units.identity, row);
    fetch(view.units.position, row);
    fetch(view.units.condition, row);
    fetch(view.units.playing, row);
    fetch(view.units.timers, row);
    if view.plan.brains_read_buffs {
        fetch(view.units.buffs, row);
    }
    fetch(block.mind, offset);
    fetch(block.intent, offset);
}

/// A unit thinks where the tick and its id leave the same remainder by the interval.
fn ticks_to_turn(id: UnitId, interval: u32, now: Tick) -> u32 {
    let (turn, phase) = (id.0 % interval, now.0 % interval);
    if turn >= phase { turn - phase } else { turn + interval - phase }
}

fn steer(intent: &mut Intent, wake: &mut Wake, heading: Vec2) {
    if intent.heading != heading {
        intent.heading = heading;
        *wake = Wake::AT_ONCE;
    }
}
