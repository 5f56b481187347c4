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
/// A thread picks out its rows this many at a time, as the bits of a word.
const CHUNK: usize = u64::BITS as usize;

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

    /// Counts the rows of each cell, and notes each row's rank in its cell.
    #[inline(never)]
    fn count(&mut self, level: Level, keys: &[u32], band_of: &[u8], ranks: &mut Vec<u32>) {
        self.tables.iter_mut().for_each(|table| table.fill(0));
        ranks.clear();
        for (keys, band_of) in keys.chunks(CHUNK).zip(band_of.chunks(CHUNK)) {
            let mine = matches(level, band_of, self.number);
            let rank = |&key| {
                let count = self.entry(key);
                std::mem::replace(count, *count + 1)
            };
            if mine == u64::MAX {
                ranks.extend(keys.iter().map(rank));
            } else {
                ranks.extend(set_bits(mine).map(|row| &keys[row]).map(rank));
            }
        }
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

/// One thread's part of the columns.
struct Stretch<'a> {
    start: u32,
    ranks: &'a [u32],
    /// x, y and radius.
    floats: [&'a mut [f32]; 3],
    rows: &'a mut [u32],
}

/// Up to `CHUNK` neighboring rows of the input.
#[derive(Clone, Copy)]
struct Chunk<'a> {
    first: u32,
    keys: &'a [u32],
    positions: &'a [Vec2],
    /// Absent where the column of radii isn't needed.
    footprints: Option<&'a [Footprint]>,
}

impl Stretch<'_> {
    /// Stores the picked rows of a chunk. `places` is scratch space, one for each.
    #[inline(never)]
    fn place(
        &mut self,
        band: &mut Band,
        chunk: &Chunk,
        picked: impl Iterator<Item = usize> + Clone,
        places: &mut [u32],
    ) {
        let (ranks, later) = self.ranks.split_at(places.len());
        self.ranks = later;
        let (start, Chunk { first, keys, positions, footprints }) = (self.start, *chunk);
        for ((place, rank), row) in places.iter_mut().zip(ranks).zip(picked.clone()) {
            *place = *band.entry(keys[row]) + rank - start;
        }
        // Slices of one length share a bounds check.
        let ([x, y, radius], rows) = (&mut self.floats, &mut *self.rows);
        let (x, y) = (&mut x[..rows.len()], &mut y[..rows.len()]);
        for (&place, row) in places.iter().zip(picked.clone()) {
            let (at, position) = (place as usize, positions[row]);
            (rows[at], x[at], y[at]) = (first + row as u32, position.x, position.y);
        }
        if let Some(footprints) = footprints {
            for (&place, row) in places.iter().zip(picked) {
                radius[place as usize] = footprints[row].radius;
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
    /// For each band, and each of its rows in turn, how many earlier rows share the cell. With
    /// these the scatter only reads the tables, so one row's stores don't hold up the next.
    ranks: Vec<Vec<u32>>,
}

impl Sorter {
    /// Leaves each cell's count in its layer's table.
    pub fn count(&mut self, job: &Job, layers: &mut [Layer; LAYERS]) {
        self.assign_keys(job, layers);
        self.ranks.resize_with(job.bands(), Vec::new);
        job.workers.each(bands(job, layers).zip(&mut self.ranks), |(mut band, shared)| {
            // Out of the list while it grows: neighbors there share a cache line.
            let mut ranks = std::mem::take(shared);
            band.count(job.level, &self.keys, &self.band_of, &mut ranks);
            *shared = ranks;
        });
    }

    /// Fills the columns, and leaves each cell's start in its layer's table.
    pub fn scatter(&self, job: &Job, layers: &mut [Layer; LAYERS], columns: &mut Columns) {
        let len = self.keys.len();
        let mut floats = [&mut columns.x, &mut columns.y, &mut columns.radius]
            .map(|column| resized(column, len + MAX_LANES));
        let mut rows = resized(&mut columns.row, len + MAX_LANES);
        let mut end = 0;
        let stretches = self.ranks.iter().map(|ranks| {
            let start = end;
            end += ranks.len() as u32;
            let floats = floats.each_mut().map(|column| take(column, ranks.len()));
            Stretch { start, ranks, floats, rows: take(&mut rows, ranks.len()) }
        });
        let radii = set_bits(job.census.occupied).any(|layer| !layers[layer].extent.one_size);
        job.workers.each(bands(job, layers).zip(stretches), |(mut band, stretch)| {
            band.accumulate(stretch.start);
            self.fill(job, &mut band, stretch, radii);
        });
    }

    /// Finding the places and storing to them are separate loops: each then fits the registers.
    fn fill(&self, job: &Job, band: &mut Band, mut stretch: Stretch, radii: bool) {
        let mut places = [0; CHUNK];
        for (first, band_of) in (0..).step_by(CHUNK).zip(self.band_of.chunks(CHUNK)) {
            let mine = matches(job.level, band_of, band.number);
            let chunk = Chunk {
                first: first as u32,
                keys: &self.keys[first..][..band_of.len()],
                positions: &job.positions[first..][..band_of.len()],
                footprints: radii.then(|| &job.footprints[first..][..band_of.len()]),
            };
            if mine == u64::MAX {
                stretch.place(band, &chunk, 0..CHUNK, &mut places);
            } else if mine != 0 {
                stretch.place(
                    band,
                    &chunk,
                    set_bits(mine),
                    &mut places[..mine.count_ones() as usize],
                );
            }
        }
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
        let first_key = (layer as u32) << INDEX_BITS;
        let outputs = keys.iter_mut().zip(&mut *band_of);
        for ((position, &of_row), (key, band)) in positions.iter().zip(layer_of).zip(outputs) {
            let (cell, strip) = (x.slot(x.cell(position.x)), y.slot(y.cell(position.y)));
            let mask = lane_mask(of_row, layer);
            *key = *key & !mask | (first_key + strip * layout.stride() + cell) & mask;
            *band = *band & !mask as u8 | (deal.band(strip) & mask) as u8;
        }
    }
}

/// One bit for each byte of a chunk that equals `wanted`.
#[inline]
fn matches(level: Level, bytes: &[u8], wanted: u8) -> u64 {
    if bytes.len() < CHUNK {
        return bytes.iter().rev().fold(0, |bits, &byte| bits << 1 | u64::from(byte == wanted));
    }
    dispatch!(level, simd => u8x64::from_slice(simd, bytes).simd_eq(wanted).to_bitmask())
}
