//! A sum of damage in fixed point, since a sum of floats depends on their order.

use std::ops::AddAssign;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct DamageSum(u128);

impl DamageSum {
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

    pub fn amount(self) -> f64 {
        self.0 as f64 / Self::PARTS
    }
}

impl AddAssign for DamageSum {
    #[inline]
    fn add_assign(&mut self, other: Self) {
        self.0 = self.0.saturating_add(other.0);
    }
}

pub mod as_decimal {
    use super::DamageSum;
    use serde::{Deserialize, Deserializer, Serializer};

    pub fn serialize<S: Serializer>(damage: &DamageSum, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_f64(damage.amount())
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<DamageSum, D::Error> {
        f64::deserialize(deserializer).map(|amount| DamageSum(DamageSum::large(amount)))
    }
}

#[cfg(test)]
mod tests {
    use super::DamageSum;

    #[test]
    fn a_sum_of_damage_is_right_at_every_size() {
        let edge = DamageSum::SHIFT;
        for amount in [0.0, 0.25, 12.5, 1e9, edge - 0.5, edge.next_down(), edge, 1e15, 1e25] {
            let amounts = [[amount; 1500], [1.5; 1500]].concat();
            let mut one_by_one = DamageSum::default();
            amounts.iter().for_each(|&amount| one_by_one += DamageSum::of(amount));
            assert_eq!(DamageSum::sum(&amounts, |&amount| amount), one_by_one, "{amount}");
            let exact = (amount + 1.5) * 1500.0;
            assert!((one_by_one.amount() / exact - 1.0).abs() < 1e-12, "{amount}");
        }
        assert_eq!(DamageSum::sum(&[f64::INFINITY; 2], |&amount| amount), DamageSum(u128::MAX));
    }
}
