//! The narrowest and the thinnest that a map has.

use crate::nav::{Cell, Map};

pub struct Ground<'a> {
    pub map: &'a Map,
    /// The least width of open ground, along a row or a column.
    pub narrowest_gap: f32,
    /// The least width of wall with open ground on both sides; infinite where there is none.
    pub thinnest_wall: f32,
}

impl<'a> Ground<'a> {
    pub fn new(map: &'a Map) -> Self {
        let (width, height) = (map.grid().width(), map.grid().height());
        let mut ground = Self { map, narrowest_gap: f32::INFINITY, thinnest_wall: f32::INFINITY };
        (0..height).for_each(|y| ground.measure((0..width).map(|x| Cell { x, y })));
        (0..width).for_each(|x| ground.measure((0..height).map(|y| Cell { x, y })));
        ground
    }

    fn measure(&mut self, line: impl Iterator<Item = Cell>) {
        let is_wall: Vec<bool> = line.map(|cell| self.map.is_wall(cell)).collect();
        let mut start = 0;
        for run in is_wall.chunk_by(|a, b| a == b) {
            let width = run.len() as f32 * self.map.cell_size();
            if !run[0] {
                self.narrowest_gap = self.narrowest_gap.min(width);
            } else if start > 0 && start + run.len() < is_wall.len() {
                self.thinnest_wall = self.thinnest_wall.min(width);
            }
            start += run.len();
        }
    }

    /// Some wall stands between open cells.
    pub fn has_obstacles(&self) -> bool {
        self.thinnest_wall.is_finite()
    }

    /// Whether the open ground is of more than one speed.
    pub fn is_uneven(&self) -> bool {
        let (width, height) = (self.map.grid().width(), self.map.grid().height());
        let cells = (0..height).flat_map(|y| (0..width).map(move |x| Cell { x, y }));
        let open = cells.filter(|&cell| !self.map.is_wall(cell));
        let mut speeds = open.map(|cell| self.map.speed_at(self.map.center_of(cell)));
        self.map.has_speeds() && speeds.next().is_some_and(|first| speeds.any(|it| it != first))
    }
}
