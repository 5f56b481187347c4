//! The things that are counted.

use crate::rules::damage_sum::{DamageSum, as_decimal};
use serde::{Deserialize, Serialize};
use std::iter::Sum;
use std::ops::AddAssign;

/// Exact amounts of work. Only `tested` depends on the index, and nothing on threads or the CPU.
///
/// `candidates` is the sum of the outcomes, from `duplicate` to `hits`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Counts {
    /// Searches of the index by attack instances.
    pub queries: u64,
    /// Shapes that the index handed on for an overlap test.
    pub tested: u64,
    /// Overlaps that are not filtered by relation.
    pub candidates: u64,
    /// Candidates that were [`Duplicate`](crate::Outcome::Duplicate).
    pub duplicate: u64,
    /// Candidates that were [`Capped`](crate::Outcome::Capped).
    pub capped: u64,
    /// Candidates that were [`Invulnerable`](crate::Outcome::Invulnerable).
    pub invulnerable: u64,
    /// Candidates that were [`Countered`](crate::Outcome::Countered).
    pub countered: u64,
    /// Candidates that were [`Guarded`](crate::Outcome::Guarded).
    pub guarded: u64,
    /// Candidates that were [`Clashed`](crate::Outcome::Clashed).
    pub clashed: u64,
    /// Candidates that were [`Evaded`](crate::Outcome::Evaded).
    pub evaded: u64,
    /// Candidates that landed.
    pub hits: u64,
    /// Amounts of damage above 0.
    pub blows: u64,
    /// Buff applications.
    pub buffs: u64,
    /// Pulses of buffs.
    pub pulses: u64,
    /// Heals, dispels, pushes, energy and the like, and what hits and pulses launch or summon.
    pub effects: u64,
    /// Trigger firings.
    pub triggers: u64,
    /// Killing blows, and summoned units whose time ran out.
    pub deaths: u64,
    /// Runs of a behavior tree.
    pub thinks: u64,
    /// Times that a unit steered by a path or a flow field.
    pub path_steps: u64,
    /// Map cells that the ways of those steps took to find.
    pub cells_searched: u64,
    /// Living units, summed over the ticks. Each is moved and indexed.
    pub unit_ticks: u64,
    /// Bodies that units looked at, to keep apart from them or to go round them.
    pub neighbors: u64,
    /// Times that a unit had more to do in `act` than to go on with its action.
    pub acts: u64,
    /// Units that spawned within a tick, which the first tick's do not.
    pub spawns: u64,
    #[serde(with = "as_decimal")]
    pub(crate) damage: DamageSum,
}

impl Counts {
    /// The damage taken, overkill and what shields absorbed included. Each blow is rounded to
    /// about a millionth, which makes the sum independent of their order.
    pub fn damage(&self) -> f64 {
        self.damage.amount()
    }
}

macro_rules! for_each_count {
    ($($field:ident)*) => {
        impl Counts {
            pub(crate) fn named(&self, name: &str) -> Option<u64> {
                match name {
                    $(stringify!($field) => Some(self.$field),)*
                    _ => None,
                }
            }
        }

        impl AddAssign<&Self> for Counts {
            fn add_assign(&mut self, other: &Self) {
                let Self { $($field,)* damage } = *other;
                $(self.$field += $field;)*
                self.damage += damage;
            }
        }
    };
}

for_each_count!(queries tested candidates duplicate capped invulnerable countered guarded clashed
    evaded hits blows buffs pulses effects triggers deaths thinks path_steps cells_searched
    unit_ticks neighbors acts spawns);

impl<'a> Sum<&'a Self> for Counts {
    fn sum<I: Iterator<Item = &'a Self>>(all: I) -> Self {
        let mut total = Self::default();
        all.for_each(|counts| total += counts);
        total
    }
}
