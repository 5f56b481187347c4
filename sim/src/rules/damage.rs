//! From an effect's amount to the damage taken.

use super::modifiers::{HUGE, at_most, positive};
use super::sheet::{Offense, Protection, Sheet};
use crate::model::{
    Amount, AttackId, DamageTypeId, Falloff, HealthOnMaxChange, Mitigation, Model, RuleChoices,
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

/// An effect's amount before modifiers. `attack` is the attack whose skill level counts.
#[inline]
pub fn base_amount(
    model: &Model,
    amount: &Amount,
    source: &Sheet,
    offense: &Offense,
    attack: Option<AttackId>,
) -> f64 {
    let mut base = amount.base;
    if amount.per_level != 0.0 {
        let levels = &model.units[source.key.kind].skill_levels;
        let level = levels.iter().find(|entry| Some(entry.0) == attack).map_or(1, |entry| entry.1);
        base += amount.per_level * (f64::from(level) + offense.bonus_levels - 1.0);
    }
    for &(attribute, factor) in &amount.scale {
        base += factor * source.attributes[attribute];
    }
    base
}

/// Splits a base amount into blows by the conversions of `offense`: what stays first.
pub fn convert(
    offense: &Offense,
    damage_type: DamageTypeId,
    base: f64,
    mut blow: impl FnMut(DamageTypeId, f64),
) {
    let conversions = || offense.conversions.iter().filter(|c| c.from == damage_type);
    let moved: f64 = conversions().filter(|c| !c.keep).map(|c| c.fraction).sum();
    if moved < 1.0 {
        blow(damage_type, base * (1.0 - moved));
    }
    for conversion in conversions().filter(|conversion| conversion.fraction > 0.0) {
        let scaled_down = !conversion.keep && moved > 1.0;
        let share = if scaled_down { conversion.fraction / moved } else { conversion.fraction };
        blow(conversion.into, base * share);
    }
}

/// It has no branch on a blow's own values, so a loop over blows becomes vector instructions.
#[inline(always)]
pub fn mitigate(rules: &RuleChoices, protection: Protection, raw: f64) -> Mitigated {
    let Protection { armor, unresisted, damage_taken } = protection;
    let through_armor = |damage: f64| {
        let removed = armor / (armor + rules.armor_constant + rules.armor_factor * damage);
        let left = damage * (1.0 - at_most(removed, rules.armor_cap));
        if armor <= 0.0 { damage } else { left }
    };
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
