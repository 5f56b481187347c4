//! `index`: rows change places, and the spatial index is built over them.
//!
//! Rows move nowhere else, so the index stays good until the next tick's `index` stage.

use super::context::Context;
use super::scratch::Scratch;
use crate::world::World;
use crate::world::components::Position;
use bytemuck::TransparentWrapper;

pub fn run(cx: &Context, world: &mut World, scratch: &mut Scratch) {
    world.units.remove_corpses();
    scratch.order.keep_up(&mut world.units);
    rebuild(cx, world, scratch);
}

pub fn rebuild(cx: &Context, world: &World, scratch: &mut Scratch) {
    let guard = world.units.read();
    let units = guard.columns();
    scratch.index.rebuild(Position::peel_slice(units.position), units.footprint, cx.workers);
    scratch.index_is_current = true;
}
