//! The narrow phase: which of the rows that the index found an instance's boxes touch.

use crate::model::Hurtbox;
use crate::spatial::clearance::{LANES, Rings, Verdicts, classify};
use crate::tick::shared::hitboxes::Hitboxes;
use fearless_simd::{Level, dispatch};

/// Moves the touches to the front of `rows`, and returns how many there are.
#[inline(always)]
pub(super) fn keep_touched(level: Level, boxes: &Hitboxes, rows: &mut [u32]) -> usize {
    let (view, plan) = (boxes.view, &boxes.view.plan.attacks[boxes.instance.attack]);
    let is_unhindered = plan.strikes_every_layer && !boxes.attack.stopped_by_walls;
    // Disc against disc, the index's own test is the exact one.
    let is_disc = |&row: &u32| view.plan.kinds[view.units.identity[row as usize].kind].is_disc;
    let is_one_disc = boxes.count == 1 && boxes.sweep.is_none() && boxes.first.disc().is_some();
    if is_unhindered && is_one_disc && (view.plan.all_discs || rows.iter().all(is_disc)) {
        return rows.len();
    }
    dispatch!(level, simd => sift(boxes, is_unhindered, rows, #[inline(always)] |rings| {
        let mut all = Verdicts::default();
        for (shape, _) in boxes.boxes() {
            let own = classify(simd, &shape, boxes.sweep, rings);
            all = Verdicts { touched: all.touched | own.touched, near: all.near | own.near };
        }
        all
    }))
}

#[inline(always)]
fn sift(
    boxes: &Hitboxes,
    is_unhindered: bool,
    rows: &mut [u32],
    classify: impl Fn(&Rings) -> Verdicts,
) -> usize {
    let (view, mut rings, mut kept) = (boxes.view, Rings::default(), 0);
    for first in (0..rows.len()).step_by(LANES) {
        let count = LANES.min(rows.len() - first);
        let mut touches = [0; LANES];
        for (lane, &row) in rows[first..first + count].iter().enumerate() {
            let kind = &view.plan.kinds[view.units.identity[row as usize].kind];
            [rings.x[lane], rings.y[lane]] = view.units.position[row as usize].0.to_array();
            (rings.core[lane], rings.reach[lane], touches[lane]) = (kind.core, kind.reach, row);
        }
        let Verdicts { touched, near } = classify(&rings);
        let used = u8::MAX >> (LANES - count);
        let (mut touched, near) = (touched & used, near & used);
        let doubtful = if is_unhindered { near & !touched } else { near };
        if doubtful != 0 {
            touched = settle(boxes, &mut touches, touched, doubtful);
        }
        for (lane, &touch) in touches[..count].iter().enumerate() {
            rows[kept] = touch;
            kept += usize::from(touched >> lane & 1);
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
