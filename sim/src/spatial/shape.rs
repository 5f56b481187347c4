//! Shapes on an owner and in the world, and the exact tests between them. Touching counts.

use glam::{DVec2, Vec2};

use super::form::{Circle, Form, half_sides};
use super::outline::{self, Segment};

/// Widens a bound past the rounding of lengths and of a facing that is not quite a unit vector.
const MARGIN: f32 = 1.0 + 1e-5;

/// A form that moves and turns with an owner.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Shape {
    pub form: Form,
    /// Forward and left of the owner.
    pub offset: Vec2,
}

impl Shape {
    /// The shape in the world. `facing` is a unit vector.
    #[inline]
    pub fn place(&self, position: Vec2, facing: Vec2) -> Placed {
        Placed { form: self.form, center: position + facing.rotate(self.offset), facing }
    }

    /// The shape with its size and offset multiplied.
    #[inline(always)]
    pub fn scaled(&self, factor: f32) -> Shape {
        Shape { form: self.form.scaled(factor), offset: self.offset * factor }
    }

    /// A radius around the owner that holds the shape, whatever the facing.
    pub fn reach(&self) -> f32 {
        self.centered_circle()
            .unwrap_or_else(|| (self.offset.length() + self.form.extent()) * MARGIN)
    }

    /// The radius of a disc around the owner that the shape covers, where that is simple to say.
    pub fn core(&self) -> Option<f32> {
        match self.form {
            Form::Rect { length, width } if self.offset == Vec2::ZERO => {
                Some(length.min(width) / 2.0)
            }
            _ => self.centered_circle(),
        }
    }

    /// The radius, if the shape is a circle around its owner.
    #[inline]
    pub fn centered_circle(&self) -> Option<f32> {
        match self.form {
            Form::Circle { radius } if self.offset == Vec2::ZERO => Some(radius),
            _ => None,
        }
    }
}

/// A form in the world. A sector's `center` is its apex.
#[derive(Clone, Copy, Debug)]
pub struct Placed {
    pub form: Form,
    pub center: Vec2,
    pub facing: Vec2,
}

impl Placed {
    /// Whether the shapes share a point.
    #[inline]
    pub fn overlaps(&self, other: &Placed) -> bool {
        match (self.disc(), other.disc()) {
            (_, Some(disc)) => self.touches(disc),
            (Some(disc), None) => other.touches(disc),
            (None, None) => self.outlines_overlap(other),
        }
    }

    /// A circle that holds the shape: a circle's is itself.
    #[inline(always)]
    pub fn bounding_circle(&self) -> Circle {
        match (self.disc(), self.form) {
            (Some(disc), _) => disc,
            (None, Form::Sector(sector)) if sector.degrees() < 180.0 => {
                // Through both tips, and through the apex too where that would stick out.
                let Vec2 { x: cos, y: sin } = sector.edge().as_vec2();
                let (ahead, radius) = if cos > sin { (0.5 / cos, 0.5 / cos) } else { (cos, sin) };
                let center = self.center + self.facing * (ahead * sector.radius());
                let rounding = center.abs().element_sum() * f32::EPSILON;
                Circle { center, radius: radius * sector.radius() * MARGIN + rounding }
            }
            (None, form) => Circle { center: self.center, radius: form.extent() * MARGIN },
        }
    }

    /// The shape's point that is closest to `p`: `p` itself if it lies inside.
    pub fn closest_point(&self, p: Vec2) -> Vec2 {
        let local = self.local(p.as_dvec2());
        let closest = self.form.closest_point(local);
        if closest == local { p } else { self.world(closest).as_vec2() }
    }

    /// The distance from the shape to `p`: 0 if it lies inside.
    pub fn distance_to(&self, p: Vec2) -> f32 {
        self.distance_squared(p.as_dvec2()).sqrt() as f32
    }

    /// The distance from the shape to a straight path.
    pub fn distance_to_segment(&self, from: Vec2, to: Vec2) -> f32 {
        let form = Form::Rect { length: from.distance(to), width: 0.0 };
        match (self.disc(), (to - from).try_normalize()) {
            (None, Some(facing)) => self.gap(&Placed { form, center: from.midpoint(to), facing }),
            _ => self.distance_to(outline::nearest_on_segment(from, to, self.center)),
        }
    }

    /// The distance between the shapes: 0 if they overlap.
    pub fn gap(&self, other: &Placed) -> f32 {
        if self.overlaps(other) {
            return 0.0;
        }
        let gap = self.least_distance_squared(other).min(other.least_distance_squared(self));
        gap.sqrt() as f32
    }

    /// The fraction of its way to `to` at which a moving circle first touches the shape.
    pub fn first_touch(&self, moving: Circle, to: Vec2) -> Option<f32> {
        // The ends are judged as `overlaps` judges them, to the last bit.
        if self.touches(moving) {
            return Some(0.0);
        }
        let path = Segment { from: moving.center.as_dvec2(), to: to.as_dvec2() };
        outline::first_touch(&self.form, path.map(|p| self.local(p)), moving.radius.into())
            .map(|fraction| fraction as f32)
            .or_else(|| self.touches(Circle { center: to, ..moving }).then_some(1.0))
    }

    /// The shape, if it is a whole disc.
    #[inline]
    pub fn disc(&self) -> Option<Circle> {
        self.form.disc().map(|radius| Circle { center: self.center, radius })
    }

    /// A disc is left unturned, so that its facing cannot round anything.
    #[inline]
    fn forward(&self) -> DVec2 {
        if self.form.disc().is_some() { DVec2::X } else { self.facing.as_dvec2() }
    }

    #[inline]
    fn local(&self, p: DVec2) -> DVec2 {
        let (forward, p) = (self.forward(), p - self.center.as_dvec2());
        DVec2::new(forward.dot(p), forward.perp_dot(p))
    }

    fn world(&self, p: DVec2) -> DVec2 {
        self.center.as_dvec2() + self.forward().rotate(p)
    }

    #[inline]
    fn distance_squared(&self, p: DVec2) -> f64 {
        let local = self.local(p);
        self.form.closest_point(local).distance_squared(local)
    }

    #[inline]
    fn touches(&self, circle: Circle) -> bool {
        if let Some(disc) = self.disc() {
            return disc.touches(circle);
        }
        let radius = f64::from(circle.radius);
        self.distance_squared(circle.center.as_dvec2()) <= radius * radius
    }

    fn edges(&self) -> impl Iterator<Item = Segment> {
        outline::edges(&self.form).map(|edge| edge.map(|p| self.world(p)))
    }

    fn outlines_overlap(&self, other: &Placed) -> bool {
        self.bounding_circle().touches(other.bounding_circle())
            && self.plainly_overlaps(other).unwrap_or_else(|| self.edges_meet(other))
    }

    /// Shapes with edges overlap where an edge of one touches the other, or their arcs cross.
    pub(super) fn edges_meet(&self, other: &Placed) -> bool {
        self.edge_touches(other) || other.edge_touches(self) || self.arcs_cross(other)
    }

    /// Settles most meetings with a rect from the point of `self` that is nearest its center: that
    /// lies well within the rect, or the line through it keeps them well apart.
    pub(super) fn plainly_overlaps(&self, rect: &Placed) -> Option<bool> {
        let Form::Rect { length, width } = rect.form else { return None };
        let nearest =
            rect.local(self.world(self.form.closest_point(self.local(rect.center.as_dvec2()))));
        let (half, nearest) = (half_sides(length, width), nearest.abs());
        let slack = 1e-4 * (f64::from(self.form.extent()) + half.element_sum());
        if (nearest + slack).cmplt(half).all() {
            return Some(true);
        }
        let is_convex = !matches!(self.form, Form::Sector(sector) if sector.degrees() > 180.0);
        // Too near a point gives no direction that can be trusted.
        let distance = nearest.length();
        let gap = distance - half.dot(nearest) / distance;
        (is_convex && distance > 100.0 * slack && gap > 10.0 * slack).then_some(false)
    }

    fn edge_touches(&self, other: &Placed) -> bool {
        self.edges().any(|edge| {
            outline::first_touch(&other.form, edge.map(|p| other.local(p)), 0.0).is_some()
        })
    }

    fn arcs_cross(&self, other: &Placed) -> bool {
        let (Some(mine), Some(theirs)) = (self.form.radius(), other.form.radius()) else {
            return false;
        };
        let origin = self.center.as_dvec2();
        outline::circle_crossings(mine.into(), other.center.as_dvec2() - origin, theirs.into())
            .into_iter()
            .flatten()
            .any(|p| [self, other].iter().all(|it| it.form.arc_spans(it.local(origin + p))))
    }

    /// Of two shapes that lie apart, one is closest to the other at a corner, or where its arc
    /// faces the other's center or squarely faces an edge. This tries those points of `self`.
    fn least_distance_squared(&self, other: &Placed) -> f64 {
        let center = self.center.as_dvec2();
        let radius = f64::from(self.form.radius().unwrap_or(0.0));
        let on_arc = other
            .edges()
            .flat_map(|edge| [edge.step().perp(), -edge.step().perp()])
            .chain([other.center.as_dvec2() - center])
            .map(|toward| center + toward.normalize_or_zero() * radius)
            .filter(|&p| self.form.arc_spans(self.local(p)));
        let corners = self.edges().flat_map(|edge| [edge.from, edge.to]);
        corners.chain(on_arc).map(|p| other.distance_squared(p)).fold(f64::INFINITY, f64::min)
    }
}
