//! `move`: units take their step; then instances follow their owners, or fly.

mod bounds;
mod crowd;
mod ground;
mod instances;
mod knockbacks;

pub use instances::flown_in;

use super::shared::context::Context;
use super::shared::limits::{Allowance, Overrun};
use super::shared::seeking::Seeker;
use super::shared::view::View;
use crate::model::{Bounds, Model};
use crate::spatial::Index;
use crate::world::World;
use crate::world::access::{Combatants, Movers};
use crate::world::sheets::Sheets;
use bounds::{EDGE, hold_within, is_outside};
use crowd::{Crowd, Feelers};
use glam::Vec2;
use ground::{Entry, Ground};
use knockbacks::Shoves;

const ROWS_PER_THREAD: usize = 16_384;
/// For steps that take more than an addition.
const CAREFUL_ROWS_PER_THREAD: usize = 4096;

/// What `move` found in one block.
#[derive(Default)]
#[repr(align(128))]
pub struct Moved {
    /// In no order that matters.
    pub entries: Vec<Entry>,
    feelers: Feelers,
    shoves: Shoves,
}

pub struct Buffers {
    /// Absent without separation.
    crowd: Option<Crowd>,
    blocks: Vec<Moved>,
    instances: instances::Buffers,
}

impl Buffers {
    pub fn new(model: &Model, simd: bool) -> Self {
        let crowd = model.world.separation.then(|| Crowd::new(model, simd));
        Self { crowd, blocks: Vec::new(), instances: <_>::default() }
    }
}

/// `index` is the last tick's.
pub fn run<'a>(
    cx: &Context,
    world: &mut World,
    index: &Index,
    Buffers { crowd, blocks, instances }: &'a mut Buffers,
) -> Result<&'a [Moved], Overrun> {
    let (rows, sheets) = (world.units.row_count(), &world.sheets);
    let mut guard = Movers::lock(world.units.exclusive());
    if let Some(crowd) = crowd {
        crowd.gather(cx, &guard.columns());
    }
    let bounds = cx.model.world.bounds.unwrap_or(EDGE);
    let has_obstacles = cx.model.world.map.is_some() || crowd.is_some();
    let per_thread = if has_obstacles { CAREFUL_ROWS_PER_THREAD } else { ROWS_PER_THREAD };
    blocks.resize_with(cx.blocks.count(rows), Moved::default);
    let tasks = blocks.iter_mut().zip(guard.columns().blocks(cx.blocks.size()));
    cx.workers.for_work(rows, per_thread).each(tasks, |(out, mut units)| {
        out.shoves.add(&mut units);
        if has_obstacles {
            move_among_obstacles(cx, sheets, bounds, crowd.as_ref(), &mut units, out);
        } else {
            move_units(cx, bounds, &mut units);
        }
        out.shoves.take_off(&mut units);
    });
    drop(guard);

    let units = Combatants::lock(&world.units);
    let view = View::new(cx, units.columns(), sheets);
    let allowance = Allowance::new(cx.model.limits.bystanders);
    let seeker = Seeker { view: &view, index, allowance: &allowance };
    instances::run(cx, seeker, &mut world.instances, instances);
    allowance.total(Overrun::Bystanders)?;
    Ok(blocks)
}

fn move_units(cx: &Context, bounds: Bounds, units: &mut Movers) {
    /// Few enough that most runs have nobody at the bounds.
    const RUN: usize = 64;
    for first in (0..units.position.len()).step_by(RUN) {
        let run = first..units.position.len().min(first + RUN);
        let mut any_outside = false;
        for (position, step) in units.position[run.clone()].iter_mut().zip(&units.step[run.clone()])
        {
            position.0 += step.0;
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

fn move_among_obstacles(
    cx: &Context,
    sheets: &Sheets,
    bounds: Bounds,
    crowd: Option<&Crowd>,
    units: &mut Movers,
    out: &mut Moved,
) {
    out.entries.clear();
    let ground = cx.model.world.map.as_ref().map(|map| Ground::new(cx, sheets, map, bounds));
    /// Few enough that their contacts stay in the nearest cache.
    const BATCH: usize = 128;
    for first in (0..units.step.len()).step_by(BATCH) {
        let mut steps = [Vec2::ZERO; BATCH];
        let steps = &mut steps[..BATCH.min(units.step.len() - first)];
        steps.iter_mut().zip(&units.step[first..]).for_each(|(step, own)| *step = own.0);
        if let Some(crowd) = crowd {
            crowd.steps(units, first, steps, &mut out.feelers);
        }
        for (row, &step) in (first..).zip(&*steps) {
            if let Some(ground) = &ground {
                ground.step(units, row, step, &mut out.entries);
            } else {
                units.position[row].0 += step;
                if is_outside(bounds, units.position[row].0) {
                    hold_within(cx, bounds, units, row);
                }
            }
        }
    }
}
