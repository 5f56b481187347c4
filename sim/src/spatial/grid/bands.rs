//! Divides the sort among threads.
//!
//! Each thread owns a *band*: its share of every layer's strips, and the stretch of the columns
//! that their rows fill. So no two threads write to the same place. Rows in spatial order give a
//! thread one stretch of the input too; any other order only costs cache misses.

use std::ops::Range;

use crate::base::simd::dispatch;
use fearless_simd::{Level, prelude::*, u8x64};

use super::layout::CellLayout;

pub const MAX_BANDS: usize = 64;

/// A thread picks out its rows this many at a time, as the bits of a word.
const CHUNK: usize = u64::BITS as usize;

/// Deals a layer's strips out to the bands, in fixed point to spare a division a row.
#[derive(Clone, Copy)]
pub struct Deal {
    bands_per_strip: u32,
    strips: u32,
}

impl Deal {
    const POINT: u32 = 24;

    pub fn new(layout: &CellLayout, bands: usize) -> Deal {
        let strips = layout.y.slots;
        Deal { bands_per_strip: ((bands as u32) << Self::POINT) / strips, strips }
    }

    #[inline(always)]
    pub fn band(self, strip: u32) -> u32 {
        strip.wrapping_mul(self.bands_per_strip) >> Self::POINT
    }

    pub fn strips(self, band: u8) -> Range<u32> {
        let first = |band: u8| {
            (u32::from(band) << Self::POINT).div_ceil(self.bands_per_strip).min(self.strips)
        };
        first(band)..first(band + 1)
    }
}

/// Visits a band's rows in order, as ranges.
#[inline(always)]
pub fn each_range(level: Level, band_of: &[u8], band: u8, mut visit: impl FnMut(Range<usize>)) {
    // The open range, which grows for as long as the next one joins on.
    let mut open = 0..0;
    for (first, chunk) in (0..).step_by(CHUNK).zip(band_of.chunks(CHUNK)) {
        let mut mine = matches(level, chunk, band);
        while mine != 0 {
            // The carry runs through the lowest stretch of ones, and stops where that ends.
            let carried = mine.wrapping_add(mine & mine.wrapping_neg());
            let start = first + mine.trailing_zeros() as usize;
            if start != open.end {
                visit(std::mem::replace(&mut open, start..start));
            }
            open.end = first + carried.trailing_zeros() as usize;
            mine &= carried;
        }
    }
    visit(open);
}

/// One bit for each byte of a chunk that equals `wanted`.
#[inline]
fn matches(level: Level, bytes: &[u8], wanted: u8) -> u64 {
    if bytes.len() < CHUNK {
        return bytes.iter().rev().fold(0, |bits, &byte| bits << 1 | u64::from(byte == wanted));
    }
    dispatch!(level, simd => u8x64::from_slice(simd, bytes).simd_eq(wanted).to_bitmask())
}
