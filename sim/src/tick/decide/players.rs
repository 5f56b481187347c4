//! The part of `decide` in which players' inputs reach their units.

use crate::model::{Brain, KeyId, Set, SpawnId};
use crate::rules::keys::Controls;
use crate::tick::shared::context::Context;
use crate::world::World;
use crate::world::access::{ActorMut, Actors};

/// Input for a unit that is dead, or has yet to spawn, does nothing.
pub fn obey(cx: &Context, world: &mut World, inputs: &[(SpawnId, Controls)]) {
    if inputs.is_empty() {
        return;
    }
    let mut guard = Actors::lock(world.units.exclusive());
    let mut units = guard.columns();
    for (entry, input) in inputs {
        if let Some(row) = world.named.get(entry).and_then(|&id| units.rows.of(id)) {
            // Its brain rests on this tick.
            units.next_thought[row] = cx.now.next().into();
            world.host.journeys.remove(&units.identity[row].id);
            control(cx, units.unit(row), *input);
        }
    }
}

fn control(cx: &Context, mut unit: ActorMut, input: Controls) {
    unit.walk(input.heading);
    unit.intent.aim = input.aim;
    let known: Set<KeyId> = cx.model.keys.iter().map(|(key, _)| key).collect();
    let (keys, down) = (&mut unit.extras.get_or_insert_default().keys, input.keys.within(known));
    for key in down.without(keys.held).iter() {
        keys.press(key, unit.facing.0, cx.now, cx.plan.key_memory);
    }
    keys.held = down;
    if cx.model.units[unit.identity.kind].brain == Some(Brain::Drift) {
        unit.facing.0 = input.heading.normalize_or(unit.facing.0);
    }
}
