//! `decide`: units spawn, and players, brains and then the script make their requests.

mod minions;
mod placing;
mod players;
mod spawn;
mod think;

pub use think::{Finding, Note, Objection, Rehearsal, Thoughts, Visit, Why, rehearse};

use super::index::Indexer;
use super::shared::context::Context;
use super::shared::dispatch::{Dispatcher, Occasion};
use super::shared::limits::Overrun;
use super::shared::log::Log;
use crate::base::ids::Tick;
use crate::model::{KeyId, Order, Set, SpawnId};
use crate::rules::dice::Dice;
use crate::rules::keys::Controls;
use crate::rules::plan::Rules;
use crate::spatial::{Index, direction};
use crate::world::access::{ActorMut, Actors};
use crate::world::{Direct, Origin, Parties, World};
use glam::Vec2;

const SCRIPT_SALT: u64 = 1;

pub struct Buffers {
    agenda: spawn::Agenda,
    thinking: think::Buffers,
    directs: Vec<Direct>,
}

impl Buffers {
    pub fn new((model, plan): Rules) -> Self {
        Self {
            agenda: spawn::Agenda::new(model),
            thinking: think::Buffers::new((model, plan)),
            directs: Vec::new(),
        }
    }

    /// Spawns the file's units of this tick, then the summoned.
    pub fn spawn(
        &self,
        cx: &Context,
        world: &mut World,
        indexer: &Indexer,
        log: &mut Log,
    ) -> Result<(), Overrun> {
        spawn::run(cx, world, &self.agenda, &indexer.order, log)
    }
}

/// Hands on the script's effects, and what the brains did.
pub fn run<'a>(
    cx: &Context,
    world: &mut World,
    indexer: &mut Indexer,
    controls: &mut Vec<(SpawnId, Controls)>,
    log: &mut Log,
    buffers: &'a mut Buffers,
    before_thoughts: impl FnOnce(&World, &Index),
) -> Result<(&'a mut Vec<Direct>, &'a Thoughts), Overrun> {
    indexer.catch_up(cx, &world.units);
    // The first tick's units spawn with the simulation, so that they can be read before it steps.
    if cx.now > Tick(0) {
        log.clear();
        buffers.spawn(cx, world, indexer, log)?;
    }
    players::obey(cx, world, controls);
    controls.clear();
    before_thoughts(world, indexer.index());
    let thoughts = think::run(cx, world, indexer.index(), &mut buffers.thinking)?;
    buffers.directs.clear();
    play_script(cx, world, &mut buffers.directs, log)?;
    Ok((&mut buffers.directs, thoughts))
}

fn play_script(
    cx: &Context,
    world: &mut World,
    directs: &mut Vec<Direct>,
    log: &mut Log,
) -> Result<(), Overrun> {
    let script = &cx.model.script;
    let first = script.partition_point(|entry| entry.tick < cx.now);
    if script.get(first).is_none_or(|entry| entry.tick > cx.now) {
        return Ok(());
    }
    let mut units = Actors::lock(world.units.exclusive());
    let site = (units.columns(), &world.sheets, &world.graves, &mut world.instances);
    let queues = (directs, &mut world.summons, &mut world.teleports);
    let mut dispatcher = Dispatcher::anywhere(cx, cx.now, site, queues, log);
    for (nth, entry) in (0..).zip(script[first..].iter().take_while(|entry| entry.tick == cx.now)) {
        let Some(&id) = world.named.get(&entry.unit) else { continue };
        let Some(row) = dispatcher.site.units.rows.of(id) else { continue };
        if let Order::Do { effects, target } = entry.order {
            let Some(&target) = world.named.get(&target) else { continue };
            let parties =
                Parties { by: dispatcher.site.units.agent(row), target, origin: Origin::Script };
            let dice = Dice::new(cx.model.seed, SCRIPT_SALT).at(cx.now, id).with(nth);
            dispatcher.dispatch(effects, Occasion { parties, dice, event: 0.0, here: None });
            dispatcher.check()?;
        } else {
            obey(cx, dispatcher.site.units.unit(row), &entry.order);
        }
    }
    Ok(())
}

fn obey(cx: &Context, mut unit: ActorMut, order: &Order) {
    let set_of = |keys: &[KeyId]| keys.iter().copied().collect::<Set<KeyId>>();
    match order {
        Order::Action(action) => unit.intent.request(*action, false),
        Order::Keys(pressed) | Order::Hold(pressed) => {
            let keys = &mut unit.extras.get_or_insert_default().keys;
            for &key in pressed {
                keys.press(key, unit.facing.0, cx.now, cx.plan.key_memory);
            }
            if matches!(order, Order::Hold(_)) {
                keys.held |= set_of(pressed);
            }
        }
        Order::Release(released) => {
            let keys = &mut unit.extras.get_or_insert_default().keys;
            keys.held = keys.held.without(set_of(released));
        }
        Order::Walk(degrees) => unit.intent.heading = degrees.map_or(Vec2::ZERO, direction),
        Order::Face(degrees) => unit.facing.0 = direction(*degrees),
        Order::Aim(point) => unit.intent.aim = Some(*point),
        Order::Do { .. } => {}
    }
}
