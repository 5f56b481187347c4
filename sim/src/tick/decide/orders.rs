//! A host's orders: where a unit is to be, and what it is to do.

use crate::base::prefetch::ahead;
use crate::model::{Brain, Model, Set};
use crate::spatial::direction;
use crate::tick::shared::context::Context;
use crate::world::access::{ActorMut, Actors, Minds};
use crate::world::command::{Command, Verb};
use crate::world::host::Journey;
use crate::world::{Teleport, World};
use glam::Vec2;

pub fn give(cx: &Context, world: &mut World, commands: &[Command]) {
    let World { units, teleports, host, .. } = world;
    let mut guard = Actors::lock(units.exclusive());
    let mut actors = guard.columns();
    for (coming, current) in ahead(commands) {
        coming.and_then(|it| actors.rows.of(it.unit)).inspect(|&row| actors.fetch(row));
        let Some(&Command { unit: id, verb }) = current else { continue };
        let row = actors.rows.admitted(id);
        match verb {
            Verb::Place(to) => {
                teleports.push(Teleport { unit: id, source: id, to });
                continue;
            }
            Verb::Target(target) => {
                actors.unit(row).extras.get_or_insert_default().target = target;
                continue;
            }
            Verb::Walk(way) => {
                host.journeys.remove(&id);
                walk(cx.model, &mut actors.unit(row), way.clamp_length_max(1.0));
            }
            Verb::GoTo { point, within } => {
                let point = nearest_place(cx.model, point);
                // A host may repeat its order on every tick, and the way is then known.
                let known = host.journeys.get(&id).filter(|journey| journey.point == point);
                let waypoint = known.and_then(|journey| journey.waypoint);
                host.journeys.insert(id, Journey { point, within, waypoint });
            }
            Verb::Face(degrees) => actors.unit(row).facing.0 = direction(degrees),
            Verb::Aim(point) => actors.unit(row).intent.aim = point,
            Verb::Action(action) => actors.unit(row).intent.request(action, false),
            Verb::Hold(key) => {
                let mut unit = actors.unit(row);
                let keys = &mut unit.extras.get_or_insert_default().keys;
                if !keys.held.contains(key) {
                    keys.press(key, unit.facing.0, cx.now, cx.plan.key_memory);
                }
                keys.held |= Set::of(key);
            }
            Verb::Release(key) => {
                let mut unit = actors.unit(row);
                let keys = &mut unit.extras.get_or_insert_default().keys;
                keys.held = keys.held.without(Set::of(key));
            }
            Verb::Spawn { .. }
            | Verb::Despawn
            | Verb::Apply { .. }
            | Verb::SetAttribute(..)
            | Verb::Equip(_)
            | Verb::Unequip(_) => continue,
        }
        if let Some(Brain::Tree(_)) = cx.model.units[actors.identity[row].kind].brain {
            // Its brain rests on this tick.
            actors.next_thought[row] = cx.now.next().into();
        }
    }
    drop(guard);
    let mut guard = Minds::lock(units.exclusive());
    let mut minds = guard.columns();
    for command in commands {
        if let Verb::Target(target) = command.verb {
            minds.think(minds.rows.admitted(command.unit), |mind, _| mind.target = target);
        }
    }
}

fn walk(model: &Model, unit: &mut ActorMut, heading: Vec2) {
    unit.walk(heading);
    if model.units[unit.identity.kind].brain == Some(Brain::Drift) {
        unit.facing.0 = heading.normalize_or(unit.facing.0);
    }
}

/// Where a unit's center can be.
pub fn nearest_place(model: &Model, point: Vec2) -> Vec2 {
    let point = model.world.bounds.map_or(point, |bounds| point.clamp(bounds.min, bounds.max));
    model.world.map.as_ref().and_then(|map| map.nearest_open(point)).unwrap_or(point)
}
