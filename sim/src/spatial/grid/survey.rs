//! Finds each row's layer and each layer's extent.
//!
//! The loops have no branches and compare only integers, so that the compiler vectorizes them.

use crate::base::simd::dispatch;
use fearless_simd::Level;
use glam::Vec2;

use super::layer::{LAYERS, layer_number};
use super::layout::Extent;
use crate::base::workers::Workers;
use crate::spatial::rows::{Footprint, set_bits};

/// Rows that stay in the first-level cache while each of their layers takes a pass over them.
pub const BLOCK: usize = 1024;

/// What each step of a rebuild is given.
pub struct Rebuild<'a> {
    pub positions: &'a [Vec2],
    pub footprints: &'a [Footprint],
    pub level: Level,
    pub workers: Workers<'a>,
}

/// How many rows each thread takes: whole blocks.
pub fn share(rows: usize, workers: Workers) -> usize {
    rows.div_ceil(workers.threads().max(1)).max(1).next_multiple_of(BLOCK)
}

/// All ones for a row of the layer, else zero.
#[inline(always)]
pub fn lane_mask(layer_of_row: u8, layer: usize) -> u32 {
    u32::from(layer_of_row == layer as u8).wrapping_neg()
}

const SIGN: u32 = 1 << 31;

/// A float as an integer that sorts the same way.
#[inline(always)]
fn ordered(value: f32) -> u32 {
    let bits = value.to_bits();
    bits ^ ((bits as i32 >> 31) as u32 | SIGN)
}

fn unordered(key: u32) -> f32 {
    f32::from_bits(if key & SIGN == 0 { !key } else { key ^ SIGN })
}

/// The greatest of x, y and radius, and of their negatives, of some rows, as `ordered` integers.
#[derive(Clone, Copy, Default)]
struct Extremes {
    rows: u32,
    greatest: [u32; 6],
}

impl Extremes {
    #[inline(always)]
    fn add(&mut self, other: Extremes) {
        self.rows += other.rows;
        for i in 0..6 {
            self.greatest[i] = self.greatest[i].max(other.greatest[i]);
        }
    }
}

/// What all layers hold.
#[derive(Clone, Copy)]
pub struct Extents {
    /// One bit for each layer that has rows.
    occupied: u64,
    extremes: [Extremes; LAYERS],
}

impl Extents {
    const EMPTY: Extents =
        Extents { occupied: 0, extremes: [Extremes { rows: 0, greatest: [0; 6] }; LAYERS] };

    /// Each layer that has rows, by number.
    pub fn by_layer(&self) -> impl Iterator<Item = (usize, Extent)> {
        set_bits(self.occupied).map(|layer| (layer, self.extent(layer)))
    }

    fn extent(&self, layer: usize) -> Extent {
        let Extremes { rows, greatest } = self.extremes[layer];
        let [right, top, max_radius, left, bottom, smallest] = greatest.map(unordered);
        let (lower, upper) = (-Vec2::new(left, bottom), Vec2::new(right, top));
        Extent { rows, lower, upper, max_radius, one_size: max_radius == -smallest }
    }

    #[inline(always)]
    fn add(&mut self, layer: usize, extremes: Extremes) {
        self.occupied |= 1 << layer;
        self.extremes[layer].add(extremes);
    }

    #[inline(always)]
    fn add_block(&mut self, at: &[Vec2], footprints: &[Footprint], small: f32, layers: &mut [u8]) {
        let mut radii = [0; BLOCK];
        let mut present = 0;
        for ((&footprint, layer), radius) in footprints.iter().zip(&mut *layers).zip(&mut radii) {
            *layer = layer_number(footprint, small);
            *radius = ordered(footprint.radius);
            present |= 1u64 << *layer;
        }
        for layer in set_bits(present) {
            let mut extremes = Extremes::default();
            for ((position, &of_row), &radius) in at.iter().zip(&*layers).zip(&radii) {
                let (mask, x, y) =
                    (lane_mask(of_row, layer), ordered(position.x), ordered(position.y));
                let greatest =
                    [x & mask, y & mask, radius & mask, !x & mask, !y & mask, !radius & mask];
                extremes.add(Extremes { rows: mask & 1, greatest });
            }
            self.add(layer, extremes);
        }
    }
}

#[derive(Default)]
pub struct Survey {
    layer_of: Vec<u8>,
    shares: Vec<Extents>,
}

impl Survey {
    pub fn run(&mut self, input: &Rebuild, small: f32) -> Extents {
        let Rebuild { positions, footprints, level, workers } = *input;
        let share = share(positions.len(), workers);
        self.layer_of.resize(positions.len(), 0);
        self.shares.clear();
        self.shares.resize(positions.len().div_ceil(share), Extents::EMPTY);
        let inputs = positions.chunks(share).zip(footprints.chunks(share));
        let outputs = self.layer_of.chunks_mut(share).zip(&mut self.shares);
        workers.each(inputs.zip(outputs), |((positions, footprints), (layers, extents))| {
            let inputs = positions.chunks(BLOCK).zip(footprints.chunks(BLOCK));
            for ((positions, footprints), layers) in inputs.zip(layers.chunks_mut(BLOCK)) {
                dispatch!(level, _ => extents.add_block(positions, footprints, small, layers));
            }
        });
        let mut total = Extents::EMPTY;
        for extents in &self.shares {
            set_bits(extents.occupied).for_each(|layer| total.add(layer, extents.extremes[layer]));
        }
        total
    }

    /// Each row's layer.
    pub fn layer_of(&self) -> &[u8] {
        &self.layer_of
    }
}
