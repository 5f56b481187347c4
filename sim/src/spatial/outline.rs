//! A form's boundary as straight edges and an arc, and where a moving circle first meets it.
//!
//! In f64, whose rounding is far below that of the f32 inputs.

use glam::{DVec2, Vec2};

use super::form::{Form, half_sides};

/// The point of a segment that is closest to `p`.
#[inline]
pub fn nearest_on_segment(from: Vec2, to: Vec2, p: Vec2) -> Vec2 {
    let path = Segment { from: from.as_dvec2(), to: to.as_dvec2() };
    let along = (p.as_dvec2() - path.from).dot(path.step());
    if along <= 0.0 {
        from
    } else if along >= path.step().length_squared() {
        to
    } else {
        path.at(along / path.step().length_squared()).as_vec2()
    }
}

#[derive(Clone, Copy)]
pub(super) struct Segment {
    pub from: DVec2,
    pub to: DVec2,
}

impl Segment {
    pub fn step(self) -> DVec2 {
        self.to - self.from
    }

    pub fn map(self, change: impl Fn(DVec2) -> DVec2) -> Segment {
        Segment { from: change(self.from), to: change(self.to) }
    }

    fn at(self, fraction: f64) -> DVec2 {
        self.from + self.step() * fraction
    }

    /// The fraction of this path at which it enters a disc from outside.
    fn enters_disc(self, center: DVec2, radius: f64) -> Option<f64> {
        let (step, toward) = (self.step(), center - self.from);
        let aside = step.perp_dot(toward);
        let discriminant = radius * radius * step.length_squared() - aside * aside;
        if discriminant < 0.0 {
            return None;
        }
        on_path((step.dot(toward) - discriminant.sqrt()) / step.length_squared())
    }

    /// The fraction of this path at which it comes within `radius` of an edge's side.
    fn meets_side(self, edge: Segment, radius: f64) -> Option<f64> {
        let along = edge.step();
        let height = along.perp_dot(self.from - edge.from);
        let clearance = (radius * along.length()).copysign(height);
        let fraction = on_path((clearance - height) / along.perp_dot(self.step()))?;
        let foot = (self.at(fraction) - edge.from).dot(along);
        (0.0..=along.length_squared()).contains(&foot).then_some(fraction)
    }
}

/// Also turns down the NaN and the infinities of a path that has no length or runs parallel.
fn on_path(fraction: f64) -> Option<f64> {
    (0.0..=1.0).contains(&fraction).then_some(fraction.abs())
}

/// The straight parts of a form's boundary.
#[inline]
pub(super) fn edges(form: &Form) -> impl Iterator<Item = Segment> + use<> {
    let mirrored = |p: DVec2| DVec2::new(p.x, -p.y);
    let (count, starts, ends) = match *form {
        Form::Circle { .. } => (0, [DVec2::ZERO; 4], [DVec2::ZERO; 4]),
        Form::Rect { length, width } => {
            let half = half_sides(length, width);
            let [a, b, c, d] = [half, mirrored(half), -half, -mirrored(half)];
            (4, [a, b, c, d], [b, c, d, a])
        }
        Form::Sector(sector) => {
            let tip = sector.edge().normalize() * f64::from(sector.radius());
            (2, [DVec2::ZERO; 4], [tip, mirrored(tip), tip, tip])
        }
    };
    (0..count).map(move |nth| Segment { from: starts[nth], to: ends[nth] })
}

/// The fraction of `path` at which a circle that moves along it first touches the form.
pub(super) fn first_touch(form: &Form, path: Segment, radius: f64) -> Option<f64> {
    let touches_at = |p: DVec2| form.closest_point(p).distance_squared(p) <= radius * radius;
    if touches_at(path.from) {
        return Some(0.0);
    }
    let mut first = form
        .radius()
        .and_then(|arc| path.enters_disc(DVec2::ZERO, f64::from(arc) + radius))
        .filter(|&fraction| form.arc_spans(path.at(fraction)));
    for edge in edges(form) {
        let [from, to] = [edge.from, edge.to].map(|corner| path.enters_disc(corner, radius));
        for fraction in [from, to, path.meets_side(edge, radius)].into_iter().flatten() {
            first = Some(first.map_or(fraction, |first| first.min(fraction)));
        }
    }
    first.or_else(|| touches_at(path.to).then_some(1.0))
}

/// Where a circle about the origin crosses one about `center`.
pub(super) fn circle_crossings(radius: f64, center: DVec2, other: f64) -> Option<[DVec2; 2]> {
    let apart = center.length_squared();
    let along = (apart + radius * radius - other * other) / 2.0;
    let aside = radius * radius * apart - along * along;
    (apart > 0.0 && aside >= 0.0).then(|| {
        [aside.sqrt(), -aside.sqrt()].map(|aside| (center * along + center.perp() * aside) / apart)
    })
}
