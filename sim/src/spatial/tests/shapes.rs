//! The oracle knows a shape by trigonometry and by points along its outline, and shares no code
//! with the shapes.

use glam::{DVec2, Vec2};

use super::Dice;
use crate::spatial::*;

/// The most that neighboring points of an outline lie apart.
const STEP: f64 = 0.04;
const ROUNDING: f64 = 1e-4;

struct Oracle {
    shape: Placed,
    outline: Vec<DVec2>,
}

impl Oracle {
    fn new(shape: Placed) -> Oracle {
        let arc = |radius: f32, degrees: f32| {
            let (radius, angle) = (f64::from(radius), f64::from(degrees).to_radians());
            let steps = (radius * angle / STEP) as u32 + 1;
            (0..=steps).map(move |i| {
                DVec2::from_angle(angle * (f64::from(i) / f64::from(steps) - 0.5)) * radius
            })
        };
        let corners: Vec<DVec2> = match shape.form {
            Form::Circle { radius } => arc(radius, 360.0).collect(),
            Form::Sector(it) => arc(it.radius(), it.degrees()).chain([DVec2::ZERO]).collect(),
            Form::Rect { length, width } => [(1.0, 1.0), (1.0, -1.0), (-1.0, -1.0), (-1.0, 1.0)]
                .map(|(x, y)| Vec2::new(x * length, y * width).as_dvec2() / 2.0)
                .into(),
        };
        let outline = (0..corners.len())
            .flat_map(|i| line(corners[i], corners[(i + 1) % corners.len()]))
            .map(|p| shape.center.as_dvec2() + shape.facing.as_dvec2().rotate(p));
        Oracle { shape, outline: outline.collect() }
    }

    fn contains(&self, p: DVec2) -> bool {
        let p = p - self.shape.center.as_dvec2();
        let (distance, angle) = (p.length(), self.shape.facing.as_dvec2().angle_to(p));
        match self.shape.form {
            Form::Circle { radius } => distance <= radius.into(),
            Form::Sector(it) => {
                distance <= it.radius().into()
                    && angle.abs().to_degrees() * 2.0 <= it.degrees().into()
            }
            Form::Rect { length, width } => {
                let sides = (DVec2::from_angle(angle) * distance * 2.0).abs();
                sides.x <= length.into() && sides.y <= width.into()
            }
        }
    }

    /// At most `STEP` above the true distance to the points.
    fn distance(&self, points: &[DVec2]) -> f64 {
        if points.iter().any(|&p| self.contains(p)) {
            return 0.0;
        }
        let pairs = points.iter().flat_map(|p| self.outline.iter().map(|q| p.distance_squared(*q)));
        pairs.fold(f64::INFINITY, f64::min).sqrt()
    }
}

fn line(from: DVec2, to: DVec2) -> Vec<DVec2> {
    let steps = (from.distance(to) / STEP) as u32 + 1;
    (0..steps).map(|i| from.lerp(to, f64::from(i) / f64::from(steps))).collect()
}

fn any_shape(dice: &mut Dice) -> Shape {
    let (size, angle) = (dice.between(0.1, 2.5), dice.between(1.0, 359.0));
    let forms = [
        Form::Circle { radius: size },
        Form::Rect { length: size * 2.0, width: dice.between(0.1, 3.0) },
        Form::sector(size, angle),
        Form::sector(size, dice.pick(&[0.0, 90.0, 180.0, 270.0, 360.0])),
    ];
    Shape { form: dice.pick(&forms), offset: dice.point(1.0) }
}

fn any_placed(dice: &mut Dice) -> Placed {
    let facings = [dice.between(0.0, 360.0), dice.below(8) as f32 * 45.0];
    any_shape(dice).place(dice.point(2.0), direction(dice.pick(&facings)))
}

fn agrees(exact: f32, sampled: f64) -> bool {
    (-ROUNDING..=STEP).contains(&(sampled - f64::from(exact)))
}

#[test]
fn overlap_and_gap_agree_with_the_oracle() {
    let (dice, mut overlapping) = (&mut Dice(1), 0);
    for _ in 0..3000 {
        let [a, b] = [(); 2].map(|()| Oracle::new(any_placed(dice)));
        let sampled = if b.contains(a.outline[0]) { 0.0 } else { a.distance(&b.outline) };
        for (a, b) in [(a.shape, b.shape), (b.shape, a.shape)] {
            assert!(agrees(a.gap(&b), sampled), "{a:?} {b:?}: {} for {sampled}", a.gap(&b));
            assert_eq!(a.overlaps(&b), a.gap(&b) == 0.0, "{a:?} {b:?}");
        }
        overlapping += u32::from(a.shape.overlaps(&b.shape));
    }
    assert!((600..2400).contains(&overlapping), "both outcomes should be common");
}

#[test]
fn closest_points_agree_with_the_oracle() {
    let dice = &mut Dice(2);
    for _ in 0..3000 {
        let (oracle, p) = (Oracle::new(any_placed(dice)), dice.point(4.0));
        let (shape, sampled) = (oracle.shape, oracle.distance(&[p.as_dvec2()]));
        let closest = shape.closest_point(p);
        assert!(agrees(shape.distance_to(p), sampled), "{shape:?} {p}");
        assert!(agrees(closest.distance(p), sampled), "{shape:?} {p}");
        assert!(oracle.distance(&[closest.as_dvec2()]) <= STEP, "{shape:?} {p}");
        assert_eq!(closest == p, sampled == 0.0, "{shape:?} {p}");
    }
}

#[test]
fn first_touch_agrees_with_the_oracle() {
    let (dice, mut on_the_way) = (&mut Dice(3), 0);
    for _ in 0..3000 {
        let oracle = Oracle::new(any_placed(dice));
        let moving = Circle { center: dice.point(5.0), radius: dice.pick(&[0.0, 0.2, 1.0]) };
        let to = dice.point(5.0);
        let touch = oracle.shape.first_touch(moving, to);
        let case = format!("{:?} {moving:?} {to} {touch:?}", oracle.shape);
        let (from, radius) = (moving.center.as_dvec2(), f64::from(moving.radius));
        let stop = from.lerp(to.as_dvec2(), touch.unwrap_or(1.0).into());
        if touch.is_some() {
            assert!(oracle.distance(&[stop]) <= radius + STEP, "no touch there: {case}");
        }
        if touch != Some(0.0) {
            let before = oracle.distance(&line(from, stop));
            assert!(before > (radius - ROUNDING).max(0.0), "an earlier touch: {case}");
            on_the_way += u32::from(touch.is_some());
        }
    }
    assert!(on_the_way > 400, "touches should be common");
}

#[test]
fn bounds_hold_the_shape() {
    let dice = &mut Dice(4);
    for _ in 0..1000 {
        let (shape, owner) = (any_shape(dice).scaled(1.5), dice.point(2.0));
        let placed = shape.place(owner, direction(dice.between(0.0, 360.0)));
        let Circle { center, radius } = placed.bounding_circle();
        for p in Oracle::new(placed).outline {
            assert!(p.distance(center.as_dvec2()) <= f64::from(radius) + 1e-6, "{placed:?}");
            assert!(p.distance(owner.as_dvec2()) <= shape.reach().into(), "{shape:?}");
        }
    }
}
