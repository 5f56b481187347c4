//! The things that are counted.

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
    pub(crate) damage: Damage,
}

impl Counts {
    /// The damage taken, overkill and what shields absorbed included. Each blow is rounded to
    /// about a millionth, which makes the sum independent of their order.
    pub fn damage(&self) -> f64 {
        self.damage.amount()
    }
}

impl AddAssign<&Self> for Counts {
    fn add_assign(&mut self, other: &Self) {
        macro_rules! add {
            ($($field:ident)*) => {
                let Self { $($field,)* damage } = *other;
                $(self.$field += $field;)*
                self.damage += damage;
            };
        }
        add!(queries tested candidates duplicate capped invulnerable countered guarded clashed
            evaded hits blows buffs pulses effects triggers deaths thinks path_steps cells_searched
            unit_ticks neighbors acts spawns);
    }
}

impl<'a> Sum<&'a Self> for Counts {
    fn sum<I: Iterator<Item = &'a Self>>(all: I) -> Self {
        let mut total = Self::default();
        all.for_each(|counts| total += counts);
        total
    }
}

/// A sum of damage in fixed point, since a sum of floats depends on their order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Damage(u128);

impl Damage {
    const PARTS: f64 = (1u64 << 20) as f64;
    /// Floats from here to twice this lie one part apart.
    const SHIFT: f64 = (1u64 << 32) as f64;

    /// `amount` is not negative.
    #[inline]
    pub fn of(amount: f64) -> Self {
        Self(if amount < Self::SHIFT { Self::small(amount).into() } else { Self::large(amount) })
    }

    /// Equals the sum of [`Self::of`], and takes about a cycle for each.
    #[inline]
    pub fn sum<T>(items: &[T], amount: impl Fn(&T) -> f64) -> Self {
        let mut total = Self::default();
        // A small amount has at most 53 bits, so this many cannot overflow 64.
        for chunk in items.chunks(1 << 10) {
            let (mut parts, mut seen) = (0u64, 0);
            for small in chunk.iter().map(|item| Self::small(amount(item))) {
                (parts, seen) = (parts.wrapping_add(small), seen | small);
            }
            if seen < 1 << 52 {
                total += Self(parts.into());
            } else {
                chunk.iter().for_each(|item| total += Self::of(amount(item)));
            }
        }
        total
    }

    /// At least 2^52 where the amount is too large for this to be its value.
    #[inline]
    fn small(amount: f64) -> u64 {
        (amount + Self::SHIFT).to_bits().wrapping_sub(Self::SHIFT.to_bits())
    }

    #[cold]
    fn large(amount: f64) -> u128 {
        (amount * Self::PARTS) as u128
    }

    fn amount(self) -> f64 {
        self.0 as f64 / Self::PARTS
    }
}

impl AddAssign for Damage {
    #[inline]
    fn add_assign(&mut self, other: Self) {
        self.0 = self.0.saturating_add(other.0);
    }
}

mod as_decimal {
    use super::Damage;
    use serde::{Deserialize, Deserializer, Serializer};

    pub fn serialize<S: Serializer>(damage: &Damage, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_f64(damage.amount())
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Damage, D::Error> {
        f64::deserialize(deserializer).map(|amount| Damage(Damage::large(amount)))
    }
}

#[cfg(test)]
mod tests {
    use super::Damage;

    #[test]
    fn a_sum_of_damage_is_right_at_every_size() {
        let edge = Damage::SHIFT;
        for amount in [0.0, 0.25, 12.5, 1e9, edge - 0.5, edge.next_down(), edge, 1e15, 1e25] {
            let amounts = [[amount; 1500], [1.5; 1500]].concat();
            let mut one_by_one = Damage::default();
            amounts.iter().for_each(|&amount| one_by_one += Damage::of(amount));
            assert_eq!(Damage::sum(&amounts, |&amount| amount), one_by_one, "{amount}");
            let exact = (amount + 1.5) * 1500.0;
            assert!((one_by_one.amount() / exact - 1.0).abs() < 1e-12, "{amount}");
        }
        assert_eq!(Damage::sum(&[f64::INFINITY; 2], |&amount| amount), Damage(u128::MAX));
    }
}
