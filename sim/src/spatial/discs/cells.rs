//! The cells of one size class, hashed into a table of buckets.
//!
//! Which discs of a pile can be found follows from the buckets, so results depend on the table's
//! size and on the hash.

use std::ops::Range;

use glam::Vec2;

/// Cell (x, y) has the slot `(y * stride + x) & mask`, so a line of cells lies side by side.
#[derive(Clone, Copy, Default)]
pub struct Cells {
    per_length: f64,
    pub stride: u32,
    pub mask: u32,
    /// The bucket of slot 0.
    pub first: u32,
}

impl Cells {
    /// Where the crowd's `width` is given, each line lies close after the last, so that a pass over the
    /// table sweeps the crowd from one end to the other, as rows lie in memory.
    pub fn new(side: f32, discs: usize, width: Option<f32>, first: u32) -> Self {
        const GOLDEN: f64 = 0.618_033_988_749_895;
        let (size, per_length) =
            ((2 * discs).next_power_of_two().max(64), 1.0 / f64::from(side.max(1e-3)));
        let lines =
            width.map(|width| (size as f64 / (f64::from(width) * per_length + 8.0)).floor());
        // The golden ratio spreads a rectangle of any shape evenly over the table.
        let stride = match lines.filter(|&lines| lines >= 2.0) {
            Some(lines) => size as f64 / (lines - 1.0 + GOLDEN),
            None => size as f64 * GOLDEN,
        };
        Self { per_length, stride: stride as u32, mask: size as u32 - 1, first }
    }

    #[inline(always)]
    pub fn buckets(&self) -> Range<u32> {
        self.first..self.first + self.mask + 1
    }

    /// Counted from a far origin.
    #[inline(always)]
    pub fn cell_at(&self, point: Vec2) -> [i64; 2] {
        // Makes every coordinate positive.
        const SHIFT: f64 = (1u64 << 36) as f64;
        // Adding this leaves the nearest whole number in the low bits, for less than `as` costs.
        const WHOLE: f64 = (1u64 << 52) as f64;
        let cell = |along: f32| {
            let cells = f64::from(along) * self.per_length + SHIFT;
            let nearest = cells + WHOLE;
            nearest.to_bits() as i64 - i64::from(nearest - WHOLE > cells)
        };
        [cell(point.x), cell(point.y)]
    }

    #[inline(always)]
    pub fn slot(&self, [x, y]: [i64; 2]) -> u32 {
        (y as u32).wrapping_mul(self.stride).wrapping_add(x as u32) & self.mask
    }

    /// The buckets of `count` slots in a row: those up to the table's end, and any beyond it.
    #[inline(always)]
    pub fn line(&self, slot: u32, count: u32) -> (Range<u32>, Range<u32>) {
        let (start, end) = (self.first + (slot & self.mask), self.buckets().end);
        (
            start..end.min(start + count),
            self.first..self.first + (start + count).saturating_sub(end),
        )
    }
}
