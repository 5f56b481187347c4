//! Shortest and quickest paths between two cells.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::f64::consts::SQRT_2;

use glam::{IVec2, Vec2};

use super::grid::Cell;
use super::jump::{is_diagonal, may_turn};
use super::map::Map;
use super::tiles::Tiles;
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

/// Finds paths, and keeps its memory from one search to the next. A result never depends on
/// earlier searches, and its cost does not depend on ground that lies far from the path.
#[derive(Debug, Default)]
pub struct PathFinder {
    nodes: Tiles<SearchNode>,
    /// Ordered by (estimated total, estimated rest, cell index).
    frontier: BinaryHeap<Reverse<(u64, u64, usize)>>,
    /// Diagonal jumps that have led too far astray to matter yet, each with its estimated total.
    paused: BinaryHeap<Reverse<(u64, Diagonal)>>,
    expanded: u32,
    searched: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct SearchNode {
    cost: u64,
    /// How many cells were expanded up to its parent. Of equal ways the earliest holds, however
    /// long its jump was paused.
    turn: u32,
    parent: u32,
}

impl Default for SearchNode {
    fn default() -> Self {
        Self { cost: u64::MAX, turn: 0, parent: 0 }
    }
}

/// A diagonal jump that has come as far as `at`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Diagonal {
    way: SearchNode,
    at: [i32; 2],
    step: [i32; 2],
}

#[derive(Clone, Copy)]
enum Moves {
    Steps,
    Jumps,
    /// Steps that cost the time which they take on their terrain.
    Timed,
}

impl PathFinder {
    /// A shortest path over the eight neighbors of each cell. A diagonal step needs both cells
    /// beside it open. Terrain speed plays no part.
    ///
    /// Returns `None`, without a search, if either end is a wall or they lie in different regions.
    pub fn find(&mut self, map: &Map, from: Cell, to: Cell, algorithm: Algorithm) -> Option<Path> {
        let moves = match algorithm {
            Algorithm::AStar => Moves::Steps,
            Algorithm::JumpPoint => Moves::Jumps,
        };
        self.search(map, from, to, moves)
    }

    /// How many cells the latest call expanded or jumped over diagonally; 0 if it needed no search.
    pub fn searched(&self) -> u64 {
        self.searched
    }

    /// The point to walk straight toward: `to` if it is in sight, or else the farthest cell center
    /// in sight along a shortest path. `None` if there is no path.
    ///
    /// Walls push a body sideways, so ask again once the waypoint is reached or out of sight.
    pub fn next_waypoint(&mut self, map: &Map, from: Vec2, to: Vec2) -> Option<Vec2> {
        self.searched = 0;
        if map.line_of_sight(from, to) {
            return Some(to);
        }
        let path = self.find(map, map.cell_at(from)?, map.cell_at(to)?, Algorithm::JumpPoint)?;
        let mut centers = path.cells.iter().rev().map(|&cell| map.center_of(cell));
        centers.find(|&center| map.line_of_sight(from, center))
    }

    /// As [`Self::next_waypoint`], along a quickest path: a far point of it, to which the straight
    /// line takes no longer than the path does.
    pub fn quickest_waypoint(&mut self, map: &Map, from: Vec2, to: Vec2) -> Option<Vec2> {
        self.searched = 0;
        let cells = self.search(map, map.cell_at(from)?, map.cell_at(to)?, Moves::Timed)?.cells;
        let last = cells.len() - 1;
        let point = |nth: usize| if nth == last { to } else { map.center_of(cells[nth]) };
        let off_center = |nth: usize, point: Vec2| {
            let length = map.center_of(cells[nth]).distance(point) / map.cell_size();
            f64::from(length) * map.slowness(coordinates(cells[nth]))
        };
        let is_shortcut = |&nth: &usize| {
            let between = self.nodes.get(coordinates(cells[nth])).cost as f64 / STRAIGHT as f64;
            let by_path = off_center(0, from) + between + off_center(nth, point(nth));
            // The margin is for rounding, where the path is straight itself.
            map.crossing(from, point(nth)).is_some_and(|line| line.time <= by_path * 1.0001)
        };
        // Trying every cell would cost the square of the path's length.
        let mut tried = std::iter::successors(Some(last), |nth| (*nth > 2).then(|| nth * 2 / 3));
        Some(point(tried.find(is_shortcut).unwrap_or(last.min(1))))
    }

    fn search(&mut self, map: &Map, from: Cell, to: Cell, moves: Moves) -> Option<Path> {
        (self.expanded, self.searched) = (0, 0);
        if !map.joins(from, to) {
            return None;
        }
        let (walls, start, goal) = (&map.walls, coordinates(from), coordinates(to));
        self.nodes.reset(walls);
        self.frontier.clear();
        self.paused.clear();
        let parent = walls.index(start) as u32;
        self.offer(walls, start, SearchNode { cost: 0, turn: 0, parent }, goal);
        loop {
            self.resume_jumps(map, goal);
            let Reverse((total, rest, index)) = self.frontier.pop()?;
            let at = walls.at(index);
            if total - rest > self.nodes.get(at).cost {
                continue;
            }
            if at == goal {
                return Some(self.trace(walls, start, goal));
            }
            self.expand(map, at, goal, moves);
        }
    }

    /// Goes on with each jump that may end on a cell as promising as the frontier's best.
    fn resume_jumps(&mut self, map: &Map, goal: IVec2) {
        while let Some(&Reverse((total, diagonal))) = self.paused.peek()
            && self.frontier.peek().is_none_or(|Reverse(best)| total <= best.0)
        {
            self.paused.pop();
            self.jump_diagonally(map, diagonal, goal);
        }
    }

    fn expand(&mut self, map: &Map, at: IVec2, goal: IVec2, moves: Moves) {
        self.expanded += 1;
        self.searched += 1;
        let (walls, SearchNode { cost, parent, .. }) = (&map.walls, self.nodes.get(at));
        let heading = (at - walls.at(parent as usize)).signum();
        let way = SearchNode { cost, turn: self.expanded, parent: walls.index(at) as u32 };
        for step in SIDES.into_iter().flat_map(|side| [side, side + side.perp()]) {
            let next = match moves {
                Moves::Steps | Moves::Timed => walls.allows(at, step).then_some(at + step),
                Moves::Jumps if !may_turn(walls, at, heading, step) => None,
                Moves::Jumps if is_diagonal(step) => {
                    let diagonal = Diagonal { way, at: at.into(), step: step.into() };
                    self.jump_diagonally(map, diagonal, goal);
                    None
                }
                Moves::Jumps => map.stops.jump(walls, at, step, goal),
            };
            let Some(next) = next else { continue };
            let mut added = octile(at, next);
            if matches!(moves, Moves::Timed) {
                added = (added as f64 * f64::midpoint(map.slowness(at), map.slowness(next))) as u64;
            }
            self.offer(walls, next, SearchNode { cost: cost.saturating_add(added), ..way }, goal);
        }
    }

    /// On open ground a jump would run to the map's edge, so it pauses once it has strayed.
    fn jump_diagonally(
        &mut self,
        map: &Map,
        Diagonal { mut way, at, step }: Diagonal,
        goal: IVec2,
    ) {
        let (walls, mut at, step) = (&map.walls, IVec2::from(at), IVec2::from(step));
        let first_total = way.cost + octile(at, goal);
        while walls.allows(at, step) {
            (at, way.cost) = (at + step, way.cost + DIAGONAL);
            self.searched += 1;
            if map.stops.ends_diagonal(walls, at, step, goal) {
                return self.offer(walls, at, way, goal);
            }
            let total = way.cost + octile(at, goal);
            if total > first_total + first_total / 8 {
                let diagonal = Diagonal { way, at: at.into(), step: step.into() };
                return self.paused.push(Reverse((total, diagonal)));
            }
        }
    }

    /// Queues `at` if this is the cheapest way to it so far.
    fn offer(&mut self, walls: &Walls, at: IVec2, way: SearchNode, goal: IVec2) {
        let node = self.nodes.get_mut(at);
        if way.cost < node.cost {
            let rest = octile(at, goal);
            self.frontier.push(Reverse((way.cost.saturating_add(rest), rest, walls.index(at))));
        }
        *node = way.min(*node);
    }

    /// Walks back from the goal, filling in the cells that jumps passed over.
    fn trace(&self, walls: &Walls, start: IVec2, goal: IVec2) -> Path {
        let mut cells = vec![cell_of(goal)];
        let mut diagonals = 0;
        let mut at = goal;
        while at != start {
            let parent = walls.at(self.nodes.get(at).parent as usize);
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
