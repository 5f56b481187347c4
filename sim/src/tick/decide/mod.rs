//! `decide`: units spawn, and the host, players, brains and then the script make their requests.

mod host;
mod minions;
mod newborn;
mod orders;
mod placing;
mod players;
mod spawn;
mod think;

pub use think::{Finding, Note, Objection, Rehearsal, Thoughts, Visit, Why, rehearse};

use super::index::Indexer;
use super::shared::conditions::{Docket, Occasion, judging};
use super::shared::context::Context;
use super::shared::dispatch::Dispatcher;
use super::shared::limits::Overrun;
use super::shared::log::Log;
use crate::base::ids::Tick;
use crate::model::{KeyId, Order, ScriptEntry, Set, SpawnId};
use crate::rules::agent::Agent;
use crate::rules::dice::Dice;
use crate::rules::keys::Controls;
use crate::rules::plan::Rules;
use crate::spatial::{Index, direction};
use crate::world::access::{ActorMut, Actors, Combatants};
use crate::world::{Direct, Moment, Origin, Parties, World};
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

    /// Spawns the host's units, the file's of this tick, and then the summoned.
    pub fn spawn(
        &self,
        cx: &Context,
        world: &mut World,
        indexer: &Indexer,
        log: &mut Log,
    ) -> Result<(), Overrun> {
        spawn::run(cx, world, &self.agenda.due(cx.now), &indexer.order, log)
    }
}

/// Hands on the host's effects and the script's, and what the brains did.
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
    } else if world.host.spawns() > 0 {
        spawn::run(cx, world, &[], &indexer.order, log)?;
    }
    buffers.directs.clear();
    host::obey(cx, (world, indexer.index()), &mut buffers.directs, log)?;
    players::obey(cx, world, controls);
    controls.clear();
    before_thoughts(world, indexer.index());
    let thoughts = think::run(cx, world, indexer.index(), log, &mut buffers.thinking)?;
    play_script(cx, world, indexer.index(), &mut buffers.directs, log)?;
    Ok((&mut buffers.directs, thoughts))
}

fn play_script(
    cx: &Context,
    world: &mut World,
    index: &Index,
    directs: &mut Vec<Direct>,
    log: &mut Log,
) -> Result<(), Overrun> {
    let script = &cx.model.script;
    let due = &script[script.partition_point(|entry| entry.tick < cx.now)..];
    let due = &due[..due.partition_point(|entry| entry.tick == cx.now)];
    if due.is_empty() {
        return Ok(());
    }
    let (mut docket, mut entries) = (Docket::default(), Vec::new());
    for (nth, entry) in (0..).zip(due) {
        if let Some(occasion) = occasion(cx, world, (nth, entry)) {
            docket.push(occasion);
            entries.push(nth);
        }
    }
    if docket.needs_judge(cx) {
        judging(cx, (world, index), &[], |judge| docket.judge(&judge))?;
    }
    let mut occasions = entries.into_iter().zip(docket.occasions).peekable();
    let mut units = Actors::lock(world.units.exclusive());
    let site = (units.columns(), &world.sheets, &world.graves, &mut world.instances);
    let queues = (directs, &mut world.summons, &mut world.teleports);
    let mut dispatcher = Dispatcher::anywhere(cx, cx.now, site, queues, log);
    for (nth, entry) in (0..).zip(due) {
        if let Some((_, (occasion, judgment))) = occasions.next_if(|it| it.0 == nth) {
            dispatcher.dispatch(occasion, judgment.map(|it| (it, &docket.verdicts)));
            dispatcher.check()?;
        } else if let Some(&id) = world.named.get(&entry.unit)
            && let Some(row) = dispatcher.site.units.rows.of(id)
            && !matches!(entry.order, Order::Do { .. })
        {
            obey(cx, dispatcher.site.units.unit(row), &entry.order);
        }
    }
    Ok(())
}

/// That of this tick's nth entry, if it is a `do` whose unit lives and whose target has spawned.
fn occasion(cx: &Context, world: &World, (nth, entry): (u64, &ScriptEntry)) -> Option<Occasion> {
    let Order::Do { effects, target } = entry.order else { return None };
    let (id, target) = (*world.named.get(&entry.unit)?, *world.named.get(&target)?);
    let guard = Combatants::lock(&world.units);
    let (units, row) = (guard.columns(), guard.columns().rows.of(id)?);
    let by = Agent::root(id, units.identity[row].faction, units.condition[row].sheet);
    let parties = Parties { by, target, origin: Origin::Script };
    let moment = Moment::of(Dice::new(cx.model.seed, SCRIPT_SALT).at(cx.now, id).with(nth));
    Some(Occasion { effects, parties, moment, event: 0.0, here: None })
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
        Order::Walk(degrees) => unit.walk(degrees.map_or(Vec2::ZERO, direction)),
        Order::Face(degrees) => unit.facing.0 = direction(*degrees),
        Order::Aim(point) => unit.intent.aim = Some(*point),
        Order::Do { .. } => {}
    }
}
