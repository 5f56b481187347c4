//! Whom work is charged to, by id.

use super::counts::Counts;
use crate::model::{ActionId, AttackId, BrainId, BuffId, HostEffectsId, KindId, TriggerId};
use crate::rules::agent::{Agent, CauseId};
use crate::world::causes::Link;
use crate::world::{Origin, Parties};
use rustc_hash::FxHashMap;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Payer {
    Attack(AttackId),
    Buff(BuffId),
    Trigger(TriggerId),
    Brain(BrainId),
    Action(ActionId),
    Script,
    Host(HostEffectsId),
    Lifetime(KindId),
    Unit(KindId),
}

impl From<Link> for Payer {
    fn from(link: Link) -> Self {
        match link {
            Link::Attack(id) => Self::Attack(id),
            Link::Buff(id) => Self::Buff(id),
            Link::Trigger(id) => Self::Trigger(id),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Account {
    pub payer: Payer,
    /// It may end with the payer itself.
    pub cause: CauseId,
    pub depth: u16,
}

impl Account {
    #[inline]
    pub fn new(payer: Payer, by: &Agent) -> Self {
        Self { payer, cause: by.cause, depth: by.depth }
    }

    pub fn root(payer: Payer) -> Self {
        Self { payer, cause: CauseId::ROOT, depth: 0 }
    }

    pub fn of_effect(parties: &Parties) -> Self {
        let payer = match parties.origin {
            Origin::Hit(attack, _) | Origin::End(attack) => Payer::Attack(attack),
            Origin::Pulse(buff) | Origin::Apply(buff) | Origin::Expire(buff) => Payer::Buff(buff),
            Origin::Trigger(trigger) => Payer::Trigger(trigger),
            Origin::Window(action) => Payer::Action(action),
            Origin::Script => Payer::Script,
            Origin::Host(list) => Payer::Host(list),
        };
        Self::new(payer, &parties.by)
    }
}

/// An account's place in one [`Tally`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct AccountId(u32);

/// Counts by account. Their order means nothing.
#[derive(Clone, Default)]
pub struct Tally {
    slots: FxHashMap<Account, AccountId>,
    rows: Vec<(Account, Counts)>,
}

impl Tally {
    pub fn slot(&mut self, account: Account) -> AccountId {
        *self.slots.entry(account).or_insert_with(|| {
            self.rows.push((account, Counts::default()));
            AccountId(self.rows.len() as u32 - 1)
        })
    }

    #[inline]
    pub fn at(&mut self, slot: AccountId) -> &mut Counts {
        &mut self.rows[slot.0 as usize].1
    }

    #[inline]
    pub fn account(&self, slot: AccountId) -> Account {
        self.rows[slot.0 as usize].0
    }

    pub fn of(&mut self, account: Account) -> &mut Counts {
        let slot = self.slot(account);
        self.at(slot)
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = &(Account, Counts)> {
        self.rows.iter()
    }

    pub fn add(&mut self, other: &Self) {
        other.rows.iter().for_each(|(account, counts)| *self.of(*account) += counts);
    }

    pub fn clear(&mut self) {
        self.slots.clear();
        self.rows.clear();
    }

    /// Takes on `other`'s accounts in the same slots, with nothing counted.
    pub fn copy_slots(&mut self, other: &Self) {
        self.clear();
        for (account, _) in &other.rows {
            self.slot(*account);
        }
    }

    /// Calls every candidate a hit that has no other outcome.
    pub fn infer_hits(&mut self) {
        for (_, counts) in &mut self.rows {
            let Counts { duplicate, capped, invulnerable, countered, guarded, .. } = *counts;
            let stopped = duplicate + capped + invulnerable + countered + guarded;
            counts.hits = counts.candidates - stopped - counts.clashed - counts.evaded;
        }
    }
}
