//! One search that steers a whole crowd to one goal.
//!
//! Travel times spread from the goal as a wave front (fast marching) rather than along eight
//! directions, so their slope points at any angle and a crowd keeps its width on open ground.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::{I8Vec2, IVec2, Vec2};

use super::grid::Cell;
use super::map::Map;
use super::walls::{SIDES, Walls, cell_of, coordinates};

/// The time to cross a cell at speed 1.
const CROSSING: f64 = 65_536.0;
/// Crossing times stay above zero, and their squares within `u64`.
const CROSSING_RANGE: (f64, f64) = (16.0, (1u64 << 31) as f64);
const NEVER: u64 = u64::MAX;

/// The quickest way to one goal from every cell. A pure function of the map and the goal.
#[derive(Clone, Debug, PartialEq)]
pub struct FlowField {
    headings: Vec<Heading>,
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
    /// Searches the goal's region, weighing each cell by its terrain's speed.
    /// Nothing reaches a goal that is a wall.
    pub fn toward(map: &Map, goal: Cell) -> FlowField {
        let walls = &map.walls;
        let mut headings = vec![Heading::None; walls.slots()];
        let mut wave = Wave { walls, times: vec![NEVER; walls.slots()] };
        // Ordered by (time, cell index).
        let mut front = BinaryHeap::new();
        if !map.is_wall(goal) {
            front.push(Reverse((0, walls.index(coordinates(goal)))));
        }
        while let Some(Reverse((time, index))) = front.pop() {
            if wave.times[index] != NEVER {
                continue;
            }
            let at = walls.at(index);
            wave.times[index] = time;
            if time > 0 {
                headings[index] = wave.heading(at);
            }
            for next in SIDES.map(|side| at + side) {
                if walls.is_open(next) && wave.time(next) == NEVER {
                    let arrival = wave.arrival(next, map.speed_of(cell_of(next)));
                    front.push(Reverse((arrival, walls.index(next))));
                }
            }
        }
        FlowField { headings }
    }

    /// The unit vector to walk along; `None` in the goal's cell and where the goal is out of reach.
    /// `map` must be the map that the field was made for.
    ///
    /// A body that follows it with [`Map::slide`], at most half a cell at a time, always arrives.
    #[inline]
    pub fn direction(&self, map: &Map, at: Vec2) -> Option<Vec2> {
        let point = map.to_cells(at);
        let cell = map.locate_open(point)?;
        let direction = match *self.headings.get(map.walls.index(cell))? {
            Heading::None => return None,
            Heading::Along(slope) => slope.as_vec2(),
            Heading::Into(side) => ((cell + side.as_ivec2()).as_dvec2() + 0.5 - point).as_vec2(),
        };
        Some(direction / direction.length())
    }
}

/// The travel times of the cells that the front has passed.
struct Wave<'a> {
    walls: &'a Walls,
    times: Vec<u64>,
}

impl Wave<'_> {
    fn time(&self, at: IVec2) -> u64 {
        self.times[self.walls.index(at)]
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

    fn heading(&self, at: IVec2) -> Heading {
        let time = self.time(at);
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
