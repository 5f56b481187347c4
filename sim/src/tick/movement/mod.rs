//! `move`: units take their step; then instances follow their owners, or fly.

mod crowd;
mod ground;
mod instances;

pub use crowd::Crowd;
pub use ground::Entry;
pub use instances::flown_in;

use super::context::Context;
use super::limits::{Allowance, Overrun};
use super::scratch::Scratch;
use super::seeking::Seeker;
use super::view::View;
use crate::model::*;
use crate::world::World;
use crate::world::components::Wake;
use crate::world::units::ColumnsMut;
use crowd::Feelers;
use glam::Vec2;
use ground::Ground;

const ROWS_PER_THREAD: usize = 65_536;
/// For steps that take more than an addition.
const CAREFUL_ROWS_PER_THREAD: usize = 4096;

/// Where a world without bounds ends: beyond it, an f32 cannot tell whole numbers apart for long.
const EDGE: Bounds = Bounds { min: Vec2::splat(-1e7), max: Vec2::splat(1e7) };

/// What `move` found in one block.
#[derive(Default)]
#[repr(align(128))]
pub struct Moved {
    /// In no order that matters.
    pub entries: Vec<Entry>,
    feelers: Feelers,
}

pub fn run(cx: &Context, world: &mut World, scratch: &mut Scratch) -> Result<(), Overrun> {
    let rows = world.units.row_count();
    let mut guard = world.units.write();
    if let Some(crowd) = &mut scratch.crowd {
        crowd.gather(cx, &guard.columns().shared());
    }
    let blocks = guard.columns().chunks(cx.blocks.size());
    let bounds = cx.model.world.bounds.unwrap_or(EDGE);
    if cx.model.world.map.is_some() || cx.model.world.separation {
        scratch.moved.resize_with(cx.blocks.count(rows), Moved::default);
        let workers = cx.workers.for_work(rows, CAREFUL_ROWS_PER_THREAD);
        workers.each(blocks.zip(&mut scratch.moved), |(units, out)| {
            move_among_obstacles(cx, bounds, scratch.crowd.as_ref(), units, out);
        });
    } else {
        let workers = cx.workers.for_work(rows, ROWS_PER_THREAD);
        workers.each(blocks, |units| move_units(cx, bounds, units));
    }

    let units = guard.columns();
    let view = View::new(cx, units.shared(), &world.sheets);
    let allowance = Allowance::new(cx.model.limits.bystanders);
    let seeker = Seeker { view: &view, index: &scratch.index, allowance: &allowance };
    instances::run(cx, seeker, &mut world.instances.list);
    allowance.total(Overrun::Bystanders).map(drop)
}

#[inline(always)]
fn is_outside(bounds: Bounds, point: Vec2) -> bool {
    point.cmplt(bounds.min).any() | point.cmpgt(bounds.max).any()
}

fn move_units(cx: &Context, bounds: Bounds, mut units: ColumnsMut) {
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
                    hold_within(cx, bounds, &mut units, row);
                }
            }
        }
    }
}

fn move_among_obstacles(
    cx: &Context,
    bounds: Bounds,
    crowd: Option<&Crowd>,
    mut units: ColumnsMut,
    out: &mut Moved,
) {
    out.entries.clear();
    let ground = cx.model.world.map.as_ref().map(|map| Ground::new(cx, map, bounds));
    /// Few enough that their contacts stay in the nearest cache.
    const BATCH: usize = 128;
    for first in (0..units.step.len()).step_by(BATCH) {
        let mut steps = [Vec2::ZERO; BATCH];
        let steps = &mut steps[..BATCH.min(units.step.len() - first)];
        steps.iter_mut().zip(&units.step[first..]).for_each(|(step, own)| *step = own.0);
        if let Some(crowd) = crowd {
            crowd.steps(&units, first, steps, &mut out.feelers);
        }
        for (row, &step) in (first..).zip(&*steps) {
            if let Some(ground) = &ground {
                ground.step(&mut units, row, step, &mut out.entries);
            } else {
                units.position[row].0 += step;
                if is_outside(bounds, units.position[row].0) {
                    hold_within(cx, bounds, &mut units, row);
                }
            }
        }
    }
}

fn hold_within(cx: &Context, bounds: Bounds, units: &mut ColumnsMut, row: usize) {
    let unit = units.unit(row);
    let drifts = cx.model.units[unit.identity.kind].brain == Some(Brain::Drift);
    for axis in 0..2 {
        let (at, least, most) = (unit.position.0[axis], bounds.min[axis], bounds.max[axis]);
        let held = at.clamp(least, most);
        unit.position.0[axis] = held;
        if drifts && held != at {
            unit.position.0[axis] = (held + (held - at)).clamp(least, most);
            if unit.facing.0[axis] * (at - held) > 0.0 {
                unit.facing.0[axis] = -unit.facing.0[axis];
                *unit.wake = Wake::AT_ONCE;
            }
        }
    }
}
