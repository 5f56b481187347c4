//! What `resolve` worked out. Plain hits are not listed there, and are inferred from the rest.

use crate::rules::outcome::Outcome;
use crate::tick::resolve::{Blame, Resolved};
use crate::watch::tally::{Account, Counts, Damage, Payer, Slot, Tally};
use crate::world::instance::Instance;

pub(super) struct Clerk<'a> {
    pub tally: &'a mut Tally,
    pub instances: &'a [Instance],
    /// By instance.
    pub slots: &'a [Slot],
    pub sole_slot: Option<Slot>,
}

impl Clerk<'_> {
    pub fn block(&mut self, block: &Resolved) {
        // Where one account is behind the whole block, no deed's blame need be looked at.
        let sole_slot = self.sole_slot.filter(|_| block.parties.is_empty());
        self.contacts(block);
        self.blows(block, sole_slot);
        self.buffs(block, sole_slot);
        let heals = block.heals.iter().map(|deed| deed.blame);
        for blame in heals.chain(block.others.iter().map(|deed| deed.blame)) {
            self.counts(blame, block).effects += 1;
        }
        for errand in &block.errands {
            self.tally.of(Account::of_effect(&errand.parties, self.instances)).effects += 1;
        }
        block.pulsed.iter().for_each(|&account| self.tally.of(account).pulses += 1);
    }

    fn contacts(&mut self, block: &Resolved) {
        for contact in block.contacts.iter().filter(|contact| contact.outcome != Outcome::Hit) {
            let counts = self.tally.at(self.slots[contact.instance as usize]);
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

    fn blows(&mut self, block: &Resolved, sole_slot: Option<Slot>) {
        if let Some(slot) = sole_slot {
            let counts = self.tally.at(slot);
            counts.blows += block.blows.len() as u64;
            counts.damage += Damage::sum(&block.blows, |blow| blow.amount);
            return;
        }
        for blow in &block.blows {
            let counts = self.counts(blow.blame, block);
            counts.blows += 1;
            counts.damage += Damage::of(blow.amount);
        }
    }

    /// An application is charged to the buff, which has the causes of whatever applied it.
    fn buffs(&mut self, block: &Resolved, sole_slot: Option<Slot>) {
        let slot = |blame: Blame| blame.instance_number().map(|number| self.slots[number]);
        let is_alike = |a: Blame, b: Blame| slot(a).is_some() && slot(a) == slot(b);
        let runs = block.buffs.chunk_by(|a, b| {
            a.what == b.what && (sole_slot.is_some() || is_alike(a.blame, b.blame))
        });
        for run in runs {
            let applier = match slot(run[0].blame) {
                Some(slot) => self.tally.account(slot),
                None => Account::of_effect(run[0].blame.listed(&block.parties), self.instances),
            };
            let account = Account { payer: Payer::Buff(run[0].what), ..applier };
            self.tally.of(account).buffs += run.len() as u64;
        }
    }

    #[inline]
    fn counts(&mut self, blame: Blame, block: &Resolved) -> &mut Counts {
        match blame.instance_number() {
            Some(number) => self.tally.at(self.slots[number]),
            None => self.tally.of(Account::of_effect(blame.listed(&block.parties), self.instances)),
        }
    }
}
