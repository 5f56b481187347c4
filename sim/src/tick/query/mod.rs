//! `query`: in parallel over instances, and read-only, attack boxes against hurtboxes give candidates.
//!
//! It settles `filtered`, `duplicate` and `capped`, and hands on the rest as runs of touches.

mod narrow;
mod output;
mod screen;
mod search;

pub use output::{Found, Lane, Run, Searched, Strike, Strikes};
pub use screen::{CapBuffers, Screen};

use super::shared::context::Context;
use super::shared::limits::{Allowance, Overrun};
use super::shared::view::View;
use crate::spatial::Index;
use crate::world::World;
use crate::world::access::Combatants;
use search::{Searcher, ThreadBuffers, strike_of};

const INSTANCES_PER_THREAD: usize = 1024;

#[derive(Default)]
pub struct Buffers {
    lanes: Vec<Lane>,
    strikes: Vec<Strike>,
    odd_bodies: narrow::OddBodies,
    threads: Vec<ThreadBuffers>,
}

pub fn run<'a>(
    cx: &Context,
    world: &World,
    index: &Index,
    Buffers { lanes, strikes, odd_bodies, threads }: &'a mut Buffers,
) -> Result<Found<'a>, Overrun> {
    let units = Combatants::lock(&world.units);
    let view = &View::new(cx, units.columns(), world);
    let (shards, count) = (&world.instances.shards, world.instances.len());
    // A few wide instances can be as much work as many small ones.
    let last_found: u64 = lanes.iter().map(|lane| lane.total.candidates).sum();
    let workers = cx.workers.for_work(count.max(last_found as usize / 8), INSTANCES_PER_THREAD);
    lanes.resize_with(shards.len(), Lane::default);
    threads.resize_with(threads.len().max(workers.threads()), ThreadBuffers::default);
    if let Some(any) = world.instances.iter().next().filter(|_| strikes.len() < count) {
        strikes.resize(count, strike_of(view, any, (0, 0)));
    }

    odd_bodies.survey(cx, view);

    let limits = [cx.model.limits.candidates, cx.model.limits.bystanders].map(Allowance::new);
    let (mut rest, mut next) = (&mut strikes[..], 0);
    let tasks = (0..).zip(shards.iter().zip(&mut *lanes)).map(|(number, (shard, lane))| {
        let strikes = rest.split_off_mut(..shard.len()).expect("one for each instance");
        next += shard.len() as u32;
        Searcher {
            cx,
            view,
            odd_bodies,
            number,
            shard,
            strikes,
            first_strike: next - shard.len() as u32,
            lane,
        }
    });
    workers.each_with(threads, tasks, |buffers, searcher| searcher.run(index, buffers, &limits));
    let [candidates, bystanders] = limits;
    candidates.total(Overrun::Candidates)?;
    bystanders.total(Overrun::Bystanders)?;
    Ok(Found { lanes, strikes: Strikes(&strikes[..count]) })
}
