//! The tick: eight stages, one after the other. Each is given what it reads, what it writes, and its
//! own buffers, and hands on what it found.

pub mod act;
pub mod commit;
pub mod decide;
pub mod index;
pub mod movement;
pub mod query;
pub mod resolve;
pub mod shared;
pub mod sort;

use crate::model::SpawnId;
use crate::rules::keys::Controls;
use crate::rules::plan::Rules;
use crate::spatial::{Index, IndexConfig};
use crate::world::{Direct, World};
use shared::context::Context;
use shared::limits::Overrun;
use shared::log::Log;
use shared::stage::Stage;

/// Each stage's working memory, kept from tick to tick. None of it is state.
pub struct Buffers {
    /// What the players give their units on the coming tick.
    pub controls: Vec<(SpawnId, Controls)>,
    pub log: Log,
    pub decide: decide::Buffers,
    act: act::Buffers,
    movement: movement::Buffers,
    pub index: index::Indexer,
    query: query::Buffers,
    sort: sort::Buffers,
    resolve: resolve::Buffers,
    commit: commit::Buffers,
}

impl Buffers {
    pub fn new((model, plan): Rules, index: IndexConfig) -> Self {
        Self {
            controls: Vec::new(),
            log: Log::default(),
            decide: decide::Buffers::new((model, plan)),
            act: act::Buffers::default(),
            movement: movement::Buffers::new(model, index.simd),
            index: index::Indexer::new(plan, index),
            query: query::Buffers::default(),
            sort: sort::Buffers::default(),
            resolve: resolve::Buffers::default(),
            commit: commit::Buffers::default(),
        }
    }
}

/// A tick that is worked out, and not yet committed.
#[derive(Clone, Copy)]
pub struct Resolution<'a> {
    pub world: &'a World,
    pub index: &'a Index,
    pub decided: &'a decide::Thoughts,
    pub acted: &'a [act::Acted],
    pub directs: &'a [Direct],
    pub found: query::Found<'a>,
    pub resolved: &'a [resolve::Resolved],
    pub log: &'a Log,
}

/// Sees a tick go by, and can change nothing.
pub trait Watcher {
    fn before(&mut self, _stage: Stage) {}
    fn after(&mut self, _stage: Stage) {}
    /// Called within `decide`, once units have spawned and before brains think.
    fn spawned(&mut self, _cx: &Context, _world: &World, _index: &Index) {}
    /// Called as the last part of `resolve`.
    fn resolved(&mut self, _cx: &Context, _tick: Resolution) {}
    /// Called as the last part of `commit`.
    fn committed(&mut self, _cx: &Context, _world: &World, _log: &Log) {}
}

pub fn step(
    cx: &Context,
    world: &mut World,
    buffers: &mut Buffers,
    watcher: &mut dyn Watcher,
) -> Result<(), Overrun> {
    macro_rules! stage {
        ($stage:ident, $work:expr) => {{
            let stage = Stage::$stage;
            watcher.before(stage);
            let output = $work;
            watcher.after(stage);
            output
        }};
    }
    let Buffers { controls, log, index: indexer, .. } = buffers;
    let (directs, decided) = stage!(Decide, {
        let spawned = |world: &World, index: &Index| watcher.spawned(cx, world, index);
        decide::run(cx, world, indexer, controls, log, &mut buffers.decide, spawned)?
    });
    let acted =
        stage!(Act, act::run(cx, (world, indexer.index()), directs, log, &mut buffers.act)?);
    let moved =
        stage!(Move, movement::run(cx, world, indexer.index(), log, &mut buffers.movement)?);
    let index = stage!(Index, index::run(cx, &mut world.units, indexer));
    let found = stage!(Query, query::run(cx, world, index, &mut buffers.query)?);
    let candidates = stage!(Sort, sort::run(cx, world, found, &mut buffers.sort));
    let verdicts = stage!(Resolve, {
        let verdicts =
            resolve::run(cx, (world, index), candidates, directs, acted, &mut buffers.resolve)?;
        let resolved = verdicts.blocks;
        watcher.resolved(
            cx,
            Resolution { world, index, decided, acted, directs, found, resolved, log },
        );
        verdicts
    });
    stage!(Commit, {
        commit::run(cx, (world, index), moved, verdicts, log, &mut buffers.commit)?;
        watcher.committed(cx, world, log);
    });
    Ok(())
}
