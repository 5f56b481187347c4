//! Cases with exact answers.

use glam::{Vec2, vec2};

use crate::spatial::*;

const CIRCLE: Form = Form::Circle { radius: 1.0 };
const RECT: Form = Form::Rect { length: 4.0, width: 2.0 };

fn at(form: Form, x: f32, y: f32, facing: f32) -> Placed {
    Placed { form, center: vec2(x, y), facing: direction(facing) }
}

#[test]
fn touching_counts_for_every_pair() {
    let sector = |degrees| Form::sector(2.0, degrees);
    // The first stands at the origin and faces +x. A nudge in the direction given parts them.
    let cases = [
        (CIRCLE, at(Form::Circle { radius: 4.0 }, 3.0, 4.0, 17.0), 45.0),
        (RECT, at(CIRCLE, 3.0, 0.5, 0.0), 0.0),
        (RECT, at(Form::Circle { radius: 5.0 }, 5.0, 5.0, 0.0), 45.0),
        (RECT, at(RECT, 3.0, 0.5, 90.0), 0.0),
        (RECT, at(RECT, 4.0, 2.0, 180.0), 45.0),
        (sector(90.0), at(CIRCLE, 3.0, 0.0, 0.0), 0.0),
        (sector(90.0), at(CIRCLE, -1.0, 0.0, 0.0), 180.0),
        (sector(90.0), at(Form::Circle { radius: 0.0 }, 1.0, 1.0, 0.0), 90.0),
        (sector(180.0), at(CIRCLE, -1.0, 1.5, 0.0), 180.0),
        (sector(270.0), at(CIRCLE, 0.0, 3.0, 0.0), 90.0),
        (sector(360.0), at(CIRCLE, -3.0, 0.0, 0.0), 180.0),
        (sector(90.0), at(RECT, 4.0, 0.0, 0.0), 0.0),
        (sector(90.0), at(RECT, -2.0, 0.5, 0.0), 180.0),
        (sector(180.0), at(RECT, -1.0, 1.0, 90.0), 180.0),
        (sector(90.0), at(sector(60.0), 4.0, 0.0, 180.0), 0.0),
        (sector(90.0), at(sector(60.0), 2.0, 0.0, 0.0), 0.0),
        (sector(90.0), at(sector(90.0), 0.0, 0.0, 180.0), 180.0),
        (sector(270.0), at(sector(300.0), 0.0, 4.0, 0.0), 90.0),
    ];
    for (form, b, away) in cases {
        let a = at(form, 0.0, 0.0, 0.0);
        assert!(a.overlaps(&b) && b.overlaps(&a) && a.gap(&b) == 0.0, "{a:?} {b:?}");
        let b = Placed { center: b.center + direction(away) * 1e-4, ..b };
        assert!(!a.overlaps(&b) && !b.overlaps(&a), "{a:?} {b:?}");
        assert!((1e-5..1.1e-4).contains(&a.gap(&b)), "{a:?} {b:?}");
    }
}

#[test]
fn a_wide_sector_has_a_notch() {
    let sector = at(Form::sector(5.0, 270.0), 0.0, 0.0, 0.0);
    assert!(!sector.overlaps(&at(CIRCLE, -3.0, 0.0, 0.0)));
    assert!(sector.overlaps(&at(CIRCLE, -3.0, 2.0, 0.0)));
}

#[test]
fn a_graze_is_a_touch() {
    let touch = |form, y, radius| {
        at(form, 0.0, 0.0, 0.0).first_touch(Circle { center: vec2(-4.0, y), radius }, vec2(4.0, y))
    };
    assert_eq!(touch(CIRCLE, 1.5, 0.5), Some(0.5));
    assert_eq!(touch(CIRCLE, 1.501, 0.5), None);
    assert_eq!(touch(RECT, 1.0, 0.0), Some(0.25));
    assert_eq!(touch(RECT, 0.0, 2.0), Some(0.0));
    assert_eq!(touch(Form::sector(2.0, 90.0), 0.0, 0.0), Some(0.5));
    assert_eq!(touch(Form::sector(2.0, 180.0), 3.0, 1.0), Some(0.5));
}

#[test]
fn offsets_turn_and_scale_with_the_owner() {
    let shape = Shape { form: CIRCLE, offset: vec2(2.0, 1.0) };
    let placed = shape.scaled(2.0).place(vec2(10.0, 10.0), direction(90.0));
    assert_eq!((placed.center, placed.form.radius()), (vec2(8.0, 14.0), Some(2.0)));
    assert_eq!(shape.centered_circle(), None);
    let centered = Shape { offset: Vec2::ZERO, ..shape };
    assert_eq!((centered.centered_circle(), centered.reach()), (Some(1.0), 1.0));
}

#[test]
fn right_angles_are_exact_and_have_no_negative_zero() {
    let axes = [vec2(1.0, 0.0), vec2(0.0, 1.0), vec2(-1.0, 0.0), vec2(0.0, -1.0)];
    for quarters in -9..9i32 {
        let (found, turn) = (direction(quarters as f32 * 90.0), quarters.rem_euclid(4));
        let bits = |v: Vec2| v.to_array().map(f32::to_bits);
        assert_eq!(bits(found), bits(axes[turn as usize]));
        assert_eq!(degrees(found).to_bits(), (turn as f32 * 90.0).to_bits());
    }
    assert_eq!(degrees(vec2(1.0, -1e-12)), 0.0);
    assert!((0..360).all(|angle| (degrees(direction(angle as f32)) - angle as f32).abs() < 1e-4));
}

#[test]
fn the_nearest_point_stays_on_the_segment() {
    let nearest = |x| nearest_on_segment(Vec2::ZERO, vec2(4.0, 0.0), vec2(x, 3.0));
    assert_eq!([-1.0, 1.0, 9.0].map(nearest), [0.0, 1.0, 4.0].map(|x| vec2(x, 0.0)));
    assert_eq!(nearest_on_segment(Vec2::ONE, Vec2::ONE, Vec2::ZERO), Vec2::ONE);
}
