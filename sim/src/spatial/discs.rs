//! A grid made for one question: which discs lie near this one?
//!
//! It answers the same whatever order the discs came in, and at a bounded cost however they pile up.

use fearless_simd::{Level, dispatch, prelude::*};
use glam::Vec2;
use prefetch_index::prefetch_index;
use std::ops::Range;

/// Of more discs than this in one bucket, only so many can be found. Packed edge to edge, a cell
/// holds about 6 of the smallest that its grid takes.
pub const MOST_IN_A_BUCKET: usize = 32;
/// The most discs that one vector instruction tests.
const LANES: usize = 16;
const PLACES: [u32; LANES] = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15];

#[derive(Clone, Copy, Default)]
pub struct Disc {
    pub center: Vec2,
    /// No two have the same.
    pub id: u32,
    /// For the caller.
    pub tag: u32,
}

/// Pairs of a seeker's number and the place of a disc near it. Beyond `count` lies spare room.
#[derive(Default)]
pub struct Near {
    seekers: Vec<u32>,
    places: Vec<u32>,
    count: usize,
}

impl Near {
    #[inline(always)]
    fn make_room(&mut self, pairs: usize) {
        if self.places.len() < self.count + pairs {
            self.places.resize(2 * (self.count + pairs), 0);
            self.seekers.resize(self.places.len(), 0);
        }
    }
}

/// Discs as columns, with [`LANES`] more at the end for padding.
#[derive(Default)]
struct Discs {
    x: Vec<f32>,
    y: Vec<f32>,
    id: Vec<u32>,
    tag: Vec<u32>,
}

impl Discs {
    fn resize(&mut self, count: usize) {
        self.x.resize(count + LANES, 0.0);
        self.y.resize(count + LANES, 0.0);
        self.id.resize(count + LANES, 0);
        self.tag.resize(count + LANES, 0);
    }

    #[inline(always)]
    fn get(&self, at: usize) -> Disc {
        Disc { center: Vec2::new(self.x[at], self.y[at]), id: self.id[at], tag: self.tag[at] }
    }

    #[inline(always)]
    fn set(&mut self, at: usize, Disc { center, id, tag }: Disc) {
        (self.x[at], self.y[at], self.id[at], self.tag[at]) = (center.x, center.y, id, tag);
    }
}

#[derive(Default)]
pub struct DiscGrid {
    /// The discs for the next [`Self::build`].
    pub incoming: Vec<Disc>,
    cell: f32,
    per_cell: f64,
    /// Cell (x, y) has the bucket `(y * stride + x) & mask`.
    stride: u32,
    mask: u32,
    /// Where each bucket begins, and where the last ends.
    starts: Vec<u32>,
    /// By bucket.
    sorted: Discs,
    /// Absent on the portable path.
    simd: Option<Level>,
    buckets: Vec<u32>,
}

impl DiscGrid {
    pub fn new(cell: f32, simd: bool) -> Self {
        let cell = cell.max(1e-3);
        Self {
            cell,
            per_cell: 1.0 / f64::from(cell),
            simd: simd.then(Level::new),
            ..Self::default()
        }
    }

    /// Takes in `incoming`. In an overfull bucket the lowest by (`rank`, id) can be found.
    pub fn build(&mut self, rank: impl Fn(u32) -> u64) {
        let size = (2 * self.incoming.len()).next_power_of_two().max(64);
        // The golden ratio spreads a rectangle of any shape evenly over the table.
        (self.stride, self.mask) = ((size as f64 * 0.618_033_988_749_895) as u32, size as u32 - 1);
        let mut buckets = std::mem::take(&mut self.buckets);
        buckets.clear();
        buckets.extend(self.incoming.iter().map(|disc| self.bucket(self.cell_of(disc.center))));
        self.starts.clear();
        self.starts.resize(size + 1, 0);
        buckets.iter().for_each(|&bucket| self.starts[bucket as usize] += 1);
        let (mut total, mut fullest) = (0, 0);
        for start in &mut self.starts {
            (total, fullest) = (total + *start, fullest.max(*start));
            *start = total;
        }
        self.sorted.resize(self.incoming.len());
        for (disc, &bucket) in self.incoming.drain(..).zip(&buckets) {
            let start = &mut self.starts[bucket as usize];
            *start -= 1;
            self.sorted.set(*start as usize, disc);
        }
        self.buckets = buckets;
        if fullest as usize > MOST_IN_A_BUCKET {
            self.thin_out(rank);
        }
    }

    fn thin_out(&mut self, rank: impl Fn(u32) -> u64) {
        let mut kept = 0;
        for bucket in 0..=self.mask as usize {
            let run = self.starts[bucket] as usize..self.starts[bucket + 1] as usize;
            let pile = &mut self.incoming;
            pile.extend(run.map(|at| self.sorted.get(at)));
            if pile.len() > MOST_IN_A_BUCKET {
                pile.select_nth_unstable_by_key(MOST_IN_A_BUCKET, |disc| (rank(disc.id), disc.id));
                pile.truncate(MOST_IN_A_BUCKET);
            }
            self.starts[bucket] = kept as u32;
            for disc in pile.drain(..) {
                self.sorted.set(kept, disc);
                kept += 1;
            }
        }
        self.starts[self.mask as usize + 1] = kept as u32;
    }

    /// For each seeker in turn, its number with each other disc whose center is within its range, in
    /// no order that matters. Many are sought at once, so that the CPU can overlap their searches.
    pub fn pairs<'a>(
        &'a self,
        seekers: &[Disc],
        range_of: impl Fn(usize) -> f32,
        near: &'a mut Near,
    ) -> impl Iterator<Item = (usize, Disc)> {
        near.count = 0;
        let level = self.simd.unwrap_or(Level::baseline());
        dispatch!(level, simd => self.seek(simd, seekers, &range_of, near));
        let pairs = near.seekers[..near.count].iter().zip(&near.places);
        pairs.map(|(&seeker, &place)| (seeker as usize, self.sorted.get(place as usize)))
    }

    #[inline(always)]
    fn seek<S: Simd>(
        &self,
        simd: S,
        seekers: &[Disc],
        range_of: impl Fn(usize) -> f32,
        near: &mut Near,
    ) {
        const LEAD: usize = 8;
        for (number, &own) in seekers.iter().enumerate() {
            if let Some(coming) = seekers.get(number + LEAD) {
                for first in self.lines_around(coming.center) {
                    prefetch_index(&self.starts, first as usize);
                }
            }
            let range = range_of(number);
            if range > self.cell {
                self.gather_widely(own, range, number as u32, near);
            } else {
                self.gather(simd, own, range, number as u32, near);
            }
        }
    }

    /// The first bucket of each of the three lines of cells around a point.
    #[inline(always)]
    fn lines_around(&self, point: Vec2) -> [u32; 3] {
        let left = self.bucket(self.cell_of(point)).wrapping_sub(1);
        [left.wrapping_sub(self.stride), left, left.wrapping_add(self.stride)]
            .map(|at| at & self.mask)
    }

    /// Adds the discs that [`is_near`] would pass.
    #[inline(always)]
    fn gather<S: Simd>(&self, simd: S, own: Disc, range: f32, seeker: u32, near: &mut Near) {
        near.make_room(9 * MOST_IN_A_BUCKET + LANES);
        let (lanes, mut found) = (S::f32s::LEN, near.count);
        let (places, seekers) = (&mut near.places[..], &mut near.seekers[..]);
        let Discs { x, y, id, .. } = &self.sorted;
        let splat = |value| S::f32s::splat(simd, value);
        let numbers = S::u32s::from_slice(simd, &PLACES[..lanes]);
        for first in self.lines_around(own.center) {
            let (mut run, mut wrapped) = self.runs(first, 3);
            // An empty run takes one turn too: that costs less than a mispredicted branch.
            loop {
                let at = run.start;
                let dx = splat(own.center.x) - S::f32s::from_slice(simd, &x[at..at + lanes]);
                let dy = splat(own.center.y) - S::f32s::from_slice(simd, &y[at..at + lanes]);
                let is_own = S::u32s::from_slice(simd, &id[at..at + lanes])
                    .simd_eq(S::u32s::splat(simd, own.id));
                let hits = (dx * dx + dy * dy).simd_lt(splat(range * range)) & !is_own;
                (numbers + S::u32s::splat(simd, at as u32))
                    .compress(hits)
                    .store_slice(&mut places[found..found + lanes]);
                prefetch_index(&self.sorted.tag, at);
                S::u32s::splat(simd, seeker).store_slice(&mut seekers[found..found + lanes]);
                // Hits past the end of the run come last, and are not kept.
                found +=
                    (hits.to_bitmask() & ((1 << run.len().min(lanes)) - 1)).count_ones() as usize;
                run.start += lanes;
                if run.is_empty() {
                    if wrapped.is_empty() {
                        break;
                    }
                    run = std::mem::take(&mut wrapped);
                }
            }
        }
        near.count = found;
    }

    #[inline(never)]
    fn gather_widely(&self, own: Disc, range: f32, seeker: u32, near: &mut Near) {
        let ([x0, y0], [x1, y1]) =
            (self.cell_of(own.center - range), self.cell_of(own.center + range));
        let is_wanted = |place: &usize| is_near(own, &self.sorted.get(*place), range);
        let mut add = |place: usize| {
            near.make_room(1);
            (near.seekers[near.count], near.places[near.count]) = (seeker, place as u32);
            near.count += 1;
        };
        if (x1 - x0 + 1).saturating_mul(y1 - y0 + 1) > i64::from(self.mask) {
            return self.runs(0, self.mask + 1).0.filter(is_wanted).for_each(add);
        }
        for y in y0..=y1 {
            let (run, wrapped) = self.runs(self.bucket([x0, y]), (x1 - x0 + 1) as u32);
            // Two of these rows may share buckets.
            let is_in_row = |place: &usize| self.cell_of(self.sorted.get(*place).center)[1] == y;
            run.chain(wrapped).filter(is_wanted).filter(is_in_row).for_each(&mut add);
        }
    }

    /// The discs of `count` buckets in a row: those up to the table's end, and those beyond it.
    #[inline(always)]
    fn runs(&self, first: u32, count: u32) -> (Range<usize>, Range<usize>) {
        let (start, size) = (|bucket: u32| self.starts[bucket as usize] as usize, self.mask + 1);
        let end = first + count;
        if end <= size {
            (start(first)..start(end), 0..0)
        } else {
            (start(first)..start(size), 0..start(end - size))
        }
    }

    #[inline(always)]
    fn cell_of(&self, point: Vec2) -> [i64; 2] {
        // Makes every coordinate positive, so that cutting off the fraction rounds down.
        const SHIFT: f64 = (1u64 << 36) as f64;
        [point.x, point.y].map(|along| (f64::from(along) * self.per_cell + SHIFT) as i64)
    }

    #[inline(always)]
    fn bucket(&self, [x, y]: [i64; 2]) -> u32 {
        (y as u32).wrapping_mul(self.stride).wrapping_add(x as u32) & self.mask
    }
}

#[inline(always)]
fn is_near(own: Disc, other: &Disc, range: f32) -> bool {
    (own.center.distance_squared(other.center) < range * range) & (own.id != other.id)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn found(grid: &DiscGrid, own: Disc, range: f32) -> Vec<u32> {
        let mut near = Near::default();
        let mut ids: Vec<u32> =
            grid.pairs(&[own], |_| range, &mut near).map(|pair| pair.1.id).collect();
        ids.sort_unstable();
        ids
    }

    #[test]
    fn it_finds_what_brute_force_does_at_any_range() {
        let spread = |id: u32, step: u32| (id * step % 1009) as f32 * 0.0297 - 15.0;
        for (count, simd) in [(0, true), (7, true), (500, true), (500, false)] {
            let disc =
                |id| Disc { center: Vec2::new(spread(id, 389), spread(id * id, 5)), id, tag: 0 };
            let discs: Vec<Disc> = (0..count).map(disc).collect();
            let mut grid = DiscGrid::new(1.5, simd);
            grid.incoming.extend(&discs);
            grid.build(u64::from);
            for (own, range) in (0..500).map(disc).zip([1.0, 1.5, 4.0, 12.0, 99.0].iter().cycle()) {
                let near = discs.iter().filter(|disc| is_near(own, disc, *range));
                assert_eq!(found(&grid, own, *range), near.map(|disc| disc.id).collect::<Vec<_>>());
            }
        }
    }

    #[test]
    fn a_pile_shows_only_its_lowest_ranks() {
        let mut grid = DiscGrid::new(1.0, true);
        grid.incoming.extend((0..1000).map(|id| Disc { id, ..Disc::default() }));
        grid.build(|id| u64::from(999 - id));
        assert_eq!(found(&grid, Disc::default(), 1.0), (968..1000).collect::<Vec<_>>());
    }
}
