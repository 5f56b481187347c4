//! The shortcuts never contradict the exact tests, even where shapes all but touch.

use fearless_simd::{Level, dispatch};
use glam::Vec2;

use super::Dice;
use crate::spatial::clearance::{Rings, classify};
use crate::spatial::*;

fn any_form(dice: &mut Dice) -> Form {
    let mut size =
        || dice.pick(&[0.0, 1e-6, 0.01, 1.0, 1.0, 3.0, 3.0, 500.0]) * dice.between(0.5, 1.0);
    let (length, width) = (size(), size());
    let angles = [0.0, 90.0, 180.0, 180.01, 270.0, 360.0, dice.between(0.0, 360.0)];
    let sector = Form::sector(length, dice.pick(&angles));
    dice.pick(&[Form::Circle { radius: length }, Form::Rect { length, width }, sector, sector])
}

fn any_facing(dice: &mut Dice) -> Vec2 {
    let angles = [dice.between(0.0, 360.0), dice.below(8) as f32 * 45.0];
    direction(dice.pick(&angles))
}

fn any_placed(dice: &mut Dice) -> Placed {
    let far = dice.pick(&[0.0, 5.0, 5.0, 300.0, 1e5, 1e6]);
    Placed { form: any_form(dice), center: dice.point(far), facing: any_facing(dice) }
}

/// Points on a line out of `center`, many of them very near where `touches` ends.
fn around_the_edge(dice: &mut Dice, center: Vec2, touches: impl Fn(Vec2) -> bool) -> [Vec2; 8] {
    let (way, mut ends) = (any_facing(dice), [0.0, 2000.0]);
    for _ in 0..36 {
        let middle = f32::midpoint(ends[0], ends[1]);
        ends[usize::from(!touches(center + way * middle))] = middle;
    }
    let shares = [0.3, 0.999, 0.99999, 1.0, 1.000001, 1.00001, 1.001, 2.0];
    shares.map(|share| center + way * (ends[0] * share))
}

#[test]
fn circles_settle_only_what_the_exact_test_confirms() {
    let (dice, mut settled) = (&mut Dice(1), [0; 2]);
    for _ in 0..6000 {
        let (shape, facing) = (any_placed(dice), any_facing(dice));
        let step = any_facing(dice) * dice.pick(&[0.0, 1e-4, 1.0, 40.0]);
        let sweep = dice.pick(&[None, Some(step)]).filter(|_| shape.disc().is_some());
        let offsets = [Vec2::ZERO, Vec2::ZERO, dice.point(1.0)];
        let body = Shape { form: any_form(dice), offset: dice.pick(&offsets) };
        let touches = |at| {
            let body = body.place(at, facing);
            match sweep {
                Some(it) => body.first_touch(shape.bounding_circle(), shape.center + it).is_some(),
                None => shape.overlaps(&body),
            }
        };
        let places = around_the_edge(dice, shape.center, touches);
        let rings = Rings {
            x: places.map(|at| at.x),
            y: places.map(|at| at.y),
            core: [body.core().unwrap_or(f32::NEG_INFINITY); 8],
            reach: [body.reach(); 8],
        };
        let level = dice.pick(&[Level::new(), Level::baseline()]);
        let verdicts = dispatch!(level, simd => classify(simd, &shape, sweep, &rings));
        for (lane, at) in places.into_iter().enumerate() {
            let [touched, near] = [verdicts.touched, verdicts.near].map(|it| it >> lane & 1 == 1);
            let is_right = if touches(at) { near } else { !touched };
            assert!(is_right, "{shape:?} {sweep:?} {body:?} at {at}, facing {facing}");
            settled = [settled[0] + u32::from(touched), settled[1] + u32::from(!near)];
        }
    }
    assert!(settled.iter().all(|&count| count > 1500), "too few are settled: {settled:?}");
}

#[test]
fn a_plain_meeting_with_a_rect_is_one_by_edges_too() {
    let (dice, mut settled) = (&mut Dice(2), [0; 2]);
    for _ in 0..12_000 {
        let (shape, rect) = (any_placed(dice), any_placed(dice));
        if shape.disc().is_some() || !matches!(rect.form, Form::Rect { .. }) {
            continue;
        }
        let by_edges = |center| shape.edges_meet(&Placed { center, ..rect });
        for center in around_the_edge(dice, shape.center, by_edges) {
            if let Some(verdict) = shape.plainly_overlaps(&Placed { center, ..rect }) {
                assert_eq!(verdict, by_edges(center), "{shape:?} {rect:?} at {center}");
                settled[usize::from(verdict)] += 1;
            }
        }
    }
    assert!(settled.iter().all(|&count| count > 300), "too few are settled: {settled:?}");
}
