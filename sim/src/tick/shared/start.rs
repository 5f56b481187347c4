//! Starting an action, for whatever reason.

use super::context::Context;
use crate::base::ids::Tick;
use crate::model::{ActionId, Turn};
use crate::rules::actor::Cooling;
use crate::rules::choice::cooled_after_use;
use crate::world::access::ActorMut;
use glam::Vec2;

#[inline]
pub fn start_action(cx: &Context, unit: &mut ActorMut, action: ActionId, frame: u32) {
    let def = &cx.model.actions[action];
    *unit.playing = unit.playing.followed_by(action, frame, cx.now);
    if unit.timers.frozen_until > cx.now {
        unit.timers.frozen_until = Tick(0);
    }
    // `act` works out a formula, once it sees the playing.
    if def.cooldown > 0 && def.cooldown_formula.is_none() {
        let cooling = Cooling::Action(action);
        let until = cooled_after_use(def, def.cooldown, unit.timers.cooled_at(cooling), cx.now);
        unit.timers.cool_until(cooling, until, cx.now);
    }
    if unit.extras.is_some() {
        let extras = unit.extras.get_or_insert_default();
        extras.opened.clear();
        extras.spent_on_frame = [None; 2];
        if !def.commands.is_empty() {
            extras.keys.presses.clear();
        }
    }
    let turned = match def.turn {
        Turn::None => None,
        Turn::Aim => unit.intent.aim.and_then(|aim| (aim - unit.position.0).try_normalize()),
        Turn::Walk => unit.intent.heading.try_normalize(),
        Turn::Around => Some(Vec2::ZERO - unit.facing.0),
    };
    if let Some(facing) = turned {
        unit.facing.0 = facing;
    }
}
