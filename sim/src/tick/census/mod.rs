//! Charges each stage's work to accounts, from what the stage left behind. It runs only where a
//! census is asked for.

mod deeds;

use super::context::Context;
use super::log::Log;
use super::query::Lane;
use super::resolve::Resolved;
use super::think::Thinking;
use crate::watch::tally::{Account, Payer, Slot, Tally};
use crate::world::instance::Instance;
use deeds::Clerk;

const DEEDS_PER_THREAD: usize = 1 << 15;

#[derive(Default)]
pub struct Census {
    pub tick: Tally,
    pub total: Tally,
    /// The slot in `tick` of each instance that searched.
    instance_slots: Vec<Slot>,
    /// The slot of them all, where they have the same.
    sole_slot: Option<Slot>,
    /// One for each thread.
    shares: Vec<Tally>,
}

impl Census {
    pub fn after_query(&mut self, lanes: &mut [Lane], instances: usize) {
        self.tick.clear();
        self.instance_slots.resize(instances, Slot::default());
        for lane in lanes {
            lane.searches.settle(&mut self.tick, &mut self.instance_slots);
        }
        self.sole_slot = (self.tick.iter().len() == 1).then(Slot::default);
    }

    pub fn after_resolve(&mut self, cx: &Context, blocks: &[Resolved], instances: &[Instance]) {
        let deeds = blocks.iter().map(|block| block.blows.len() + block.buffs.len()).sum();
        let workers = cx.workers.for_work(deeds, DEEDS_PER_THREAD);
        self.shares.resize_with(workers.threads().max(self.shares.len()), Tally::default);
        let shares = &mut self.shares[..workers.threads()];
        shares.iter_mut().for_each(|share| share.copy_slots(&self.tick));
        let runs = blocks.chunks(blocks.len().div_ceil(shares.len()).max(1));
        let (slots, sole_slot) = (&self.instance_slots[..], self.sole_slot);
        workers.each(runs.zip(&mut *shares), |(blocks, tally)| {
            let mut clerk = Clerk { tally, instances, slots, sole_slot };
            blocks.iter().for_each(|block| clerk.block(block));
        });
        shares.iter().for_each(|share| self.tick.add(share));
        self.tick.infer_hits();
    }

    pub fn after_commit(&mut self, log: &mut Log, thinking: &mut Thinking) {
        for brain in thinking.steered.drain(..) {
            self.tick.of(Account::root(Payer::Brain(brain))).path_steps += 1;
        }
        for (brain, &count) in thinking.thinks.iter().filter(|(_, count)| **count > 0) {
            self.tick.of(Account::root(Payer::Brain(brain))).thinks += count;
        }
        log.killers.drain(..).for_each(|account| self.tick.of(account).deaths += 1);
        log.fired.drain(..).for_each(|account| self.tick.of(account).triggers += 1);
        self.total.add(&self.tick);
    }
}
