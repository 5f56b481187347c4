//! Rolls. Each is a pure function of the seed, the tick, the parties and its purpose, so no roll
//! depends on which others were made.

use crate::base::ids::{Tick, UnitId};
use crate::spatial::direction;
use glam::Vec2;

const GOLDEN: u64 = 0x9e37_79b9_7f4a_7c15;
const FACES: f64 = (1u64 << 53) as f64;

#[derive(Clone, Copy, Debug, Default)]
pub struct Dice(pub u64);

#[derive(Clone, Copy)]
pub enum Purpose {
    Crit,
    Evade,
    Fire,
    Facing,
    Frame,
    X,
    Y,
    Cell,
    /// A unit's nth draw among `random_affixes`.
    Affix(u32),
    /// The `chance` of a list's nth effect.
    Effect(u32),
}

impl Purpose {
    fn number(self) -> u64 {
        match self {
            Self::Crit => 1,
            Self::Evade => 2,
            Self::Fire => 3,
            Self::Facing => 4,
            Self::Frame => 5,
            Self::X => 6,
            Self::Y => 7,
            Self::Cell => 32,
            Self::Affix(nth) => 128 + u64::from(nth),
            Self::Effect(nth) => 256 + u64::from(nth),
        }
    }
}

impl Dice {
    /// The dice of one definition, by its salt.
    pub fn new(seed: u64, salt: u64) -> Self {
        Self(mix(seed.wrapping_add(GOLDEN))).with(salt)
    }

    #[inline(always)]
    pub fn with(self, value: u64) -> Self {
        Self(mix(self.0.wrapping_add(GOLDEN) ^ value))
    }

    #[inline(always)]
    pub fn at(self, tick: Tick, unit: UnitId) -> Self {
        self.on(tick).of(unit)
    }

    #[inline(always)]
    pub fn on(self, tick: Tick) -> TickDice {
        TickDice(self.0.wrapping_add(GOLDEN) ^ u64::from(tick.0) << 32)
    }

    /// 53 random bits.
    #[inline(always)]
    fn bits(self, purpose: Purpose) -> u64 {
        mix(self.0.wrapping_add(purpose.number().wrapping_mul(GOLDEN))) >> 11
    }

    /// Uniform in [0, 1).
    #[inline]
    pub fn roll(self, purpose: Purpose) -> f64 {
        // Through i64, because that conversion is one instruction.
        self.bits(purpose) as i64 as f64 / FACES
    }

    #[inline]
    pub fn passes(self, purpose: Purpose, chance: f64) -> bool {
        chance >= 1.0 || (chance > 0.0 && self.roll(purpose) < chance)
    }

    /// The same answer as [`Self::passes`], with no branch.
    #[inline(always)]
    pub fn beats(self, odds: Odds) -> bool {
        mix(self.0.wrapping_add(odds.purpose)) >> 11 < odds.faces
    }

    pub fn direction(self, purpose: Purpose) -> Vec2 {
        direction((self.roll(purpose) * 360.0) as f32)
    }

    /// A uniformly random point of the unit disc.
    pub fn in_disc(self) -> Vec2 {
        self.direction(Purpose::X) * self.roll(Purpose::Y).sqrt() as f32
    }
}

/// The first half of [`Dice::at`], for many units.
#[derive(Clone, Copy, Debug)]
pub struct TickDice(u64);

impl TickDice {
    #[inline(always)]
    pub fn of(self, unit: UnitId) -> Dice {
        Dice(mix(self.0 ^ u64::from(unit.0)))
    }
}

/// A chance for one purpose, ready to be rolled for.
#[derive(Clone, Copy, Debug)]
pub struct Odds {
    purpose: u64,
    /// How many pass.
    faces: u64,
}

impl Odds {
    pub const NEVER: Self = Self { purpose: 0, faces: 0 };
    pub const ALWAYS: Self = Self { purpose: 0, faces: u64::MAX };

    pub fn of(purpose: Purpose, chance: f64) -> Self {
        let faces = (chance.clamp(0.0, 1.0) * FACES).ceil() as u64;
        Self { purpose: purpose.number().wrapping_mul(GOLDEN), faces }
    }
}

/// The mixing step of wyrand: one wide product, folded.
#[inline(always)]
fn mix(bits: u64) -> u64 {
    let product = u128::from(bits) * u128::from(bits ^ 0x8bb8_4b93_962e_acc9);
    (product >> 64) as u64 ^ product as u64
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn chances_hold_and_purposes_are_independent() {
        let (mut crits, mut both) = (0, 0);
        for n in 0..100_000 {
            let dice = Dice::new(0, 0).at(Tick(n % 100), UnitId(n / 100));
            let crit = dice.passes(Purpose::Crit, 0.2);
            assert_eq!(crit, dice.beats(Odds::of(Purpose::Crit, 0.2)));
            crits += u32::from(crit);
            both += u32::from(crit && dice.passes(Purpose::Evade, 0.5));
        }
        // Four standard deviations each way.
        assert!((19_494..=20_506).contains(&crits), "{crits}");
        assert!((9_620..=10_380).contains(&both), "{both}");
    }
}
