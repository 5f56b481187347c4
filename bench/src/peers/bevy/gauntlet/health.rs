//! Damage, shields, healing, death and respawning.

use super::classes::{self, Class};
use crate::peers::bevy::field::{Faction, Tick, mitigated};
use bevy_ecs::prelude::*;

const LAST_STAND_SHARE: f64 = 0.8;
const WARD_TICKS: u32 = 120;
const WARD_ABSORB: f64 = 150.0;

#[derive(Component)]
pub struct Health {
    pub now: f64,
    pub max: f64,
}

#[derive(Clone, Copy)]
pub enum Element {
    Physical,
    Fire,
    Ice,
    Lightning,
}

#[derive(Component, Default)]
pub struct Defense {
    pub armor: f64,
    pub fire_resistance: f64,
    pub ice_resistance: f64,
    pub evasion: f32,
    pub poise: f32,
}

impl Defense {
    pub fn reduce(&self, element: Element, raw: f64) -> f64 {
        let resistance = match element {
            Element::Fire => self.fire_resistance,
            Element::Ice => self.ice_resistance,
            Element::Physical | Element::Lightning => 0.0,
        };
        mitigated(raw, self.armor, resistance)
    }
}

/// A shield that comes when health falls below a share.
#[derive(Component, Default)]
pub struct LastStand {
    shield: f64,
    ticks: std::ops::Range<u32>,
}

#[derive(Clone, Copy)]
pub enum Cause {
    Hit {
        source: Entity,
        life_steal: f32,
    },
    Pulse,
    /// It sets off no other trigger.
    Trigger,
}

#[derive(Message)]
pub struct Damage {
    pub target: Entity,
    pub amount: f64,
    pub cause: Cause,
}

#[derive(Message)]
pub struct Heal {
    pub target: Entity,
    pub amount: f64,
}

pub fn take_damage(
    mut damage: MessageReader<Damage>,
    mut units: Query<(&mut Health, Option<&mut LastStand>, &Class, &Faction)>,
    tick: Res<Tick>,
    mut heals: MessageWriter<Heal>,
    mut commands: Commands,
) {
    for &Damage { target, mut amount, cause } in damage.read() {
        let Ok((mut health, last_stand, class, faction)) = units.get_mut(target) else { continue };
        if health.now <= 0.0 {
            continue;
        }
        if let Some(mut stand) = last_stand {
            if stand.ticks.contains(&tick.0) {
                let absorbed = amount.min(stand.shield);
                stand.shield -= absorbed;
                amount -= absorbed;
            }
            let line = health.max * LAST_STAND_SHARE;
            if health.now >= line && health.now - amount < line && !matches!(cause, Cause::Trigger)
            {
                // A trigger's buff is applied on the next tick, and in force from the one after.
                let first = tick.0 + 2;
                *stand = LastStand { shield: WARD_ABSORB, ticks: first..first + WARD_TICKS };
            }
        }
        let lost = amount.min(health.now);
        health.now -= lost;
        if let Cause::Hit { source, life_steal } = cause
            && life_steal > 0.0
        {
            heals.write(Heal { target: source, amount: lost * f64::from(life_steal) });
        }
        if health.now <= 0.0 {
            let (class, faction) = (*class, *faction);
            commands.entity(target).despawn();
            commands.queue(move |world: &mut World| classes::spawn(world, class, faction));
        }
    }
}

pub fn heal(mut heals: MessageReader<Heal>, mut units: Query<&mut Health>) {
    for &Heal { target, amount } in heals.read() {
        if let Ok(mut health) = units.get_mut(target) {
            health.now = (health.now + amount).min(health.max);
        }
    }
}
