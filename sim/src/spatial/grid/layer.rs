//! What the grid stores: the layers, their cells, and the rows in cell order.

use std::ops::Range;

use glam::{Vec2, Vec4};

use super::layout::{CellLayout, CellSpan, Extent, Sizing};
use super::table::CellTable;
use crate::spatial::rows::{Footprint, GROUPS, GroupMask, set_bits};

const SIZE_CLASSES: u32 = 8;
pub const LAYERS: usize = SIZE_CLASSES as usize * GROUPS as usize;

/// The lanes of the widest vector. The columns have this many to spare, so a load may pass the end.
pub const MAX_LANES: usize = 16;

/// Where a row has more cellmates than this on average, coarse cells were the wrong guess.
const CROWDED: u64 = 16;

/// Radii up to `small` are of class 0, and each further class reaches four times as far.
#[inline(always)]
pub fn layer_number(footprint: Footprint, small: f32) -> u8 {
    // Adding this to a float's bits multiplies it by four.
    const FOURFOLD: i32 = 1 << 24;
    let above = footprint.radius.abs().to_bits() as i32 - small.to_bits() as i32;
    let class = ((above + FOURFOLD - 1) >> 24).clamp(0, SIZE_CLASSES as i32 - 1);
    class as u8 * GROUPS + footprint.group % GROUPS
}

/// The rows of all layers, in cell order.
#[derive(Default)]
pub struct GridRows {
    pub x: Vec<f32>,
    pub y: Vec<f32>,
    /// Not filled while each layer is of one size.
    pub radius: Vec<f32>,
    pub row: Vec<u32>,
}

/// The columns as slices of one length, which share their bounds checks.
#[derive(Clone, Copy)]
pub struct GridSlices<'a> {
    pub x: &'a [f32],
    pub y: &'a [f32],
    pub radius: &'a [f32],
    pub row: &'a [u32],
}

impl GridRows {
    #[inline(always)]
    pub fn view(&self) -> GridSlices<'_> {
        GridSlices { x: &self.x, y: &self.y, radius: &self.radius, row: &self.row }
            .part(0..self.row.len())
    }
}

impl GridSlices<'_> {
    #[inline(always)]
    pub fn part(self, Range { start, end }: Range<usize>) -> Self {
        GridSlices {
            x: &self.x[start..end],
            y: &self.y[start..end],
            radius: &self.radius[start..end],
            row: &self.row[start..end],
        }
    }
}

pub struct Layers {
    /// One bit for each layer that has rows. The others are stale.
    occupied: u64,
    pub all: Box<[Layer; LAYERS]>,
    pub table: CellTable,
}

impl Layers {
    pub fn new() -> Layers {
        Layers {
            occupied: 0,
            all: Box::new([Layer::default(); LAYERS]),
            table: CellTable::default(),
        }
    }

    /// The layers of these groups that have rows.
    #[inline(always)]
    pub fn of(&self, groups: GroupMask) -> impl Iterator<Item = &Layer> {
        let wanted = u64::from_ne_bytes([groups; SIZE_CLASSES as usize]);
        set_bits(self.occupied & wanted).map(|number| &self.all[number])
    }

    pub fn lay_out(&mut self, extents: impl Iterator<Item = (usize, Extent)>, sizing: Sizing) {
        self.occupied = 0;
        for (number, extent) in extents {
            self.occupied |= 1 << number;
            self.all[number] =
                Layer { extent, layout: sizing.first_layout(&extent), first_entry: 0 };
        }
        self.allot_table();
    }

    /// Goes back to fine cells where the counts show that rows bunch up. Says whether it did.
    pub fn refine_crowded(&mut self, sizing: Sizing) -> bool {
        let mut refined = false;
        for number in set_bits(self.occupied) {
            let layer = &mut self.all[number];
            let counts = self.table.part(layer.entries(0..layer.layout.y.slots));
            let cellmates =
                || counts.iter().map(|count| u64::from(count.get()).pow(2)).sum::<u64>();
            if layer.layout.coarse && cellmates() > CROWDED * u64::from(layer.extent.rows) {
                layer.layout = sizing.fine_layout(&layer.extent);
                refined = true;
            }
        }
        self.allot_table();
        refined
    }

    fn allot_table(&mut self) {
        let mut len = 0;
        for number in set_bits(self.occupied) {
            let layer = &mut self.all[number];
            layer.first_entry = len;
            len = layer.entries(0..layer.layout.y.slots).end;
        }
        self.table.resize(len as usize);
    }
}

/// The rows of one group and size class.
#[derive(Clone, Copy, Default)]
pub struct Layer {
    pub extent: Extent,
    pub layout: CellLayout,
    /// Where its part of the table begins.
    pub first_entry: u32,
}

impl Layer {
    /// The table's entries for some strips.
    pub fn entries(&self, strips: Range<u32>) -> Range<u32> {
        let first_of = |strip| self.first_entry + strip * self.layout.stride();
        first_of(strips.start)..first_of(strips.end)
    }

    /// The cells across and the strips that a box covers, unless it misses every center.
    #[inline(always)]
    pub fn cover(&self, lower: Vec2, upper: Vec2) -> Option<(CellSpan, CellSpan)> {
        let Extent { lower: least, upper: greatest, .. } = self.extent;
        Vec4::from((lower, least))
            .cmple(Vec4::from((greatest, upper)))
            .all()
            .then(|| self.layout.spans(lower, upper))
    }

    /// Visits the rows of a block of cells, each once even where the block wraps.
    #[inline(always)]
    pub fn runs(
        &self,
        table: &CellTable,
        cells: CellSpan,
        strips: CellSpan,
        mut visit: impl FnMut(Range<usize>),
    ) {
        self.cells(
            cells,
            strips,
            #[inline(always)]
            |entries| visit(table.rows(entries)),
        );
    }

    /// The same, as the table's entries for the start and the end of each run.
    #[inline(always)]
    pub fn cells(&self, cells: CellSpan, strips: CellSpan, mut visit: impl FnMut(Range<u32>)) {
        let CellLayout { x, y, .. } = self.layout;
        let stride = self.layout.stride();
        if !self.layout.wraps() {
            let mut at = self.first_entry + strips.first * stride + cells.first;
            for _ in 0..strips.len() {
                visit(at..at + cells.len());
                at += stride;
            }
            return;
        }
        let strip_count = strips.len().min(y.slots);
        let (mut first, mut left) = (x.slot(cells.first), cells.len().min(x.slots));
        while left > 0 {
            let count = left.min(x.slots - first);
            for strip in strips.first..strips.first + strip_count {
                let at = self.first_entry + y.slot(strip) * stride + first;
                visit(at..at + count);
            }
            (first, left) = (0, left - count);
        }
    }
}
