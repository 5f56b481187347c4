//! Blows wait here in columns, and go through mitigation together.

use super::output::{Blow, Pending};
use crate::base::simd::dispatch;
use crate::model::RuleChoices;
use crate::rules::damage::mitigate;
use crate::rules::sheet::Protection;
use fearless_simd::Level;

/// So many stay in the nearest cache.
pub const BATCH: usize = 128;

#[repr(C, align(64))]
pub struct BlowBatch {
    /// Raw at first, and then what is taken.
    pub amount: [f64; BATCH],
    armor: [f64; BATCH],
    unresisted: [f64; BATCH],
    damage_taken: [f64; BATCH],
    /// How many of a list's last blows are here, and have no amount there yet.
    pub waiting: usize,
}

impl Default for BlowBatch {
    fn default() -> Self {
        let zeros = [0.0; BATCH];
        Self { amount: zeros, armor: zeros, unresisted: zeros, damage_taken: zeros, waiting: 0 }
    }
}

impl BlowBatch {
    #[inline(always)]
    pub fn set(&mut self, at: usize, raw: f64, protection: Protection) {
        self.amount[at] = raw;
        Protection {
            armor: self.armor[at],
            unresisted: self.unresisted[at],
            damage_taken: self.damage_taken[at],
        } = protection;
    }

    #[inline(always)]
    pub fn protection(&self, at: usize) -> Protection {
        let (armor, unresisted) = (self.armor[at], self.unresisted[at]);
        Protection { armor, unresisted, damage_taken: self.damage_taken[at] }
    }

    /// Mitigates the first so many. Whether each does some damage.
    #[inline(never)]
    pub fn mitigate(&mut self, level: Level, rules: &RuleChoices, count: usize) -> bool {
        dispatch!(level, _ => self.mitigate_each(rules, count))
    }

    #[inline(always)]
    fn mitigate_each(&mut self, rules: &RuleChoices, count: usize) -> bool {
        let mut harmless = 0u64;
        for at in 0..count.min(BATCH) {
            self.amount[at] = mitigate(rules, self.protection(at), self.amount[at]).taken;
            harmless |= if self.amount[at] > 0.0 { 0 } else { 1 };
        }
        harmless == 0
    }

    /// Gives those that wait their amounts.
    pub fn flush(&mut self, level: Level, rules: &RuleChoices, list: &mut Vec<Pending<Blow>>) {
        let (count, first) = (self.waiting, list.len() - std::mem::take(&mut self.waiting));
        let all_harm = self.mitigate(level, rules, count);
        list[first..]
            .iter_mut()
            .zip(&self.amount)
            .for_each(|(blow, &amount)| blow.what.amount = amount);
        if !all_harm {
            drop_harmless(list, first);
        }
    }
}

pub fn drop_harmless(list: &mut Vec<Pending<Blow>>, first: usize) {
    let (blows, mut kept) = (&mut list[first..], 0);
    for at in 0..blows.len() {
        let blow = blows[at];
        blows[kept] = blow;
        kept += usize::from(blow.what.amount > 0.0);
    }
    list.truncate(first + kept);
}
