//! The counting sort of rows into cells, each band on its own thread.

use std::ops::Range;

use glam::Vec2;

use super::bands::{Deal, MAX_BANDS, each_range};
use super::keys::CellKeys;
use super::layer::{GridRows, Layers, MAX_LANES};
use super::survey::Rebuild;
use super::table::CellEntry;
use crate::spatial::rows::{Footprint, GroupMask};

#[derive(Default)]
pub struct Sorter {
    keys: CellKeys,
    band_sizes: Vec<u32>,
}

impl Sorter {
    /// Leaves each cell's count in the table.
    pub fn count(&mut self, input: &Rebuild, layer_of: &[u8], layers: &Layers) {
        let bands = input.workers.threads().clamp(1, MAX_BANDS);
        self.keys.assign(input, layer_of, &layers.all, bands);
        self.band_sizes.resize(bands, 0);
        let CellKeys { key_of, band_of } = &self.keys;
        input.workers.each((0..).zip(&mut self.band_sizes), |(band, size)| {
            band_entries(layers, band, bands).flatten().for_each(|entry| entry.set(0));
            let mut rows = 0;
            each_range(input.level, band_of, band, |range| {
                rows += range.len() as u32;
                count_keys(&key_of[range], layers.table.entries());
            });
            *size = rows;
        });
    }

    /// Fills the columns, and leaves each cell's end in the table.
    pub fn scatter(&self, input: &Rebuild, layers: &Layers, columns: &mut GridRows) {
        let CellKeys { key_of, band_of } = &self.keys;
        let mut rest = BandShare::new(columns, key_of.len() + MAX_LANES);
        let stretches = self.band_sizes.iter().map(|&size| rest.split_off(size));
        let radii = layers.of(GroupMask::MAX).any(|layer| !layer.extent.one_size);
        input.workers.each((0..).zip(stretches), |(band, mut stretch)| {
            let mut start = stretch.start;
            for entry in band_entries(layers, band, self.band_sizes.len()).flatten() {
                let count = entry.get();
                entry.set(start);
                start += count;
            }
            let table = layers.table.entries();
            each_range(input.level, band_of, band, |rows| {
                if radii {
                    stretch.place::<true>(rows, key_of, input.positions, input.footprints, table);
                } else {
                    stretch.place::<false>(rows, key_of, input.positions, input.footprints, table);
                }
            });
        });
    }
}

/// A band's part of the table, layer by layer.
fn band_entries(layers: &Layers, band: u8, bands: usize) -> impl Iterator<Item = &[CellEntry]> {
    layers.of(GroupMask::MAX).map(move |layer| {
        layers.table.part(layer.entries(Deal::new(&layer.layout, bands).strips(band)))
    })
}

// The two inner loops are never inlined, so that each has the registers to itself.
#[inline(never)]
fn count_keys(keys: &[u32], table: &[CellEntry]) {
    for &key in keys {
        table[key as usize].bump();
    }
}

/// One band's part of the columns.
struct BandShare<'a> {
    start: u32,
    x: &'a mut [f32],
    y: &'a mut [f32],
    radius: &'a mut [f32],
    row: &'a mut [u32],
}

impl<'a> BandShare<'a> {
    fn new(GridRows { x, y, radius, row }: &'a mut GridRows, len: usize) -> Self {
        if radius.capacity() < len {
            // Zeroed memory takes no room until it is written, and units of one size never write it.
            *radius = vec![0.0; len + len / 8];
        }
        for column in [&mut *x, &mut *y, &mut *radius] {
            column.resize(len, 0.0);
        }
        row.resize(len, 0);
        BandShare { start: 0, x, y, radius, row }
    }

    fn split_off(&mut self, size: u32) -> Self {
        fn take<'a, T>(rest: &mut &'a mut [T], size: u32) -> &'a mut [T] {
            rest.split_off_mut(..size as usize).expect("the bands add up to the whole")
        }
        self.start += size;
        BandShare {
            start: self.start - size,
            x: take(&mut self.x, size),
            y: take(&mut self.y, size),
            radius: take(&mut self.radius, size),
            row: take(&mut self.row, size),
        }
    }

    #[inline(never)]
    fn place<const RADII: bool>(
        &mut self,
        rows: Range<usize>,
        keys: &[u32],
        positions: &[Vec2],
        footprints: &[Footprint],
        table: &[CellEntry],
    ) {
        // Slices of one length share a bounds check.
        let (start, row, len) = (self.start, &mut *self.row, self.x.len());
        let (x, y, radius, row) =
            (&mut self.x[..len], &mut self.y[..len], &mut self.radius[..len], &mut row[..len]);
        let (keys, positions, footprints) =
            (&keys[..rows.end], &positions[..rows.end], &footprints[..rows.end]);
        for from in rows {
            let (position, to) =
                (positions[from], (table[keys[from] as usize].bump() - start) as usize);
            (row[to], x[to], y[to]) = (from as u32, position.x, position.y);
            if RADII {
                radius[to] = footprints[from].radius;
            }
        }
    }
}
