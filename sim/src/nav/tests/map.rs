//! Points, cells and terrain.

use super::*;

#[test]
fn cells_hold_their_lower_borders() {
    let map = placed(".~\n#.", Vec2::new(-49.0, 0.0), 49.0);
    assert_eq!(map.cell_at(Vec2::new(0.0, 49.0)), Some(cell(1, 1)));
    assert_eq!(map.cell_at(Vec2::new(-49.0, 48.999)), Some(cell(0, 0)));
    assert_eq!(map.center_of(cell(1, 0)), Vec2::splat(24.5));
    for outside in [Vec2::new(49.0, 0.0), Vec2::new(0.0, -0.001), Vec2::NAN, Vec2::MAX] {
        assert_eq!(map.cell_at(outside), None);
        assert!(!map.is_open_at(outside));
    }
    assert!(map.is_wall(cell(u32::MAX, 0)));
}

#[test]
fn terrains_add_to_and_override_the_standard_symbols() {
    let ford = Terrain { symbol: b'W', wall: false, speed: 0.5 };
    let grid = Grid::parse_ascii(".GS~W\n@OT##").unwrap();
    let map = Map::new(grid, &[MUD, ford], Vec2::ZERO, 1.0).unwrap();
    assert!(map.grid().cells().all(|cell| map.is_wall(cell) == (cell.y == 1)));
    assert_eq!([0.5, 3.5, 4.5].map(|x| map.speed_at(Vec2::new(x, 0.5))), [1.0, 0.2, 0.5]);
    assert_eq!(map.symbol_at(Vec2::new(3.5, 0.5)), Some(b'~'));
    assert_eq!(map.cells_with(b'#'), [cell(3, 1), cell(4, 1)]);
    assert!(drawn("W").is_wall(cell(0, 0)));
}

#[test]
fn a_solid_map_has_no_open_point() {
    assert_eq!(drawn("##").nearest_open(Vec2::ZERO), None);
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn nearest_open_is_the_nearest(map in any_map(), offset in any_vector(30.0)) {
        let p = map.origin() + offset * map.cell_size();
        let distance = |&cell: &Cell| map.to_cells(p).distance_squared(corner_of(cell) + 0.5);
        let nearest = open_cells(&map).into_iter().min_by(|a, b| distance(a).total_cmp(&distance(b)));
        let expected = if map.is_open_at(p) { p } else { map.center_of(nearest.unwrap()) };
        prop_assert_eq!(map.nearest_open(p), Some(expected));
        prop_assert!(map.is_open_at(expected));
    }
}
