//! The neighbors of a batch of discs.

use std::ops::Range;

use fearless_simd::{f32x8, prelude::*, u32x16};
use glam::Vec2;

use super::grid::{DiscGrid, SizeClass};
use super::regroup::{BATCH, CHUNK, Chunk, Neighbors, SPARE};
use crate::spatial::rows::set_bits;

/// The candidates that are copied at once. Most lines have no more.
const COPIED: usize = SPARE;
/// A class of up to this many discs is tested whole.
const FEW: usize = 16;
/// Below this radius, squares lose their digits.
const TINY: f32 = 1e-15;

/// Columns by place, of one length, with [`Discs::PADDING`] at the end.
#[derive(Clone, Copy)]
pub struct Discs<'a> {
    pub x: &'a [f32],
    pub y: &'a [f32],
    pub radius: &'a [f32],
}

impl Discs<'_> {
    /// Places past the last disc, whose centers must be infinitely far.
    pub const PADDING: usize = COPIED;

    #[inline(always)]
    fn center(self, place: usize) -> Vec2 {
        Vec2::new(self.x[place], self.y[place])
    }
}

/// The buffers of a search.
#[derive(Default)]
pub struct DiscSearch {
    /// The places that all lanes test.
    runs: Vec<Range<usize>>,
    candidates: Box<Candidates>,
}

#[repr(align(32))]
struct Candidates {
    x: [f32; CHUNK + COPIED],
    y: [f32; CHUNK + COPIED],
    radius: [f32; CHUNK + COPIED],
}

impl Default for Candidates {
    fn default() -> Self {
        let zeros = [0.0; CHUNK + COPIED];
        Self { x: zeros, y: zeros, radius: zeros }
    }
}

/// Discs in neighboring places.
struct Batch<'a> {
    grid: &'a DiscGrid,
    discs: Discs<'a>,
    places: Range<usize>,
    /// A bit for each lane that wants its neighbors.
    lanes: u64,
}

impl DiscSearch {
    /// For each of `lanes`, finds every other disc that touches the one in its place, and some that
    /// nearly do. `places` must be the next batch of `found`.
    #[inline(always)]
    pub fn find<S: Simd>(
        &mut self,
        simd: S,
        (grid, discs): (&DiscGrid, Discs),
        places: Range<usize>,
        lanes: u64,
        found: &mut Neighbors,
    ) {
        let batch = Batch { grid, discs, places, lanes };
        self.runs.clear();
        for class in &grid.classes {
            let is_own = class.places.contains(&batch.places.start);
            if class.largest < TINY || !is_own && class.places.len() > FEW {
                batch.search_each(simd, class, found);
            } else if is_own {
                batch.surroundings(class, &mut self.runs);
            } else {
                self.runs.push(class.places.clone());
            }
        }
        // The batch's own discs are among the candidates, from this number on.
        let mut own = 0;
        for run in &self.runs {
            if run.contains(&batch.places.start) {
                own += batch.places.start - run.start;
                break;
            }
            own += run.end - run.start;
        }
        let mut runs = &mut self.runs[..];
        while !runs.is_empty() {
            let chunk = found.add_chunk();
            let count = self.candidates.fill(simd, discs, &mut runs, chunk);
            self.candidates.test(simd, &batch, count, own, chunk);
            own = own.wrapping_sub(count);
        }
        found.end_batch();
    }

    /// Places that batches after the last will read, and that are worth fetching.
    #[inline(always)]
    pub fn coming(&self) -> impl Iterator<Item = usize> {
        self.runs.iter().map(|run| run.end + 64)
    }
}

impl Batch<'_> {
    /// The places of its own cells and those around them: three lines.
    #[inline(always)]
    fn surroundings(&self, class: &SizeClass, runs: &mut Vec<Range<usize>>) {
        let (cells, Range { start, end }) = (&class.cells, &self.places);
        let slot = |place| cells.slot(cells.cell_at(self.discs.center(place)));
        let (left, count) = (slot(*start).wrapping_sub(1), slot(end - 1) - slot(*start) + 3);
        // The lines start a stride apart, or else over a fifth of the table.
        if count > cells.stride.min(cells.mask / 5) {
            let all_three = u64::from(count) + 2 * u64::from(cells.stride);
            if all_three > cells.mask.into() {
                return runs.push(class.places.clone());
            }
            let (buckets, wrapped) = cells.line(left.wrapping_sub(cells.stride), all_three as u32);
            return runs.extend([buckets, wrapped].map(|it| self.grid.buckets.run(it)));
        }
        for slot in [left, left.wrapping_sub(cells.stride), left.wrapping_add(cells.stride)] {
            let (buckets, wrapped) = cells.line(slot, count);
            self.grid.buckets.fetch_after(buckets.end);
            runs.push(self.grid.buckets.run(buckets));
            if !wrapped.is_empty() {
                runs.push(self.grid.buckets.run(wrapped));
            }
        }
    }

    /// Searches a class for each lane by itself.
    #[inline(always)]
    fn search_each<S: Simd>(&self, simd: S, class: &SizeClass, found: &mut Neighbors) {
        let (discs, cells, mut nth) = (self.discs, &class.cells, 0);
        for lane in set_bits(self.lanes) {
            let own = self.places.start + lane;
            let (center, range) =
                (discs.center(own), (discs.radius[own] + class.largest) * self.grid.margin);
            let ([left, bottom], [right, top]) =
                (cells.cell_at(center - range), cells.cell_at(center + range));
            let (width, height) = (right - left + 1, top - bottom + 1);
            let is_all = width.saturating_mul(height) > i64::from(cells.mask);
            // Lines of a larger block may share buckets.
            let may_repeat = !is_all && width.max(height) > 3;
            let (width, top) = if is_all { (cells.mask + 1, bottom) } else { (width as u32, top) };
            for line in bottom..top + 1 {
                let (buckets, mut wrapped) = cells.line(cells.slot([left, line]), width);
                let mut run = self.grid.buckets.run(buckets);
                let is_new = |place: &usize| {
                    *place != own && (!may_repeat || cells.cell_at(discs.center(*place))[1] == line)
                };
                // An empty run takes one turn too: that costs less than a mispredicted branch.
                loop {
                    let dx = f32x8::from_slice(simd, &discs.x[run.start..][..BATCH]) - center.x;
                    let dy = f32x8::from_slice(simd, &discs.y[run.start..][..BATCH]) - center.y;
                    let hits = (dx * dx + dy * dy).simd_lt(range * range).to_bitmask();
                    let hits = set_bits(hits & ((1 << run.len().min(BATCH)) - 1));
                    for place in hits.map(|hit| run.start + hit).filter(is_new) {
                        found.add_one(nth, lane, place);
                        nth += 1;
                    }
                    run.start += BATCH;
                    if run.is_empty() {
                        if wrapped.is_empty() {
                            break;
                        }
                        run = self.grid.buckets.run(std::mem::take(&mut wrapped));
                    }
                }
            }
        }
    }
}

impl Candidates {
    /// Takes up to a chunk from the front of `runs`, and returns how many that is.
    #[inline(always)]
    fn fill<S: Simd>(
        &mut self,
        simd: S,
        discs: Discs,
        runs: &mut &mut [Range<usize>],
        chunk: &mut Chunk,
    ) -> usize {
        let mut count = 0;
        while count < CHUNK
            && let Some(run) = runs.first_mut()
        {
            let (from, to) = (run.start..run.start + COPIED, count..count + COPIED);
            self.x[to.clone()].copy_from_slice(&discs.x[from.clone()]);
            self.y[to.clone()].copy_from_slice(&discs.y[from.clone()]);
            self.radius[to.clone()].copy_from_slice(&discs.radius[from]);
            let places = u32x16::from_fn(simd, |nth| nth as u32) + run.start as u32;
            places.store_slice(&mut chunk.places[to]);
            let taken = (run.end - run.start).min(COPIED).min(CHUNK - count);
            (count, run.start) = (count + taken, run.start + taken);
            if run.start == run.end {
                runs.split_off_first_mut();
            }
        }
        count
    }

    /// Marks each lane's neighbors among the first `count`. Lane 0 is the candidate numbered `own`.
    #[inline(always)]
    fn test<S: Simd>(&self, simd: S, batch: &Batch, count: usize, own: usize, chunk: &mut Chunk) {
        // (a + b)² is at most 2a² + 2b², and the same for discs of one size. The sum is quicker to
        // test, and a thousandth more covers all rounding.
        let factor = 2.002 * batch.grid.margin * batch.grid.margin;
        let (discs, lanes) = (batch.discs, batch.places.start..batch.places.start + BATCH);
        let x = f32x8::from_slice(simd, &discs.x[lanes.clone()]).to_array();
        let y = f32x8::from_slice(simd, &discs.y[lanes.clone()]).to_array();
        let radius = f32x8::from_slice(simd, &discs.radius[lanes]);
        let reach = (radius * radius * factor).to_array();
        for nth in 0..count.min(CHUNK).div_ceil(BATCH) {
            let load = |column: &[f32]| f32x8::from_slice(simd, &column[nth * BATCH..][..BATCH]);
            let (other_x, other_y, radius) = (load(&self.x), load(&self.y), load(&self.radius));
            let head_start = radius * radius * -factor;
            for lane in 0..BATCH {
                let (dx, dy) = (other_x - x[lane], other_y - y[lane]);
                let is_near = dx.mul_add(dx, dy.mul_add(dy, head_start)).simd_lt(reach[lane]);
                chunk.near[lane][nth] = is_near.to_bitmask() as u8;
            }
        }
        let filled = u64::MAX.unbounded_shr((CHUNK - count) as u32);
        chunk.wanted = std::array::from_fn(|lane| {
            let itself = 1u64.unbounded_shl(own.wrapping_add(lane) as u32);
            filled & !itself & (batch.lanes >> lane & 1).wrapping_neg()
        });
    }
}
