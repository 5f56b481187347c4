//! Attacks with a life of their own: shots, a fireball's burst, and lightning.

use super::bodies::{Body, Targets};
use super::hits::{Attack, Contact, Origin};
use crate::peers::bevy::field::TICK_RATE;
use crate::peers::bevy::grid::Grid;
use bevy_ecs::prelude::*;
use parry2d::math::Vec2;
use smallvec::SmallVec;

const BURST_RADIUS: f32 = 4.5;
const LIGHTNING_RADIUS: f32 = 3.0;
const JUMPS: usize = 3;
const JUMP_RANGE: f32 = 4.0;
const JUMP_SCALE: f64 = 0.8;

struct ShotKind {
    attack: Attack,
    radius: f32,
    speed: f32,
    range: f32,
    max_targets: usize,
}

const FIREBALL: ShotKind =
    ShotKind { attack: Attack::Fireball, radius: 0.4, speed: 40.0, range: 8.0, max_targets: 1 };
const ARROW: ShotKind =
    ShotKind { attack: Attack::Arrow, radius: 0.15, speed: 90.0, range: 12.0, max_targets: 3 };

#[derive(Component)]
pub struct Shot {
    kind: &'static ShotKind,
    origin: Origin,
    position: Vec2,
    direction: Vec2,
    range_left: f32,
    struck: SmallVec<[Entity; ARROW.max_targets]>,
}

impl Shot {
    pub fn fireball(origin: Origin, position: Vec2, direction: Vec2) -> Self {
        Self::new(&FIREBALL, origin, position, direction)
    }

    pub fn arrow(origin: Origin, position: Vec2, direction: Vec2) -> Self {
        Self::new(&ARROW, origin, position, direction)
    }

    fn new(kind: &'static ShotKind, origin: Origin, position: Vec2, direction: Vec2) -> Self {
        Self { kind, origin, position, direction, range_left: kind.range, struck: SmallVec::new() }
    }
}

#[derive(Message)]
pub struct Burst {
    origin: Origin,
    center: Vec2,
}

#[derive(Component)]
pub struct Lightning {
    origin: Origin,
    position: Vec2,
    struck: SmallVec<[Entity; JUMPS + 1]>,
}

impl Lightning {
    pub fn new(origin: Origin, position: Vec2) -> Self {
        Self { origin, position, struck: SmallVec::new() }
    }
}

pub fn fly(
    grid: Res<Grid<Body>>,
    mut shots: Query<(Entity, &mut Shot)>,
    mut contacts: MessageWriter<Contact>,
    mut bursts: MessageWriter<Burst>,
    mut commands: Commands,
    mut touched: Local<Vec<(Entity, f32)>>,
) {
    for (entity, mut shot) in &mut shots {
        let Shot { kind, origin, position, direction, .. } = *shot;
        let length = (kind.speed / TICK_RATE).min(shot.range_left);
        let step = direction * length;
        let targets = Targets { faction: origin.faction.enemy(), except: &shot.struck };
        grid.in_sweep(position, step, kind.radius, targets, |target, at| {
            touched.push((target, at))
        });
        touched.sort_unstable_by(|a, b| a.1.total_cmp(&b.1));
        shot.position += step;
        shot.range_left -= length;
        for (target, share) in touched.drain(..).take(kind.max_targets - shot.struck.len()) {
            shot.struck.push(target);
            contacts.write(Contact { origin, target, attack: kind.attack });
            if shot.struck.len() == kind.max_targets {
                (shot.position, shot.range_left) = (position + step * share, 0.0);
            }
        }
        if shot.range_left < 1e-4 {
            commands.entity(entity).despawn();
            if matches!(kind.attack, Attack::Fireball) {
                bursts.write(Burst { origin, center: shot.position });
            }
        }
    }
}

pub fn explode(
    grid: Res<Grid<Body>>,
    mut bursts: MessageReader<Burst>,
    mut contacts: MessageWriter<Contact>,
) {
    for &Burst { origin, center } in bursts.read() {
        let targets = Targets { faction: origin.faction.enemy(), except: &[] };
        grid.in_circle(center, BURST_RADIUS, targets, |target, at| {
            let falloff = (1.0 - at.distance(center) / BURST_RADIUS).max(0.0).into();
            contacts.write(Contact { origin, target, attack: Attack::Burst { falloff } });
        });
    }
}

pub fn jump(
    grid: Res<Grid<Body>>,
    mut bolts: Query<(Entity, &mut Lightning)>,
    mut contacts: MessageWriter<Contact>,
    mut commands: Commands,
) {
    for (entity, mut bolt) in &mut bolts {
        let (origin, here, jumps) = (bolt.origin, bolt.position, bolt.struck.len());
        let reach = if jumps == 0 { LIGHTNING_RADIUS } else { JUMP_RANGE };
        let targets = Targets { faction: origin.faction.enemy(), except: &bolt.struck };
        let mut nearest: Option<(Entity, Vec2)> = None;
        grid.in_circle(here, reach, targets, |target, at| {
            if nearest
                .is_none_or(|(_, best)| at.distance_squared(here) < best.distance_squared(here))
            {
                nearest = Some((target, at));
            }
        });
        if let Some((target, at)) = nearest {
            bolt.struck.push(target);
            bolt.position = at;
            let attack = Attack::Lightning { scale: JUMP_SCALE.powi(jumps as i32) };
            contacts.write(Contact { origin, target, attack });
        }
        if nearest.is_none() || jumps == JUMPS {
            commands.entity(entity).despawn();
        }
    }
}
