//! Transforms between two ticks.

use bevy_ecs::prelude::*;
use bevy_math::{Quat, Vec2, Vec3};
use bevy_time::{Fixed, Time};
use bevy_transform::components::Transform;
use fracas_sim::host::Unit;

/// Where the fight's two axes lie in the world. A unit's facing is its entity's local +x. The third
/// coordinate and the scale of a `Transform` are left to you.
#[derive(Resource, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Plane {
    /// As in a 2D game.
    #[default]
    XY,
    /// The ground of a 3D game: the fight's y is the world's -z.
    XZ,
}

#[derive(Clone, Copy)]
pub(crate) struct Pose {
    position: Vec2,
    facing: Vec2,
}

impl Pose {
    pub fn of(unit: &Unit) -> Self {
        Self { position: unit.position.into(), facing: unit.facing.into() }
    }
}

#[derive(Component)]
pub(crate) struct Motion {
    previous: Pose,
    last: Pose,
}

impl Motion {
    pub fn at_rest(pose: Pose) -> Self {
        Self { previous: pose, last: pose }
    }

    pub fn advance(&mut self, pose: Pose) {
        self.previous = std::mem::replace(&mut self.last, pose);
    }
}

impl Plane {
    pub(crate) fn transform(self, pose: Pose) -> Transform {
        self.placed(Transform::IDENTITY, pose.position, pose.facing.to_angle())
    }

    fn placed(self, transform: Transform, Vec2 { x, y }: Vec2, angle: f32) -> Transform {
        let own = transform.translation;
        let (translation, rotation) = match self {
            Self::XY => (Vec3::new(x, y, own.z), Quat::from_rotation_z(angle)),
            Self::XZ => (Vec3::new(x, own.y, -y), Quat::from_rotation_y(angle)),
        };
        Transform { translation, rotation, ..transform }
    }
}

pub(crate) fn update(
    time: Res<Time<Fixed>>,
    plane: Res<Plane>,
    mut units: Query<(&Motion, &mut Transform)>,
) {
    let share = time.overstep_fraction();
    for (Motion { previous, last }, mut transform) in &mut units {
        let angle = previous.facing.to_angle() + previous.facing.angle_to(last.facing) * share;
        let position = previous.position + (last.position - previous.position) * share;
        transform.set_if_neq(plane.placed(*transform, position, angle));
    }
}
