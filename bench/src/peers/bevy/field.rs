//! What both scenarios have: an arena in which two factions drift, and armor.

use bevy_ecs::prelude::*;
use parry2d::math::Vec2;

pub const TICK_RATE: f32 = 60.0;
const HALF_SIDE: f64 = 316.0;
const ARMOR_FACTOR: f64 = 5.0;

#[derive(Component)]
pub struct Position(pub Vec2);

#[derive(Component)]
pub struct Facing(pub Vec2);

#[derive(Component, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Faction {
    Red,
    Blue,
}

impl Faction {
    pub fn enemy(self) -> Self {
        if self == Self::Red { Self::Blue } else { Self::Red }
    }
}

#[derive(Component)]
pub struct MoveSpeed {
    pub base: f32,
    pub current: f32,
}

#[derive(Resource, Clone, Copy)]
pub struct Arena {
    pub half_side: f32,
}

impl Arena {
    pub fn at_scale(scale: f64) -> Self {
        Self { half_side: (HALF_SIDE * scale.sqrt()) as f32 }
    }

    /// A walker at a random place, facing a random way.
    pub fn walker(self, speed: f32, dice: &mut Dice) -> (Position, Facing, MoveSpeed) {
        let dice = &mut dice.0;
        (
            Position((Vec2::new(dice.f32(), dice.f32()) * 2.0 - 1.0) * self.half_side),
            Facing(Vec2::from_angle(dice.f32() * std::f32::consts::TAU)),
            MoveSpeed { base: speed, current: speed },
        )
    }
}

#[derive(Resource, Default)]
pub struct Tick(pub u32);

/// Of this tick.
#[derive(Resource, Default)]
pub struct HitCount(pub u64);

#[derive(Resource)]
pub struct Dice(pub fastrand::Rng);

impl Dice {
    pub fn roll(&mut self, chance: f32) -> bool {
        chance > 0.0 && self.0.f32() < chance
    }
}

/// What is left of a blow above 0.
pub fn mitigated(raw: f64, armor: f64, resistance: f64) -> f64 {
    let blocked = armor / (armor + ARMOR_FACTOR * raw);
    raw * (1.0 - blocked) * (1.0 - resistance)
}

pub fn drift(arena: Res<Arena>, mut units: Query<(&mut Position, &mut Facing, &MoveSpeed)>) {
    for (mut position, mut facing, speed) in &mut units {
        let mut next = position.0 + facing.0 * (speed.current / TICK_RATE);
        for axis in 0..2 {
            if next[axis].abs() > arena.half_side {
                next[axis] = (2.0 * arena.half_side).copysign(next[axis]) - next[axis];
                facing.0[axis] = -facing.0[axis];
            }
        }
        position.0 = next;
    }
}
