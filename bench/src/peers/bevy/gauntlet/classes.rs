//! The four classes, and their units.

use super::bodies::Hurtbox;
use super::buffs::{Bleeding, Burning, Chilled, Inspired, Knockbacks, Stunned};
use super::health::{Defense, Health, LastStand};
use super::hits::{Prickly, Spark};
use super::skills::{Action, Cleaver, Shooter, Slammer};
use crate::peers::bevy::field::{Arena, Dice, Faction};
use bevy_ecs::prelude::*;
use parry2d::math::Vec2;

#[derive(Component, Clone, Copy)]
pub enum Class {
    Warrior,
    Mage,
    Ranger,
    Warden,
}

struct Sheet {
    hurtbox: Hurtbox,
    health: f64,
    speed: f32,
    frames: u32,
    offense: Offense,
    defense: Defense,
}

/// Attacks and buffs keep a copy, since they may outlive their source.
#[derive(Component, Clone, Copy)]
pub struct Offense {
    pub damage: f64,
    pub added_fire: f64,
    pub crit_chance: f32,
    pub life_steal: f32,
}

impl Class {
    fn sheet(self) -> Sheet {
        let offense = Offense { damage: 1.0, added_fire: 0.0, crit_chance: 0.0, life_steal: 0.0 };
        let defense = Defense::default();
        match self {
            Self::Warrior => Sheet {
                hurtbox: Hurtbox::Circle(0.6),
                health: 900.0,
                speed: 4.0,
                frames: 24,
                offense: Offense { added_fire: 3.0, crit_chance: 0.1, life_steal: 0.05, ..offense },
                defense: Defense { armor: 80.0, poise: 4.0, ..defense },
            },
            Self::Mage => Sheet {
                hurtbox: Hurtbox::Circle(0.4),
                health: 500.0,
                speed: 5.0,
                frames: 40,
                offense: Offense { crit_chance: 0.15, ..offense },
                defense: Defense { fire_resistance: 0.4, ..defense },
            },
            Self::Ranger => Sheet {
                hurtbox: Hurtbox::Circle(0.45),
                health: 600.0,
                speed: 6.0,
                frames: 45,
                offense: Offense { crit_chance: 0.2, ..offense },
                defense: Defense { armor: 20.0, evasion: 0.25, ..defense },
            },
            Self::Warden => Sheet {
                hurtbox: Hurtbox::Rect(Vec2::new(0.4, 0.7)),
                health: 1200.0,
                speed: 3.0,
                frames: 30,
                offense,
                defense: Defense { armor: 120.0, ice_resistance: 0.3, poise: 10.0, ..defense },
            },
        }
    }
}

pub fn spawn_armies(world: &mut World, scale: f64) {
    use Class::*;
    for faction in [Faction::Red, Faction::Blue] {
        for (class, count) in [(Warrior, 20e3), (Mage, 12.5e3), (Ranger, 10e3), (Warden, 7.5e3)] {
            for _ in 0..(count * scale).round() as usize {
                spawn(world, class, faction);
            }
        }
    }
}

pub fn spawn(world: &mut World, class: Class, faction: Faction) {
    let Sheet { hurtbox, health, speed, frames, offense, defense } = class.sheet();
    let arena = *world.resource::<Arena>();
    let mut dice = world.resource_mut::<Dice>();
    let action = Action { frame: dice.0.u32(0..frames), frames };
    // On every unit, since inserting and removing them would move units between tables.
    let buffs = <(Bleeding, Burning, Chilled, Inspired, Knockbacks, Stunned)>::default();
    let body = (arena.walker(speed, &mut dice), hurtbox, Health { now: health, max: health });
    let unit = (class, faction, body, offense, defense, action, buffs);
    match class {
        Class::Warrior => world.spawn((unit, Cleaver::default(), Prickly)),
        Class::Mage => world.spawn((unit, Shooter::Fireball)),
        Class::Ranger => world.spawn((unit, Shooter::Volley, Spark::default())),
        Class::Warden => world.spawn((unit, Slammer::default(), LastStand::default())),
    };
}
