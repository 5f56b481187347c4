//! A counting sort of rows by bucket, in which each thread takes a band of the buckets.

use std::ops::Range;

use crate::base::prefetch::fetch;
use crate::base::workers::Workers;

/// The bucket of a row that is left out.
pub const NO_BUCKET: u32 = u32::MAX;

#[derive(Default)]
pub struct Buckets {
    /// Where in `rows` each bucket begins, and where the last ends.
    starts: Vec<u32>,
    /// By bucket, and within one in no order that matters.
    rows: Vec<u32>,
    bands: Vec<Band>,
}

#[derive(Default)]
#[repr(align(128))]
struct Band {
    /// Its rows, followed by spare room.
    rows: Vec<u32>,
    count: usize,
    /// The most rows in one of its buckets.
    fullest: u32,
}

impl Buckets {
    /// Returns the most rows in one bucket.
    pub fn sort(&mut self, bucket_of: &[u32], buckets: usize, workers: Workers) -> usize {
        // One more, which stays empty, starts where the last ends.
        self.starts.resize(buckets + 1, 0);
        let width = self.starts.len().div_ceil(workers.threads());
        let count = self.starts.len().div_ceil(width);
        self.bands.resize_with(self.bands.len().max(count), Band::default);
        let (bands, firsts) = (&mut self.bands[..count], (0..).step_by(width));
        workers.each(bands.iter_mut().zip(firsts.clone()), |(band, first)| {
            band.pick(bucket_of, first, width as u32);
        });

        self.rows.resize(bands.iter().map(|band| band.count).sum(), 0);
        let (mut rest, mut end) = (&mut self.rows[..], 0);
        let tasks = bands.iter_mut().zip(firsts).zip(self.starts.chunks_mut(width)).map(|task| {
            let rows = rest.split_off_mut(..task.0.0.count).expect("the bands add up to the whole");
            end += rows.len();
            (task, (end - rows.len()) as u32, rows)
        });
        workers.each(tasks, |(((band, first), starts), start, rows)| {
            band.sort(|row| (bucket_of[row as usize] - first) as usize, starts, start, rows);
        });
        bands.iter().map(|band| band.fullest as usize).max().unwrap_or(0)
    }

    pub fn rows(&self) -> &[u32] {
        &self.rows
    }

    /// Where in [`Self::rows`] some buckets lie.
    #[inline(always)]
    pub fn run(&self, buckets: Range<u32>) -> Range<usize> {
        self.starts[buckets.start as usize] as usize..self.starts[buckets.end as usize] as usize
    }

    /// Asks for the buckets that a sweep through the table will soon come to.
    #[inline(always)]
    pub fn fetch_after(&self, bucket: u32) {
        fetch(&self.starts, bucket as usize + 112);
        fetch(&self.starts, bucket as usize + 128);
    }

    /// The rows of a bucket, to put in another order.
    pub fn rows_in(&mut self, bucket: u32) -> &mut [u32] {
        let run = self.run(bucket..bucket + 1);
        &mut self.rows[run]
    }
}

impl Band {
    fn pick(&mut self, bucket_of: &[u32], first: u32, width: u32) {
        const RUN: usize = 256;
        let mut count = 0;
        for (start, buckets) in (0..).step_by(RUN).zip(bucket_of.chunks(RUN)) {
            self.rows.resize(self.rows.len().max(count + RUN), 0);
            let (spare, mut kept) = (&mut self.rows[count..count + RUN], 0);
            for (row, bucket) in (start..).zip(buckets) {
                spare[kept % RUN] = row;
                kept += usize::from(bucket.wrapping_sub(first) < width);
            }
            count += kept;
        }
        self.count = count;
    }

    fn sort(
        &mut self,
        bucket_of: impl Fn(u32) -> usize,
        starts: &mut [u32],
        start: u32,
        sorted: &mut [u32],
    ) {
        let (rows, mut fullest, mut end) = (&self.rows[..self.count], 0, start);
        starts.fill(0);
        for &row in rows {
            let count = &mut starts[bucket_of(row)];
            *count += 1;
            fullest = fullest.max(*count);
        }
        for count in &mut *starts {
            end += *count;
            *count = end;
        }
        for &row in rows {
            let place = &mut starts[bucket_of(row)];
            *place -= 1;
            sorted[(*place - start) as usize] = row;
        }
        self.fullest = fullest;
    }
}
