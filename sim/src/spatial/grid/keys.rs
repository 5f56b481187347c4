//! Gives each row its sort key, which is its cell's entry in the table, and its band.

use crate::base::simd::dispatch;
use glam::Vec2;

use super::bands::Deal;
use super::layer::{LAYERS, Layer};
use super::layout::CellLayout;
use super::survey::{BLOCK, Rebuild, lane_mask, share};
use crate::spatial::rows::set_bits;

#[derive(Default)]
pub struct CellKeys {
    pub key_of: Vec<u32>,
    pub band_of: Vec<u8>,
}

impl CellKeys {
    pub fn assign(
        &mut self,
        input: &Rebuild,
        layer_of: &[u8],
        layers: &[Layer; LAYERS],
        bands: usize,
    ) {
        let (len, share) = (layer_of.len(), share(layer_of.len(), input.workers));
        self.key_of.resize(len, 0);
        self.band_of.resize(len, 0);
        let inputs = input.positions.chunks(share).zip(layer_of.chunks(share));
        let outputs = self.key_of.chunks_mut(share).zip(self.band_of.chunks_mut(share));
        input.workers.each(inputs.zip(outputs), |((positions, layer_of), (keys, band_of))| {
            let inputs = positions.chunks(BLOCK).zip(layer_of.chunks(BLOCK));
            let outputs = keys.chunks_mut(BLOCK).zip(band_of.chunks_mut(BLOCK));
            for ((positions, layer_of), (keys, band_of)) in inputs.zip(outputs) {
                dispatch!(input.level, _ => {
                    key_block(layers, bands, positions, layer_of, keys, band_of)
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
        let (deal, CellLayout { x, y, .. }) = (Deal::new(&layout, bands), layout);
        // The first entry of a strip counts nothing, and so becomes its start.
        let first_key = layers[layer].first_entry + 1;
        let outputs = keys.iter_mut().zip(&mut *band_of);
        for ((position, &of_row), (key, band)) in positions.iter().zip(layer_of).zip(outputs) {
            let (cell, strip) = (x.slot(x.cell(position.x)), y.slot(y.cell(position.y)));
            let mask = lane_mask(of_row, layer);
            *key = *key & !mask | (first_key + strip * layout.stride() + cell) & mask;
            *band = *band & !mask as u8 | (deal.band(strip) & mask) as u8;
        }
    }
}
