//! A grid made for one question: which discs lie near this one?
//!
//! It answers the same whatever order the discs came in, and at a bounded cost however they pile up.

use glam::Vec2;
use std::ops::Range;

/// Of more discs than this in one bucket, only so many can be found. Packed edge to edge, a cell
/// holds about 6 of the smallest that its grid takes.
pub const MOST_IN_A_BUCKET: usize = 32;
/// Discs are tested in runs of so many, so that the usual short row costs no branch.
const RUN: usize = 4;

#[derive(Clone, Copy, Default)]
pub struct Disc {
    pub center: Vec2,
    /// No two have the same.
    pub id: u32,
    /// For the caller.
    pub tag: u32,
}

/// Scratch space for a search.
#[derive(Default)]
pub struct Near {
    places: Vec<u32>,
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
    /// By bucket, and then [`RUN`] more for padding.
    sorted: Vec<Disc>,
    buckets: Vec<u32>,
}

impl DiscGrid {
    pub fn new(cell: f32) -> Self {
        let cell = cell.max(1e-3);
        Self { cell, per_cell: 1.0 / f64::from(cell), ..Self::default() }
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
        self.sorted.resize(self.incoming.len() + RUN, Disc::default());
        for (disc, &bucket) in self.incoming.drain(..).zip(&buckets) {
            let start = &mut self.starts[bucket as usize];
            *start -= 1;
            self.sorted[*start as usize] = disc;
        }
        self.buckets = buckets;
        if fullest as usize > MOST_IN_A_BUCKET {
            self.thin_out(rank);
        }
    }

    fn thin_out(&mut self, rank: impl Fn(u32) -> u64) {
        let mut kept = 0;
        for bucket in 0..=self.mask as usize {
            let mut run = self.starts[bucket] as usize..self.starts[bucket + 1] as usize;
            if run.len() > MOST_IN_A_BUCKET {
                let key = |disc: &Disc| (rank(disc.id), disc.id);
                self.sorted[run.clone()].select_nth_unstable_by_key(MOST_IN_A_BUCKET, key);
                run.end = run.start + MOST_IN_A_BUCKET;
            }
            self.starts[bucket] = kept as u32;
            self.sorted.copy_within(run.clone(), kept);
            kept += run.len();
        }
        self.starts[self.mask as usize + 1] = kept as u32;
    }

    /// Calls `visit`, in no order that matters, for each other disc whose center is within `range`.
    #[inline]
    pub fn each_near(&self, own: Disc, range: f32, near: &mut Near, mut visit: impl FnMut(&Disc)) {
        if range > self.cell {
            return self.each_in_wide_range(own, range, &mut visit);
        }
        near.places.resize(9 * MOST_IN_A_BUCKET + RUN, 0);
        let (middle, mut found) = (self.bucket(self.cell_of(own.center)), 0);
        let mut gather = |run: Range<usize>| {
            let mut at = run.start;
            loop {
                for (place, disc) in (at..).zip(&self.sorted[at..at + RUN]) {
                    near.places[found] = place as u32;
                    found += usize::from((place < run.end) & is_near(own, disc, range));
                }
                at += RUN;
                if at >= run.end {
                    break;
                }
            }
        };
        for row in [middle.wrapping_sub(self.stride), middle, middle.wrapping_add(self.stride)] {
            let (run, wrapped) = self.runs(row.wrapping_sub(1) & self.mask, 3);
            gather(run);
            if !wrapped.is_empty() {
                gather(wrapped);
            }
        }
        near.places[..found].iter().for_each(|&place| visit(&self.sorted[place as usize]));
    }

    #[inline(never)]
    fn each_in_wide_range(&self, own: Disc, range: f32, visit: &mut dyn FnMut(&Disc)) {
        let ([x0, y0], [x1, y1]) =
            (self.cell_of(own.center - range), self.cell_of(own.center + range));
        let is_wanted = |disc: &&Disc| is_near(own, disc, range);
        if (x1 - x0 + 1).saturating_mul(y1 - y0 + 1) > i64::from(self.mask) {
            let all = &self.sorted[self.runs(0, self.mask + 1).0];
            return all.iter().filter(is_wanted).for_each(visit);
        }
        for y in y0..=y1 {
            let (run, wrapped) = self.runs(self.bucket([x0, y]), (x1 - x0 + 1) as u32);
            let discs = self.sorted[run].iter().chain(&self.sorted[wrapped]).filter(is_wanted);
            // Two of these rows may share buckets.
            discs.filter(|disc| self.cell_of(disc.center)[1] == y).for_each(&mut *visit);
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
        let mut ids = Vec::new();
        grid.each_near(own, range, &mut Near::default(), |disc| ids.push(disc.id));
        ids.sort_unstable();
        ids
    }

    #[test]
    fn it_finds_what_brute_force_does_at_any_range() {
        let spread = |id: u32, step: u32| (id * step % 1009) as f32 * 0.0297 - 15.0;
        for count in [0, 7, 500] {
            let disc =
                |id| Disc { center: Vec2::new(spread(id, 389), spread(id * id, 5)), id, tag: 0 };
            let discs: Vec<Disc> = (0..count).map(disc).collect();
            let mut grid = DiscGrid::new(1.5);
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
        let mut grid = DiscGrid::new(1.0);
        grid.incoming.extend((0..1000).map(|id| Disc { id, ..Disc::default() }));
        grid.build(|id| u64::from(999 - id));
        assert_eq!(found(&grid, Disc::default(), 1.0), (968..1000).collect::<Vec<_>>());
    }
}
