//! Blows wait here in columns, and go through mitigation together.

use super::output::{Blow, BlowNotes, Pending, Source};
use crate::model::{DamageTypeId, RuleChoices};
use crate::rules::damage::mitigate;
use crate::rules::sheet::Protection;
use fearless_simd::{Level, dispatch};

/// So many stay in the nearest cache.
pub const BATCH: usize = 128;

/// All of a blow but its amounts.
#[derive(Clone, Copy)]
pub struct Label {
    pub source: Source,
    pub offset: u16,
    pub damage_type: DamageTypeId,
    pub notes: BlowNotes,
}

#[repr(C, align(64))]
pub struct BlowBatch {
    /// Raw at first, and then what is taken.
    amount: [f64; BATCH],
    armor: [f64; BATCH],
    unresisted: [f64; BATCH],
    damage_taken: [f64; BATCH],
    labels: [Label; BATCH],
    /// Each one's hit, by its place in its own batch.
    hits: [u8; BATCH],
    /// What each of those hits has dealt so far.
    pub dealt: [f64; BATCH],
    pub sums_dealt: bool,
    pub len: usize,
}

impl Default for BlowBatch {
    fn default() -> Self {
        let (source, notes, zeros) = (Source::default(), BlowNotes::default(), [0.0; BATCH]);
        Self {
            amount: zeros,
            armor: zeros,
            unresisted: zeros,
            damage_taken: zeros,
            labels: [Label { source, offset: 0, damage_type: DamageTypeId::TRUE, notes }; BATCH],
            hits: [0; BATCH],
            dealt: zeros,
            sums_dealt: false,
            len: 0,
        }
    }
}

impl BlowBatch {
    /// Fills in the place `at`, which is below [`BATCH`].
    #[inline(always)]
    pub fn set(&mut self, at: usize, label: Label, hit: usize, raw: f64, protection: Protection) {
        let at = at % BATCH;
        (self.labels[at], self.hits[at], self.amount[at]) = (label, hit as u8, raw);
        Protection {
            armor: self.armor[at],
            unresisted: self.unresisted[at],
            damage_taken: self.damage_taken[at],
        } = protection;
    }

    /// Moves those that get through with any damage to `out`.
    #[inline(never)]
    pub fn flush(&mut self, level: Level, rules: &RuleChoices, out: &mut Vec<Pending<Blow>>) {
        let len = std::mem::take(&mut self.len).min(BATCH);
        let all_harm = dispatch!(level, _ => self.mitigate(rules, len));
        let first = out.len();
        out.extend(self.labels[..len].iter().zip(&self.amount).map(|(label, &amount)| {
            let Label { source, offset, damage_type, notes } = *label;
            Pending { source, offset, what: Blow { amount, damage_type, notes } }
        }));
        if !all_harm {
            let (out_blows, mut kept) = (&mut out[first..], 0);
            for at in 0..len {
                out_blows[kept] = out_blows[at];
                kept += usize::from(self.amount[at] > 0.0);
            }
            out.truncate(first + kept);
        }
        if self.sums_dealt {
            for (&hit, &amount) in self.hits[..len].iter().zip(&self.amount) {
                self.dealt[usize::from(hit) % BATCH] += if amount > 0.0 { amount } else { 0.0 };
            }
        }
    }

    /// Whether each is above 0.
    #[inline(always)]
    fn mitigate(&mut self, rules: &RuleChoices, len: usize) -> bool {
        let mut harmless = 0u64;
        for at in 0..len {
            let (armor, unresisted) = (self.armor[at], self.unresisted[at]);
            let protection = Protection { armor, unresisted, damage_taken: self.damage_taken[at] };
            self.amount[at] = mitigate(rules, protection, self.amount[at]).taken;
            harmless |= if self.amount[at] > 0.0 { 0 } else { 1 };
        }
        harmless == 0
    }
}
