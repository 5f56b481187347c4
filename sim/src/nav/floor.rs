//! Where a wide body can stand, as a map of its own, on which every search works as for a point.
//!
//! A floor has a cell around each corner, each middle of a side and each center of the map's cells.
//! The middle of every gap is one of those points, so a body is led through a gap that it just fits.

use glam::IVec2;

use super::grid::Cell;
use super::map::Map;
use super::walls::{SIDES, Walls, cell_of};

/// The most cells of a map, times its floors. Each takes about 30 bytes.
const MOST_CELLS: u64 = 1 << 26;

/// Names the map itself, or one of its floors.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct FloorId(pub u32);

impl FloorId {
    /// The map itself, which is the floor of all who are not wide.
    pub const WHOLE: Self = Self(0);
}

impl Map {
    /// Prepares paths for the wide among these bodies. It follows [`Map::hold_bodies`].
    ///
    /// # Errors
    /// If they would take too much memory.
    pub(crate) fn lay_floors(&mut self, radii: impl Iterator<Item = f32>) -> Result<(), String> {
        let wide = radii.filter(|&radius| self.is_wide(radius));
        let widths: std::collections::BTreeSet<_> =
            wide.map(|radius| narrowest_gap(self.squared_width(radius))).collect();
        let cells = u64::from(self.grid().width()) * u64::from(self.grid().height());
        if widths.len() as u64 * cells > MOST_CELLS {
            return Err(format!(
                "units with brains come in {} sizes that are wider than a cell, and a map of \
                 {cells} cells has room for the paths of {}",
                widths.len(),
                MOST_CELLS / cells
            ));
        }
        self.floors = widths.into_iter().map(|width| (width, self.floor_for(width))).collect();
        Ok(())
    }

    pub(crate) fn floor(&self, id: FloorId) -> &Map {
        id.0.checked_sub(1).map_or(self, |nth| &self.floors[nth as usize].1)
    }

    /// The floor that was laid for a body of this radius.
    #[inline]
    pub(super) fn floor_of(&self, radius: f32) -> FloorId {
        if !self.is_wide(radius) {
            return FloorId::WHOLE;
        }
        let width = self.squared_width(radius);
        let nth = self.floors.partition_point(|floor| floor.0 < width);
        if nth < self.floors.len() { FloorId(nth as u32 + 1) } else { FloorId::WHOLE }
    }

    fn floor_for(&self, squared_width: u32) -> Map {
        let (width, height) = (self.grid().width(), self.grid().height());
        let under = |Cell { x, y }| Cell { x: (x / 2).min(width - 1), y: (y / 2).min(height - 1) };
        let grid = self.grid().resampled(2 * width + 1, 2 * height + 1, under);
        let mut points = Points::clear_of(&self.walls, squared_width);
        points.bridge_diagonals();
        let open = grid.cells().zip(&points.kinds).filter(|(_, kind)| **kind != Point::Closed);
        let walls = Walls::new(grid.width(), grid.height(), open.map(|(cell, _)| cell));
        let layout = (self.origin() - self.cell_size() / 4.0, self.cell_size() / 2.0);
        Map::of_parts(grid, walls, self.speeds.clone(), layout, 2.0 * self.grain)
    }
}

/// The least squared width from this one on that a gap can have: a sum of two squares.
fn narrowest_gap(mut squared_width: u32) -> u32 {
    let is_square = |number: u32| number.isqrt().pow(2) == number;
    while !(0..=squared_width.isqrt()).any(|side| is_square(squared_width - side * side)) {
        squared_width += 1;
    }
    squared_width
}

#[derive(Clone, Copy, PartialEq)]
enum Point {
    Closed,
    Open,
    /// Too near a wall, but on the way between two open points.
    Bridge,
}

/// Points half a cell apart, row by row. Measured in those steps, a body's radius is its width.
struct Points {
    size: IVec2,
    kinds: Vec<Point>,
}

impl Points {
    fn clear_of(walls: &Walls, squared_width: u32) -> Self {
        let size = walls.size() * 2 + 1;
        let across = size.x as usize;
        let touches_wall = |x: i32, y: i32| {
            let (lower, upper): (IVec2, IVec2) =
                ((IVec2::new(x, y) - 1) >> 1, IVec2::new(x, y) >> 1);
            let cells = [lower, upper, lower.with_x(upper.x), lower.with_y(upper.y)];
            cells.into_iter().any(|at| !walls.is_open(at))
        };
        // The steps to the nearest wall in the same column. The first and last rows are wall.
        let mut rises = vec![0u16; across * size.y as usize];
        for y in 1..size.y {
            for (x, index) in (0..size.x).zip(y as usize * across..) {
                rises[index] = if touches_wall(x, y) { 0 } else { rises[index - across] + 1 };
            }
        }
        for index in (0..rises.len() - across).rev() {
            rises[index] = rises[index].min(rises[index + across] + 1);
        }
        // By rise: how many points such a wall closes along a row, from its own column on.
        let room = |rise: u32| squared_width.checked_sub(rise * rise + 1);
        let spans: Vec<_> = (0..).map_while(room).map(|room| room.isqrt() + 1).collect();
        let mut kinds = vec![Point::Open; rises.len()];
        for (kinds, rises) in kinds.chunks_mut(across).zip(rises.chunks(across)) {
            let close = |left: u32, (kind, &rise): (&mut Point, &u16)| {
                let left = left.max(spans.get(usize::from(rise)).copied().unwrap_or(0));
                *kind = if left > 0 { Point::Closed } else { *kind };
                left.saturating_sub(1)
            };
            kinds.iter_mut().zip(rises).fold(0, close);
            kinds.iter_mut().zip(rises).rev().fold(0, close);
        }
        Self { size, kinds }
    }

    /// A body can pass between two open points that lie diagonally, but searches need a side open.
    /// A bridge joins only such points, as long as no two bridges touch.
    fn bridge_diagonals(&mut self) {
        for y in 1..self.size.y - 1 {
            for at in (1..self.size.x - 1).map(|x| IVec2::new(x, y)) {
                if self.kinds[self.index(at)] != Point::Closed {
                    continue;
                }
                let is = |kind, step| self.kinds[self.index(at + step)] == kind;
                let joins = |side: IVec2| {
                    is(Point::Open, side)
                        && is(Point::Open, side.perp())
                        && is(Point::Closed, side + side.perp())
                };
                if SIDES.into_iter().any(joins) && !SIDES.iter().any(|&it| is(Point::Bridge, it)) {
                    let index = self.index(at);
                    self.kinds[index] = Point::Bridge;
                }
            }
        }
    }

    #[inline]
    fn index(&self, at: IVec2) -> usize {
        let Cell { x, y } = cell_of(at);
        (y * self.size.x as u32 + x) as usize
    }
}
