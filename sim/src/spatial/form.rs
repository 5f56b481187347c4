//! The three forms, each in its own frame: +x is forward and +y is left.

use glam::{DVec2, Vec2};

use super::angle::direction;

/// A circle in the world.
#[derive(Clone, Copy, Debug)]
pub struct Circle {
    pub center: Vec2,
    pub radius: f32,
}

impl Circle {
    /// Every index repeats these very operations, so that all agree to the last bit.
    #[inline(always)]
    pub(super) fn touches(self, other: Circle) -> bool {
        let reach = self.radius + other.radius;
        self.center.distance_squared(other.center) <= reach * reach
    }
}

/// A shape's kind and size.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Form {
    Circle { radius: f32 },
    Rect { length: f32, width: f32 },
    Sector(Sector),
}

/// A slice of a disc, with its apex at the origin and opening evenly about the facing.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sector {
    radius: f32,
    degrees: f32,
    /// The direction of the left edge.
    edge: Vec2,
}

impl Form {
    /// A sector with a full opening angle of up to 360 degrees.
    pub fn sector(radius: f32, degrees: f32) -> Form {
        let degrees = degrees.clamp(0.0, 360.0);
        Form::Sector(Sector { radius, degrees, edge: direction(degrees / 2.0) })
    }

    /// The radius of a circle or a sector.
    pub fn radius(&self) -> Option<f32> {
        match *self {
            Form::Circle { radius } | Form::Sector(Sector { radius, .. }) => Some(radius),
            Form::Rect { .. } => None,
        }
    }

    /// The radius, if the form is a whole disc.
    #[inline]
    pub(super) fn disc(&self) -> Option<f32> {
        match *self {
            Form::Circle { radius } | Form::Sector(Sector { radius, degrees: 360.0, .. }) => {
                Some(radius)
            }
            _ => None,
        }
    }

    /// The distance from the origin to the farthest point.
    #[inline]
    pub(super) fn extent(&self) -> f32 {
        match *self {
            Form::Circle { radius } | Form::Sector(Sector { radius, .. }) => radius,
            Form::Rect { length, width } => half_sides(length, width).length() as f32,
        }
    }

    #[inline(always)]
    pub(super) fn scaled(&self, factor: f32) -> Form {
        match *self {
            Form::Circle { radius } => Form::Circle { radius: radius * factor },
            Form::Rect { length, width } => {
                Form::Rect { length: length * factor, width: width * factor }
            }
            Form::Sector(sector) => {
                Form::Sector(Sector { radius: sector.radius * factor, ..sector })
            }
        }
    }

    /// The form's point that is closest to `p`: `p` itself if it lies inside.
    #[inline]
    pub(super) fn closest_point(&self, p: DVec2) -> DVec2 {
        match *self {
            Form::Circle { radius } => p.clamp_length_max(radius.into()),
            Form::Rect { length, width } => {
                let half = half_sides(length, width);
                p.max(-half).min(half)
            }
            Form::Sector(sector) if sector.spans(p) => p.clamp_length_max(sector.radius.into()),
            Form::Sector(sector) => {
                let edge = sector.edge() * DVec2::new(1.0, if p.y < 0.0 { -1.0 } else { 1.0 });
                edge * p.dot(edge).max(0.0).min(sector.radius.into())
            }
        }
    }

    /// Whether the form's arc, if it has one, reaches round to the direction of `p`.
    pub(super) fn arc_spans(&self, p: DVec2) -> bool {
        match self {
            Form::Circle { .. } => true,
            Form::Rect { .. } => false,
            Form::Sector(sector) => sector.spans(p),
        }
    }
}

impl Sector {
    pub fn radius(&self) -> f32 {
        self.radius
    }

    /// The full opening angle.
    pub fn degrees(&self) -> f32 {
        self.degrees
    }

    #[inline]
    pub(super) fn edge(&self) -> DVec2 {
        self.edge.as_dvec2()
    }

    #[inline]
    fn spans(&self, p: DVec2) -> bool {
        let edge = self.edge();
        // The second half keeps a sector of no width from spanning the ray behind it.
        p.x * edge.y >= p.y.abs() * edge.x && (p.x >= 0.0 || edge.x < 0.0)
    }
}

#[inline]
pub(super) fn half_sides(length: f32, width: f32) -> DVec2 {
    Vec2::new(length, width).as_dvec2() / 2.0
}
