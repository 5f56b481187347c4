//! What a contact does: evasion, crits, blows, buffs, staggers, and the triggers that answer hits.

use super::attacks::Lightning;
use super::buffs::{Bleeding, Burning, Chilled, Inspired, Knockbacks, Stunned};
use super::classes::Offense;
use super::health::{Cause, Damage, Defense, Element, Heal};
use super::skills::Action;
use crate::peers::bevy::field::{Dice, Faction, HitCount, Position, Tick};
use bevy_ecs::prelude::*;
use bevy_ecs::query::QueryData;
use bevy_ecs::system::SystemParam;
use parry2d::math::Vec2;

const CRIT_MULTIPLIER: f64 = 2.0;
const CLEAVE_POISE_DAMAGE: f32 = 2.0;
const BLESSING_HEAL: f64 = 6.0;
const THORNS_CHANCE: f32 = 0.1;
const THORNS_SHARE: f64 = 0.2;
const SPARK_COOLDOWN: u32 = 30;

/// Whose attack it is.
#[derive(Clone, Copy)]
pub struct Origin {
    pub source: Entity,
    pub faction: Faction,
    pub offense: Offense,
}

#[derive(Clone, Copy)]
pub enum Attack {
    Cleave,
    Fireball,
    Burst { falloff: f64 },
    Arrow,
    Lightning { scale: f64 },
    Slam { away: Vec2 },
    Blessing,
}

impl Attack {
    /// Its blows, and what multiplies them all.
    fn blows(self) -> (&'static [(Element, f64)], f64) {
        match self {
            Self::Cleave => (&[(Element::Physical, 14.0)], 1.0),
            Self::Fireball => (&[(Element::Fire, 8.0)], 1.0),
            Self::Burst { falloff } => (&[(Element::Fire, 30.0)], falloff),
            Self::Arrow => (&[(Element::Physical, 9.0), (Element::Ice, 4.0)], 1.0),
            Self::Lightning { scale } => (&[(Element::Lightning, 12.0)], scale),
            Self::Slam { .. } => (&[(Element::Physical, 16.0)], 1.0),
            Self::Blessing => (&[], 0.0),
        }
    }
}

#[derive(Message)]
pub struct Contact {
    pub origin: Origin,
    pub target: Entity,
    pub attack: Attack,
}

/// It answers some hits with [`Thorns`].
#[derive(Component)]
pub struct Prickly;

#[derive(Message)]
pub struct Thorns {
    target: Entity,
    raw: f64,
}

/// Its crits call down lightning.
#[derive(Component, Default)]
pub struct Spark {
    ready_tick: u32,
}

#[derive(QueryData)]
#[query_data(mutable)]
pub struct Victim {
    position: &'static Position,
    defense: &'static Defense,
    is_prickly: Has<Prickly>,
    action: &'static mut Action,
    bleeding: &'static mut Bleeding,
    burning: &'static mut Burning,
    chilled: &'static mut Chilled,
    inspired: &'static mut Inspired,
    knockbacks: &'static mut Knockbacks,
    stunned: &'static mut Stunned,
}

impl VictimItem<'_, '_> {
    /// All that a hit does to it beside damage and healing.
    fn afflict(&mut self, Contact { origin, attack, .. }: &Contact, tick: &Tick, dice: &mut Dice) {
        match *attack {
            Attack::Cleave => {
                if dice.roll(0.15) {
                    self.bleeding.apply(origin, tick);
                }
                if CLEAVE_POISE_DAMAGE > self.defense.poise {
                    self.action.frame = 0;
                    self.stunned.apply(tick);
                }
            }
            Attack::Burst { .. } if dice.roll(0.25) => self.burning.apply(origin, tick),
            Attack::Arrow if dice.roll(0.3) => self.chilled.apply(tick),
            Attack::Slam { away } if dice.roll(0.3) => self.knockbacks.apply(away, tick),
            Attack::Blessing if dice.roll(0.2) => self.inspired.apply(tick),
            _ => {}
        }
    }
}

#[derive(SystemParam)]
pub struct Triggers<'w, 's> {
    sparks: Query<'w, 's, &'static mut Spark>,
    thorns: MessageWriter<'w, Thorns>,
    commands: Commands<'w, 's>,
}

impl Triggers<'_, '_> {
    fn crit(&mut self, origin: Origin, at: Vec2, tick: &Tick) {
        if let Ok(mut spark) = self.sparks.get_mut(origin.source)
            && spark.ready_tick <= tick.0
        {
            spark.ready_tick = tick.0 + SPARK_COOLDOWN;
            self.commands.spawn(Lightning::new(origin, at));
        }
    }
}

pub fn resolve(
    mut contacts: MessageReader<Contact>,
    mut victims: Query<Victim>,
    (tick, mut dice, mut count): (Res<Tick>, ResMut<Dice>, ResMut<HitCount>),
    mut damage: MessageWriter<Damage>,
    mut heals: MessageWriter<Heal>,
    mut triggers: Triggers,
) {
    for contact @ &Contact { origin, target, attack } in contacts.read() {
        let Ok(mut victim) = victims.get_mut(target) else { continue };
        if dice.roll(victim.defense.evasion) {
            continue;
        }
        count.0 += 1;
        victim.afflict(contact, &tick, &mut dice);
        if matches!(attack, Attack::Blessing) {
            heals.write(Heal { target, amount: BLESSING_HEAL });
            continue;
        }
        let Origin { source, offense, .. } = origin;
        let (is_crit, (blows, factor)) = (dice.roll(offense.crit_chance), attack.blows());
        let factor = factor * offense.damage * if is_crit { CRIT_MULTIPLIER } else { 1.0 };
        let cause = match attack {
            Attack::Lightning { .. } => Cause::Trigger,
            _ => Cause::Hit { source, life_steal: offense.life_steal },
        };
        let mut taken = 0.0;
        for &(element, base) in blows.iter().chain(&[(Element::Fire, offense.added_fire)]) {
            if base * factor > 0.0 {
                let amount = victim.defense.reduce(element, base * factor);
                damage.write(Damage { target, amount, cause });
                taken += amount;
            }
        }
        if matches!(cause, Cause::Trigger) {
            continue;
        }
        if is_crit {
            triggers.crit(origin, victim.position.0, &tick);
        }
        if victim.is_prickly && taken > 0.0 && dice.roll(THORNS_CHANCE) {
            triggers.thorns.write(Thorns { target: source, raw: taken * THORNS_SHARE });
        }
    }
}

pub fn prick(
    mut thorns: MessageReader<Thorns>,
    defenses: Query<&Defense>,
    mut damage: MessageWriter<Damage>,
) {
    for &Thorns { target, raw } in thorns.read() {
        if let Ok(defense) = defenses.get(target) {
            let amount = defense.reduce(Element::Physical, raw);
            damage.write(Damage { target, amount, cause: Cause::Trigger });
        }
    }
}
