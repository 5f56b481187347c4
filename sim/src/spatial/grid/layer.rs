//! What the grid stores: each layer's table of cells, and the rows in cell order.

use std::ops::Range;

use glam::Vec2;

use super::layout::{Extent, Layout, Sizing, Span};
use crate::spatial::rows::{Footprint, GROUPS, GroupMask};

const SIZE_CLASSES: u32 = 8;
pub const LAYERS: usize = SIZE_CLASSES as usize * GROUPS as usize;

/// The lanes of the widest vector. The columns have this many to spare, so a load may pass the end.
pub const MAX_LANES: usize = 16;

/// Where a row has more cellmates than this on average, coarse cells were the wrong guess.
const CROWDED: u64 = 12;

/// Radii up to `small` are of class 0, and each further class reaches four times as far.
#[inline(always)]
pub fn layer_number(footprint: Footprint, small: f32) -> u8 {
    // Adding this to a float's bits multiplies it by four.
    const FOURFOLD: i32 = 1 << 24;
    let above = footprint.radius.abs().to_bits() as i32 - small.to_bits() as i32;
    let class = ((above + FOURFOLD - 1) >> 24).clamp(0, SIZE_CLASSES as i32 - 1);
    class as u8 * GROUPS + footprint.group % GROUPS
}

/// One bit for each layer of these groups.
#[inline(always)]
pub fn layers_of(groups: GroupMask) -> u64 {
    u64::from_ne_bytes([groups; SIZE_CLASSES as usize])
}

/// The rows of all layers, in cell order.
#[derive(Default)]
pub struct Columns {
    pub x: Vec<f32>,
    pub y: Vec<f32>,
    /// Not filled while each layer is of one size.
    pub radius: Vec<f32>,
    pub row: Vec<u32>,
}

/// The columns as slices of one length, which share their bounds checks.
#[derive(Clone, Copy)]
pub struct View<'a> {
    pub x: &'a [f32],
    pub y: &'a [f32],
    pub radius: &'a [f32],
    pub row: &'a [u32],
}

impl Columns {
    #[inline(always)]
    pub fn view(&self) -> View<'_> {
        View { x: &self.x, y: &self.y, radius: &self.radius, row: &self.row }
            .part(0..self.row.len())
    }
}

impl View<'_> {
    #[inline(always)]
    pub fn part(self, Range { start, end }: Range<usize>) -> Self {
        View {
            x: &self.x[start..end],
            y: &self.y[start..end],
            radius: &self.radius[start..end],
            row: &self.row[start..end],
        }
    }
}

/// The rows of one group and size class.
#[derive(Default)]
pub struct Layer {
    pub extent: Extent,
    pub layout: Layout,
    /// For each strip, where in the columns each of its cells starts, and then where it ends.
    /// Halfway through a rebuild it holds the cells' counts.
    pub table: Vec<u32>,
}

impl Layer {
    pub fn lay_out(&mut self, extent: Extent, sizing: Sizing) {
        self.extent = extent;
        self.set_layout(sizing.first_layout(&extent));
    }

    /// Goes back to fine cells if the counts show that the rows bunch up. Says whether it did.
    pub fn refine_if_crowded(&mut self, sizing: Sizing) -> bool {
        let cellmates = || self.table.iter().map(|&count| u64::from(count).pow(2)).sum::<u64>();
        let crowded = self.layout.coarse && cellmates() > CROWDED * u64::from(self.extent.rows);
        if crowded {
            self.set_layout(sizing.fine_layout(&self.extent));
        }
        crowded
    }

    fn set_layout(&mut self, layout: Layout) {
        self.layout = layout;
        self.table.resize((layout.stride() * layout.y.slots) as usize, 0);
    }

    /// The cells across and the strips that a box covers, unless it misses every center.
    #[inline(always)]
    pub fn cover(&self, lower: Vec2, upper: Vec2) -> Option<(Span, Span)> {
        let Extent { lower: least, upper: greatest, .. } = self.extent;
        (lower.cmple(greatest) & upper.cmpge(least))
            .all()
            .then(|| (self.layout.x.span(lower.x, upper.x), self.layout.y.span(lower.y, upper.y)))
    }

    /// Visits the rows of a block of cells, each once even where the block wraps.
    #[inline(always)]
    pub fn runs(&self, cells: Span, strips: Span, mut visit: impl FnMut(Range<usize>)) {
        let Layout { x, y, .. } = self.layout;
        let stride = self.layout.stride() as usize;
        let strip_count = strips.len().min(y.slots);
        let (mut first, mut left) = (x.slot(cells.first), cells.len().min(x.slots));
        while left > 0 {
            let count = left.min(x.slots - first);
            for strip in strips.first..strips.first + strip_count {
                let at = y.slot(strip) as usize * stride + first as usize;
                visit(self.table[at] as usize..self.table[at + count as usize] as usize);
            }
            (first, left) = (0, left - count);
        }
    }
}
