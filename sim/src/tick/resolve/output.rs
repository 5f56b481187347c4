//! What `resolve` leaves for `commit`, for one block of targets.

use crate::base::ids::UnitId;
use crate::base::prefetch::fetch;
use crate::model::{BuffId, DamageTypeId, EffectId};
use crate::rules::agent::Agent;
use crate::rules::damage::{Factors, Mitigated};
use crate::rules::outcome::Outcome;
use crate::tick::query::Strike;
use crate::watch::tally::Account;
use crate::world::instance::Instance;
use crate::world::{Direct, Origin, Parties};

/// Each list is in commit order for any one target.
#[derive(Default)]
#[repr(align(128))]
pub struct Resolved {
    /// The script, window and trigger effects on this block's rows.
    pub(super) inbox: Vec<(u16, Direct)>,
    /// Only those that commit has something to do for.
    pub contacts: Vec<Contact>,
    pub blows: Vec<Deed<Harm>>,
    pub heals: Vec<Deed<()>>,
    pub buffs: Vec<Deed<BuffId>>,
    /// Dispels, pushes, requests, opened cancels and energy.
    pub others: Vec<Deed<EffectId>>,
    /// Launches and summonses.
    pub errands: Vec<Direct>,
    pub steals: Vec<Steal>,
    /// Rows with a buff that pulses or ends.
    pub due: Vec<u16>,
    pub(super) crossing: Vec<Crossing>,
    pub parties: Vec<Parties>,
    pub hits: u64,
    pub pulses: u64,
    /// Each pulse, kept for the census.
    pub pulsed: Vec<Account>,
    /// Kept while explaining.
    pub workings: Vec<Working>,
    /// Kept while explaining.
    pub attempts: Vec<Attempt>,
}

#[derive(Clone, Copy, Debug)]
pub struct Contact {
    pub instance: u32,
    pub offset: u16,
    pub hurtbox: u8,
    pub outcome: Outcome,
    pub crit: bool,
    /// The damage that it does to its target.
    pub damage: f64,
}

/// Something to be done to the unit at `offset`.
#[derive(Clone, Copy, Debug)]
pub struct Deed<What> {
    pub amount: f64,
    pub blame: Blame,
    pub offset: u16,
    pub what: What,
}

#[derive(Clone, Copy, Debug)]
pub struct Harm {
    pub damage_type: DamageTypeId,
    /// The source steals life from the health that it removes.
    pub steals: bool,
}

/// Names a deed's parties in four bytes: an instance that hit this very unit, or a listed entry.
#[derive(Clone, Copy, Debug)]
pub struct Blame(u32);

impl Blame {
    const LISTED: u32 = 1 << 31;

    pub fn instance(number: u32) -> Self {
        Self(number)
    }

    #[inline(always)]
    pub fn fetch(self, strikes: &[Strike]) {
        fetch(strikes, (self.0 & !Self::LISTED) as usize);
    }

    /// The source alone, from the table that is small enough to stay in the cache.
    #[inline]
    pub fn agent(self, listed: &[Parties], strikes: &[Strike]) -> Agent {
        match self.0.checked_sub(Self::LISTED) {
            Some(entry) => listed[entry as usize].by,
            None => strikes[self.0 as usize].by,
        }
    }

    #[inline]
    pub fn instance_number(self) -> Option<usize> {
        (self.0 < Self::LISTED).then_some(self.0 as usize)
    }

    /// For one that has no [`Self::instance_number`].
    pub fn listed(self, listed: &[Parties]) -> &Parties {
        &listed[(self.0 - Self::LISTED) as usize]
    }

    /// `unit` is the one that the deed is done to.
    #[inline]
    pub fn parties(self, listed: &[Parties], instances: &[Instance], unit: UnitId) -> Parties {
        match self.0.checked_sub(Self::LISTED) {
            Some(entry) => listed[entry as usize],
            None => Parties {
                by: instances[self.0 as usize].by,
                target: unit,
                origin: Origin::Hit(self.0),
            },
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Steal {
    pub thief: UnitId,
    pub victim: UnitId,
    pub amount: f64,
}

/// An effect of a hit or a pulse on its own source.
pub(super) struct Crossing {
    pub direct: Direct,
    pub stacks: u16,
}

/// The arithmetic of one blow.
#[derive(Clone, Copy, Debug)]
pub struct Working {
    pub parties: Parties,
    pub recipient: UnitId,
    pub damage_type: DamageTypeId,
    pub base: f64,
    /// Absent where the source's modifiers do not apply.
    pub modified: Option<f64>,
    pub factors: Factors,
    pub raw: f64,
    pub mitigated: Mitigated,
}

/// An effect that was dropped, or that was dealt apart from a hit's own target.
pub struct Attempt {
    pub direct: Direct,
    pub fate: Fate,
}

pub enum Fate {
    Dealt(Vec<Working>),
    /// Its `chance` failed.
    Unlucky,
    /// A guard let only damage through.
    Guarded,
    /// Its recipient is invulnerable to it.
    Warded,
}

impl Resolved {
    pub(super) fn clear(&mut self) {
        self.inbox.clear();
        self.contacts.clear();
        self.blows.clear();
        self.heals.clear();
        self.buffs.clear();
        self.others.clear();
        self.errands.clear();
        self.steals.clear();
        self.crossing.clear();
        self.parties.clear();
        self.workings.clear();
        self.attempts.clear();
        self.pulsed.clear();
        (self.hits, self.pulses) = (0, 0);
    }

    pub(super) fn list(&mut self, parties: Parties) -> Blame {
        self.parties.push(parties);
        Blame(Blame::LISTED + self.parties.len() as u32 - 1)
    }

    pub(super) fn event_count(&self) -> u64 {
        let deeds = self.blows.len() + self.heals.len() + self.buffs.len() + self.others.len();
        (deeds + self.errands.len() + self.crossing.len()) as u64
    }

    /// Sorts in the deeds that came from other blocks. The sort is stable, and they came last.
    pub(super) fn restore_order(&mut self, instances: &[Instance]) {
        fn sort<What>(deeds: &mut [Deed<What>], listed: &[Parties], instances: &[Instance]) {
            let place =
                |deed: &Deed<What>| match deed.blame.parties(listed, instances, UnitId(0)).origin {
                    Origin::Hit(number) => (0, Some(instances[number as usize].key())),
                    Origin::Pulse(_) => (1, None),
                    _ => (2, None),
                };
            deeds.sort_by(|a, b| a.offset.cmp(&b.offset).then_with(|| place(a).cmp(&place(b))));
        }
        sort(&mut self.blows, &self.parties, instances);
        sort(&mut self.heals, &self.parties, instances);
        sort(&mut self.buffs, &self.parties, instances);
        sort(&mut self.others, &self.parties, instances);
    }
}
