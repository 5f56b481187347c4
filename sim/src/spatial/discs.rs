//! A grid made for one question: which discs lie near this one?
//!
//! It answers the same whatever order the discs came in, and at a bounded cost however they pile up.

use fearless_simd::{Level, dispatch, f32x8, prelude::*, u32x8};
use glam::Vec2;
use prefetch_index::prefetch_index;
use std::ops::Range;

/// Of more discs than this in one bucket, only so many can be found. Packed edge to edge, a cell
/// holds about 6 of the smallest that its grid takes.
pub const MOST_IN_A_BUCKET: usize = 32;
/// The discs that one vector instruction tests. Three cells seldom hold more.
const LANES: usize = 8;
const PLACES: [u32; LANES] = [0, 1, 2, 3, 4, 5, 6, 7];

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
    /// How many of the pairs have been handed out.
    taken: usize,
    /// Where each seeker's pairs end.
    ends: Vec<usize>,
    /// The bucket of each seeker.
    homes: Vec<u32>,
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
    fn view(&self) -> View<'_> {
        let len = self.x.len();
        View { x: &self.x, y: &self.y[..len], id: &self.id[..len], tag: &self.tag[..len] }
    }

    #[inline(always)]
    fn set(&mut self, at: usize, Disc { center, id, tag }: Disc) {
        (self.x[at], self.y[at], self.id[at], self.tag[at]) = (center.x, center.y, id, tag);
    }
}

/// The columns as slices of one length, which share their bounds checks.
#[derive(Clone, Copy)]
struct View<'a> {
    x: &'a [f32],
    y: &'a [f32],
    id: &'a [u32],
    tag: &'a [u32],
}

impl View<'_> {
    #[inline(always)]
    fn get(self, at: usize) -> Disc {
        Disc { center: Vec2::new(self.x[at], self.y[at]), id: self.id[at], tag: self.tag[at] }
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
            pile.extend(run.map(|at| self.sorted.view().get(at)));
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

    /// Finds for each seeker the other discs whose centers are within its range. Many are sought at
    /// once, so that the CPU can overlap their searches.
    pub fn seek(&self, seekers: &[Disc], range_of: impl Fn(usize) -> f32, near: &mut Near) {
        (near.count, near.taken) = (0, 0);
        near.ends.clear();
        near.homes.clear();
        near.homes.extend(seekers.iter().map(|seeker| {
            let home = self.bucket(self.cell_of(seeker.center));
            for first in self.lines_around(home) {
                prefetch_index(&self.starts, first as usize);
            }
            home
        }));
        let level = self.simd.unwrap_or(Level::baseline());
        dispatch!(level, simd => self.seek_with(simd, seekers, &range_of, near));
    }

    /// What [`Self::seek`] found for the seekers below `end`, less what was handed out before: each
    /// one's number with each of its discs, in no order that matters.
    #[inline(always)]
    pub fn pairs<'a>(
        &'a self,
        near: &'a mut Near,
        end: usize,
    ) -> impl Iterator<Item = (usize, Disc)> {
        let last = near.ends[..end.min(near.ends.len())].last().map_or(0, |&end| end);
        let range = std::mem::replace(&mut near.taken, last)..last;
        let pairs = near.seekers[range.clone()].iter().zip(&near.places[range]);
        let sorted = self.sorted.view();
        pairs.map(move |(&seeker, &place)| (seeker as usize, sorted.get(place as usize)))
    }

    #[inline(always)]
    fn seek_with<S: Simd>(
        &self,
        simd: S,
        seekers: &[Disc],
        range_of: impl Fn(usize) -> f32,
        near: &mut Near,
    ) {
        let sorted = self.sorted.view();
        for (number, &own) in seekers.iter().enumerate() {
            let range = range_of(number);
            if range > self.cell {
                self.gather_widely(own, range, number as u32, near);
            } else {
                self.gather(simd, sorted, own, range, number, near);
            }
            near.ends.push(near.count);
        }
    }

    /// The first bucket of each of the three lines of cells around one.
    #[inline(always)]
    fn lines_around(&self, home: u32) -> [u32; 3] {
        let left = home.wrapping_sub(1);
        let [below, above] = [left.wrapping_sub(self.stride), left.wrapping_add(self.stride)];
        [below & self.mask, left & self.mask, above & self.mask]
    }

    /// Adds the discs that [`is_near`] would pass.
    #[inline(always)]
    fn gather<S: Simd>(
        &self,
        simd: S,
        View { x, y, id, tag }: View,
        own: Disc,
        range: f32,
        seeker: usize,
        near: &mut Near,
    ) {
        const MOST: usize = (9 * MOST_IN_A_BUCKET).next_power_of_two();
        near.make_room(MOST + LANES);
        let places = &mut near.places[near.count..][..MOST + LANES];
        let seekers = &mut near.seekers[near.count..][..MOST + LANES];
        let mut found = 0;
        for first in self.lines_around(near.homes[seeker]) {
            let (mut run, mut wrapped) = self.runs(first, 3);
            // An empty run takes one turn too: that costs less than a mispredicted branch.
            loop {
                let (at, lanes) = (run.start, run.start..run.start + LANES);
                let dx = f32x8::from_slice(simd, &x[lanes.clone()]) - own.center.x;
                let dy = f32x8::from_slice(simd, &y[lanes.clone()]) - own.center.y;
                let hits = (dx * dx + dy * dy).simd_lt(range * range)
                    & u32x8::from_slice(simd, &id[lanes]).simd_ne(own.id);
                let spare = found % MOST..found % MOST + LANES;
                let numbers = u32x8::load_array(simd, PLACES) + at as u32;
                numbers.compress(hits).store_slice(&mut places[spare.clone()]);
                u32x8::splat(simd, seeker as u32).store_slice(&mut seekers[spare]);
                // Seekers come in spatial order, so the next ones go on along this line.
                const AHEAD: usize = 24;
                prefetch_index(x, at + AHEAD);
                prefetch_index(y, at + AHEAD);
                prefetch_index(id, at + AHEAD);
                prefetch_index(tag, at + AHEAD);
                // Hits past the end of the run come last, and are not kept.
                let within = (1 << (run.end - at).min(LANES)) - 1;
                found += (hits.to_bitmask() & within).count_ones() as usize;
                run.start += LANES;
                if run.is_empty() {
                    if wrapped.is_empty() {
                        break;
                    }
                    run = std::mem::take(&mut wrapped);
                }
            }
        }
        near.count += found;
    }

    #[inline(never)]
    fn gather_widely(&self, own: Disc, range: f32, seeker: u32, near: &mut Near) {
        let ([x0, y0], [x1, y1]) =
            (self.cell_of(own.center - range), self.cell_of(own.center + range));
        let is_wanted = |place: &usize| is_near(own, &self.sorted.view().get(*place), range);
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
            let is_in_row =
                |place: &usize| self.cell_of(self.sorted.view().get(*place).center)[1] == y;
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
        grid.seek(&[own], |_| range, &mut near);
        let mut ids: Vec<u32> = grid.pairs(&mut near, 1).map(|pair| pair.1.id).collect();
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
