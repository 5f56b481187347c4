//! A line stops at the first wall that it touches.

use super::*;

#[test]
fn the_fraction_is_where_the_wall_begins() {
    let map = drawn("...#.");
    let first_wall = |from, to| map.first_wall(Vec2::new(from, 0.5), Vec2::new(to, 0.5));
    assert_eq!(first_wall(1.0, 5.0), Some(0.5));
    assert_eq!(first_wall(1.0, -3.0), Some(0.25));
    assert_eq!(first_wall(1.0, 3.0), Some(1.0));
    assert_eq!(first_wall(1.0, 2.9), None);
    assert_eq!(first_wall(1.0, 1.0), None);
    assert_eq!(first_wall(3.5, 4.5), Some(0.0));
    assert_eq!(first_wall(1.0, f32::NAN), Some(0.0));
    assert_eq!(first_wall(1.0, 2e30), Some(1e-30));
}

#[test]
fn no_line_slips_between_diagonal_walls() {
    let (a, b) = (Vec2::splat(0.5), Vec2::splat(1.5));
    assert_eq!(drawn(".#\n#.").first_wall(a, b), Some(0.5));
    assert_eq!(drawn(".#\n#.").first_wall(b, a), Some(0.5));
    assert_eq!(drawn("..\n..").first_wall(a, b), None);
}

proptest! {
    #![proptest_config(seeded(1000))]

    #[test]
    fn a_line_is_clear_up_to_its_first_wall(
        map in any_map(), from in any_spot(), span in any_vector(12.0),
    ) {
        let from = open_point(&map, from);
        let to = from + span * map.cell_size();
        let (start, end) = (map.to_cells(from), map.to_cells(to));
        let along = |t: f64| start + (end - start) * t;
        let hit = map.first_wall(from, to).map(f64::from);
        for sample in 0..200 {
            let t = hit.unwrap_or(1.0) * f64::from(sample) / 200.0;
            prop_assert!(map.locate_open(along(t)).is_some());
        }
        if let Some(t) = hit {
            prop_assert!(wall_distance(&map, map.to_world(along(t))) < map.grain + 1e-5);
        }
        prop_assert!(hit.is_some() || map.connected(from, to));
    }
}
