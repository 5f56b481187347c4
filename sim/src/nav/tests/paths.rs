//! Both algorithms and the regions agree with the `pathfinding` crate.

use super::*;
use crate::nav::jump::may_turn;
use crate::nav::walls::{SIDES, Walls, coordinates};
use crate::nav::{Algorithm, PathFinder};
use glam::IVec2;
use std::collections::{BTreeSet, HashMap};

pub const SCALE: f64 = 1e9;

pub fn moves(map: &Map, from: Cell) -> Vec<(Cell, u64)> {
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
        assert!(finder.searched() > 0);
        assert_eq!(finder.find(&map, cell(0, 0), goal, Algorithm::AStar), None);
        assert_eq!(finder.searched(), 0);
    }
}

#[test]
fn jumping_searches_far_fewer_cells() {
    let map = drawn(&("..........#..........\n".repeat(20) + "....................."));
    let [plain, jumping] = [Algorithm::AStar, Algorithm::JumpPoint].map(|algorithm| {
        let mut finder = PathFinder::default();
        finder.find(&map, cell(0, 0), cell(20, 0), algorithm).unwrap();
        finder.searched()
    });
    assert!(jumping * 4 < plain, "{jumping} against {plain}");
}

#[test]
fn a_detour_searches_no_more_on_a_larger_map() {
    let [small, large] = [40, 400].map(|side| {
        let map = drawn(&draw(
            side,
            side,
            |x, y| if x == 12 && (8..16).contains(&y) { '#' } else { '.' },
        ));
        let mut finder = PathFinder::default();
        let path = finder.find(&map, cell(6, 12), cell(14, 10), Algorithm::JumpPoint);
        (path.unwrap(), finder.searched())
    });
    assert_eq!(small, large);
    assert!(small.1 < 40, "{}", small.1);
}

/// Jump point search as it is published: each jump is followed to its end, a cell at a time.
/// Gives the points at which the path turns, from the goal back.
fn plain_jumps(map: &Map, start: IVec2, goal: IVec2) -> Vec<IVec2> {
    fn jump(walls: &Walls, mut at: IVec2, step: IVec2, goal: IVec2) -> Option<IVec2> {
        while walls.allows(at, step) {
            at += step;
            let opens = |side| walls.is_open(at + side) && !walls.is_open(at + side - step);
            let leads_on = |part| jump(walls, at, part, goal).is_some();
            let turns = match step.x * step.y {
                0 => opens(step.perp()) || opens(-step.perp()),
                _ => leads_on(step.with_x(0)) || leads_on(step.with_y(0)),
            };
            if turns || at == goal {
                return Some(at);
            }
        }
        None
    }
    let octile = |a: IVec2, b: IVec2| {
        let span = (a - b).abs().as_u64vec2();
        (span.max_element() - span.min_element()) * 470_832 + span.min_element() * 665_857
    };
    let key = |at: IVec2, cost: u64| (cost + octile(at, goal), octile(at, goal), at.y, at.x);
    let (mut ways, mut open) =
        (HashMap::from([(start, (0, start))]), BTreeSet::from([key(start, 0)]));
    while let Some(at) = open.pop_first().map(|it| IVec2::new(it.3, it.2)).filter(|&at| at != goal)
    {
        let (cost, parent) = ways[&at];
        let steps = SIDES.into_iter().flat_map(|side| [side, side + side.perp()]);
        let steps = steps.filter(|&step| may_turn(&map.walls, at, (at - parent).signum(), step));
        for next in steps.filter_map(|step| jump(&map.walls, at, step, goal)) {
            let (new, old) = (cost + octile(at, next), ways.get(&next).map(|way| way.0));
            if old.is_none_or(|old| new < old) {
                old.inspect(|&old| _ = open.remove(&key(next, old)));
                ways.insert(next, (new, at));
                open.insert(key(next, new));
            }
        }
    }
    std::iter::successors(Some(goal), |at| (*at != start).then(|| ways[at].1)).collect()
}

#[test]
fn long_jumps_end_where_plain_ones_do() {
    let is_wall = |x: u32, y: u32| (x * 31 + y * y * 17).is_multiple_of(97);
    let map = drawn(&draw(200, 129, |x, y| if is_wall(x, y) { '#' } else { '.' }));
    let (ends, mut finder) = (open_cells(&map), PathFinder::default());
    for (&from, &to) in ends.iter().step_by(1009).zip(ends.iter().rev().step_by(877)) {
        let path = finder.find(&map, from, to, Algorithm::JumpPoint).unwrap();
        assert!(passes_plain_jumps(&map, &path.cells), "{from:?} to {to:?}");
    }
}

fn passes_plain_jumps(map: &Map, cells: &[Cell]) -> bool {
    let turns = plain_jumps(map, coordinates(cells[0]), coordinates(cells[cells.len() - 1]));
    let mut rest = cells.iter().rev().map(|&cell| coordinates(cell));
    turns.iter().all(|&turn| rest.any(|at| at == turn))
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
    fn pausing_jumps_changes_no_choice_among_equal_paths(map in any_map(), start in any::<Index>()) {
        let (from, mut finder) = (*start.get(&open_cells(&map)), PathFinder::default());
        for to in open_cells(&map).into_iter().step_by(3) {
            let Some(path) = finder.find(&map, from, to, Algorithm::JumpPoint) else { continue };
            prop_assert!(passes_plain_jumps(&map, &path.cells), "to {:?}", to);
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
