//! The discs, sorted by size class and cell.

use std::ops::Range;

use glam::Vec2;

use super::buckets::{Buckets, NO_BUCKET};
use super::cells::Cells;
use crate::base::workers::Workers;

/// Of more discs than this in one bucket, only so many can be found. Packed edge to edge, a cell
/// holds about 6 of the smallest that its class takes, or 13 where it is [`Packing::Lined`].
pub const MOST_IN_A_BUCKET: usize = 32;
/// The size class of a row that is no disc.
pub const NO_CLASS: u32 = NO_BUCKET;
const ROWS_PER_TASK: usize = 4096;

/// How discs are laid out. It decides which discs of a pile can be found, and so results.
#[derive(Clone, Copy, PartialEq)]
pub enum Packing {
    /// Radii of a class differ by up to 2 times, and lines of cells are strewn over the table.
    Strewn,
    /// Radii differ by up to 3 times, so that one class takes a whole army, and lines lie in order.
    /// It is the faster.
    Lined,
}

pub struct DiscGrid {
    packing: Packing,
    /// Discs count as touching within this multiple of the sum of their radii.
    pub(super) margin: f32,
    pub(super) classes: Vec<SizeClass>,
    pub(super) buckets: Buckets,
}

/// Discs whose radii lie within some factor, so that a giant slows no search among the small.
pub(super) struct SizeClass {
    pub largest: f32,
    pub cells: Cells,
    /// Of the discs that can be found.
    pub places: Range<usize>,
}

impl DiscGrid {
    /// A grid for discs of these radii.
    pub fn new(radii: impl Iterator<Item = f32>, packing: Packing, margin: f32) -> Self {
        let spread = if packing == Packing::Lined { 3.0 } else { 2.0 };
        let mut radii: Vec<f32> = radii.filter(|&radius| radius > 0.0).collect();
        radii.sort_by(|a, b| b.total_cmp(a));
        radii.dedup_by(|radius, largest| *radius >= *largest / spread);
        let class = |largest| SizeClass { largest, cells: Cells::default(), places: 0..0 };
        Self {
            packing,
            margin,
            classes: radii.into_iter().map(class).collect(),
            buckets: Buckets::default(),
        }
    }

    pub fn class_count(&self) -> usize {
        self.classes.len()
    }

    pub fn class_of(&self, radius: f32) -> u32 {
        let larger = self.classes.partition_point(|class| class.largest >= radius);
        if radius > 0.0 { larger as u32 - 1 } else { NO_CLASS }
    }

    /// Sorts the rows. `keys` holds each one's size class, and is used up; `count_of` says how many
    /// a class has. In an overfull bucket, the rows of the lowest `rank` can be found.
    pub fn build<Key: Ord>(
        &mut self,
        (centers, keys): (&[Vec2], &mut [u32]),
        count_of: impl Fn(usize) -> usize,
        rank: impl Fn(usize) -> Key,
        workers: Workers,
    ) {
        let width = (self.packing == Packing::Lined).then(|| width_of(centers, keys));
        let mut end = 0;
        for (number, class) in self.classes.iter_mut().enumerate() {
            let side = (class.largest + class.largest) * self.margin;
            class.cells = Cells::new(side, count_of(number), width, end);
            end = class.cells.buckets().end;
        }
        let classes = &self.classes[..];
        let tasks = keys.chunks_mut(ROWS_PER_TASK).zip(centers.chunks(ROWS_PER_TASK));
        workers.each(tasks, |(keys, centers)| {
            // A run of one class takes vector instructions.
            const RUN: usize = 64;
            for (keys, centers) in keys.chunks_mut(RUN).zip(centers.chunks(RUN)) {
                let bucket =
                    |cells: &Cells, center| cells.first + cells.slot(cells.cell_at(center));
                let is_of_one = keys.iter().fold(true, |all, &key| all & (key == keys[0]));
                if let Some(class) = classes.get(keys[0] as usize).filter(|_| is_of_one) {
                    let cells = class.cells;
                    keys.iter_mut().zip(centers).for_each(|(key, &at)| *key = bucket(&cells, at));
                    continue;
                }
                for (key, &center) in keys.iter_mut().zip(centers) {
                    *key = classes
                        .get(*key as usize)
                        .map_or(NO_BUCKET, |it| bucket(&it.cells, center));
                }
            }
        });
        // A last bucket, which no search looks in, takes what the others have no room for.
        if self.buckets.sort(keys, end as usize + 1, workers) > MOST_IN_A_BUCKET {
            for bucket in 0..end {
                let pile = self.buckets.rows_in(bucket);
                if pile.len() > MOST_IN_A_BUCKET {
                    pile.select_nth_unstable_by_key(MOST_IN_A_BUCKET, |&row| rank(row as usize));
                    pile[MOST_IN_A_BUCKET..].iter().for_each(|&row| keys[row as usize] = end);
                }
            }
            self.buckets.sort(keys, end as usize + 1, workers);
        }
        for class in &mut self.classes {
            class.places = self.buckets.run(class.cells.buckets());
        }
    }

    /// The row in each place.
    pub fn rows(&self) -> &[u32] {
        self.buckets.rows()
    }

    /// Cuts all places into runs of at most `length`. No batch may reach across a cut.
    pub fn runs(&self, length: usize) -> impl Iterator<Item = Range<usize>> {
        let hidden = self.classes.last().map_or(0, |class| class.places.end)..self.rows().len();
        let parts = self.classes.iter().map(|class| class.places.clone()).chain([hidden]);
        parts.flat_map(move |Range { start, end }| {
            (start..end).step_by(length).map(move |first| first..end.min(first + length))
        })
    }
}

/// From the leftmost disc to the rightmost.
fn width_of(centers: &[Vec2], keys: &[u32]) -> f32 {
    // Several at once, so that no comparison waits for the last.
    const LANES: usize = 8;
    let (mut least, mut most) = ([f32::MAX; LANES], [f32::MIN; LANES]);
    for (centers, keys) in centers.chunks(LANES).zip(keys.chunks(LANES)) {
        for (lane, (center, &key)) in centers.iter().zip(keys).enumerate() {
            let x = if key == NO_CLASS { f32::NAN } else { center.x };
            least[lane] = if x < least[lane] { x } else { least[lane] };
            most[lane] = if x > most[lane] { x } else { most[lane] };
        }
    }
    (most.into_iter().fold(f32::MIN, f32::max) - least.into_iter().fold(f32::MAX, f32::min))
        .max(0.0)
}
