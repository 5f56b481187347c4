//! Wide bodies pass the gaps that they fit and no others, and their ways agree.

use super::*;
use crate::nav::{FlowField, PathFinder, Way, Wayfinder};

fn for_body(mut map: Map, radius: f32) -> Map {
    map.hold_bodies();
    map.lay_floors([radius].into_iter()).unwrap();
    map
}

/// Two halls, 12 cells square. The wall between them is in two parts, whose corners lie `gap` apart.
fn halls([across, down]: [u32; 2], cell_size: f32) -> Map {
    let is_wall = |x, y| x == 12 && y < 3 || x == 13 + across && y >= 3 + down;
    let rows = draw(26 + across, 12 + down, |x, y| if is_wall(x, y) { '#' } else { '.' });
    placed(&rows, Vec2::ZERO, cell_size)
}

/// Where a body ends that asks for its way on each step, by a field or by searches.
fn walk(map: &Map, radius: f32, (mut at, goal): (Vec2, Vec2), by_field: bool) -> Vec2 {
    let (mut finder, mut field) = (PathFinder::default(), None);
    for _ in 0..1500 {
        let waypoint = match Wayfinder::new(map, at, radius).way_to(goal, 0.0) {
            None => break,
            Some(Way::Straight) => goal,
            Some(Way::Around(trip)) if by_field => {
                let floor = map.floor(trip.floor);
                let field = field.get_or_insert_with(|| FlowField::toward(floor, trip.goal));
                field.search_to(floor, trip.from);
                let way = field.direction(floor, trip.from);
                way.map_or(trip.to, |way| trip.from + way * floor.cell_size())
            }
            Some(Way::Around(trip)) => {
                finder.next_waypoint(map.floor(trip.floor), trip.from, trip.to).unwrap()
            }
        };
        at = map.slide(at, (waypoint - at).clamp_length_max(0.2 * map.cell_size()), radius);
        if at.distance(goal) < 0.01 * map.cell_size() {
            break;
        }
    }
    at
}

/// Sparse walls, so that wide bodies have room and gaps of every slant arise.
fn roomy_map() -> impl Strategy<Value = Map> {
    let blocks = prop::collection::vec((0..22u32, 0..22u32, 1..4u32, 1..4u32), 0..22);
    blocks.prop_map(|blocks| {
        let is_wall = |x, y| {
            blocks.iter().any(|b| (b.0..b.0 + b.2).contains(&x) && (b.1..b.1 + b.3).contains(&y))
        };
        drawn(&draw(22, 22, |x, y| if is_wall(x, y) { '#' } else { '.' }))
    })
}

fn any_radius() -> impl Strategy<Value = f32> {
    prop_oneof![0.501..2.2f32, Just(1.0), Just(1.5), Just(2.0)]
}

fn clear_points(map: &Map, radius: f32) -> Vec<Vec2> {
    let centers = open_cells(map).into_iter().map(|cell| map.center_of(cell));
    centers.filter(|&point| wall_distance(map, point) >= radius.into()).collect()
}

#[test]
fn a_door_lets_through_what_is_no_wider() {
    for (door, cell_size) in [(1, 1.0), (2, 0.3), (3, 1.0), (4, 7.0), (5, 0.1)] {
        let is_wall = |x, y| (12..15).contains(&x) && !(3..3 + door).contains(&y);
        let rows = draw(27, 12, |x, y| if is_wall(x, y) { '#' } else { '.' });
        let ends = (Vec2::new(5.0, 8.0) * cell_size, Vec2::new(22.0, 8.0) * cell_size);
        for (share, fits) in [(0.8, true), (1.0, true), (1.001, false), (1.3, false)] {
            let radius = share * door as f32 * cell_size / 2.0;
            let map = for_body(placed(&rows, Vec2::ZERO, cell_size), radius);
            for by_field in [false, true] {
                let end = walk(&map, radius, ends, by_field);
                assert_eq!(end.distance(ends.1) < cell_size, fits, "{door} {share}: {end}");
            }
            let before = Vec2::new(5.0, 3.0 + door as f32 / 2.0) * cell_size;
            let thrown = map.slide(before, Vec2::X * 17.0 * cell_size, radius);
            assert_eq!(thrown.x > 15.0 * cell_size, fits, "{door} {share}: {thrown}");
        }
    }
}

#[test]
fn a_slanted_gap_is_as_wide_as_its_corners_lie_apart() {
    for gap in [[1, 1], [1, 2], [2, 1], [2, 2], [3, 1], [1, 3], [2, 3], [3, 3], [1, 4]] {
        let width = Vec2::from(gap.map(|side| side as f32)).length();
        let ends = (Vec2::new(5.0, 6.0), Vec2::new(20.0 + gap[0] as f32, 6.0));
        for (spare, fits) in [(0.25, true), (-0.01, false)] {
            let radius = (width - spare) / 2.0;
            let map = for_body(halls(gap, 1.0), radius);
            for by_field in [false, true] {
                let end = walk(&map, radius, ends, by_field);
                assert_eq!(end.distance(ends.1) < 1.0, fits, "{gap:?} {spare}: {end}");
            }
        }
        let middle = Vec2::new(13.0 + gap[0] as f32 / 2.0, 3.0 + gap[1] as f32 / 2.0);
        let through = Vec2::new(gap[1] as f32, -(gap[0] as f32)) / width;
        for (spare, fits) in [(0.01, true), (-0.01, false)] {
            let radius = (width - spare) / 2.0;
            let end =
                for_body(halls(gap, 1.0), radius).slide(middle - through, through * 2.0, radius);
            assert_eq!((end - middle).dot(through) > 0.0, fits, "{gap:?} {spare}: {end}");
        }
    }
}

#[test]
fn a_flat_wall_takes_the_part_of_a_step_that_points_into_it() {
    let map = for_body(drawn(&draw(40, 10, |_, _| '.')), 2.0);
    let end = map.slide(Vec2::new(5.0, 5.0), Vec2::new(20.0, -1e6), 2.0);
    assert!(end.distance(Vec2::new(25.0, 2.0)) < 0.01, "{end}");
}

#[test]
fn a_wedged_body_can_leave_but_gets_no_deeper_in() {
    let is_wall = |x, y: u32| {
        y.abs_diff(4)
            > if x < 8 {
                0
            } else if x < 20 {
                1
            } else {
                4
            }
    };
    let map = for_body(drawn(&draw(30, 9, |x, y| if is_wall(x, y) { '#' } else { '.' })), 2.0);
    let start = Vec2::new(14.0, 3.0);
    assert!(map.slide(start, Vec2::NEG_X * 12.0, 2.0).x > 9.0);
    assert!(walk(&map, 2.0, (start, Vec2::new(26.0, 4.5)), false).x > 25.9);
}

#[test]
fn a_goal_in_a_nook_is_within_reach_or_sealed_off() {
    let is_wall = |x, y| x >= 10 && y != 5;
    let map = for_body(drawn(&draw(20, 11, |x, y| if is_wall(x, y) { '#' } else { '.' })), 2.0);
    let wayfinder = Wayfinder::new(&map, Vec2::new(3.0, 3.0), 2.0);
    // Against the mouth, its center is at 10 − √(2² − 0.5²) = 8.06.
    assert!(wayfinder.can_close_on(Vec2::new(12.0, 5.5), 4.0));
    assert!(!wayfinder.can_close_on(Vec2::new(12.0, 5.5), 3.9));
    // In a corner, it is at [2, 9].
    assert!(wayfinder.can_close_on(Vec2::new(0.5, 10.5), 2.15));
    assert!(!wayfinder.can_close_on(Vec2::new(0.5, 10.5), 2.1));
}

#[test]
fn too_many_floors_are_refused() {
    let mut map = drawn(&draw(1000, 1000, |_, _| '.'));
    map.hold_bodies();
    let refusal = map.lay_floors((1..=100).map(|radius| radius as f32)).unwrap_err();
    assert!(refusal.contains("100 sizes") && refusal.ends_with("paths of 67"), "{refusal}");
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn no_step_takes_a_body_into_a_wall(
        map in roomy_map(), radius in any_radius(), start in any::<Index>(),
        steps in prop::collection::vec(prop_oneof![any_vector(0.3), any_vector(30.0)], 30),
    ) {
        let (map, mut at) = match clear_points(&map, radius) {
            points if points.is_empty() => return Ok(()),
            points => (for_body(map, radius), *start.get(&points)),
        };
        for step in steps {
            at = map.slide(at, step, radius);
            let clear = wall_distance(&map, at);
            prop_assert!(clear > f64::from(radius) - 0.01, "{} at {}", clear, at);
        }
    }

    #[test]
    fn a_body_arrives_wherever_its_floor_leads(
        map in roomy_map(), radius in any_radius(), ends in [any::<Index>(), any::<Index>()],
    ) {
        let (map, [from, to]) = match clear_points(&map, radius) {
            points if points.is_empty() => return Ok(()),
            points => (for_body(map, radius), ends.map(|end| *end.get(&points))),
        };
        if map.floor(map.floor_of(radius)).connected(from, to) {
            for by_field in [false, true] {
                let end = walk(&map, radius, (from, to), by_field);
                prop_assert!(end.distance(to) < 0.02, "{} to {}: {} {}", from, to, end, by_field);
            }
        }
    }
}
