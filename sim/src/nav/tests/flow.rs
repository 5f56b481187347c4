//! Followers of a flow field arrive, by a quick way.

use super::*;
use crate::nav::FlowField;

fn flooded(map: &Map, goal: Cell) -> FlowField {
    let mut field = FlowField::toward(map, goal);
    field.search_cells(map, u32::MAX);
    field
}

/// Every position of a follower, until the field gives no direction. Lengths are in cells.
fn follow(map: &Map, field: &FlowField, from: Vec2, pace: f32, radius: f32) -> Vec<Vec2> {
    let step = |&at: &Vec2| {
        let direction = field.direction(map, at)?;
        assert!(direction.is_normalized());
        Some(map.slide(at, direction * pace * map.cell_size(), radius * map.cell_size()))
    };
    std::iter::successors(Some(from), step).take(10_000).collect()
}

#[test]
fn open_ground_is_crossed_at_any_angle() {
    let map = drawn(&format!("{}\n", ".".repeat(61)).repeat(61));
    let field = flooded(&map, cell(30, 30));
    let goal = map.center_of(cell(30, 30));
    let points = map.grid().cells().map(|cell| map.center_of(cell));
    for p in points.filter(|p| p.distance(goal) > 10.0) {
        // Eight directions would be off by up to 22.5 degrees, a cosine of 0.92.
        let cosine = field.direction(&map, p).unwrap().dot((goal - p).normalize());
        assert!(cosine > 0.995, "{cosine} at {p}");
    }
}

#[test]
fn slow_ground_is_avoided_only_where_that_is_quicker() {
    let wades = |rows: &str| {
        let map = drawn(rows);
        let field = flooded(&map, cell(4, 0));
        let walk = follow(&map, &field, Vec2::splat(0.5), 0.1, 0.3);
        walk.into_iter().any(|p| map.symbol_at(p) == Some(b'~'))
    };
    assert!(!wades(".~~~.\n.###.\n....."));
    assert!(wades(&format!(".~~~.\n{}.....", ".###.\n".repeat(10))));
}

#[test]
fn nothing_flows_to_a_wall() {
    let map = drawn(".#");
    for goal in [cell(1, 0), cell(7, 7)] {
        assert_eq!(flooded(&map, goal).direction(&map, Vec2::splat(0.5)), None);
    }
}

#[test]
fn a_field_is_searched_only_as_far_as_it_is_asked() {
    let map = drawn(&draw(300, 300, |_, _| '.'));
    let mut field = FlowField::toward(&map, cell(150, 150));
    field.search_to(&map, map.center_of(cell(160, 150)));
    // A disc of radius 10 has 314 cells; the front is a little slower along diagonals.
    assert!((270..=317).contains(&field.searched()), "{}", field.searched());
}

proptest! {
    #![proptest_config(seeded(1000))]

    #[test]
    fn answers_do_not_depend_on_how_far_the_front_has_come(
        map in any_map(), goal in any::<Index>(), asked in prop::collection::vec(any_spot(), 4),
    ) {
        let goal = *goal.get(&open_cells(&map));
        let (whole, mut field) = (flooded(&map, goal), FlowField::toward(&map, goal));
        for from in asked.into_iter().map(|spot| open_point(&map, spot)) {
            field.search_to(&map, from);
            prop_assert_eq!(field.direction(&map, from), whole.direction(&map, from));
            for at in open_cells(&map).into_iter().map(|cell| map.center_of(cell)) {
                let [own, other] = [&field, &whole].map(|it| it.direction_ahead(&map, from, at));
                prop_assert_eq!(own, other);
            }
        }
    }

    #[test]
    fn followers_arrive(
        map in any_map(),
        goal in any::<Index>(),
        starts in prop::collection::vec(any_spot(), 10),
        pace in 0.03..0.5f32,
        radius in 0.0..0.7f32,
    ) {
        let goal = *goal.get(&open_cells(&map));
        let field = flooded(&map, goal);
        // A step finer than positions can record would move nobody, walls or not.
        let pace = pace.max(2.0 * map.grain as f32);
        for from in starts.into_iter().map(|spot| open_point(&map, spot)) {
            let walk = follow(&map, &field, from, pace, radius);
            if map.connected(from, map.center_of(goal)) {
                prop_assert_eq!(map.cell_at(walk[walk.len() - 1]), Some(goal), "from {}", from);
            } else {
                prop_assert_eq!(walk, [from]);
            }
        }
    }
}
