//! The part of `decide` in which brains think.
//!
//! A brain writes only its own unit's intent and mind, and reads nobody else's, so every unit sees
//! the state at the start of the tick in whatever order they think.

mod find;
mod routes;
mod thinker;

use crate::base::ids::{Tick, UnitId};
use crate::base::prefetch::{ahead, fetch};
use crate::base::scan::offsets_where;
use crate::model::{Brain, BrainId};
use crate::spatial::Index;
use crate::tick::shared::context::Context;
use crate::tick::shared::limits::{Allowance, Overrun};
use crate::tick::shared::seeking::Seeker;
use crate::tick::shared::view::View;
use crate::world::World;
use crate::world::access::{Combatants, Minds};
use find::Lookout;
use routes::{Errand, Router};
use thinker::{Course, Thinker};

const THOUGHTS_PER_THREAD: usize = 256;

/// What the brains did on this tick.
#[derive(Default)]
pub struct Thoughts {
    /// The brain of each unit that thought, and of each that steered by a path.
    pub thought: Vec<BrainId>,
    pub steered: Vec<BrainId>,
}

#[derive(Default)]
pub struct Buffers {
    thoughts: Thoughts,
    desks: Vec<Desk>,
    router: Router,
}

/// One block's buffers and findings.
#[derive(Default)]
struct Desk {
    due: Vec<u16>,
    lookout: Lookout,
    thought: Vec<BrainId>,
    errands: Vec<Errand>,
}

pub fn run<'a>(
    cx: &Context,
    world: &mut World,
    index: &Index,
    Buffers { thoughts, desks, router }: &'a mut Buffers,
) -> Result<&'a Thoughts, Overrun> {
    let (rows, size) = (world.units.row_count(), cx.blocks.size());
    desks.resize_with(cx.blocks.count(rows), Desk::default);
    let units = world.units.exclusive();
    let (combatants, mut minds) = (Combatants::lock(&units), Minds::lock(units));
    let view = View::new(cx, combatants.columns(), &world.sheets);

    let allowance = Allowance::new(cx.model.limits.bystanders);
    let seeker = Seeker { view: &view, index, allowance: &allowance };
    let work = if cx.now == Tick(0) { rows / 32 } else { thoughts.thought.len().max(rows / 512) };
    let blocks = desks.iter_mut().zip(minds.columns().blocks(size)).enumerate();
    cx.workers.for_work(work, THOUGHTS_PER_THREAD).each(blocks, |(nth, (desk, minds))| {
        think_in(seeker, minds, nth * size, desk);
    });
    allowance.total(Overrun::Bystanders)?;

    thoughts.thought.clear();
    thoughts.steered.clear();
    desks.iter_mut().for_each(|desk| thoughts.thought.append(&mut desk.thought));
    if let Some(map) = &cx.model.world.map {
        let (errands, mut minds) =
            (desks.iter_mut().flat_map(|desk| desk.errands.drain(..)), minds.columns());
        for (row, heading) in router.route(map, errands, cx.workers) {
            minds.steer(row, heading);
            if let Some(Brain::Tree(id)) = cx.model.units[view.units.identity[row].kind].brain {
                thoughts.steered.push(id);
            }
        }
    }
    world.work.thinks += thoughts.thought.len() as u64;
    world.work.path_steps += thoughts.steered.len() as u64;
    Ok(thoughts)
}

fn think_in(seeker: Seeker, mut minds: Minds, first_row: usize, desk: &mut Desk) {
    let view = seeker.view;
    offsets_where(minds.next_thought, |next| next.0 <= view.now, &mut desk.due);
    for (coming, current) in ahead(&desk.due) {
        if let Some(&offset) = coming {
            fetch_unit(view, first_row + usize::from(offset));
            minds.fetch(offset.into());
        }
        let Some(&offset) = current else { continue };
        let (at, row) = (usize::from(offset), first_row + usize::from(offset));
        let identity = view.units.identity[row];
        let Some(Brain::Tree(id)) = view.model.units[identity.kind].brain else {
            minds.next_thought[at].0 = Tick::NEVER;
            continue;
        };
        let brain = &view.model.brains[id];
        let wait = ticks_to_turn(identity.id, brain.think, view.now);
        minds.next_thought[at].0 = view.now.after(if wait == 0 { brain.think } else { wait });
        if wait > 0 || view.units.condition[row].dead {
            continue;
        }
        let course = minds.think(at, |mind, intent| {
            Thinker::new(seeker, &mut desk.lookout, brain, row, intent).think(mind)
        });
        match course {
            Course::Same => {}
            Course::Straight(heading) => minds.steer(at, heading),
            Course::Around(errand) => desk.errands.push(errand),
        }
        desk.thought.push(id);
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

/// A unit thinks where the tick and its id leave the same remainder by the interval.
fn ticks_to_turn(id: UnitId, interval: u32, now: Tick) -> u32 {
    let (turn, phase) = (id.0 % interval, now.0 % interval);
    if turn >= phase { turn - phase } else { turn + interval - phase }
}
