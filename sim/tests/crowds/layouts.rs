//! Each layout has its geometry at any scale, avoids walls, and recurs as asked.

use crate::{advance, draw, load, positions, scaled, start};
use fracas_sim::Scenario;
use glam::Vec2;
use std::collections::BTreeSet;

fn crowd(keys: &str, rest: &str) -> Scenario {
    load(&format!("units.a = {{}}\nspawn = [{{ unit = 'a', faction = 'f', {keys} }}]\n{rest}"))
}

fn places(keys: &str, rest: &str, scale: f64) -> Vec<Vec2> {
    positions(&start(&scaled(&crowd(keys, rest), scale)))
}

fn points<const N: usize>(points: [[f32; 2]; N]) -> [Vec2; N] {
    points.map(Vec2::from)
}

#[test]
fn discs_and_rings_are_filled_evenly() {
    for (keys, inner) in [("disc = 5", 0.0), ("ring = [3, 5]", 3.0_f32)] {
        for root in [1.0, 2.0_f32] {
            let keys = format!("count = 1000, at = [7, 1], {keys}");
            let all = places(&keys, "", f64::from(root * root));
            let radii = || all.iter().map(|place| (*place / root).distance(Vec2::new(7.0, 1.0)));
            assert_eq!(all.len() as f32, 1000.0 * root * root);
            assert!(radii().all(|radius| (inner - 1e-4..5.0001).contains(&radius)));
            let halving = f32::midpoint(inner * inner, 25.0).sqrt();
            let share =
                radii().filter(|&radius| radius < halving).count() as f32 / all.len() as f32;
            assert!((0.44..0.56).contains(&share), "{keys}: {share}");
        }
    }
}

#[test]
fn lines_and_lattices_are_regular() {
    let line = "count = 3, at = [1, 1], line = [4, -2]";
    assert_eq!(places(line, "", 1.0), points([[1.0, 1.0], [3.0, 0.0], [5.0, -1.0]]));
    assert_eq!(places("at = [1, 1], line = [4, -2]", "", 1.0), [Vec2::ONE]);
    assert_eq!(
        places("count = 3, lattice = 2", "", 1.0),
        points([[-1.0, -1.0], [1.0, -1.0], [-1.0, 1.0]])
    );
    assert_eq!(places("count = 2, lattice = 2, columns = 1", "", 1.0), [Vec2::NEG_Y, Vec2::Y]);
}

#[test]
fn scaled_formations_hold_their_spacing() {
    for (keys, size) in
        [("line = [99, 0]", [198.0, 0.995]), ("lattice = 1, columns = 20", [39.0, 9.0])]
    {
        let all = places(&format!("count = 100, {keys}"), "", 4.0);
        let corner = |pick: fn(Vec2, Vec2) -> Vec2| all.iter().copied().reduce(pick).unwrap();
        assert!((corner(Vec2::max) - corner(Vec2::min)).abs_diff_eq(size.into(), 1e-3), "{keys}");
        assert!((all[0].distance(all[1]) - 1.0).abs() < 0.01, "{keys}");
    }
}

#[test]
fn clusters_keep_their_size_and_grow_in_number() {
    for (scale, clusters) in [(1.0, 3), (4.0, 12)] {
        let keys = "count = 60, area = [9000, 9000], clusters = { count = 3, radius = 2 }";
        let all = places(keys, "", scale);
        let company = |place: &Vec2| all.iter().filter(|it| it.distance(*place) < 4.01).count();
        assert_eq!(all.len(), 20 * clusters);
        assert!(all.iter().all(|place| company(place) == 20));
    }
}

#[test]
fn a_region_is_the_cells_of_its_symbol() {
    let map = "terrain.camp.symbol = 'c'\nworld.map = \"c.#\\n.#c\"";
    for (region, root) in [("camp", 1.0), ("c", 3.0_f32)] {
        let all = places(&format!("count = 50, region = '{region}'"), map, f64::from(root * root));
        let cells = all.iter().map(|place| (*place / root).as_ivec2().to_array());
        assert_eq!(cells.collect::<BTreeSet<_>>(), [[0, 0], [2, 1]].into());
    }
}

#[test]
fn no_layout_puts_a_unit_in_a_wall() {
    let is_wall = |x: usize, y: usize| (x / 2 + y / 3).is_multiple_of(2);
    let clusters = "disc = 9, clusters = { count = 4, radius = 3 }";
    let shapes = ["area = [40, 40]", "ring = [90, 99]", "line = [30, 7]", "lattice = 1", clusters];
    for (seed, shape) in shapes.into_iter().chain(["tick = 0"]).enumerate() {
        let map = format!("seed = {seed}\nworld.map = '''\n{}'''", draw(12, 12, is_wall));
        for place in places(&format!("count = 200, at = [1, 1], {shape}"), &map, 1.0) {
            let on_map = place.min_element() >= 0.0 && place.max_element() < 12.0;
            assert!(on_map && !is_wall(place.x as usize, place.y as usize), "{shape}: {place}");
        }
    }
}

#[test]
fn keep_replaces_each_death_on_the_next_tick() {
    let mut simulation = start(&load(
        "units.a.buffs = ['doom']
        buffs.doom = { period = 1, on_pulse = [{ damage = 100, chance = 0.1 }] }
        spawn = [
          { unit = 'a', faction = 'kept', count = 300, disc = 20, keep = true },
          { unit = 'a', faction = 'left', count = 300, disc = 20 },
        ]",
    ));
    for _ in 0..150 {
        let (spawned, kept) =
            (simulation.spawned(), simulation.units().filter(|it| it.faction == "kept").count());
        advance(&mut simulation, 1);
        assert_eq!(simulation.spawned() - spawned, 300 - kept as u64);
    }
    assert!(simulation.spawned() > 4000 && simulation.units().all(|it| it.faction == "kept"));
}

#[test]
fn endless_waves_stop_at_the_limit_of_units() {
    let mut simulation = start(&crowd("count = 10, every = 2", "limits.units = 35"));
    advance(&mut simulation, 6);
    assert_eq!((simulation.alive(), simulation.step().unwrap_err().limit), (30, "units"));
}
