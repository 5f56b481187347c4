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
    order_wide_instances(world, scratch);
    rebuild(cx, world, scratch);
}

/// Instances that each meet many units are worth querying in spatial order.
fn order_wide_instances(world: &mut World, scratch: &mut Scratch) {
    const WIDE: u64 = 12;
    let overlaps = world.work.candidates.saturating_sub(scratch.candidates_before);
    scratch.candidates_before = world.work.candidates;
    if overlaps > WIDE * world.instances.list.len() as u64 {
        world.instances.list.sort_by_cached_key(|instance| scratch.order.key(instance.position));
    }
}

pub fn rebuild(cx: &Context, world: &World, scratch: &mut Scratch) {
    let guard = world.units.read();
    let units = guard.columns();
    scratch.index.rebuild(Position::peel_slice(units.position), units.footprint, cx.workers);
    scratch.index_is_current = true;
}
