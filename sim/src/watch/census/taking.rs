//! Counting a tick. Hits are not listed anywhere, and are inferred from the other outcomes.

use super::account::{Account, AccountId, Payer, Tally};
use super::charges::Charge;
use super::counts::Counts;
use super::population::Population;
use crate::model::BrainId;
use crate::rules::damage_sum::DamageSum;
use crate::rules::outcome::Outcome;
use crate::tick::Resolution;
use crate::tick::query::{Lane, Searched};
use crate::tick::resolve::{Resolved, Source};
use crate::tick::shared::context::Context;
use crate::tick::shared::log::Log;
use crate::world::instance::Instance;

const EFFECTS_PER_THREAD: usize = 1 << 15;

#[derive(Default)]
pub struct Census {
    pub tick: Tally,
    pub total: Tally,
    /// What was counted before the last change of tuning, whose ids were others.
    pub earlier: Vec<Charge>,
    pub population: Population,
    /// The slot in `tick` of each instance that searched.
    slots: Vec<AccountId>,
    /// One for each thread.
    shares: Vec<Tally>,
    by_brain: Vec<u64>,
}

impl Census {
    pub fn count_resolution(&mut self, cx: &Context, tick: Resolution) {
        self.tick.clear();
        self.slots.clear();
        for (shard, lane) in tick.world.instances.shards.iter().zip(tick.found.lanes) {
            self.count_searches(shard, lane);
        }
        let sole_slot = (self.tick.iter().len() == 1).then(AccountId::default);

        let blocks = tick.resolved;
        let effects = blocks.iter().map(|block| block.blows.len() + block.buffs.len()).sum();
        let workers = cx.workers.for_work(effects, EFFECTS_PER_THREAD);
        self.shares.resize_with(workers.threads().max(self.shares.len()), Tally::default);
        let (shares, slots) = (&mut self.shares[..workers.threads()], &self.slots[..]);
        shares.iter_mut().for_each(|share| share.copy_slots(&self.tick));
        workers.each_with(shares, blocks.iter(), |tally, block| {
            // Where one account is behind the whole block, no effect's source need be looked at.
            let sole_slot = sole_slot.filter(|_| block.parties.is_empty());
            BlockCount { tally, block, slots, sole_slot }.count(tick);
        });
        shares.iter().for_each(|share| self.tick.add(share));
        self.tick.infer_hits();
        self.population.count_resolution(tick);

        self.count_brains(cx, &tick.decided.thought, |counts| &mut counts.thinks);
        self.count_brains(cx, &tick.decided.steered, |counts| &mut counts.path_steps);
        for &(kind, cells) in &tick.decided.searched {
            self.tick.of(Account::root(Payer::Unit(kind))).cells_searched += cells;
        }
    }

    pub fn count_commit(&mut self, log: &Log) {
        log.fired
            .iter()
            .for_each(|parties| self.tick.of(Account::of_effect(parties)).triggers += 1);
        for &kind in &log.orphans {
            self.tick.of(Account::root(Payer::Lifetime(kind))).deaths += 1;
        }
        self.population.charge(log.orphans.iter().chain(&log.despawned), &mut self.tick);
        self.total.add(&self.tick);
    }

    fn count_searches(&mut self, shard: &[Instance], lane: &Lane) {
        let (leading, rest) = shard.split_at(lane.alike.0);
        if !leading.is_empty() {
            self.count_alike(leading, &[lane.alike.1]);
        }
        let mut each = lane.each.get(leading.len()..).unwrap_or_default();
        for alike in rest.chunk_by(Instance::is_charged_like) {
            self.count_alike(alike, each.split_off(..alike.len()).unwrap_or_default());
        }
    }

    #[inline(always)]
    fn count_alike(&mut self, instances: &[Instance], work: &[Searched]) {
        let mut slot = AccountId::default();
        if work.iter().any(|searched| searched.queries > 0) {
            slot =
                self.tick.slot(Account::new(Payer::Attack(instances[0].attack), &instances[0].by));
            let counts = self.tick.at(slot);
            for &Searched { queries, tested, candidates, duplicate, capped } in work {
                counts.queries += queries;
                counts.tested += tested;
                counts.candidates += candidates;
                counts.duplicate += duplicate;
                counts.capped += capped;
            }
        }
        self.slots.extend(std::iter::repeat_n(slot, instances.len()));
    }

    fn count_brains(
        &mut self,
        cx: &Context,
        brains: &[BrainId],
        count: fn(&mut Counts) -> &mut u64,
    ) {
        self.by_brain.resize(cx.model.brains.len(), 0);
        brains.iter().for_each(|brain| self.by_brain[usize::from(brain.0)] += 1);
        for (brain, times) in (0..).map(BrainId).zip(&mut self.by_brain).filter(|it| *it.1 > 0) {
            *count(self.tick.of(Account::root(Payer::Brain(brain)))) += std::mem::take(times);
        }
    }
}

struct BlockCount<'a> {
    tally: &'a mut Tally,
    block: &'a Resolved,
    /// By instance.
    slots: &'a [AccountId],
    sole_slot: Option<AccountId>,
}

impl BlockCount<'_> {
    fn count(&mut self, tick: Resolution) {
        let block = self.block;
        self.contacts();
        self.blows();
        self.buffs();
        let changes = block
            .dispels
            .iter()
            .map(|it| it.source)
            .chain(block.alterations.iter().map(|it| it.source));
        block
            .heals
            .iter()
            .map(|it| it.source)
            .chain(changes)
            .for_each(|it| self.counts(it).effects += 1);
        block.creations.iter().for_each(|it| {
            self.tally.of(Account::of_effect(&it.ready.direct.parties)).effects += 1
        });
        block
            .pulsed
            .iter()
            .for_each(|parties| self.tally.of(Account::of_effect(parties)).pulses += 1);
        for death in &block.wounds.deaths {
            let kind = || tick.world.sheets[death.parties.by.offense].key.kind;
            let account = match death.blow {
                Some(_) => Account::of_effect(&death.parties),
                None => Account::root(Payer::Lifetime(kind())),
            };
            self.tally.of(account).deaths += 1;
        }
    }

    fn contacts(&mut self) {
        for contact in self.block.contacts.iter().filter(|it| it.outcome != Outcome::Hit) {
            let counts = self.counts(Source::hit(contact.candidate.strike));
            *match contact.outcome {
                Outcome::Invulnerable => &mut counts.invulnerable,
                Outcome::Countered => &mut counts.countered,
                Outcome::Guarded => &mut counts.guarded,
                Outcome::Clashed => &mut counts.clashed,
                Outcome::Evaded => &mut counts.evaded,
                _ => unreachable!("`query` settles the earlier outcomes"),
            } += 1;
        }
    }

    fn blows(&mut self) {
        let (sole_slot, folded) = (self.sole_slot, &self.block.counts);
        if folded.folded_blows > 0 {
            // Only the blows of a tick with one attack's account are folded.
            let counts = self.tally.at(AccountId::default());
            counts.blows += folded.folded_blows;
            counts.damage += folded.folded_damage;
        }
        for blows in self.block.blows.chunks(if sole_slot.is_some() { usize::MAX } else { 1 }) {
            let counts = self.counts(blows[0].source);
            counts.blows += blows.len() as u64;
            counts.damage += DamageSum::sum(blows, |blow| blow.what.amount);
        }
    }

    /// An application is charged to the buff, which has the causes of whatever applied it.
    fn buffs(&mut self) {
        let slot = |source: Source| source.strike().map(|id| self.slots[id.0 as usize]);
        let is_alike = |a, b| self.sole_slot.is_some() || (slot(a).is_some() && slot(a) == slot(b));
        for run in
            self.block.buffs.chunk_by(|a, b| a.what == b.what && is_alike(a.source, b.source))
        {
            let applier = match slot(run[0].source) {
                Some(slot) => self.tally.account(slot),
                None => Account::of_effect(run[0].source.listed(&self.block.parties)),
            };
            self.tally.of(Account { payer: Payer::Buff(run[0].what), ..applier }).buffs +=
                run.len() as u64;
        }
    }

    #[inline]
    fn counts(&mut self, source: Source) -> &mut Counts {
        match source.strike() {
            Some(id) => self.tally.at(self.slots[id.0 as usize]),
            None => self.tally.of(Account::of_effect(source.listed(&self.block.parties))),
        }
    }
}
