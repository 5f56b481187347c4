//! The part of `decide` in which brains think.
//!
//! A brain writes only its own unit's intent and mind, and reads nobody else's, so every unit sees
//! the state at the start of the tick in whatever order they think.

mod fields;
mod find;
mod fitness;
mod journeys;
mod rehearsal;
mod routes;
mod thinker;

pub use find::Objection;
pub use rehearsal::{Finding, Note, Rehearsal, Visit, Why, rehearse};

use crate::base::ids::Tick;
use crate::base::prefetch::{ahead, fetch};
use crate::base::scan::due_by;
use crate::model::{Brain, BrainId, KindId};
use crate::rules::plan::Rules;
use crate::rules::steering::{Goal, Leg};
use crate::spatial::Index;
use crate::tick::shared::context::Context;
use crate::tick::shared::limits::{Allowance, Overrun};
use crate::tick::shared::log::Log;
use crate::tick::shared::seeking::Seeker;
use crate::tick::shared::shortlists::Shortlists;
use crate::tick::shared::view::View;
use crate::world::World;
use crate::world::access::{Combatants, Minds};
use find::{SearchBuffers, shortlists_for};
use glam::Vec2;
use routes::{PathRequest, Router};
use thinker::{Course, Thinker, ticks_to_turn};

const THOUGHTS_PER_THREAD: usize = 256;

/// What the brains did on this tick.
#[derive(Default)]
pub struct Thoughts {
    /// The brain of each unit that thought, and of each that steered by a path.
    pub thought: Vec<BrainId>,
    pub steered: Vec<BrainId>,
    /// The cells that those paths took to find.
    pub searched: Vec<(KindId, u64)>,
}

pub struct Buffers {
    thoughts: Thoughts,
    blocks: Vec<BlockBuffers>,
    router: Router,
    shortlists: Shortlists,
}

impl Buffers {
    pub fn new(rules: Rules) -> Self {
        let shortlists = shortlists_for(rules);
        Self { thoughts: <_>::default(), blocks: Vec::new(), router: <_>::default(), shortlists }
    }
}

/// One block's buffers and findings.
#[derive(Default)]
struct BlockBuffers {
    due: Vec<u16>,
    search: SearchBuffers,
    thought: Vec<BrainId>,
    requests: Vec<PathRequest>,
}

pub fn run<'a>(
    cx: &Context,
    world: &mut World,
    index: &Index,
    log: &mut Log,
    Buffers { thoughts, blocks, router, shortlists }: &'a mut Buffers,
) -> Result<&'a Thoughts, Overrun> {
    thoughts.searched.clear();
    if !world.host.journeys.is_empty() {
        journeys::run(cx, world, router);
        thoughts.searched.extend(router.searched());
    }
    let (rows, size) = (world.units.row_count(), cx.blocks.size());
    blocks.resize_with(cx.blocks.count(rows), BlockBuffers::default);
    let units = world.units.exclusive();
    let (combatants, mut minds) = (Combatants::lock(&units), Minds::lock(units));
    let view = View::of(cx, combatants.columns(), &world.sheets, &world.graves);

    let allowance = Allowance::new(cx.model.limits.bystanders);
    shortlists.clear();
    let seeker = Seeker { view: &view, index, shortlists, allowance: &allowance };
    let work = if cx.now == Tick(0) { rows / 32 } else { thoughts.thought.len().max(rows / 512) };
    let tasks = blocks.iter_mut().zip(minds.columns().blocks(size)).enumerate();
    cx.workers.for_work(work, THOUGHTS_PER_THREAD).each(tasks, |(nth, (block, minds))| {
        think_in(seeker, minds, nth * size, block);
    });
    allowance.total(Overrun::Bystanders)?;

    thoughts.thought.clear();
    thoughts.steered.clear();
    blocks.iter_mut().for_each(|block| thoughts.thought.append(&mut block.thought));
    blocks.iter_mut().for_each(|block| log.records.append(&mut block.search.refusals));
    if let Some(map) = &cx.model.world.map {
        let (requests, mut minds) =
            (blocks.iter_mut().flat_map(|block| block.requests.drain(..)), minds.columns());
        for (row, heading, waypoint) in router.route(map, requests, &mut world.extents, cx.workers)
        {
            minds.steer(row, heading);
            if cx.plan.has_walkers {
                minds.walker[row].leg = Leg::Via(waypoint);
            }
            if let Some(Brain::Tree(id)) = cx.model.units[view.units.identity[row].kind].brain {
                thoughts.steered.push(id);
            }
        }
    }
    thoughts.searched.extend(router.searched());
    world.work.cells_searched += thoughts.searched.iter().map(|it| it.1).sum::<u64>();
    world.work.thinks += thoughts.thought.len() as u64;
    world.work.path_steps += thoughts.steered.len() as u64;
    Ok(thoughts)
}

fn think_in(seeker: Seeker, mut minds: Minds, first_row: usize, block: &mut BlockBuffers) {
    let (view, is_live) = (seeker.view, seeker.view.plan.has_walkers);
    due_by(view.level, minds.next_thought, view.now, &mut block.due);
    for (coming, current) in ahead(&block.due) {
        if let Some(&offset) = coming {
            fetch_unit(view, first_row + usize::from(offset));
            minds.fetch(offset.into());
            if is_live {
                minds.walker.shared().fetch(offset.into());
            }
        }
        let Some(&offset) = current else { continue };
        let (at, row) = (usize::from(offset), first_row + usize::from(offset));
        let identity = view.units.identity[row];
        let Some(Brain::Tree(id)) = view.model.units[identity.kind].brain else {
            minds.next_thought[at] = Tick::NEVER.into();
            continue;
        };
        let brain = &view.model.brains[id];
        let wait = ticks_to_turn(identity.id, brain.think, view.now);
        minds.next_thought[at] =
            (view.now.after(if wait == 0 { brain.think } else { wait })).into();
        let walker = is_live.then(|| &minds.walker[at]);
        let unfinished = walker.filter(|it| it.leg == Leg::Done).map(|it| (it.goal, it.pace));
        if wait > 0 && unfinished.is_none() || view.units.condition[row].dead {
            continue;
        }
        let (course, goal) = minds.think(at, |mind, intent| {
            let stands = intent.heading == Vec2::ZERO;
            let mut thinker = Thinker::new(seeker, &mut block.search, brain, row, intent);
            if wait == 0 {
                thinker.think(mind);
                block.thought.push(id);
            }
            unfinished.inspect(|&(goal, pace)| thinker.walk_on(goal, pace));
            // A goal that was reached holds only until the next thought.
            (thinker.course, thinker.goal.or(stands.then_some((Goal::None, 0.0))))
        });
        if let Some((goal, pace)) = goal.filter(|_| is_live) {
            minds.walker[at].set_goal(goal, pace);
        }
        match course {
            Course::Same => {}
            Course::Straight(heading) => minds.steer(at, heading),
            Course::Around(request) => block.requests.push(request),
        }
    }
}

/// Asks for what nearly every thought reads of its own unit.
#[inline(always)]
fn fetch_unit(view: &View, row: usize) {
    fetch(view.units.identity, row);
    fetch(view.units.position, row);
    fetch(view.units.condition, row);
    fetch(view.units.playing, row);
    view.units.timers.fetch(row);
}
