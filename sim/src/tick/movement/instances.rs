//! Instances follow their owners, circle them, or fly.

use super::homing::{face_target, home_in};
use crate::base::prefetch::fetch;
use crate::model::{Delivery, Model, StatusId};
use crate::rules::actor::Playing;
use crate::rules::modifiers::at_most;
use crate::spatial::{Neighbor, direction};
use crate::tick::shared::context::Context;
use crate::tick::shared::seeking::Seeker;
use crate::tick::shared::view::View;
use crate::world::graves::Graves;
use crate::world::instance::{Instance, Instances};

const INSTANCES_PER_THREAD: usize = 1024;
/// How many instances ahead an owner's row is fetched.
const LEAD: usize = 16;

/// One list of neighbors for each thread.
pub type Buffers = Vec<Vec<Neighbor>>;

pub(super) fn run(
    cx: &Context,
    seeker: Seeker,
    graves: &Graves,
    instances: &mut Instances,
    buffers: &mut Buffers,
) {
    let view = seeker.view;
    let workers = cx.workers.for_work(instances.len(), INSTANCES_PER_THREAD);
    buffers.resize_with(buffers.len().max(workers.threads()), Vec::new);
    workers.each_with(buffers, instances.shards.iter_mut(), |nearest, instances| {
        for nth in 0..instances.len() {
            fetch(instances, nth + 2 * LEAD);
            if let Some(coming) = instances.get(nth + LEAD).filter(|it| it.playing.is_some()) {
                let row = coming.row_hint as usize;
                fetch(view.units.position, row);
                fetch(view.units.facing, row);
                if coming.born < view.now {
                    fetch(view.units.identity, row);
                    fetch(view.units.condition, row);
                    fetch(view.units.playing, row);
                }
            }
            let locked = |ahead| instances.get(nth + ahead).and_then(Instance::locked_on);
            locked(LEAD).inspect(|&target| view.units.rows.fetch(target));
            let near = locked(LEAD / 2).and_then(|target| view.units.rows.of(target));
            near.inspect(|&row| fetch(view.units.position, row));
            move_instance(seeker, graves, &mut instances[nth], nearest);
        }
    });
}

#[inline(always)]
fn move_instance(
    seeker: Seeker,
    graves: &Graves,
    instance: &mut Instance,
    nearest: &mut Vec<Neighbor>,
) {
    let view = seeker.view;
    let attack = &view.model.attacks[instance.attack];
    if instance.playing.is_some() && instance.born == view.now {
        // `act` has just seen the owner, and said whether it is active.
        stand_at(view, instance, instance.row_hint as usize);
    } else {
        instance.active = true;
        if instance.playing.is_some() || attack.delivery == Delivery::Follow {
            follow(view, instance);
        } else if let Delivery::Orbit { radius, speed } = attack.delivery {
            orbit(view, instance, radius, speed);
        }
    }
    instance.from = instance.position;
    if let Delivery::Flight { speed, range, homing } = instance.delivery(attack) {
        let flown = |ticks| at_most(flown_in(view.model, speed, ticks), range.into());
        let age = view.now.since(instance.born);
        let mut length = (flown(age + 1) - flown(age)) as f32;
        if let Some(target) = instance.locked_on() {
            let distance = face_target(view, graves, instance, target);
            instance.has_arrived = distance <= length;
            length = if instance.has_arrived { distance } else { length };
        } else if let Some(homing) = homing {
            home_in(seeker, instance, (homing, flown_in(view.model, speed, 1) as f32), nearest);
        }
        instance.to_wall = run_to_wall(view.model, instance, length);
        instance.position += instance.facing * instance.to_wall.unwrap_or(length);
        instance.may_end = instance.is_spent(attack)
            | instance.has_arrived
            | instance.to_wall.is_some()
            | has_flown(view.model, speed, range, age + 1);
    } else if let Delivery::Ray { length } = attack.delivery {
        instance.to_wall = run_to_wall(view.model, instance, length);
    }
}

#[inline(always)]
fn run_to_wall(model: &Model, instance: &Instance, length: f32) -> Option<f32> {
    let map = model.world.map.as_ref().filter(|_| !model.attacks[instance.attack].through_walls)?;
    map.run_to_wall(instance.from, instance.facing, length)
}

/// Whether a shot has reached its range after so many ticks.
#[inline(always)]
pub fn has_flown(model: &Model, speed: f32, range: f32, ticks: u32) -> bool {
    // A range in decimals may be a rounding above a whole number of steps.
    flown_in(model, speed, ticks) as f32 * (1.0 + f32::EPSILON) >= range
}

/// How far `speed` carries in so many ticks.
#[inline(always)]
fn flown_in(model: &Model, speed: f32, ticks: u32) -> f64 {
    f64::from(speed) * f64::from(ticks) / f64::from(model.tick_rate)
}

#[inline(always)]
fn stand_at(view: &View, instance: &mut Instance, row: usize) {
    instance.row_hint = row as u32;
    instance.position = view.units.position[row].0;
    instance.facing = view.units.facing[row].0;
}

fn follow(view: &View, instance: &mut Instance) {
    let Some(row) = view.units.row_near(instance.by.unit, instance.row_hint) else {
        instance.active = false;
        return;
    };
    stand_at(view, instance, row);
    let Some(number) = instance.playing else { return };
    let playing = &view.units.playing[row];
    let holds_it = |playing: &Playing| {
        playing.number == number
            && playing.windows(view.model, view.now).any(|w| w.attack == Some(instance.attack))
    };
    let is_in_window = holds_it(playing) || view.actor(row).overrun().is_some_and(holds_it);
    let is_stunned = view.units.condition[row].has(StatusId::STUNNED);
    instance.active = is_in_window && !(is_stunned && view.actor(row).is_idle());
}

/// Its facing points away from its source.
#[inline(never)]
fn orbit(view: &View, instance: &mut Instance, radius: f32, speed: f32) {
    let Some(row) = view.units.row_near(instance.by.unit, instance.row_hint) else {
        instance.active = false;
        return;
    };
    if view.now > instance.born {
        let turn = direction(speed / view.model.tick_rate as f32);
        instance.facing = turn.rotate(instance.facing).normalize();
    }
    instance.row_hint = row as u32;
    instance.position = view.units.position[row].0 + instance.facing * radius;
}
