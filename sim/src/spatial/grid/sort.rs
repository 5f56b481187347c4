//! The counting sort of rows into cells.
//!
//! Each thread owns a *band*: its share of every layer's strips, and the stretch of the columns
//! that their rows fill. So no two threads write to the same place. Rows in spatial order give a
//! thread one stretch of the input too; any other order only costs cache misses.

use fearless_simd::{Level, dispatch, prelude::*, u8x64};
use glam::Vec2;

use super::layer::{Columns, LAYERS, Layer, MAX_LANES};
use super::layout::Layout;
use super::survey::{BLOCK, Census, lane_mask, share};
use crate::spatial::rows::{Footprint, set_bits};
use crate::workers::Workers;

/// A key is a layer's number above this many bits of index into its table.
const INDEX_BITS: u32 = 26;
const MAX_BANDS: usize = 64;

pub struct Job<'a> {
    pub positions: &'a [Vec2],
    pub footprints: &'a [Footprint],
    pub layer_of: &'a [u8],
    pub census: &'a Census,
    pub level: Level,
    pub workers: Workers<'a>,
}

impl Job<'_> {
    fn bands(&self) -> usize {
        self.workers.threads().clamp(1, MAX_BANDS)
    }
}

/// Deals a layer's strips out to the bands, in fixed point to spare a division a row.
#[derive(Clone, Copy)]
struct Deal {
    bands_per_strip: u32,
    strips: u32,
}

impl Deal {
    const POINT: u32 = 24;

    fn new(layout: &Layout, bands: usize) -> Deal {
        let strips = layout.y.slots;
        Deal { bands_per_strip: ((bands as u32) << Self::POINT) / strips, strips }
    }

    #[inline(always)]
    fn band(self, strip: u32) -> u32 {
        strip.wrapping_mul(self.bands_per_strip) >> Self::POINT
    }

    fn first_strip(self, band: usize) -> u32 {
        ((band as u32) << Self::POINT).div_ceil(self.bands_per_strip).min(self.strips)
    }
}

/// One thread's part of every layer's table.
struct Band<'a> {
    number: u8,
    tables: [&'a mut [u32]; LAYERS],
    first_keys: [u32; LAYERS],
}

impl Band<'_> {
    #[inline(always)]
    fn entry(&mut self, key: u32) -> &mut u32 {
        let layer = (key >> INDEX_BITS) as usize;
        &mut self.tables[layer][(key - self.first_keys[layer]) as usize]
    }

    /// Turns counts into starts.
    fn accumulate(&mut self, mut start: u32) {
        for table in &mut self.tables {
            for entry in table.iter_mut() {
                start += std::mem::replace(entry, start);
            }
        }
    }
}

fn bands<'a>(
    job: &Job,
    layers: &'a mut [Layer; LAYERS],
) -> impl Iterator<Item = Band<'a>> + use<'a> {
    let (count, occupied) = (job.bands(), job.census.occupied);
    let mut rest = layers.each_mut().map(|layer| (&layer.layout, &mut layer.table[..]));
    (0..count).map(move |number| {
        let tables = std::array::from_fn(|_| Default::default());
        let mut band = Band { number: number as u8, tables, first_keys: [0; LAYERS] };
        for layer in set_bits(occupied) {
            let (layout, table) = &mut rest[layer];
            let deal = Deal::new(layout, count);
            let [start, end] = [number, number + 1].map(|n| deal.first_strip(n) * layout.stride());
            band.tables[layer] = take(table, (end - start) as usize);
            band.first_keys[layer] = (layer as u32) << INDEX_BITS | start;
        }
        band
    })
}

fn take<'a, T>(rest: &mut &'a mut [T], count: usize) -> &'a mut [T] {
    rest.split_off_mut(..count).expect("the bands add up to the whole")
}

fn resized<T: Copy + Default>(column: &mut Vec<T>, len: usize) -> &mut [T] {
    column.resize(len, T::default());
    column
}

#[derive(Default)]
pub struct Sorter {
    keys: Vec<u32>,
    band_of: Vec<u8>,
    band_sizes: Vec<u32>,
}

impl Sorter {
    /// Leaves each cell's count in its layer's table.
    pub fn count(&mut self, job: &Job, layers: &mut [Layer; LAYERS]) {
        self.assign_keys(job, layers);
        let sizes = resized(&mut self.band_sizes, job.bands());
        let (keys, band_of) = (&self.keys[..], &self.band_of[..]);
        job.workers.each(bands(job, layers).zip(sizes), |(mut band, size)| {
            band.tables.iter_mut().for_each(|table| table.fill(0));
            *size = each_row(job.level, band_of, band.number, |row| *band.entry(keys[row]) += 1);
        });
    }

    /// Fills the columns, and leaves each cell's end in its layer's table.
    pub fn scatter(&self, job: &Job, layers: &mut [Layer; LAYERS], columns: &mut Columns) {
        let len = self.keys.len();
        let mut floats = [&mut columns.x, &mut columns.y, &mut columns.radius]
            .map(|column| resized(column, len + MAX_LANES));
        let mut rows = resized(&mut columns.row, len + MAX_LANES);
        let mut end = 0;
        let stretches = self.band_sizes.iter().map(|&size| {
            end += size;
            let floats = floats.each_mut().map(|column| take(column, size as usize));
            (end - size, floats, take(&mut rows, size as usize))
        });
        job.workers.each(bands(job, layers).zip(stretches), |(mut band, (start, floats, rows))| {
            band.accumulate(start);
            // Slices of one length share a bounds check.
            let [x, y, radius] = floats;
            let size = rows.len();
            let (x, y, radius) = (&mut x[..size], &mut y[..size], &mut radius[..size]);
            let (keys, positions, footprints) =
                (&self.keys[..len], &job.positions[..len], &job.footprints[..len]);
            each_row(job.level, &self.band_of, band.number, |row| {
                let next = band.entry(keys[row]);
                let at = (*next - start) as usize;
                *next += 1;
                rows[at] = row as u32;
                (x[at], y[at]) = positions[row].into();
                radius[at] = footprints[row].radius;
            });
        });
    }

    fn assign_keys(&mut self, job: &Job, layers: &[Layer; LAYERS]) {
        let len = job.positions.len();
        let share = share(len, job.workers);
        let inputs = job.positions.chunks(share).zip(job.layer_of.chunks(share));
        let keys = resized(&mut self.keys, len).chunks_mut(share);
        let outputs = keys.zip(resized(&mut self.band_of, len).chunks_mut(share));
        job.workers.each(inputs.zip(outputs), |((positions, layer_of), (keys, band_of))| {
            let inputs = positions.chunks(BLOCK).zip(layer_of.chunks(BLOCK));
            let outputs = keys.chunks_mut(BLOCK).zip(band_of.chunks_mut(BLOCK));
            for ((positions, layer_of), (keys, band_of)) in inputs.zip(outputs) {
                dispatch!(job.level, _ => {
                    key_block(layers, job.bands(), positions, layer_of, keys, band_of)
                });
            }
        });
    }
}

/// One pass without branches for each layer that the block holds, so that it vectorizes.
#[inline(always)]
fn key_block(
    layers: &[Layer; LAYERS],
    bands: usize,
    positions: &[Vec2],
    layer_of: &[u8],
    keys: &mut [u32],
    band_of: &mut [u8],
) {
    let mut present = 0;
    for &layer in layer_of {
        present |= 1u64.wrapping_shl(layer.into());
    }
    for layer in set_bits(present) {
        let layout = layers[layer].layout;
        let (deal, Layout { x, y, .. }) = (Deal::new(&layout, bands), layout);
        // The first entry of a strip stays empty, and so becomes its start.
        let first_key = ((layer as u32) << INDEX_BITS) + 1;
        let outputs = keys.iter_mut().zip(&mut *band_of);
        for ((position, &of_row), (key, band)) in positions.iter().zip(layer_of).zip(outputs) {
            let (cell, strip) = (x.slot(x.cell(position.x)), y.slot(y.cell(position.y)));
            let mask = lane_mask(of_row, layer);
            *key = *key & !mask | (first_key + strip * layout.stride() + cell) & mask;
            *band = *band & !mask as u8 | (deal.band(strip) & mask) as u8;
        }
    }
}

/// Visits a band's rows in order, and returns how many there are.
#[inline(always)]
fn each_row(level: Level, band_of: &[u8], band: u8, mut visit: impl FnMut(usize)) -> u32 {
    let mut count = 0;
    for (first, chunk) in (0..).step_by(64).zip(band_of.chunks(64)) {
        let mine = matches(level, chunk, band);
        count += mine.count_ones();
        if mine == u64::MAX {
            (first..first + 64).for_each(&mut visit);
        } else {
            set_bits(mine).for_each(|bit| visit(first + bit));
        }
    }
    count
}

/// One bit for each of up to 64 bytes that equals `wanted`.
#[inline]
fn matches(level: Level, bytes: &[u8], wanted: u8) -> u64 {
    if bytes.len() < 64 {
        return bytes.iter().rev().fold(0, |bits, &byte| bits << 1 | u64::from(byte == wanted));
    }
    dispatch!(level, simd => u8x64::from_slice(simd, bytes).simd_eq(wanted).to_bitmask())
}
