//! One search that steers a whole crowd to one goal.
//!
//! Travel times spread from the goal as a wave front (fast marching) rather than along eight
//! directions, so their slope points at any angle and a crowd keeps its width on open ground.
//! The front stops at the farthest cell that anyone has asked about, and goes on from there.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::{I8Vec2, IVec2, Vec2};

use super::grid::Cell;
use super::map::Map;
use super::tiles::Tiles;
use super::walls::{SIDES, Walls, cell_of};

/// The time to cross a cell at speed 1.
const CROSSING: f64 = 65_536.0;
/// Crossing times stay above zero, and their squares within `u64`.
const CROSSING_RANGE: (f64, f64) = (16.0, (1u64 << 31) as f64);
const NEVER: u64 = u64::MAX;

/// The quickest way to one goal from each cell that the front has passed. What it says of a cell is
/// a pure function of the map and the goal. `map` must always be the map that it was made for.
#[derive(Clone, Debug)]
pub struct FlowField {
    marks: Tiles<Mark>,
    /// Ordered by (time, row, column).
    front: BinaryHeap<Reverse<(u64, i32, i32)>>,
    searched: u32,
}

#[derive(Clone, Copy, Debug)]
#[repr(C, packed(4))]
struct Mark {
    time: u64,
    heading: Heading,
}

impl Default for Mark {
    fn default() -> Self {
        Self { time: NEVER, heading: Heading::None }
    }
}

/// Each heading leads only into cells that are nearer the goal, which is why followers arrive.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Heading {
    None,
    /// The same direction all over the cell.
    Along(I8Vec2),
    /// Toward the center of this neighbor, which steers a body past the corners beside it.
    Into(I8Vec2),
}

impl FlowField {
    /// Searches nothing yet. Nothing reaches a goal that is a wall.
    pub fn toward(map: &Map, goal: Cell) -> FlowField {
        let mut marks = Tiles::default();
        marks.reset(&map.walls);
        let start = (!map.is_wall(goal)).then_some(Reverse((0, goal.y as i32, goal.x as i32)));
        FlowField { marks, front: start.into_iter().collect(), searched: 0 }
    }

    /// How many cells the front has passed.
    pub fn searched(&self) -> u32 {
        self.searched
    }

    /// Its memory, in cells of 12 bytes.
    pub fn footprint(&self) -> u32 {
        self.marks.footprint() as u32
    }

    /// Searches on until the front has passed `point`, which should lie in the goal's region.
    #[inline]
    pub fn search_to(&mut self, map: &Map, point: Vec2) {
        if let Some(at) = map.locate_open(map.to_cells(point)) {
            while self.marks.get(at).time == NEVER && self.advance(map) {}
        }
    }

    /// Searches on until the front has passed so many cells.
    pub fn search_cells(&mut self, map: &Map, cells: u32) {
        while self.searched < cells && self.advance(map) {}
    }

    /// Passes one more cell, weighed by its terrain's speed. False if none is left.
    fn advance(&mut self, map: &Map) -> bool {
        let walls = &map.walls;
        while let Some(Reverse((time, y, x))) = self.front.pop() {
            let at = IVec2::new(x, y);
            if self.marks.get(at).time != NEVER {
                continue;
            }
            let wave = Wave { walls, marks: &self.marks };
            let heading = if time > 0 { wave.heading(at, time) } else { Heading::None };
            *self.marks.get_mut(at) = Mark { time, heading };
            let wave = Wave { walls, marks: &self.marks };
            for next in SIDES.map(|side| at + side) {
                if walls.is_open(next) && wave.time(next) == NEVER {
                    let arrival = wave.arrival(next, map.speed_of(cell_of(next)));
                    self.front.push(Reverse((arrival, next.y, next.x)));
                }
            }
            self.searched += 1;
            return true;
        }
        false
    }

    /// The unit vector to walk along; `None` in the goal's cell and where the front has not been.
    ///
    /// A body that follows it with [`Map::slide`], at most half a cell at a time, always arrives.
    #[inline]
    pub fn direction(&self, map: &Map, at: Vec2) -> Option<Vec2> {
        let point = map.to_cells(at);
        let cell = map.locate_open(point)?;
        let direction = match self.marks.get(cell).heading {
            Heading::None => return None,
            Heading::Along(slope) => slope.as_vec2(),
            Heading::Into(side) => ((cell + side.as_ivec2()).as_dvec2() + 0.5 - point).as_vec2(),
        };
        Some(direction / direction.length())
    }

    /// The direction at `at`, for one who looks ahead from `from`. Only cells nearer the goal have
    /// one, since whether the front has passed the others depends on who else has asked.
    pub fn direction_ahead(&self, map: &Map, from: Vec2, at: Vec2) -> Option<Vec2> {
        let (own, other) =
            (map.locate_open(map.to_cells(from))?, map.locate_open(map.to_cells(at))?);
        let is_nearer = self.marks.get(other).time < self.marks.get(own).time;
        self.direction(map, at).filter(|_| is_nearer || own == other)
    }
}

/// The travel times of the cells that the front has passed.
struct Wave<'a> {
    walls: &'a Walls,
    marks: &'a Tiles<Mark>,
}

impl Wave<'_> {
    fn time(&self, at: IVec2) -> u64 {
        self.marks.get(at).time
    }

    /// The step to the earlier neighbor on each axis, with its time; the earlier axis comes first.
    fn upwind(&self, at: IVec2) -> [(IVec2, u64); 2] {
        let [x, y] = [IVec2::X, IVec2::Y].map(|axis| {
            let (ahead, behind) = (self.time(at + axis), self.time(at - axis));
            if ahead <= behind { (axis, ahead) } else { (-axis, behind) }
        });
        if x.1 <= y.1 { [x, y] } else { [y, x] }
    }

    /// When a straight front that has passed the upwind neighbors reaches `at`.
    fn arrival(&self, at: IVec2, speed: f32) -> u64 {
        let (least, most) = CROSSING_RANGE;
        let crossing = (CROSSING / f64::from(speed)).clamp(least, most) as u64;
        let [(_, first), (_, second)] = self.upwind(at);
        let lag = second - first;
        if lag >= crossing {
            return first + crossing;
        }
        first + (lag + (2 * crossing * crossing - lag * lag).isqrt()) / 2
    }

    fn heading(&self, at: IVec2, time: u64) -> Heading {
        let [(main, first), (other, second)] = self.upwind(at);
        let corner_ahead =
            |side| self.walls.is_open(at + side) && !self.walls.is_open(at + main + side);
        if corner_ahead(other) || corner_ahead(-other) {
            return Heading::Into(main.as_i8vec2());
        }
        if second >= time || self.time(at + main + other) >= time {
            return Heading::Along(main.as_i8vec2());
        }
        let share = ((time - second) * 127 + (time - first) / 2) / (time - first);
        Heading::Along((main * 127 + other * share as i32).as_i8vec2())
    }
}
