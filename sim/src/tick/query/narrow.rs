//! The narrow phase: which of the rows that the index found an instance's boxes touch.

use crate::base::scan::set_bits;
use crate::base::simd::dispatch;
use crate::model::Hurtbox;
use crate::spatial::clearance::{Clearances, LANES, Rings, classify};
use crate::tick::shared::hitboxes::Hitboxes;
use crate::tick::shared::view::View;
use crate::world::instance::Instance;
use fearless_simd::Level;

/// Disc against disc, the index's own test is the exact one.
#[inline(always)]
pub(super) fn needs_narrowing(view: &View, instance: &Instance, rows: &[u32]) -> bool {
    let is_disc = |&row: &u32| view.plan.kinds[view.units.identity[row as usize].kind].is_disc;
    !view.plan.attacks[instance.attack].is_one_disc
        || !(view.plan.all_discs || rows.iter().all(is_disc))
}

/// Moves the touches to the front of `rows`, and returns how many there are.
#[inline(always)]
pub(super) fn keep_touched(level: Level, boxes: &Hitboxes, rows: &mut [u32]) -> usize {
    let is_unhindered = boxes.view.plan.attacks[boxes.instance.attack].is_unhindered;
    dispatch!(level, simd => sift(boxes, is_unhindered, rows, #[inline(always)] |rings| {
        let mut all = Clearances::default();
        for (shape, _) in boxes.boxes() {
            let own = classify(simd, &shape, boxes.sweep, rings);
            all = Clearances { touched: all.touched | own.touched, near: all.near | own.near };
        }
        all
    }))
}

#[inline(always)]
fn sift(
    boxes: &Hitboxes,
    is_unhindered: bool,
    rows: &mut [u32],
    classify: impl Fn(&Rings) -> Clearances,
) -> usize {
    let (view, mut rings, mut kept) = (boxes.view, Rings::default(), 0);
    let (kinds, identities) = (view.plan.kinds.values(), view.units.identity);
    let positions = &view.units.position[..identities.len()];
    for first in (0..rows.len()).step_by(LANES) {
        let count = LANES.min(rows.len() - first);
        let mut touches = [0; LANES];
        for (lane, &row) in rows[first..first + count].iter().enumerate() {
            let kind = &kinds[usize::from(identities[row as usize].kind.0)];
            [rings.x[lane], rings.y[lane]] = positions[row as usize].0.to_array();
            (rings.core[lane], rings.reach[lane], touches[lane]) = (kind.core, kind.reach, row);
        }
        let Clearances { touched, near } = classify(&rings);
        let used = u8::MAX >> (LANES - count);
        let (mut touched, near) = (touched & used, near & used);
        let doubtful = if is_unhindered { near & !touched } else { near };
        if doubtful != 0 {
            touched = settle(boxes, &mut touches, touched, doubtful);
        }
        for lane in set_bits(touched.into()) {
            rows[kept] = touches[lane % LANES];
            kept += 1;
        }
    }
    kept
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
