//! What searches find, handed out in new batches of discs that have about as many neighbors each.
//!
//! A batch takes as long as its lane with the most neighbors, and in a loose crowd many have none.

use crate::spatial::rows::set_bits;

/// The discs of a batch, one in each lane of a vector.
pub const BATCH: usize = 8;
/// The most discs that are regrouped together. A byte numbers them.
pub const GROUP: usize = 256;
/// The candidates that are tested together, one for each bit of a word.
pub const CHUNK: usize = u64::BITS as usize;
/// Room past a chunk, so that whole vectors can be stored.
pub const SPARE: usize = 2 * BATCH;
/// Discs with more neighbors than there are bins share the last.
const BINS: usize = 10;

/// Some of a batch's candidates.
pub struct Chunk {
    pub places: [u32; CHUNK + SPARE],
    /// For each lane, a bit for each candidate. A neighbor has its bit in both.
    pub near: [[u8; CHUNK / 8]; BATCH],
    pub wanted: [u64; BATCH],
}

/// The neighbors of up to [`GROUP`] discs in a row.
pub struct Neighbors {
    /// The place of the first disc, and the one that stands for no neighbor.
    first: usize,
    nobody: u32,
    /// Those from `used` on are spare.
    chunks: Vec<Chunk>,
    used: usize,
    /// Where each batch's chunks begin, and where the last one's end.
    starts: Vec<usize>,
    bins: Box<[[u8; GROUP]; BINS]>,
    /// The discs that have neighbors, those with the fewest first.
    order: Vec<u8>,
    list: Vec<[u32; BATCH]>,
}

impl Default for Neighbors {
    fn default() -> Self {
        let (chunks, starts, order, list) = Default::default();
        let bins = Box::new([[0; GROUP]; BINS]);
        Self { first: 0, nobody: 0, chunks, used: 0, starts, bins, order, list }
    }
}

impl Neighbors {
    /// Starts on the discs from the place `first` on. The place `nobody` must lie in the padding.
    pub fn begin(&mut self, first: usize, nobody: usize) {
        (self.first, self.nobody, self.used) = (first, nobody as u32, 0);
        self.starts.clear();
        self.starts.push(0);
    }

    /// For the batch that is being searched. It holds stale values.
    #[inline(always)]
    pub(super) fn add_chunk(&mut self) -> &mut Chunk {
        if self.used == self.chunks.len() {
            let (near, wanted) = Default::default();
            self.chunks.push(Chunk { places: [0; CHUNK + SPARE], near, wanted });
        }
        self.used += 1;
        &mut self.chunks[self.used - 1]
    }

    /// Adds one neighbor of a lane. `nth` counts the calls since anything else was added.
    #[inline(always)]
    pub(super) fn add_one(&mut self, nth: usize, lane: usize, place: usize) {
        if nth.is_multiple_of(CHUNK) {
            let chunk = self.add_chunk();
            (chunk.near, chunk.wanted) = ([[u8::MAX; CHUNK / 8]; BATCH], [0; BATCH]);
        }
        let chunk = &mut self.chunks[self.used - 1];
        chunk.places[nth % CHUNK] = place as u32;
        chunk.wanted[lane] |= 1 << (nth % CHUNK);
    }

    #[inline(always)]
    pub(super) fn end_batch(&mut self) {
        self.starts.push(self.used);
    }

    /// To be called after the searches. Returns how many new batches there are.
    #[inline(always)]
    pub fn regroup(&mut self) -> usize {
        let mut sizes = [0; BINS];
        for (batch, chunks) in self.starts.windows(2).enumerate() {
            let mut counts = [0; BATCH];
            for chunk in &mut self.chunks[chunks[0]..chunks[1]] {
                // A word without bits has 64 trailing zeros.
                chunk.places[CHUNK] = self.nobody;
                for (lane, count) in counts.iter_mut().enumerate() {
                    chunk.wanted[lane] &= u64::from_le_bytes(chunk.near[lane]);
                    *count += chunk.wanted[lane].count_ones() as usize;
                }
            }
            for (lane, count) in counts.into_iter().enumerate() {
                let bin = count.min(BINS - 1);
                self.bins[bin][sizes[bin] % GROUP] = (batch * BATCH + lane) as u8;
                sizes[bin] += 1;
            }
        }
        self.order.clear();
        for (bin, size) in self.bins.iter().zip(sizes).skip(1) {
            self.order.extend_from_slice(&bin[..size]);
        }
        let last = self.order.last().copied().unwrap_or(0);
        self.order.resize(self.order.len().next_multiple_of(BATCH), last);
        self.order.len() / BATCH
    }

    /// The places of a new batch, and its neighbors: each item holds a place for each lane, which is
    /// a neighbor's or `nobody`. Each neighbor comes once, in no order that matters. The last batch
    /// may repeat a disc.
    #[inline(always)]
    pub fn batch(&mut self, number: usize) -> ([u32; BATCH], &[[u32; BATCH]]) {
        let discs = &self.order.as_chunks::<BATCH>().0[number];
        let (mut chunks, mut hits) = ([&self.chunks[0]; BATCH], [0; BATCH]);
        let (mut places, mut most, mut with_more) = ([0; BATCH], 0, 0);
        let chunks_of = |disc: usize| self.starts[disc / BATCH]..self.starts[disc / BATCH + 1];
        for lane in 0..BATCH {
            let disc = usize::from(discs[lane]);
            chunks[lane] = &self.chunks[chunks_of(disc).start];
            hits[lane] = chunks[lane].wanted[disc % BATCH];
            places[lane] = (self.first + disc) as u32;
            most = most.max(hits[lane].count_ones());
            with_more |= u64::from(chunks_of(disc).len() > 1) << lane;
        }
        // Most discs have one chunk, so the first ones are listed in step.
        self.list.clear();
        for _ in 0..most {
            let mut item = [0; BATCH];
            for lane in 0..BATCH {
                item[lane] = chunks[lane].places[hits[lane].trailing_zeros() as usize];
                hits[lane] &= hits[lane].wrapping_sub(1);
            }
            self.list.push(item);
        }
        for lane in set_bits(with_more) {
            let disc = usize::from(discs[lane]);
            let mut nth = chunks[lane].wanted[disc % BATCH].count_ones() as usize;
            for chunk in &self.chunks[chunks_of(disc)][1..] {
                for hit in set_bits(chunk.wanted[disc % BATCH]) {
                    if nth == self.list.len() {
                        self.list.push([self.nobody; BATCH]);
                    }
                    self.list[nth][lane] = chunk.places[hit];
                    nth += 1;
                }
            }
        }
        (places, &self.list)
    }
}
