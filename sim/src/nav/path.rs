//! Shortest paths between two cells.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::f64::consts::SQRT_2;

use glam::{IVec2, Vec2};

use super::grid::Cell;
use super::jump::{jump, may_turn};
use super::map::Map;
use super::walls::{SIDES, Walls, cell_of, coordinates};

// Whole-number costs add up the same in any order, so paths of equal length tie exactly.
const STRAIGHT: u64 = 1 << 32;
const DIAGONAL: u64 = (SQRT_2 * STRAIGHT as f64) as u64;

/// How to search. Each finds a shortest path; among several, they may choose differently.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Algorithm {
    /// A* with the octile distance as its estimate.
    AStar,
    /// Jump point search: A* that expands only the cells where a shortest path may turn.
    JumpPoint,
}

/// A shortest path.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Path {
    /// Every cell on the way, with the start and the goal. Each is a neighbor of the one before.
    pub cells: Vec<Cell>,
    /// The length in cells: 1 for a straight step and √2 for a diagonal one.
    pub length: f64,
}

/// Finds shortest paths, and keeps its memory from one search to the next: 16 bytes for each cell
/// of the largest map that it has searched. A result never depends on earlier searches.
#[derive(Debug, Default)]
pub struct PathFinder {
    nodes: Vec<SearchNode>,
    /// Ordered by (estimated total, estimated rest, cell index).
    frontier: BinaryHeap<Reverse<(u64, u64, usize)>>,
    search: u32,
    expanded: u64,
}

#[derive(Clone, Copy, Debug, Default)]
struct SearchNode {
    cost: u64,
    parent: u32,
    /// The search that wrote this node; to any other it is blank.
    search: u32,
}

impl PathFinder {
    /// A shortest path over the eight neighbors of each cell. A diagonal step needs both cells
    /// beside it open. Terrain speed plays no part.
    ///
    /// Returns `None`, without a search, if either end is a wall or they lie in different regions.
    pub fn find(&mut self, map: &Map, from: Cell, to: Cell, algorithm: Algorithm) -> Option<Path> {
        self.expanded = 0;
        if !map.joins(from, to) {
            return None;
        }
        let (walls, start, goal) = (&map.walls, coordinates(from), coordinates(to));
        self.begin(walls);
        self.offer(walls, start, start, 0, goal);
        while let Some(Reverse((total, rest, index))) = self.frontier.pop() {
            if total - rest > self.nodes[index].cost {
                continue;
            }
            let at = walls.at(index);
            if at == goal {
                return Some(self.trace(walls, start, goal));
            }
            self.expand(walls, at, goal, algorithm);
        }
        None
    }

    /// How many cells the latest call to [`PathFinder::find`] or [`PathFinder::next_waypoint`]
    /// expanded; 0 if it needed no search.
    #[cfg(test)]
    pub fn expanded(&self) -> u64 {
        self.expanded
    }

    /// The point to walk straight toward: `to` if it is in sight, or else the farthest cell center
    /// in sight along a shortest path. `None` if there is no path.
    ///
    /// Walls push a body sideways, so ask again once the waypoint is reached or out of sight.
    pub fn next_waypoint(&mut self, map: &Map, from: Vec2, to: Vec2) -> Option<Vec2> {
        self.expanded = 0;
        if map.line_of_sight(from, to) {
            return Some(to);
        }
        let path = self.find(map, map.cell_at(from)?, map.cell_at(to)?, Algorithm::JumpPoint)?;
        let mut centers = path.cells.iter().rev().map(|&cell| map.center_of(cell));
        centers.find(|&center| map.line_of_sight(from, center))
    }

    fn begin(&mut self, walls: &Walls) {
        if self.search == u32::MAX {
            *self = Self::default();
        }
        self.search += 1;
        self.frontier.clear();
        if self.nodes.len() < walls.slots() {
            self.nodes.resize(walls.slots(), SearchNode::default());
        }
    }

    fn expand(&mut self, walls: &Walls, at: IVec2, goal: IVec2, algorithm: Algorithm) {
        self.expanded += 1;
        let SearchNode { cost, parent, .. } = self.nodes[walls.index(at)];
        let heading = (at - walls.at(parent as usize)).signum();
        for step in SIDES.into_iter().flat_map(|side| [side, side + side.perp()]) {
            let next = match algorithm {
                Algorithm::AStar => walls.allows(at, step).then_some(at + step),
                Algorithm::JumpPoint if may_turn(walls, at, heading, step) => {
                    jump(walls, at, step, goal)
                }
                Algorithm::JumpPoint => None,
            };
            if let Some(next) = next {
                self.offer(walls, next, at, cost + octile(at, next), goal);
            }
        }
    }

    /// Queues `at` if this is the cheapest way to it so far.
    fn offer(&mut self, walls: &Walls, at: IVec2, parent: IVec2, cost: u64, goal: IVec2) {
        let index = walls.index(at);
        let node = &mut self.nodes[index];
        if node.search != self.search || cost < node.cost {
            *node = SearchNode { cost, parent: walls.index(parent) as u32, search: self.search };
            let rest = octile(at, goal);
            self.frontier.push(Reverse((cost + rest, rest, index)));
        }
    }

    /// Walks back from the goal, filling in the cells that jumps passed over.
    fn trace(&self, walls: &Walls, start: IVec2, goal: IVec2) -> Path {
        let mut cells = vec![cell_of(goal)];
        let mut diagonals = 0;
        let mut at = goal;
        while at != start {
            let parent = walls.at(self.nodes[walls.index(at)].parent as usize);
            let step = (parent - at).signum();
            diagonals += (parent - at).abs().min_element();
            while at != parent {
                at += step;
                cells.push(cell_of(at));
            }
        }
        cells.reverse();
        let straights = cells.len() as i32 - 1 - diagonals;
        Path { cells, length: f64::from(straights) + f64::from(diagonals) * SQRT_2 }
    }
}

/// The cost of the shortest path if there were no walls.
fn octile(a: IVec2, b: IVec2) -> u64 {
    let span = (a - b).abs().as_u64vec2();
    span.max_element() * STRAIGHT + span.min_element() * (DIAGONAL - STRAIGHT)
}
