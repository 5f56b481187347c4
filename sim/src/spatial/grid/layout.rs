//! Chooses a layer's cells, and maps coordinates to them.

use glam::{Vec2, Vec4};

/// Cells are this many times as high as wide: a query pays for each strip, but not for each cell.
const ASPECT: f32 = 4.0;
/// Cells grow until an axis has no more than this, so that f32 counts them exactly.
const MAX_CELLS_ACROSS: f32 = (1 << 22) as f32;
/// Keeps the table of all layers within reach of a 32-bit index.
const MAX_SLOTS: u64 = 1 << 24;
const MIN_SLOTS: u64 = 256;
/// Cells shrink until a square of their height holds about this many rows.
const ROWS_PER_SQUARE: f32 = 16.0;
/// The rows that a coarse cell is meant to hold.
const ROWS_PER_COARSE_CELL: f32 = 4.0;

/// Adding this leaves the nearest whole number in the low bits; unlike `as`, it vectorizes.
const WHOLE: f32 = (1 << 23) as f32;

/// What a layer holds.
#[derive(Clone, Copy, Default)]
pub struct Extent {
    pub rows: u32,
    /// The corners of the box around the centers.
    pub lower: Vec2,
    pub upper: Vec2,
    pub max_radius: f32,
    /// Whether every row has that radius.
    pub one_size: bool,
}

impl Extent {
    fn size(&self) -> Vec2 {
        self.upper - self.lower
    }

    /// The side of a square that would hold `rows`, were they spread evenly.
    fn side_for(&self, rows: f32) -> f32 {
        (self.size().element_product() * rows / self.rows as f32).sqrt()
    }
}

/// Neighboring cells along one axis, both ends included.
#[derive(Clone, Copy)]
pub struct CellSpan {
    pub first: u32,
    pub last: u32,
}

impl CellSpan {
    #[inline(always)]
    pub fn len(self) -> u32 {
        self.last + 1 - self.first
    }
}

/// Maps coordinates to cells, and cells to the table's slots.
#[derive(Clone, Copy, Default)]
pub struct Axis {
    origin: f32,
    cells_per_unit: f32,
    last_cell: f32,
    mask: u32,
    /// One for each cell, or else a power of two that the cells wrap around.
    pub slots: u32,
}

impl Axis {
    fn new(lower: f32, upper: f32, cell_size: f32) -> Axis {
        let cells_per_unit = 1.0 / cell_size;
        let last_cell = MAX_CELLS_ACROSS;
        let open = Axis { origin: lower, cells_per_unit, last_cell, mask: u32::MAX, slots: 0 };
        let last = open.cell(upper);
        Axis { last_cell: last as f32, slots: last + 1, ..open }
    }

    /// Never falls as the coordinate rises. So whatever the rounding, a center within an interval
    /// is within the cells of its ends.
    #[inline(always)]
    pub fn cell(&self, coordinate: f32) -> u32 {
        let cell = (coordinate - self.origin) * self.cells_per_unit;
        let cell = if cell > 0.0 { cell } else { 0.0 };
        let cell = if cell < self.last_cell { cell } else { self.last_cell };
        (cell + WHOLE).to_bits() - WHOLE.to_bits()
    }

    #[inline(always)]
    pub fn slot(&self, cell: u32) -> u32 {
        cell & self.mask
    }

    #[inline(always)]
    pub fn span(&self, lower: f32, upper: f32) -> CellSpan {
        let first = self.cell(lower);
        CellSpan { first, last: self.cell(upper).max(first) }
    }

    /// An interval that holds every center of a cell, with room for the rounding in `cell`.
    #[inline(always)]
    pub fn interval(&self, cell: u32) -> (f64, f64) {
        let size = 1.0 / f64::from(self.cells_per_unit);
        let middle = f64::from(self.origin) + f64::from(cell) * size;
        let half = (0.501 + f64::from(cell) * 3e-7) * size;
        (middle - half, middle + half)
    }

    fn period(&self) -> f32 {
        self.slots as f32 / self.cells_per_unit
    }

    fn fold(&mut self) {
        self.slots = self.slots.next_power_of_two() / 2;
        self.mask = self.slots - 1;
    }
}

#[derive(Clone, Copy, Default)]
pub struct CellLayout {
    pub x: Axis,
    pub y: Axis,
    /// The height of a cell.
    pub cell_size: f32,
    /// Whether the cells were enlarged on the guess that the rows are spread thinly and evenly.
    pub coarse: bool,
}

impl CellLayout {
    fn new(extent: &Extent, cell_size: f32) -> CellLayout {
        let smallest = extent.size().max_element() * ASPECT / (MAX_CELLS_ACROSS - 2.0);
        let cell_size = cell_size.max(smallest).clamp(1e-15, 1e30);
        let x = Axis::new(extent.lower.x, extent.upper.x, cell_size / ASPECT);
        let y = Axis::new(extent.lower.y, extent.upper.y, cell_size);
        CellLayout { x, y, cell_size, coarse: false }
    }

    /// The cells across and the strips from one corner to another, as [`Axis::span`] gives them.
    #[inline(always)]
    pub fn spans(&self, lower: Vec2, upper: Vec2) -> (CellSpan, CellSpan) {
        let both =
            |of: fn(&Axis) -> f32| Vec4::new(of(&self.x), of(&self.y), of(&self.x), of(&self.y));
        let cells =
            (Vec4::from((lower, upper)) - both(|it| it.origin)) * both(|it| it.cells_per_unit);
        let cells = cells.max(Vec4::ZERO).min(both(|it| it.last_cell)) + WHOLE;
        let [left, bottom, right, top] = cells.to_array().map(|it| it.to_bits() - WHOLE.to_bits());
        (
            CellSpan { first: left, last: right.max(left) },
            CellSpan { first: bottom, last: top.max(bottom) },
        )
    }

    #[inline(always)]
    pub fn wraps(&self) -> bool {
        self.x.mask & self.y.mask != u32::MAX
    }

    /// Its least corner and its size.
    pub fn first_cell(&self) -> [Vec2; 2] {
        let size = Vec2::new(self.x.cells_per_unit, self.y.cells_per_unit).recip();
        [Vec2::new(self.x.origin, self.y.origin) - size / 2.0, size]
    }

    /// The table's entries for each strip.
    #[inline(always)]
    pub fn stride(&self) -> u32 {
        self.x.slots + 1
    }

    fn fits(&self, extent: &Extent) -> bool {
        let budget = (u64::from(extent.rows) * 2).clamp(MIN_SLOTS, MAX_SLOTS);
        u64::from(self.x.slots) * u64::from(self.y.slots) <= budget
    }

    fn wrapped(mut self, extent: &Extent) -> CellLayout {
        while !self.fits(extent) {
            if self.x.period() > self.y.period() { self.x.fold() } else { self.y.fold() }
        }
        self
    }
}

/// What the caller said about cells.
#[derive(Clone, Copy)]
pub struct Sizing {
    pub cell_size: Option<f32>,
    pub query_radius: f32,
}

impl Sizing {
    /// The radius up to which rows widen a query too little to need a size class of their own.
    pub fn small(self) -> f32 {
        (self.query_radius / 2.0).max(1.0 / 16.0)
    }

    /// Cells that suit the queries, or larger ones where those would be mostly empty.
    pub fn first_layout(self, extent: &Extent) -> CellLayout {
        let fine = CellLayout::new(extent, self.fine_cell_size(extent));
        if self.cell_size.is_some() || fine.fits(extent) {
            return fine.wrapped(extent);
        }
        let rows = ROWS_PER_COARSE_CELL * ASPECT;
        let along_a_line = extent.size().max_element() * rows / extent.rows as f32;
        let cell_size = extent.side_for(rows).max(along_a_line);
        CellLayout { coarse: true, ..CellLayout::new(extent, cell_size).wrapped(extent) }
    }

    /// Cells that suit the queries, wrapped into a table in proportion to the rows.
    pub fn fine_layout(self, extent: &Extent) -> CellLayout {
        CellLayout::new(extent, self.fine_cell_size(extent)).wrapped(extent)
    }

    fn fine_cell_size(self, extent: &Extent) -> f32 {
        let reach = self.query_radius + extent.max_radius;
        match self.cell_size {
            Some(size) if extent.max_radius > self.small() => size.max(extent.max_radius),
            Some(size) => size,
            None => extent.side_for(ROWS_PER_SQUARE).min(2.0 * reach).max(reach / 4.0),
        }
    }
}
