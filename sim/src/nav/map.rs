//! A grid laid in the world: terrain, regions and the change between points and cells.

use glam::{DVec2, IVec2, Vec2};

use super::error::MapError;
use super::grid::{Cell, Grid};
use super::jump::Stops;
use super::walls::{Walls, cell_of, coordinates};

const STANDARD_OPEN: &[u8] = b".GS";
const STANDARD_WALLS: &[u8] = b"@OTW#";

/// A cell must span at least 16 distinct `f32` positions, or rounding would move bodies into walls.
const COARSEST_GRAIN: f64 = 1.0 / 16.0;

/// What a symbol means.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Terrain {
    /// The ASCII symbol in the grid.
    pub symbol: u8,
    /// Whether it stops movement and sight.
    pub wall: bool,
    /// The factor on the speed of those who walk on it. Above zero.
    pub speed: f32,
}

/// Names a set of open cells that can all reach each other.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct RegionId(u32);

/// What ways need to weigh the terrain.
#[derive(Clone, Debug)]
pub(super) struct Weights {
    /// The speed of the fastest open cell.
    pub fastest: f32,
    /// For each open cell, the king's moves to the nearest faster one, up to 255.
    pub to_faster: Vec<u8>,
}

/// A [`Grid`] laid in the world, with a meaning for each symbol.
///
/// Cell (x, y) covers `origin + [x, x + 1) * cell_size` by `[y, y + 1) * cell_size`.
/// Everything outside the grid is wall.
#[derive(Clone, Debug)]
pub struct Map {
    grid: Grid,
    origin: Vec2,
    cell_size: f32,
    /// By symbol.
    pub(super) speeds: Vec<f32>,
    has_speeds: bool,
    regions: Vec<u32>,
    pub(super) walls: Walls,
    pub(super) stops: Stops,
    /// A body of a larger radius is wide: it fits only some gaps.
    pub(super) wide_from: f32,
    /// Where wide bodies can stand, for each squared width that has paths, in order.
    pub(super) floors: Vec<(u32, Map)>,
    /// Present where every way weighs the terrain.
    pub(super) weights: Option<Weights>,
    /// The widest gap between neighboring `f32` positions on the map, in cells.
    pub(super) grain: f64,
}

impl Map {
    /// Lays `grid` in the world and labels its regions. `terrains` adds to or overrides the
    /// standard symbols: `.`, `G` and `S` are open; `@`, `O`, `T`, `W` and `#` are walls.
    ///
    /// # Errors
    /// A symbol without a meaning is reported at its line in the parsed text. A speed or cell size
    /// that is not above zero, or cells too small for `f32` positions so far from zero, are
    /// reported at the line of the first row.
    pub fn new(
        grid: Grid,
        terrains: &[Terrain],
        origin: Vec2,
        cell_size: f32,
    ) -> Result<Map, MapError> {
        let at_first_row = |message| MapError::new(grid.line_of_row(0), message);
        let grain = grain_of(&grid, origin, cell_size).map_err(at_first_row)?;
        let legend = legend_of(terrains).map_err(at_first_row)?;
        let terrain = |cell| legend[usize::from(grid.symbol(cell))];
        if let Some(cell) = grid.cells().find(|&cell| terrain(cell).is_none()) {
            let symbol = char::from(grid.symbol(cell));
            let message = format!("unknown terrain symbol {symbol:?} in column {}", cell.x + 1);
            return Err(MapError::new(grid.line_of_row(cell.y), message));
        }
        let open = grid.cells().filter(|&cell| terrain(cell).is_some_and(|kind| !kind.wall));
        let walls = Walls::new(grid.width(), grid.height(), open);
        let speeds = legend.iter().map(|kind| kind.map_or(1.0, |kind| kind.speed)).collect();
        Ok(Map::of_parts(grid, walls, speeds, (origin, cell_size), grain))
    }

    pub(super) fn of_parts(
        grid: Grid,
        walls: Walls,
        speeds: Vec<f32>,
        (origin, cell_size): (Vec2, f32),
        grain: f64,
    ) -> Map {
        Map {
            grid,
            origin,
            cell_size,
            has_speeds: speeds.iter().any(|&speed| speed != 1.0),
            speeds,
            regions: walls.label_regions(),
            stops: Stops::new(&walls),
            walls,
            wide_from: f32::INFINITY,
            floors: Vec::new(),
            weights: None,
            grain,
        }
    }

    /// The symbols.
    pub fn grid(&self) -> &Grid {
        &self.grid
    }

    /// The corner of cell (0, 0) with the lowest coordinates.
    pub fn origin(&self) -> Vec2 {
        self.origin
    }

    /// The side of a cell, in world units.
    pub fn cell_size(&self) -> f32 {
        self.cell_size
    }

    /// The cell that covers `p`, or `None` outside the map.
    #[inline]
    pub fn cell_at(&self, p: Vec2) -> Option<Cell> {
        self.locate(self.to_cells(p)).map(cell_of)
    }

    /// The middle of a cell, in the world.
    pub fn center_of(&self, c: Cell) -> Vec2 {
        self.to_world(DVec2::new(c.x.into(), c.y.into()) + 0.5)
    }

    /// Whether `c` is a wall or lies outside the map.
    #[inline]
    pub fn is_wall(&self, c: Cell) -> bool {
        !(self.grid.contains(c) && self.walls.is_open(coordinates(c)))
    }

    /// Whether `p` lies on the map and in no wall.
    #[inline]
    pub fn is_open_at(&self, p: Vec2) -> bool {
        self.locate_open(self.to_cells(p)).is_some()
    }

    /// The symbol under `p`, or `None` outside the map.
    #[inline]
    pub fn symbol_at(&self, p: Vec2) -> Option<u8> {
        self.cell_at(p).map(|cell| self.grid.symbol(cell))
    }

    /// The speed factor of the terrain under `p`; 1 outside the map.
    #[inline]
    pub fn speed_at(&self, p: Vec2) -> f32 {
        self.cell_at(p).map_or(1.0, |cell| self.speed_of(cell))
    }

    /// Whether some terrain has a speed other than 1.
    pub(crate) fn has_speeds(&self) -> bool {
        self.has_speeds
    }

    /// The region of an open cell, or `None` for a wall.
    pub fn region(&self, c: Cell) -> Option<RegionId> {
        (!self.is_wall(c)).then(|| RegionId(self.regions[self.walls.index(coordinates(c))]))
    }

    /// Whether both points are open and a path joins them. Costs no search.
    pub fn connected(&self, a: Vec2, b: Vec2) -> bool {
        self.cell_at(a).zip(self.cell_at(b)).is_some_and(|(a, b)| self.joins(a, b))
    }

    /// The cells that hold `symbol`, row by row.
    pub fn cells_with(&self, symbol: u8) -> Vec<Cell> {
        self.grid.cells().filter(|&cell| self.grid.symbol(cell) == symbol).collect()
    }

    /// `p` if it is open, or else the nearest center of an open cell; ties go to the first in
    /// reading order. `None` if the map is all wall or `p` is not finite.
    pub fn nearest_open(&self, p: Vec2) -> Option<Vec2> {
        if self.is_open_at(p) {
            return Some(p);
        }
        let point = p.is_finite().then(|| self.to_cells(p))?;
        let size = extent_of(&self.grid);
        let on_map = point.clamp(DVec2::splat(0.5), size - 0.5);
        let off_map = point.distance_squared(on_map);
        let mut best = (f64::INFINITY, 0, 0);
        for radius in 0..size.max_element() as i32 {
            let gap = f64::from(radius) - 0.5;
            if best.0 < off_map + gap * gap {
                break;
            }
            for at in ring(on_map.as_ivec2(), radius).filter(|&at| !self.is_wall(cell_of(at))) {
                let candidate = (point.distance_squared(at.as_dvec2() + 0.5), at.y, at.x);
                if candidate < best {
                    best = candidate;
                }
            }
        }
        let (distance, y, x) = best;
        distance.is_finite().then(|| self.center_of(cell_of(IVec2::new(x, y))))
    }

    pub(super) fn joins(&self, a: Cell, b: Cell) -> bool {
        self.region(a).is_some_and(|region| self.region(b) == Some(region))
    }

    #[inline]
    pub(super) fn speed_of(&self, cell: Cell) -> f32 {
        self.speeds[usize::from(self.grid.symbol(cell))]
    }

    /// A world point measured in cells from the origin. `f64` keeps every `f32` position distinct.
    #[inline]
    pub(super) fn to_cells(&self, p: Vec2) -> DVec2 {
        (p.as_dvec2() - self.origin.as_dvec2()) / f64::from(self.cell_size)
    }

    pub(super) fn to_world(&self, point: DVec2) -> Vec2 {
        (self.origin.as_dvec2() + point * f64::from(self.cell_size)).as_vec2()
    }

    /// The open cell under a point that is measured in cells.
    #[inline]
    pub(super) fn locate_open(&self, point: DVec2) -> Option<IVec2> {
        self.locate(point).filter(|&at| self.walls.is_open(at))
    }

    #[inline]
    fn locate(&self, point: DVec2) -> Option<IVec2> {
        let inside = point.cmpge(DVec2::ZERO).all() && point.cmplt(extent_of(&self.grid)).all();
        inside.then(|| point.as_ivec2())
    }
}

#[inline]
fn extent_of(grid: &Grid) -> DVec2 {
    DVec2::new(grid.width().into(), grid.height().into())
}

/// The cells exactly `radius` king's moves from `center`.
pub(super) fn ring(center: IVec2, radius: i32) -> impl Iterator<Item = IVec2> {
    (-radius..=radius).flat_map(move |y| {
        let stride = if y.abs() == radius { 1 } else { 2 * radius as usize };
        (-radius..=radius).step_by(stride).map(move |x| center + IVec2::new(x, y))
    })
}

fn grain_of(grid: &Grid, origin: Vec2, cell_size: f32) -> Result<f64, String> {
    if !(cell_size > 0.0 && cell_size.is_finite()) {
        return Err(format!("the cell size must be a number above zero, not {cell_size}"));
    }
    let far_corner = origin.as_dvec2() + extent_of(grid) * f64::from(cell_size);
    if !far_corner.as_vec2().is_finite() {
        return Err("the map must lie within finite coordinates".to_owned());
    }
    let reach = far_corner.abs().max(origin.as_dvec2().abs()).max_element();
    let gap = reach.max(f32::MIN_POSITIVE.into()) * f64::from(f32::EPSILON);
    let grain = gap / f64::from(cell_size);
    if grain > COARSEST_GRAIN {
        return Err(format!(
            "cells of size {cell_size} are too small to tell apart at the origin {origin}; \
             enlarge them or move the map toward zero"
        ));
    }
    Ok(grain)
}

/// The terrain of each symbol.
fn legend_of(terrains: &[Terrain]) -> Result<[Option<Terrain>; 256], String> {
    let standard = |symbols: &'static [u8], wall| {
        symbols.iter().map(move |&symbol| Terrain { symbol, wall, speed: 1.0 })
    };
    let standard = standard(STANDARD_OPEN, false).chain(standard(STANDARD_WALLS, true));
    let mut legend = [None; 256];
    for terrain in standard.chain(terrains.iter().copied()) {
        if !(terrain.speed > 0.0 && terrain.speed.is_finite()) {
            let (symbol, speed) = (char::from(terrain.symbol), terrain.speed);
            return Err(format!(
                "the speed of {symbol:?} must be a number above zero, not {speed}"
            ));
        }
        legend[usize::from(terrain.symbol)] = Some(terrain);
    }
    Ok(legend)
}
