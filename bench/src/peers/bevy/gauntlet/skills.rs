//! What each class does on which frame of its action.

use super::attacks::Shot;
use super::bodies::{Body, Targets, pose};
use super::buffs::Inspired;
use super::classes::Offense;
use super::hits::{Attack, Contact, Origin};
use crate::peers::bevy::field::{Facing, Faction, Position, Tick};
use crate::peers::bevy::grid::Grid;
use bevy_ecs::prelude::*;
use bevy_ecs::query::QueryData;
use parry2d::math::Vec2;
use parry2d::shape::{ConvexPolygon, Cuboid};
use std::ops::RangeInclusive;

const CLEAVE_FRAMES: RangeInclusive<u32> = 8..=11;
const CLEAVE_RADIUS: f32 = 4.5;
const CLEAVE_DEGREES: f32 = 140.0;
/// parry2d has no sector. A fan of this many slices has 99% of its area.
const CLEAVE_SLICES: u32 = 10;
const SLAM_FRAMES: RangeInclusive<u32> = 10..=12;
const SLAM_HALF_SIZE: Vec2 = Vec2::new(3.5, 1.5);
const SLAM_TARGETS: usize = 5;
const BLESSING_FRAME: u32 = 20;
const BLESSING_RADIUS: f32 = 3.5;
const FIREBALL_FRAME: u32 = 20;
const VOLLEY_FRAME: u32 = 15;
const VOLLEY_DEGREES: [f32; 3] = [-15.0, 0.0, 15.0];

/// A stagger takes it back to frame 0. No skill comes before its stun is over.
#[derive(Component)]
pub struct Action {
    pub frame: u32,
    pub frames: u32,
}

/// An attack that is live for several frames, and strikes each target once.
#[derive(Default)]
struct Swing {
    origin: Option<Origin>,
    struck: Vec<Entity>,
}

impl Swing {
    /// `None` outside its frames.
    fn play(
        &mut self,
        frames: RangeInclusive<u32>,
        unit: &AttackerItem,
        tick: &Tick,
    ) -> Option<Origin> {
        if !frames.contains(&unit.action.frame) {
            self.origin = None;
        } else if self.origin.is_none() {
            self.origin = Some(unit.origin(tick));
            self.struck.clear();
        }
        self.origin
    }
}

#[derive(Component, Default)]
pub struct Cleaver(Swing);

#[derive(Component, Default)]
pub struct Slammer(Swing);

#[derive(Component)]
pub enum Shooter {
    Fireball,
    Volley,
}

#[derive(Resource)]
pub struct SwingShapes {
    cleave: ConvexPolygon,
    slam: Cuboid,
}

impl SwingShapes {
    pub fn new() -> Self {
        let rim = (0..=CLEAVE_SLICES).map(|slice| {
            let degrees = (slice as f32 / CLEAVE_SLICES as f32 - 0.5) * CLEAVE_DEGREES;
            Vec2::from_angle(degrees.to_radians()) * CLEAVE_RADIUS
        });
        let cleave = ConvexPolygon::from_convex_polyline(rim.chain([Vec2::ZERO]).collect());
        Self { cleave: cleave.expect("the fan is convex"), slam: Cuboid::new(SLAM_HALF_SIZE) }
    }
}

#[derive(QueryData)]
pub struct Attacker {
    entity: Entity,
    faction: &'static Faction,
    position: &'static Position,
    facing: &'static Facing,
    action: &'static Action,
    offense: &'static Offense,
    inspired: &'static Inspired,
}

impl AttackerItem<'_, '_> {
    pub fn origin(&self, tick: &Tick) -> Origin {
        let offense = Offense { damage: self.inspired.damage(tick), ..*self.offense };
        Origin { source: self.entity, faction: *self.faction, offense }
    }
}

pub fn cleave(
    grid: Res<Grid<Body>>,
    shapes: Res<SwingShapes>,
    tick: Res<Tick>,
    mut units: Query<(Attacker, &mut Cleaver)>,
    mut contacts: MessageWriter<Contact>,
    mut touched: Local<Vec<Entity>>,
) {
    for (unit, cleaver) in &mut units {
        let Cleaver(swing) = cleaver.into_inner();
        let Some(origin) = swing.play(CLEAVE_FRAMES, &unit, &tick) else { continue };
        let targets = Targets { faction: unit.faction.enemy(), except: &swing.struck };
        let pose = pose(unit.position.0, unit.facing.0);
        grid.in_shape(&shapes.cleave, &pose, targets, |target, _| touched.push(target));
        for target in touched.drain(..) {
            swing.struck.push(target);
            contacts.write(Contact { origin, target, attack: Attack::Cleave });
        }
    }
}

pub fn slam_and_bless(
    grid: Res<Grid<Body>>,
    shapes: Res<SwingShapes>,
    tick: Res<Tick>,
    mut units: Query<(Attacker, &mut Slammer)>,
    mut contacts: MessageWriter<Contact>,
    mut touched: Local<Vec<(Entity, Vec2)>>,
) {
    for (unit, slammer) in &mut units {
        let (Slammer(swing), here, facing) = (slammer.into_inner(), unit.position.0, unit.facing.0);
        if unit.action.frame == BLESSING_FRAME {
            let origin = unit.origin(&tick);
            let allies = Targets { faction: *unit.faction, except: &[unit.entity] };
            grid.in_circle(here, BLESSING_RADIUS, allies, |target, _| {
                contacts.write(Contact { origin, target, attack: Attack::Blessing });
            });
        }
        let Some(origin) = swing.play(SLAM_FRAMES, &unit, &tick) else { continue };
        let room = SLAM_TARGETS - swing.struck.len();
        if room == 0 {
            continue;
        }
        let targets = Targets { faction: unit.faction.enemy(), except: &swing.struck };
        let pose = pose(here + facing * SLAM_HALF_SIZE.x, facing);
        grid.in_shape(&shapes.slam, &pose, targets, |target, at| touched.push((target, at - here)));
        touched.sort_unstable_by(|a, b| a.1.length_squared().total_cmp(&b.1.length_squared()));
        for (target, offset) in touched.drain(..).take(room) {
            swing.struck.push(target);
            let attack = Attack::Slam { away: offset.normalize_or(facing) };
            contacts.write(Contact { origin, target, attack });
        }
    }
}

pub fn shoot(tick: Res<Tick>, units: Query<(Attacker, &Shooter)>, mut commands: Commands) {
    for (unit, shooter) in &units {
        let (here, facing) = (unit.position.0, unit.facing.0);
        match (shooter, unit.action.frame) {
            (Shooter::Fireball, FIREBALL_FRAME) => {
                commands.spawn(Shot::fireball(unit.origin(&tick), here, facing));
            }
            (Shooter::Volley, VOLLEY_FRAME) => {
                let origin = unit.origin(&tick);
                commands.spawn_batch(VOLLEY_DEGREES.map(|degrees| {
                    Shot::arrow(origin, here, Vec2::from_angle(degrees.to_radians()).rotate(facing))
                }));
            }
            _ => {}
        }
    }
}

pub fn advance(mut actions: Query<&mut Action>) {
    for mut action in &mut actions {
        action.frame = (action.frame + 1) % action.frames;
    }
}
