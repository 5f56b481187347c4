//! `move`: units take their step; then instances follow their owners, or fly.

mod crowd;
mod ground;

pub use crowd::Crowd;
pub use ground::Entry;

use super::context::Context;
use super::scratch::Scratch;
use super::view::View;
use crate::rules::formula::at_most;
use crate::scenario::model::*;
use crate::spatial::{Index, Neighbor, direction};
use crate::world::World;
use crate::world::components::Wake;
use crate::world::instance::Instance;
use crate::world::units::ColumnsMut;
use crowd::Feelers;
use glam::Vec2;
use ground::Ground;

const ROWS_PER_THREAD: usize = 65_536;
/// For steps that take more than an addition.
const CAREFUL_ROWS_PER_THREAD: usize = 4096;
const INSTANCES_PER_TASK: usize = 1024;

/// Where a world without bounds ends: beyond it, an f32 cannot tell whole numbers apart for long.
const EDGE: Bounds = Bounds { min: Vec2::splat(-1e7), max: Vec2::splat(1e7) };

/// What `move` found in one block.
#[derive(Default)]
pub struct Moved {
    /// In no order that matters.
    pub entries: Vec<Entry>,
    feelers: Feelers,
}

pub fn run(cx: &Context, world: &mut World, scratch: &mut Scratch) {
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
    let instances = &mut world.instances.list;
    let workers = cx.workers.for_work(instances.len(), 2 * INSTANCES_PER_TASK);
    workers.each(instances.chunks_mut(INSTANCES_PER_TASK), |instances| {
        let mut nearest = Vec::new();
        for instance in instances {
            move_instance(&view, &scratch.index, instance, &mut nearest);
        }
    });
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
    for row in 0..units.step.len() {
        let step = match crowd {
            Some(crowd) => crowd.step(&units, row, &mut out.feelers),
            None => units.step[row].0,
        };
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

fn move_instance(view: &View, index: &Index, instance: &mut Instance, nearest: &mut Vec<Neighbor>) {
    let attack = &view.model.attacks[instance.attack];
    instance.active = true;
    if instance.playing.is_some() || attack.delivery == Delivery::Follow {
        follow(view, instance);
    }
    instance.from = instance.position;
    if let Delivery::Flight { speed, range, homing } = instance.delivery(attack) {
        if let Some(homing) = homing {
            home_in(view, index, instance, homing, nearest);
        }
        let flown = |ticks| at_most(flown_in(view.model, speed, ticks), range.into());
        let age = view.now.since(instance.born);
        let length = (flown(age + 1) - flown(age)) as f32;
        instance.to_wall = run_to_wall(view.model, instance, length);
        instance.position += instance.facing * instance.to_wall.unwrap_or(length);
    } else if let Delivery::Ray { length } = attack.delivery {
        instance.to_wall = run_to_wall(view.model, instance, length);
    }
}

fn run_to_wall(model: &Model, instance: &Instance, length: f32) -> Option<f32> {
    let map = model.world.map.as_ref().filter(|_| !model.attacks[instance.attack].through_walls)?;
    map.run_to_wall(instance.from, instance.facing, length)
}

/// How far `speed` carries in so many ticks.
pub fn flown_in(model: &Model, speed: f32, ticks: u32) -> f64 {
    f64::from(speed) * f64::from(ticks) / f64::from(model.tick_rate)
}

fn follow(view: &View, instance: &mut Instance) {
    let Some(row) = view.units.row_near(instance.by.unit, instance.row_hint) else {
        instance.active = false;
        return;
    };
    instance.row_hint = row as u32;
    instance.position = view.units.position[row].0;
    instance.facing = view.units.facing[row].0;
    let Some(number) = instance.playing else { return };
    let playing = &view.units.playing[row];
    let is_in_window = instance.brief
        || (playing.number == number
            && playing.windows(view.model, view.now).any(|w| w.attack == Some(instance.attack)));
    let is_stunned = view.units.condition[row].statuses.contains(StatusId::STUNNED);
    instance.active = is_in_window && !(is_stunned && view.actor(row).is_idle());
}

fn home_in(
    view: &View,
    index: &Index,
    instance: &mut Instance,
    homing: Homing,
    nearest: &mut Vec<Neighbor>,
) {
    let targets = view.model.attacks[instance.attack].targets;
    let (groups, _) = view.plan.groups(targets, instance.by.faction);
    let wanted = |row: u32| {
        let (row, id) = (row as usize, view.units.identity[row as usize].id);
        let is_wanted = !view.units.condition[row].dead
            && view.relation(&instance.by, row).is_in(targets)
            && instance.record.find(id).is_none();
        is_wanted.then_some(id.0)
    };
    index.nearest(instance.position, homing.range, groups, 1, wanted, nearest);
    let Some(wish) = nearest.first().and_then(|n| (n.position - instance.position).try_normalize())
    else {
        return;
    };
    let most = direction((homing.turn_rate / view.model.tick_rate as f32).min(180.0));
    instance.facing = if instance.facing.dot(wish) >= most.x {
        wish
    } else {
        let leftward = instance.facing.perp_dot(wish) >= 0.0;
        Vec2::new(most.x, if leftward { most.y } else { -most.y })
            .rotate(instance.facing)
            .normalize()
    };
}
