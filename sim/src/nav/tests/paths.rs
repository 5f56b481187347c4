//! Both algorithms and the regions agree with the `pathfinding` crate.

use super::*;
use crate::nav::{Algorithm, PathFinder};

const SCALE: f64 = 1e9;

fn moves(map: &Map, from: Cell) -> Vec<(Cell, u64)> {
    let steps = (-1..=1).flat_map(|x| (-1..=1).map(move |y| (x, y))).filter(|&s| s != (0, 0));
    let moves = steps.filter_map(|(x, y)| {
        let to = cell(from.x.checked_add_signed(x)?, from.y.checked_add_signed(y)?);
        let passed = [to, cell(from.x, to.y), cell(to.x, from.y)];
        let cost = (f64::from(x * x + y * y).sqrt() * SCALE) as u64;
        passed.iter().all(|&cell| !map.is_wall(cell)).then_some((to, cost))
    });
    moves.collect()
}

#[test]
fn an_unreachable_goal_costs_no_search() {
    let map = drawn("..#.\n...#");
    let mut finder = PathFinder::default();
    for goal in [cell(3, 0), cell(2, 0), cell(9, 9)] {
        assert!(finder.find(&map, cell(0, 0), cell(2, 1), Algorithm::AStar).is_some());
        assert!(finder.expanded() > 0);
        assert_eq!(finder.find(&map, cell(0, 0), goal, Algorithm::AStar), None);
        assert_eq!(finder.expanded(), 0);
    }
}

#[test]
fn jumping_expands_far_fewer_cells() {
    let map = drawn(&("..........#..........\n".repeat(20) + "....................."));
    let [plain, jumping] = [Algorithm::AStar, Algorithm::JumpPoint].map(|algorithm| {
        let mut finder = PathFinder::default();
        finder.find(&map, cell(0, 0), cell(20, 0), algorithm).unwrap();
        finder.expanded()
    });
    assert!(jumping * 10 < plain, "{jumping} against {plain}");
}

#[test]
fn the_waypoint_is_the_farthest_point_in_sight() {
    let map = drawn("....\n###.\n....");
    let mut finder = PathFinder::default();
    let mut toward = |x, y| finder.next_waypoint(&map, Vec2::splat(0.5), Vec2::new(x, y));
    assert_eq!(toward(2.25, 0.75), Some(Vec2::new(2.25, 0.75)));
    assert_eq!(toward(0.5, 2.5), Some(Vec2::new(3.5, 0.5)));
    assert_eq!(toward(0.5, 1.5), None);
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn paths_are_shortest_and_legal(maps in [any_map(), any_map()], start in any::<Index>()) {
        let mut used = PathFinder::default();
        for map in &maps {
            let from = *start.get(&open_cells(map));
            let costs = pathfinding::prelude::dijkstra_all(&from, |&at| moves(map, at));
            for to in map.grid().cells().step_by(7).chain([from]) {
                let best = if to == from { Some(0) } else { costs.get(&to).map(|entry| entry.1) };
                let connected = map.connected(map.center_of(from), map.center_of(to));
                prop_assert_eq!(connected, best.is_some());
                for algorithm in [Algorithm::AStar, Algorithm::JumpPoint] {
                    let path = used.find(map, from, to, algorithm);
                    prop_assert_eq!(&path, &PathFinder::default().find(map, from, to, algorithm));
                    prop_assert_eq!(path.is_some(), best.is_some());
                    let Some((path, best)) = path.zip(best) else { continue };
                    prop_assert_eq!((path.cells[0], path.cells.last()), (from, Some(&to)));
                    prop_assert_eq!(cost_of(map, &path.cells), Some(best));
                    prop_assert!((path.length - best as f64 / SCALE).abs() < 1e-6);
                }
            }
        }
    }

    #[test]
    fn a_body_that_follows_waypoints_arrives(
        map in any_map(), from in any_spot(), to in any::<Index>(), radius in 0.0..0.7f32,
    ) {
        // Very far from zero, rounding can swallow the slight sideways move past a grazed corner.
        let map = Map::new(map.grid().clone(), &[MUD], Vec2::ZERO, map.cell_size()).unwrap();
        let from = open_point(&map, from);
        let to = map.center_of(*to.get(&open_cells(&map)));
        let mut finder = PathFinder::default();
        let step = |&at: &Vec2| {
            let step = finder.next_waypoint(&map, at, to)? - at;
            let step = step.clamp_length_max(0.25 * map.cell_size());
            Some(map.slide(at, step, radius * map.cell_size()))
        };
        let mut walk = std::iter::successors(Some(from), step).take(2000);
        let arrives = walk.any(|at| map.cell_at(at) == map.cell_at(to));
        prop_assert_eq!(arrives, map.connected(from, to));
    }

    #[test]
    fn waypoints_lead_to_the_goal(map in any_map(), from in any_spot(), to in any_spot()) {
        let (mut at, to) = (open_point(&map, from), open_point(&map, to));
        let mut finder = PathFinder::default();
        for _ in 0..open_cells(&map).len() + 1 {
            let Some(next) = finder.next_waypoint(&map, at, to) else { break };
            prop_assert!(map.line_of_sight(at, next));
            at = next;
        }
        prop_assert_eq!(at == to, map.connected(open_point(&map, from), to));
    }
}

/// `None` if any step is not a legal move.
fn cost_of(map: &Map, cells: &[Cell]) -> Option<u64> {
    let step = |pair: &[Cell]| moves(map, pair[0]).into_iter().find(|step| step.0 == pair[1]);
    cells.windows(2).map(|pair| Some(step(pair)?.1)).sum()
}
