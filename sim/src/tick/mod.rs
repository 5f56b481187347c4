//! The tick: eight stages, one after the other.

pub mod act;
mod census;
mod commit;
pub mod context;
mod decide;
pub mod dispatch;
pub mod index;
pub mod limits;
pub mod log;
mod movement;
mod placing;
mod players;
pub mod probe;
pub mod query;
pub mod resolve;
pub mod scratch;
mod searches;
mod seeking;
mod sort;
pub mod spawn;
mod start;
mod think;
pub mod view;

use crate::api::observer::Stage;
use crate::world::World;
use context::Context;
use limits::Overrun;
use scratch::Scratch;

/// Sees each stage begin and end, and can change nothing.
pub trait Watcher {
    fn before(&mut self, _stage: Stage) {}
    fn after(&mut self, _stage: Stage, _cx: &Context, _world: &World, _scratch: &Scratch) {}
}

pub fn step(
    cx: &Context,
    world: &mut World,
    scratch: &mut Scratch,
    watcher: &mut dyn Watcher,
) -> Result<(), Overrun> {
    for stage in Stage::ALL {
        watcher.before(stage);
        match stage {
            Stage::Decide => decide::run(cx, world, scratch)?,
            Stage::Act => act::run(cx, world, scratch)?,
            Stage::Move => movement::run(cx, world, scratch)?,
            Stage::Index => index::run(cx, world, scratch),
            Stage::Query => query::run(cx, world, scratch)?,
            Stage::Sort => sort::run(cx, world, scratch),
            Stage::Resolve => resolve::run(cx, world, scratch)?,
            Stage::Commit => commit::run(cx, world, scratch)?,
        }
        if cx.counting {
            count(stage, cx, world, scratch);
        }
        watcher.after(stage, cx, world, scratch);
    }
    Ok(())
}

fn count(stage: Stage, cx: &Context, world: &World, scratch: &mut Scratch) {
    let (census, instances) = (&mut scratch.census, &world.instances.list);
    match stage {
        Stage::Query => census.after_query(&mut scratch.lanes, instances.len()),
        Stage::Resolve => census.after_resolve(cx, &scratch.resolved, instances),
        Stage::Commit => census.after_commit(&mut scratch.log, &mut scratch.thinking),
        _ => {}
    }
}
