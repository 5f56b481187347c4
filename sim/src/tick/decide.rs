//! `decide`: units spawn, and players, brains and then the script make their requests.

use super::context::Context;
use super::dispatch::{Dispatcher, Occasion, agent_in};
use super::limits::Overrun;
use super::scratch::Scratch;
use super::{index, players, spawn, think};
use crate::base::ids::Tick;
use crate::model::{KeyId, Order, Set};
use crate::rules::dice::Dice;
use crate::spatial::direction;
use crate::world::components::Wake;
use crate::world::units::UnitMut;
use crate::world::{Origin, Parties, World};
use glam::Vec2;

const SCRIPT_SALT: u64 = 1;

pub fn run(cx: &Context, world: &mut World, scratch: &mut Scratch) -> Result<(), Overrun> {
    if cx.plan.senses && !scratch.index_is_current {
        index::rebuild(cx, world, scratch);
    }
    // The first tick's units spawn with the simulation, so that they can be read before it steps.
    if cx.now > Tick(0) {
        scratch.log.records.clear();
        spawn::run(cx, world, scratch)?;
    }
    players::obey(cx, world, &scratch.inputs);
    scratch.inputs.clear();
    if cx.plan.thinks {
        think::run(cx, world, scratch)?;
    }
    scratch.direct.clear();
    play_script(cx, world, scratch)
}

fn play_script(cx: &Context, world: &mut World, scratch: &mut Scratch) -> Result<(), Overrun> {
    let script = &cx.model.script;
    let first = script.partition_point(|entry| entry.tick < cx.now);
    let mut guard = world.units.write();
    let mut dispatcher = Dispatcher {
        cx,
        born: cx.now,
        units: guard.columns(),
        graves: &world.graves,
        instances: &mut world.instances,
        summons: &mut world.summons,
        queue: &mut scratch.direct,
        log: &mut scratch.log,
    };
    for (nth, entry) in (0..).zip(script[first..].iter().take_while(|entry| entry.tick == cx.now)) {
        let Some(&id) = world.named.get(&entry.unit) else { continue };
        let Some(row) = dispatcher.units.row_of(id) else { continue };
        if let Order::Do { effects, target } = entry.order {
            let Some(&target) = world.named.get(&target) else { continue };
            let by = agent_in(&dispatcher.units.shared(), row);
            let parties = Parties { by, target, origin: Origin::Script };
            let dice = Dice::new(cx.model.seed, SCRIPT_SALT).at(cx.now, id).with(nth);
            dispatcher.dispatch(effects, Occasion { parties, dice, event: 0.0, here: None })?;
        } else {
            obey(cx, dispatcher.units.unit(row), &entry.order);
        }
    }
    Ok(())
}

fn obey(cx: &Context, unit: UnitMut, order: &Order) {
    *unit.wake = Wake::AT_ONCE;
    let set_of = |keys: &[KeyId]| keys.iter().copied().collect::<Set<KeyId>>();
    match order {
        Order::Action(action) => unit.intent.request(*action, false),
        Order::Keys(pressed) | Order::Hold(pressed) => {
            let keys = &mut unit.extra.get_mut().keys;
            for &key in pressed {
                keys.press(key, unit.facing.0, cx.now, cx.plan.key_memory);
            }
            if matches!(order, Order::Hold(_)) {
                keys.held |= set_of(pressed);
            }
        }
        Order::Release(released) => {
            let keys = &mut unit.extra.get_mut().keys;
            keys.held = keys.held.without(set_of(released));
        }
        Order::Walk(degrees) => unit.intent.heading = degrees.map_or(Vec2::ZERO, direction),
        Order::Face(degrees) => unit.facing.0 = direction(*degrees),
        Order::Aim(point) => unit.intent.aim = Some(*point),
        Order::Do { .. } => {}
    }
}
