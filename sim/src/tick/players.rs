//! The part of `decide` in which players' inputs reach their units.

use super::context::Context;
use crate::api::input::Input;
use crate::model::{Brain, KeyId, Set, SpawnId};
use crate::world::World;
use crate::world::components::Wake;
use crate::world::units::UnitMut;

/// Input for a unit that is dead, or has yet to spawn, does nothing.
pub fn obey(cx: &Context, world: &mut World, inputs: &[(SpawnId, Input)]) {
    if inputs.is_empty() {
        return;
    }
    let mut guard = world.units.write();
    let mut units = guard.columns();
    for (entry, input) in inputs {
        if let Some(row) = world.named.get(entry).and_then(|&id| units.row_of(id)) {
            control(cx, units.unit(row), *input);
        }
    }
}

fn control(cx: &Context, unit: UnitMut, input: Input) {
    *unit.wake = Wake::AT_ONCE;
    // Its brain rests on this tick.
    unit.next_thought.0 = cx.now.next();
    (unit.intent.heading, unit.intent.aim) = (input.heading(), input.aim());
    let known: Set<KeyId> = cx.model.keys.iter().map(|(key, _)| key).collect();
    let (keys, down) = (&mut unit.extra.get_mut().keys, input.keys().within(known));
    for key in down.without(keys.held).iter() {
        keys.press(key, unit.facing.0, cx.now, cx.plan.key_memory);
    }
    keys.held = down;
    if cx.model.units[unit.identity.kind].brain == Some(Brain::Drift) {
        unit.facing.0 = input.heading().normalize_or(unit.facing.0);
    }
}
