//! `move`: units take their step; then instances follow their owners, or fly.

mod bounds;
mod crowd;
mod ground;
mod homing;
mod instances;
mod knockbacks;
mod teleports;
mod walkers;

pub use instances::has_flown;

use super::shared::context::Context;
use super::shared::limits::{Allowance, Overrun};
use super::shared::log::Log;
use super::shared::seeking::Seeker;
use super::shared::shortlists::Shortlists;
use super::shared::view::View;
use crate::model::{Bounds, Model};
use crate::spatial::Index;
use crate::world::World;
use crate::world::access::{Combatants, Movers};
use bounds::{EDGE, hold_within, is_outside};
use crowd::Crowd;
use glam::Vec2;
use ground::{Entry, Ground};
use knockbacks::Shoves;
use walkers::{Strides, Wishes};

const ROWS_PER_THREAD: usize = 16_384;
/// For steps that take more than an addition.
const CAREFUL_ROWS_PER_THREAD: usize = 4096;

/// What `move` found in one block.
#[derive(Default)]
#[repr(align(128))]
pub struct Moved {
    /// In no order that matters.
    pub entries: Vec<Entry>,
    hindered: Vec<u16>,
    shoves: Shoves,
    strides: Strides,
}

pub struct Buffers {
    /// Absent without separation.
    crowd: Option<Crowd>,
    blocks: Vec<Moved>,
    wishes: Vec<Wishes>,
    instances: instances::Buffers,
    shortlists: Shortlists,
}

impl Buffers {
    pub fn new(model: &Model, simd: bool) -> Self {
        let crowd = model.world.separation.then(|| Crowd::new(model, simd));
        Self {
            crowd,
            blocks: Vec::new(),
            wishes: Vec::new(),
            instances: <_>::default(),
            shortlists: Shortlists::new([(None, None)].into_iter()),
        }
    }
}

/// `index` is the last tick's.
pub fn run<'a>(
    cx: &Context,
    world: &mut World,
    index: &Index,
    log: &mut Log,
    Buffers { crowd, blocks, wishes, instances, shortlists }: &'a mut Buffers,
) -> Result<&'a [Moved], Overrun> {
    let (rows, sheets) = (world.units.row_count(), &world.sheets);
    let bounds = cx.model.world.bounds.unwrap_or(EDGE);
    let ground = cx.model.world.map.as_ref().map(|map| Ground::new(cx, sheets, map, bounds));
    let is_steered = cx.plan.has_walkers;
    let is_careful = ground.is_some() || crowd.is_some() || is_steered;
    let per_thread = if is_careful { CAREFUL_ROWS_PER_THREAD } else { ROWS_PER_THREAD };
    let (workers, size) = (cx.workers.for_work(rows, per_thread), cx.blocks.size());
    blocks.resize_with(cx.blocks.count(rows), Moved::default);
    if is_steered {
        let strides = blocks.iter_mut().map(|it| &mut it.strides);
        walkers::steer(cx, &mut world.units, workers, strides, wishes);
    }
    let mut guard = Movers::lock(world.units.exclusive());
    if let Some(crowd) = crowd {
        let tasks =
            (blocks.iter_mut().zip(guard.columns().blocks(size))).zip(crowd.blocks(rows, size));
        workers.each(tasks, |((out, mut units), block)| {
            out.shoves.add(cx.level, &mut units);
            block.fill(&units);
        });
        world.work.neighbors += crowd.separate(cx, &guard.columns(), workers);
    }
    let tasks = blocks.iter_mut().zip(guard.columns().blocks(size)).zip((0..).step_by(size));
    workers.each(tasks, |((out, mut units), first)| {
        let separated = crowd.as_ref().map(|crowd| crowd.steps(first..first + units.step.len()));
        if separated.is_none() {
            out.shoves.add(cx.level, &mut units);
        }
        out.entries.clear();
        match (&ground, separated) {
            (Some(ground), _) => {
                let step_of = |units: &Movers, row: usize| {
                    separated.map_or(units.step[row].0, |steps| steps[row].get())
                };
                ground.step_all(&mut units, step_of, &mut out.hindered, &mut out.entries);
            }
            (None, Some(steps)) => move_freely(cx, bounds, &mut units, |_, row| steps[row].get()),
            (None, None) => move_freely(cx, bounds, &mut units, |own, _| own),
        }
        out.shoves.take_off(&mut units);
        out.strides.finish(cx.model, &mut units, |row| Some(crowd.as_ref()?.outcome(first + row)));
    });
    drop(guard);
    teleports::run(cx, world, log, |row, entry| {
        blocks[cx.blocks.locate(row).0].entries.push(entry)
    });

    let units = Combatants::lock(&world.units);
    let view = View::of(cx, units.columns(), &world.sheets, &world.graves);
    let allowance = Allowance::new(cx.model.limits.bystanders);
    shortlists.clear();
    let seeker = Seeker { view: &view, index, shortlists, allowance: &allowance };
    instances::run(cx, seeker, &world.graves, &mut world.instances, instances);
    allowance.total(Overrun::Bystanders)?;
    Ok(blocks)
}

/// `step_of` is told a row's own step.
fn move_freely(
    cx: &Context,
    bounds: Bounds,
    units: &mut Movers,
    step_of: impl Fn(Vec2, usize) -> Vec2,
) {
    /// Few enough that most runs have nobody at the bounds.
    const RUN: usize = 64;
    for first in (0..units.position.len()).step_by(RUN) {
        let run = first..units.position.len().min(first + RUN);
        let mut any_outside = false;
        let rows = units.position[run.clone()].iter_mut().zip(&units.step[run.clone()]);
        for ((position, own), row) in rows.zip(run.clone()) {
            position.0 += step_of(own.0, row);
            any_outside |= is_outside(bounds, position.0);
        }
        if any_outside {
            for row in run {
                if is_outside(bounds, units.position[row].0) {
                    hold_within(cx, bounds, units, row);
                }
            }
        }
    }
}
