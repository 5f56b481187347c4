//! The part of `decide` that takes a host's commands, once its units have spawned.

use super::orders;
use crate::base::ids::UnitId;
use crate::base::prefetch::ahead;
use crate::rules::agent::Agent;
use crate::rules::buffs::SpareLists;
use crate::rules::damage::health_after_max_change;
use crate::rules::dice::Dice;
use crate::spatial::Index;
use crate::tick::shared::conditions::{Docket, Occasion, judging};
use crate::tick::shared::context::Context;
use crate::tick::shared::dispatch::Dispatcher;
use crate::tick::shared::event_set::EventSet;
use crate::tick::shared::limits::Overrun;
use crate::tick::shared::log::{Log, Record};
use crate::tick::shared::sheet_change::max_health;
use crate::world::access::{Actors, Combatants, Recipients};
use crate::world::command::{Command, Verb};
use crate::world::{Direct, Moment, Origin, Parties, World};
use rustc_hash::FxHashMap;

/// Despawns come last, so every unit that a command names has a row.
pub fn obey(
    cx: &Context,
    (world, index): (&mut World, &Index),
    directs: &mut Vec<Direct>,
    log: &mut Log,
) -> Result<(), Overrun> {
    if world.host.commands().is_empty() {
        return Ok(());
    }
    let mut commands = std::mem::take(&mut log.commands);
    world.host.take(&mut commands);
    outfit(cx, world, &commands);
    orders::give(cx, world, &commands);
    apply(cx, (world, index), &commands, directs, log)?;
    despawn(cx, world, &commands, log);
    log.commands = commands;
    Ok(())
}

fn outfit(cx: &Context, World { units, sheets, .. }: &mut World, commands: &[Command]) {
    let (mut guard, model) = (Recipients::lock(units.exclusive()), cx.model);
    let units = &mut guard.columns();
    let is_due = |it: &&Command| {
        matches!(it.verb, Verb::SetAttribute(..) | Verb::Equip(_) | Verb::Unequip(_))
    };
    for (coming, current) in ahead(commands) {
        let coming = coming.filter(is_due).and_then(|it| units.rows.of(it.unit));
        coming.inspect(|&row| units.fetch_outfit(row));
        let Some(&Command { unit, verb }) = current.filter(is_due) else { continue };
        let row = units.rows.admitted(unit);
        let (kind, mut sheet) = (units.identity[row].kind, units.condition(row).sheet);
        let old = max_health(cx, sheets, units, row, sheet);
        let (own, mut needs_sheet) = (units.individual(row), true);
        match verb {
            Verb::SetAttribute(id, value) => needs_sheet = own.set_base(model, id, value),
            Verb::Equip(item) => own.edit_outfit(|outfit| outfit.equip(model, kind, item)),
            Verb::Unequip(item) => own.edit_outfit(|outfit| outfit.unequip(model, kind, item)),
            _ => unreachable!("it is not due"),
        }
        if needs_sheet {
            own.bare = sheets.intern(cx.rules(), own.bare_key(kind));
            sheet = sheets.intern(cx.rules(), units.settle_buffs(row, cx.rules()));
            units.set_sheet(row, sheets, sheet);
        }
        let new = max_health(cx, sheets, units, row, sheet);
        if new != old {
            let health = &mut units.health[row].0;
            *health = health_after_max_change(model.rules.health_on_max_change, *health, old, new);
        }
    }
}

fn apply(
    cx: &Context,
    (world, index): (&mut World, &Index),
    commands: &[Command],
    directs: &mut Vec<Direct>,
    log: &mut Log,
) -> Result<(), Overrun> {
    let mut docket = occasions(cx, world, commands);
    if docket.occasions.is_empty() {
        return Ok(());
    }
    if docket.needs_judge(cx) {
        judging(cx, (world, index), &[], |judge| docket.judge(&judge))?;
    }
    let mut units = Actors::lock(world.units.exclusive());
    let site = (units.columns(), &world.sheets, &world.graves, &mut world.instances);
    let queues = (directs, &mut world.summons, &mut world.teleports);
    Dispatcher::anywhere(cx, cx.now, site, queues, log).play(&mut docket)
}

fn occasions(cx: &Context, world: &World, commands: &[Command]) -> Docket {
    let guard = Combatants::lock(&world.units);
    let (units, mut docket) = (guard.columns(), Docket::default());
    // Counted by target, so that what one unit is given changes no other's luck.
    let mut counts: FxHashMap<UnitId, u64> = FxHashMap::default();
    for &Command { unit: target, verb } in commands {
        let Verb::Apply { effects: list, source, amount } = verb else { continue };
        let (def, row) = (&cx.model.host_effects[list], units.rows.admitted(source));
        let by = Agent::root(source, units.identity[row].faction, units.condition[row].sheet);
        let nth = *counts.entry(target).and_modify(|count| *count += 1).or_default();
        docket.push(Occasion {
            effects: def.effects,
            parties: Parties { by, target, origin: Origin::Host(list) },
            moment: Moment::of(Dice::new(cx.model.seed, def.salt).at(cx.now, target).with(nth)),
            event: amount,
            here: None,
        });
    }
    docket
}

/// It leaves each as a death in the last commit would have, but tells no trigger.
fn despawn(cx: &Context, world: &mut World, commands: &[Command], log: &mut Log) {
    let leaving = commands.iter().filter(|it| matches!(it.verb, Verb::Despawn)).map(|it| it.unit);
    if leaving.clone().next().is_none() {
        return;
    }
    let (mut guard, mut spare) = (Recipients::lock(world.units.exclusive()), SpareLists::default());
    let mut units = guard.columns();
    for unit in leaving.clone() {
        let row = units.rows.admitted(unit);
        units.kill(row, &mut spare);
        for minion in world.minions.bound_to(unit) {
            let row = units.rows.of(minion).expect("a minion lives");
            units.timers(row).last_tick = Some(cx.now);
        }
        log.despawned.extend(cx.counting.then(|| units.identity[row].kind));
        log.records.extend(cx.logs(EventSet::DESPAWN).then_some(Record::Despawn { unit }));
    }
    drop(guard);
    world.bury(cx.model, leaving);
}
