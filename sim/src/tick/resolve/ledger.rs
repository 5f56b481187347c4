//! A copy of a block's pools, for one commit to work on.

use crate::base::prefetch::far_ahead;
use crate::model::{DamageTypeId, Model, PoolId};
use crate::rules::modifiers::at_most;
use crate::rules::pools::Pool;
use crate::tick::act::Payment;
use crate::tick::shared::view::View;
use crate::world::components::Identity;

#[derive(Default)]
pub struct Ledger {
    /// By row, and one more: where its entries begin.
    starts: Vec<u32>,
    /// A buffer for the offsets of the units that have pools.
    owners: Vec<u16>,
    /// Once it is closed, only those that changed.
    pub entries: Vec<Entry>,
}

pub struct Entry {
    pub offset: u16,
    /// Its place among the unit's pools.
    pub place: u8,
    pub id: PoolId,
    pub pool: Pool,
    pub has_lost: bool,
    pub has_gained: bool,
}

impl Entry {
    /// Returns how much there was to take.
    #[inline(always)]
    pub fn take(&mut self, amount: f64) -> f64 {
        let taken = at_most(amount, self.pool.amount);
        self.pool.amount -= taken;
        self.has_lost |= taken > 0.0;
        taken
    }
}

impl Ledger {
    pub fn clear(&mut self) {
        self.starts.clear();
        self.entries.clear();
    }

    /// For the units from this row on.
    pub fn open(&mut self, view: &View, first: usize, identities: &[Identity]) {
        self.clear();
        let (model, units) = (view.model, &view.units);
        // Those with pools are listed without a branch, which the CPU could not guess.
        self.owners.resize(identities.len(), 0);
        let (mut end, mut count) = (0, 0);
        self.starts.extend((0..).zip(identities).map(|(offset, identity)| {
            let pools = model.units[identity.kind].pools.len() as u32;
            self.owners[count] = offset;
            count += usize::from(pools > 0);
            end += pools;
            end - pools
        }));
        self.starts.push(end);
        for [far, _, current] in far_ahead(&self.owners[..count]) {
            far.inspect(|&&offset| units.pools.fetch(first + usize::from(offset)));
            let Some(&offset) = current else { continue };
            let ids = &model.units[identities[usize::from(offset)].kind].pools;
            let own = ids.iter().zip(&units.pools[first + usize::from(offset)].0);
            for (place, (&id, &pool)) in (0..).zip(own) {
                self.entries.push(Entry {
                    offset,
                    place,
                    id,
                    pool,
                    has_lost: false,
                    has_gained: false,
                });
            }
        }
    }

    #[inline(always)]
    pub fn of(&mut self, offset: u16) -> &mut [Entry] {
        let at = usize::from(offset);
        match self.starts.get(at..at + 2) {
            Some(&[first, end]) => &mut self.entries[first as usize..end as usize],
            _ => &mut [],
        }
    }

    /// Takes a cost from its pool, as far as that goes, and returns what was paid.
    pub fn pay(&mut self, offset: u16, payment: &Payment) -> f64 {
        let entry = self.of(offset).iter_mut().find(|entry| Some(entry.id) == payment.pool);
        entry.map_or(0.0, |entry| entry.take(payment.amount))
    }

    /// Returns what is left of the blow.
    #[inline(always)]
    pub fn absorb(
        &mut self,
        model: &Model,
        offset: u16,
        kind: DamageTypeId,
        mut damage: f64,
    ) -> f64 {
        for entry in self.of(offset) {
            if model.pools[entry.id].absorbs.contains(kind) {
                damage -= entry.take(damage);
            }
        }
        damage
    }
}
