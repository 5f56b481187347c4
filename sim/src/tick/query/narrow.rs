//! The narrow phase: which of the rows that the index found an instance's boxes touch.

use crate::base::prefetch::fetch;
use crate::base::simd::dispatch;
use crate::model::Hurtbox;
use crate::spatial::Found;
use crate::spatial::clearance::{Clearances, LANES, Rings, classify};
use crate::tick::shared::context::Context;
use crate::tick::shared::hitboxes::Hitboxes;
use crate::tick::shared::touch::Touch;
use crate::tick::shared::view::View;
use fearless_simd::{Level, mask32x8, prelude::*, u32x8};
use std::ops::Range;

/// The rows that a batch of instances found, and the bodies of a stretch of them as columns.
#[derive(Default)]
pub struct Nearby {
    /// Like the columns, it is a vector longer than its content.
    rows: Vec<u32>,
    gathered: Range<usize>,
    columns: [Vec<f32>; 4],
}

/// Which blocks hold a unit that is more than one disc. Disc against disc, the index's own test is the
/// exact one.
#[derive(Default)]
pub struct OddBodies(Vec<bool>);

impl OddBodies {
    pub fn survey(&mut self, cx: &Context, view: &View) {
        const ROWS_PER_THREAD: usize = 16_384;
        let identities = if view.plan.all_discs { &[] } else { view.units.identity };
        self.0.resize(cx.blocks.count(identities.len()), false);
        let tasks = self.0.iter_mut().zip(identities.chunks(cx.blocks.size()));
        cx.workers.for_work(identities.len(), ROWS_PER_THREAD).each(tasks, |(has_any, block)| {
            let kinds = &view.plan.kinds;
            *has_any = block.iter().any(|identity| !kinds[identity.kind].is_disc);
        });
    }

    #[inline(never)]
    pub fn are_absent_from(&self, cx: &Context, view: &View, rows: &[u32]) -> bool {
        let is_disc = |row: usize| {
            !self.0[cx.blocks.locate(row).0]
                || view.plan.kinds[view.units.identity[row].kind].is_disc
        };
        self.0.is_empty() || rows.iter().all(|&word| is_disc(Touch(word).row()))
    }
}

impl Nearby {
    /// How many rows ahead one is fetched.
    const LEAD: usize = 32;
    /// So many bodies stay in the nearest cache.
    const STRETCH: usize = 512;

    pub fn reset(&mut self, rows: &[u32]) {
        self.rows.clear();
        self.rows.extend_from_slice(rows);
        self.rows.extend([0; LANES]);
        self.gathered = 0..0;
    }

    pub fn rows(&self, range: Range<usize>) -> &[u32] {
        &self.rows[range]
    }

    /// One loop over many instances' rows waits for memory far less than a loop for each.
    #[inline(never)]
    fn gather(&mut self, view: &View, wanted: &Range<usize>) {
        let end = (wanted.start + Self::STRETCH).min(self.rows.len() - LANES).max(wanted.end);
        self.gathered = wanted.start..end;
        let rows = &self.rows[self.gathered.clone()];
        let [x, y, core, reach] = self.columns.each_mut().map(|column| {
            column.resize(column.len().max(rows.len() + LANES), 0.0);
            &mut column[..rows.len()]
        });
        let (kinds, identities) = (view.plan.kinds.values(), view.units.identity);
        let positions = &view.units.position[..identities.len()];
        let coming = self.rows.get(self.gathered.start + Self::LEAD..).unwrap_or_default();
        for (at, row) in rows.iter().map(|&word| Touch(word).row()).enumerate() {
            if let Some(&word) = coming.get(at) {
                fetch(identities, Touch(word).row());
                fetch(positions, Touch(word).row());
            }
            let kind = &kinds[usize::from(identities[row].kind.0)];
            [x[at], y[at]] = positions[row].0.to_array();
            (core[at], reach[at]) = (kind.core, kind.reach);
            // The exact test will want these.
            let turned = if kind.is_disc { 0 } else { row };
            fetch(view.units.facing, turned);
            fetch(view.units.condition, turned);
        }
    }

    /// Adds to `out` the touches among a range of the rows.
    #[inline(always)]
    pub fn sift(&mut self, level: Level, boxes: &Hitboxes, range: Range<usize>, out: &mut Found) {
        if range.start < self.gathered.start || range.end > self.gathered.end {
            self.gather(boxes.view, &range);
        }
        dispatch!(level, simd => self.sift_gathered(simd, boxes, range, out));
    }

    #[inline(always)]
    fn sift_gathered<S: Simd>(
        &self,
        simd: S,
        boxes: &Hitboxes,
        range: Range<usize>,
        out: &mut Found,
    ) {
        #[inline(always)]
        fn lanes<T: Copy>(column: &[T], first: usize) -> [T; LANES] {
            *column[first..].first_chunk().expect("a column has a vector to spare")
        }
        let is_unhindered = boxes.view.plan.attacks[boxes.instance.attack].is_unhindered;
        let (start, mut kept) = (out.end(), 0);
        let room = out.room_at(start, range.len() + LANES);
        for first in range.clone().step_by(LANES) {
            let ([x, y, core, reach], at) = (&self.columns, first - self.gathered.start);
            let rings = Rings {
                x: lanes(x, at),
                y: lanes(y, at),
                core: lanes(core, at),
                reach: lanes(reach, at),
            };
            let mut all = Clearances::default();
            for (shape, _) in boxes.boxes() {
                let own = classify(simd, &shape, boxes.sweep, &rings);
                all = Clearances { touched: all.touched | own.touched, near: all.near | own.near };
            }
            let used = u8::MAX >> (LANES - LANES.min(range.end - first));
            let (mut touches, mut touched) = (lanes(&self.rows, first), all.touched & used);
            let doubtful = used & if is_unhindered { all.near & !touched } else { all.near };
            if doubtful != 0 {
                touched = settle(boxes, &mut touches, touched, doubtful);
            }
            let mask = mask32x8::from_bitmask(simd, touched.into());
            u32x8::load_array(simd, touches)
                .compress(mask)
                .store_slice(&mut room[kept..kept + LANES]);
            kept += touched.count_ones() as usize;
        }
        out.end_at(start + kept);
    }
}

/// Tries each doubtful lane by itself. Returns the lanes that are touched.
#[inline(never)]
fn settle(boxes: &Hitboxes, touches: &mut [u32; LANES], mut touched: u8, mut doubtful: u8) -> u8 {
    while doubtful != 0 {
        let lane = doubtful.trailing_zeros() as usize;
        doubtful &= doubtful - 1;
        let row = touches[lane] as usize;
        if touched >> lane & 1 == 1 && is_in_the_open(boxes, &boxes.view.hurtboxes(row)[0], row) {
            continue;
        }
        match boxes.touch(row) {
            Some((touch, _)) => (touches[lane], touched) = (touch.0, touched | 1 << lane),
            None => touched &= !(1 << lane),
        }
    }
    touched
}

/// No layer, guard or wall has a say in whether the boxes strike the unit's one hurtbox.
fn is_in_the_open(boxes: &Hitboxes, hurtbox: &Hurtbox, row: usize) -> bool {
    let (layers, _) = boxes.view.exposure(hurtbox, row);
    !boxes.view.units.condition[row].defends
        && boxes.attack.boxes.iter().all(|part| part.mask.meets(layers))
        && !boxes.is_walled_off(row)
}
