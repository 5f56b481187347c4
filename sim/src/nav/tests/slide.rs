//! A body slides along walls, and nothing puts it inside or through one.

use super::*;
use crate::nav::{Algorithm, PathFinder};

#[track_caller]
fn assert_near(actual: Vec2, x: f32, y: f32) {
    assert!(actual.distance(Vec2::new(x, y)) < 1e-5, "{actual}");
}

#[test]
fn a_wall_keeps_the_part_of_the_step_along_it() {
    let map = drawn(".....\n#####\n.....");
    assert_near(map.slide(Vec2::splat(0.5), Vec2::new(3.0, 2.0), 0.25), 3.5, 0.75);
    assert_near(map.slide(Vec2::splat(0.5), Vec2::MAX, 0.25), 4.75, 0.75);
}

#[test]
fn a_large_body_rounds_the_corner_into_a_door() {
    let map = drawn("...\n#.#\n...");
    assert_near(map.slide(Vec2::new(1.2, 0.5), Vec2::new(0.0, 9.0), 5.0).with_x(0.0), 0.0, 2.51);
}

#[test]
fn a_body_in_line_with_a_door_post_gets_through() {
    let map = drawn("..#..\n.....\n..#..");
    let end = (0..100).fold(Vec2::new(0.5, 1.0), |at, _| map.slide(at, Vec2::X * 0.05, 0.4));
    assert!(end.x > 3.0, "{end}");
}

#[test]
fn a_corner_met_head_on_stops_an_endless_step() {
    let end = drawn("...\n.#.\n...").slide(Vec2::splat(0.5), Vec2::splat(1e30), 0.25);
    let rest = 1.0 - 0.25 / 2f32.sqrt();
    assert_near(end, rest, rest);
}

#[test]
fn bad_starts_and_steps_end_on_open_ground() {
    let map = drawn("#.");
    assert_near(map.slide(Vec2::splat(0.5), Vec2::X, 0.2), 1.5, 0.5);
    for step in [Vec2::NAN, Vec2::INFINITY] {
        assert_near(map.slide(Vec2::new(1.5, 0.5), step, f32::NAN), 1.5, 0.5);
    }
}

#[test]
fn ground_is_plain_up_to_a_wall_or_other_terrain() {
    let map = drawn("#..~\n#..~");
    let is_plain = |x| map.is_plain(Vec2::new(x, 1.0), Vec2::X * 0.125, 0.25);
    assert_eq!(
        [0.5, 1.3, 1.4, 2.0, 2.6, 2.7].map(is_plain),
        [false, false, true, true, true, false]
    );
}

fn any_step() -> impl Strategy<Value = Vec2> {
    let exact = (-3..=3, -3..=3).prop_map(|(x, y)| Vec2::new(x as f32, y as f32) / 2.0);
    prop_oneof![any_vector(0.2), any_vector(2.0), any_vector(50.0), any_vector(1e30), exact]
}

fn any_radius() -> impl Strategy<Value = f32> {
    prop_oneof![Just(0.0f32), 0.0..0.6f32, Just(9.0f32)]
}

proptest! {
    #![proptest_config(seeded(1000))]

    #[test]
    fn a_body_stays_clear_of_walls_and_in_its_region(
        map in any_map(),
        start in any_spot(),
        radius in any_radius(),
        steps in prop::collection::vec(any_step(), 30),
    ) {
        let mut at = open_point(&map, start);
        for step in steps {
            let next = map.slide(at, step * map.cell_size(), radius * map.cell_size());
            prop_assert!(map.connected(at, next), "{at} to {next}");
            let clear = f64::from(radius.min(0.49)) - map.grain - 1e-6;
            prop_assert!(wall_distance(&map, next) >= clear, "{at} to {next}");
            at = next;
        }
    }

    /// Passing through a wall would reach a cell sooner than walking could.
    #[test]
    fn a_step_takes_no_shortcut(
        map in any_map(), start in any_spot(), radius in any_radius(), step in any_vector(2.5),
    ) {
        let from = open_point(&map, start);
        let to = map.slide(from, step * map.cell_size(), radius * map.cell_size());
        let [from, to] = [from, to].map(|p| map.cell_at(p).unwrap());
        let path = PathFinder::default().find(&map, from, to, Algorithm::AStar);
        let span = from.x.abs_diff(to.x) + from.y.abs_diff(to.y);
        prop_assert!(path.unwrap().length <= f64::from(span));
    }

    #[test]
    fn plain_ground_has_no_wall_and_one_symbol(
        map in any_map(),
        starts in prop::collection::vec(any_spot(), 20),
        radius in any_radius(),
        step in any_step(),
    ) {
        let (step, radius) = (step * map.cell_size(), radius * map.cell_size());
        for from in starts.into_iter().map(|start| open_point(&map, start)) {
            if map.is_plain(from, step, radius) {
                prop_assert_eq!(map.slide(from, step, radius), from + step);
                prop_assert_eq!(map.symbol_at(from + step), map.symbol_at(from));
            }
        }
    }

    #[test]
    fn open_ground_changes_no_step(from in any_vector(4.0), step in any_vector(5.0)) {
        let map = placed(&format!("{}\n", ".".repeat(20)).repeat(20), Vec2::splat(-10.0), 1.0);
        prop_assert_eq!(map.slide(from, step, 0.4), from + step);
    }
}
