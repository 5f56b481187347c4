//! What hits and pulses launch, and the instances that end with this tick.

use crate::base::ids::Tick;
use crate::model::*;
use crate::rules::agent::Agent;
use crate::tick::context::Context;
use crate::tick::dispatch::{Dispatcher, Occasion};
use crate::tick::limits::Overrun;
use crate::tick::movement::flown_in;
use crate::world::causes::{Causes, Link};
use crate::world::instance::Instance;
use crate::world::units::Columns;
use crate::world::{Direct, Origin, Parties};
use glam::Vec2;

pub(super) fn run_errands(
    dispatcher: &mut Dispatcher,
    errands: &mut Vec<Direct>,
) -> Result<(), Overrun> {
    for Direct { effect, parties, .. } in errands.drain(..) {
        let here = match parties.origin {
            Origin::Hit(number) => {
                let instance = &dispatcher.instances.list[number as usize];
                instance.rest.or(Some(instance.position))
            }
            _ => None,
        };
        dispatcher.create(&dispatcher.cx.model.effects[effect], parties, here)?;
    }
    Ok(())
}

/// Notes where each instance that a target stopped came to rest.
pub(super) fn come_to_rest<'a>(
    instances: &mut [Instance],
    rests: impl Iterator<Item = &'a (u32, Vec2)>,
) {
    for &(number, rest) in rests {
        instances[number as usize].rest = Some(rest);
    }
}

/// `ended` is scratch space.
pub(super) fn end_instances(
    dispatcher: &mut Dispatcher,
    ended: &mut Vec<Instance>,
    causes: &mut Causes,
) -> Result<(), Overrun> {
    let (cx, units) = (dispatcher.cx, dispatcher.units.shared());
    dispatcher.instances.list.retain_mut(|instance| {
        let attack = &cx.model.attacks[instance.attack];
        if instance.born > cx.now {
            return true;
        }
        if !instance.brief && goes_on(cx, &units, instance, attack) {
            instance.record.settle(attack, cx.now);
            let rest = instance.rest.take();
            if matches!(instance.delivery(attack), Delivery::Jumps { .. }) {
                instance.position = rest.unwrap_or(instance.position);
            }
            return true;
        }
        if instance.playing.is_none() && !attack.on_end.is_empty() {
            ended.push(Instance { record: Default::default(), ..*instance });
        }
        false
    });
    ended.sort_unstable_by_key(Instance::key);
    for instance in ended.drain(..) {
        let (attack, source) = (&cx.model.attacks[instance.attack], instance.by.unit);
        let cause = causes.extend(instance.by.cause, Link::Attack(instance.attack), cx.now, source);
        let occasion = Occasion {
            parties: Parties {
                by: Agent { cause, ..instance.by },
                target: source,
                origin: Origin::End(instance.attack),
            },
            dice: instance.dice(cx.plan).at(Tick::NEVER, source),
            event: 0.0,
            here: instance.rest.or(instance.path_end(attack)).or(Some(instance.position)),
        };
        dispatcher.dispatch(attack.on_end, occasion)?;
    }
    Ok(())
}

/// Whether it can still hit on a later tick.
fn goes_on(cx: &Context, units: &Columns, instance: &Instance, attack: &AttackDef) -> bool {
    let source_row = || units.row_near(instance.by.unit, instance.row_hint);
    if let Some(number) = instance.playing {
        return source_row()
            .is_some_and(|row| has_frames_left(cx, units, row, number, instance.attack));
    }
    let (ticks, struck) = (cx.now.since(instance.born) + 1, instance.record.entries.len());
    match attack.delivery {
        Delivery::Still | Delivery::Ray { .. } => ticks < attack.duration,
        Delivery::Follow => ticks < attack.duration && source_row().is_some(),
        Delivery::Flight { speed, range, .. } => {
            // A range in decimals may be a rounding above a whole number of steps.
            flown_in(cx.model, speed, ticks) as f32 * (1.0 + f32::EPSILON) < range
                && instance.to_wall.is_none()
                && attack.max_targets.is_none_or(|most| struck < most as usize)
        }
        Delivery::Jumps { jumps, .. } => instance.rest.is_some() && ticks <= jumps,
    }
}

fn has_frames_left(
    cx: &Context,
    units: &Columns,
    row: usize,
    number: u32,
    attack: AttackId,
) -> bool {
    let playing = &units.playing[row];
    let (action, frame) = (&cx.model.actions[playing.action], playing.elapsed(cx.now));
    let may_hold = || units.timers[row].frozen_until > cx.now.next() || action.hold.is_some();
    let is_ahead = |window: &Window| window.last > frame || (window.last == frame && may_hold());
    playing.number == number
        && action.windows.iter().any(|w| w.attack == Some(attack) && is_ahead(w))
}
