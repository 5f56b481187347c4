//! Which bodies a shape touches: the grid and a cheap bound first, and then parry2d.

use crate::peers::bevy::field::{Facing, Faction, Position};
use crate::peers::bevy::grid::Grid;
use bevy_ecs::prelude::*;
use parry2d::bounding_volume::BoundingVolume;
use parry2d::math::{Pose, Rotation, Vec2};
use parry2d::query::{self, ShapeCastOptions};
use parry2d::shape::{Ball, Cuboid, Shape};

/// The bounding radius of the largest hurtbox, a warden's.
const LARGEST: f32 = 0.81;

#[derive(Component, Clone, Copy)]
pub enum Hurtbox {
    Circle(f32),
    /// Half its length and width.
    Rect(Vec2),
}

pub struct Body {
    entity: Entity,
    pose: Pose,
    bounding_radius: f32,
    hurtbox: Hurtbox,
}

impl Body {
    fn with_shape<T>(&self, ask: impl FnOnce(&dyn Shape) -> T) -> T {
        match self.hurtbox {
            Hurtbox::Circle(radius) => ask(&Ball::new(radius)),
            Hurtbox::Rect(half) => ask(&Cuboid::new(half)),
        }
    }

    fn is_near(&self, point: Vec2, distance: f32) -> bool {
        self.pose.translation.distance_squared(point) <= (distance + self.bounding_radius).powi(2)
    }
}

pub fn pose(position: Vec2, facing: Vec2) -> Pose {
    Pose::from_parts(position, Rotation::from_cos_sin_unchecked(facing.x, facing.y))
}

pub fn fill_grid(
    mut grid: ResMut<Grid<Body>>,
    units: Query<(Entity, &Position, &Facing, &Hurtbox, &Faction)>,
) {
    grid.clear();
    for (entity, position, facing, &hurtbox, &faction) in &units {
        let bounding_radius = match hurtbox {
            Hurtbox::Circle(radius) => radius,
            Hurtbox::Rect(half) => half.length(),
        };
        let body = Body { entity, pose: pose(position.0, facing.0), bounding_radius, hurtbox };
        grid.insert(position.0, faction, body);
    }
}

/// Whom an attack may strike.
#[derive(Clone, Copy)]
pub struct Targets<'a> {
    pub faction: Faction,
    pub except: &'a [Entity],
}

impl Grid<Body> {
    /// Gives each target that a disc touches, with its center.
    pub fn in_circle(
        &self,
        center: Vec2,
        radius: f32,
        targets: Targets,
        mut found: impl FnMut(Entity, Vec2),
    ) {
        let reach = radius + LARGEST;
        self.visit([center - reach, center + reach], targets.faction, |body| {
            if body.is_near(center, radius)
                && !targets.except.contains(&body.entity)
                // A round body is its own bound.
                && (matches!(body.hurtbox, Hurtbox::Circle(_))
                    || body.with_shape(|it| it.distance_to_point(&body.pose, center, true)) <= radius)
            {
                found(body.entity, body.pose.translation);
            }
        });
    }

    /// The same for any shape.
    pub fn in_shape(
        &self,
        shape: &dyn Shape,
        pose: &Pose,
        targets: Targets,
        mut found: impl FnMut(Entity, Vec2),
    ) {
        let (local, bounds) =
            (shape.compute_local_aabb(), shape.compute_aabb(pose).loosened(LARGEST));
        self.visit([bounds.mins, bounds.maxs], targets.faction, |body| {
            let center = pose.inverse_transform_point(body.pose.translation);
            let touches = |other: &dyn Shape| {
                query::intersection_test(pose, shape, &body.pose, other)
                    .is_ok_and(|test| test.intersecting)
            };
            if local.loosened(body.bounding_radius).contains_local_point(center)
                && !targets.except.contains(&body.entity)
                && body.with_shape(touches)
            {
                found(body.entity, body.pose.translation);
            }
        });
    }

    /// Gives each target that a disc touches on its way, with the share of `step` at which it does.
    pub fn in_sweep(
        &self,
        start: Vec2,
        step: Vec2,
        radius: f32,
        targets: Targets,
        mut found: impl FnMut(Entity, f32),
    ) {
        let (middle, half) = (start + step / 2.0, step.abs() / 2.0 + radius + LARGEST);
        let (from, ball) = (Pose::from_translation(start), Ball::new(radius));
        let reach = step.length() / 2.0 + radius;
        let options = ShapeCastOptions::with_max_time_of_impact(1.0);
        self.visit([middle - half, middle + half], targets.faction, |body| {
            let cast = |other: &dyn Shape| {
                query::cast_shapes(&from, step, &ball, &body.pose, Vec2::ZERO, other, options)
            };
            if body.is_near(middle, reach)
                && !targets.except.contains(&body.entity)
                && let Ok(Some(hit)) = body.with_shape(cast)
            {
                found(body.entity, hit.time_of_impact);
            }
        });
    }
}
