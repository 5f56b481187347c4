//! Ways that weigh the terrain.

use super::*;
use crate::nav::PathFinder;

fn weighed(mut map: Map) -> Map {
    map.weigh_terrain();
    map
}

#[test]
fn a_line_takes_the_time_of_what_it_crosses() {
    let map = weighed(drawn("..~~.\n..#.."));
    let time = |to| map.crossing(Vec2::splat(0.5), to).map(|line| line.time as f32);
    // Mud is five times as slow.
    assert_eq!(time(Vec2::new(4.5, 0.5)), Some(1.5 + 10.0 + 0.5));
    assert_eq!(time(Vec2::new(4.5, 1.9)), None);
}

#[test]
fn a_line_is_direct_only_where_no_way_can_be_quicker() {
    let map = weighed(drawn(&draw(30, 30, |x, _| if x < 20 { '~' } else { '.' })));
    let is_direct = |x, length: f32| map.is_direct(Vec2::new(x, 0.5), Vec2::new(x, 0.5 + length));
    assert!(is_direct(25.5, 29.0), "it is all on the fastest ground");
    assert!(is_direct(0.5, 29.0), "firm ground is 19.5 away, and as far back");
    assert!(!is_direct(17.5, 29.0), "firm ground is 2.5 away");
    assert!(!weighed(drawn("~~~\n~#~")).is_weighed(), "all of it has one speed");
}

proptest! {
    #![proptest_config(seeded(300))]

    /// The quickest way over cells comes from the `pathfinding` crate.
    #[test]
    fn waypoints_lead_by_a_quick_way(map in any_map(), ends in [any::<Index>(), any::<Index>()]) {
        let map = weighed(Map::new(map.grid().clone(), &[MUD], Vec2::ZERO, 1.0).unwrap());
        let [from, to] = ends.map(|end| *end.get(&open_cells(&map)));
        let slowness = |cell| map.slowness(crate::nav::walls::coordinates(cell));
        let moves = |&at: &Cell| {
            let timed = |(to, cost)| (to, (cost as f64 * f64::midpoint(slowness(at), slowness(to))) as u64);
            paths::moves(&map, at).into_iter().map(timed).collect::<Vec<_>>()
        };
        let best = pathfinding::prelude::dijkstra(&from, moves, |&at| at == to);
        let (mut finder, mut at, goal) = (PathFinder::default(), map.center_of(from), map.center_of(to));
        let Some((cells, best)) = best else {
            prop_assert_eq!(finder.quickest_waypoint(&map, at, goal), None);
            return Ok(());
        };
        let mut time = 0.0;
        for _ in 0..2 * cells.len() {
            let next = finder.quickest_waypoint(&map, at, goal).unwrap();
            (time, at) = (time + map.crossing(at, next).unwrap().time, next);
        }
        prop_assert_eq!(at, goal);
        prop_assert!(time <= best as f64 / paths::SCALE * 1.001, "{} against {}", time, best);
    }

    #[test]
    fn a_walker_that_asks_on_every_step_arrives(
        map in any_map(), from in any_spot(), to in any::<Index>(), radius in 0.0..0.5f32,
    ) {
        let map = weighed(Map::new(map.grid().clone(), &[MUD], Vec2::ZERO, 1.0).unwrap());
        let (from, to) = (open_point(&map, from), map.center_of(*to.get(&open_cells(&map))));
        let mut finder = PathFinder::default();
        let step = |&at: &Vec2| {
            let step = finder.quickest_waypoint(&map, at, to)? - at;
            Some(map.slide(at, step.clamp_length_max(0.25), radius))
        };
        let mut walk = std::iter::successors(Some(from), step).take(2000);
        prop_assert_eq!(walk.any(|at| at.distance(to) < 0.1), map.connected(from, to));
    }
}
