//! From an effect's amount to the damage taken.

use super::modifiers::{HUGE, at_most, positive};
use super::offense::{Attacker, Conversion};
use super::sheet::Protection;
use crate::model::{
    Amount, AttackId, DamageTypeId, Falloff, HealthOnMaxChange, Mitigation, RuleChoices,
};

/// Reflected damage can feed on itself; held here, it stays finite.
const MOST_TAKEN: f64 = HUGE * HUGE;

/// What multiplies a blow between its modifiers and mitigation.
#[derive(Clone, Copy, Debug)]
pub struct Factors {
    pub crit: f64,
    pub part: f64,
    pub falloff: f64,
    /// A pulse's stacks, or what is left after a number of jumps.
    pub repeat: f64,
    /// What a guard lets through.
    pub guard: f64,
}

impl Factors {
    pub const NONE: Self = Self { crit: 1.0, part: 1.0, falloff: 1.0, repeat: 1.0, guard: 1.0 };

    #[inline(always)]
    pub fn product(&self) -> f64 {
        self.crit * (self.part * self.falloff * self.repeat * self.guard)
    }
}

/// The damage after each step of mitigation.
#[derive(Clone, Copy, Debug)]
pub struct Mitigated {
    /// In the rules' `mitigation_order`.
    pub after: [f64; 2],
    pub taken: f64,
}

/// An effect's amount before modifiers. `own` is its number or its formula's value, and `attack` the
/// attack whose skill level counts.
#[inline(always)]
pub fn base_amount(amount: &Amount, own: f64, source: &Attacker, attack: Option<AttackId>) -> f64 {
    let mut base = own;
    if amount.per_level != 0.0 {
        base += amount.per_level * (source.level(attack) - 1.0);
    }
    for &(attribute, factor) in &amount.scale {
        base += factor * source.stats.get(attribute);
    }
    base
}

/// The share of an effect's amount that keeps its type, or else that the nth conversion takes.
/// Absent where that is no blow.
#[inline]
pub fn converted_share(
    all: &[Conversion],
    damage_type: DamageTypeId,
    nth: Option<usize>,
) -> Option<f64> {
    let moving = all.iter().filter(|it| it.from == damage_type && !it.keep);
    let moved: f64 = moving.map(|it| it.fraction).sum();
    let Some(Conversion { fraction, keep, .. }) = nth.map(|nth| all[nth]) else {
        return (moved < 1.0).then_some(1.0 - moved);
    };
    (fraction > 0.0).then(|| if !keep && moved > 1.0 { fraction / moved } else { fraction })
}

/// It has no branch on a blow's own values, so a loop over blows becomes vector instructions.
#[inline(always)]
pub fn mitigate(rules: &RuleChoices, protection: Protection, raw: f64) -> Mitigated {
    let armor = protection.armor;
    mitigate_with(rules, protection, raw, |damage: f64| {
        let removed = armor / (armor + rules.armor_constant + rules.armor_factor * damage);
        let left = damage * (1.0 - at_most(removed, rules.armor_cap));
        if armor <= 0.0 { damage } else { left }
    })
}

/// The damage that reaches armor.
#[inline(always)]
pub fn before_armor(rules: &RuleChoices, protection: Protection, raw: f64) -> f64 {
    if rules.mitigation_order[0] == Mitigation::Armor { raw } else { raw * protection.unresisted }
}

#[inline(always)]
pub fn mitigate_with(
    rules: &RuleChoices,
    Protection { unresisted, damage_taken, .. }: Protection,
    raw: f64,
    through_armor: impl Fn(f64) -> f64,
) -> Mitigated {
    let after = match rules.mitigation_order[0] {
        Mitigation::Armor => {
            let first = through_armor(raw);
            [first, first * unresisted]
        }
        Mitigation::Resist => [raw * unresisted, through_armor(raw * unresisted)],
    };
    Mitigated { after, taken: at_most(after[1] * damage_taken, MOST_TAKEN) }
}

/// The share of damage left at `distance`, for a first box of `radius`.
#[inline(always)]
pub fn falloff(kind: Falloff, distance: f32, radius: f32) -> f64 {
    let share = if distance > 0.0 { f64::from(distance) / f64::from(radius) } else { 0.0 };
    match kind {
        Falloff::None => 1.0,
        Falloff::Linear => positive(1.0 - share),
        Falloff::Quadratic => positive(1.0 - share * share),
    }
}

/// Health after `max_health` has gone from `old` to `new`.
pub fn health_after_max_change(rule: HealthOnMaxChange, health: f64, old: f64, new: f64) -> f64 {
    match rule {
        HealthOnMaxChange::Ratio => health / old * new,
        HealthOnMaxChange::Value => at_most(health, new),
    }
}
