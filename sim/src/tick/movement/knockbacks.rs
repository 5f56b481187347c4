//! Knockbacks are added to a unit's own step for as long as it moves, and then taken off again.

use crate::base::prefetch::ahead;
use crate::base::scan::flagged;
use crate::world::access::Movers;
use crate::world::components::{Knockbacks, Shoved};
use bytemuck::TransparentWrapper;
use fearless_simd::Level;
use glam::Vec2;

#[derive(Default)]
pub struct Shoves {
    offsets: Vec<u16>,
    /// Each one's own step, and whether a knockback goes on.
    own: Vec<(Vec2, bool)>,
}

impl Shoves {
    pub fn add(&mut self, level: Level, units: &mut Movers) {
        flagged(level, Shoved::peel_slice(units.shoved), &mut self.offsets);
        for (coming, current) in ahead(&self.offsets) {
            coming.inspect(|&&offset| units.knockbacks.shared().fetch(offset.into()));
            let Some(row) = current.map(|&offset| usize::from(offset)) else { continue };
            let (own, Knockbacks { active, is_pulled, .. }) =
                (units.step[row].0, &mut units.knockbacks[row]);
            let (list, mut step, mut kept) = (&mut active[..], own, 0);
            for at in 0..list.len() {
                let (push, ticks_left) = list[at];
                step += push;
                list[kept] = (push, ticks_left - 1);
                kept += usize::from(ticks_left > 1);
            }
            active.truncate(kept);
            let is_pulled = *is_pulled && add_pulls(units, row, &mut step);
            units.step[row].0 = step;
            self.own.push((own, kept > 0 || is_pulled));
        }
    }

    pub fn take_off(&mut self, units: &mut Movers) {
        for (&offset, own) in self.offsets.iter().zip(self.own.drain(..)) {
            (units.step[usize::from(offset)].0, units.shoved[usize::from(offset)].0) = own;
        }
    }
}

/// Each adds what the step so far leaves of the way to its point. Whether any goes on.
#[inline(never)]
fn add_pulls(units: &mut Movers, row: usize, step: &mut Vec2) -> bool {
    let (position, pulls) = (units.position[row].0, units.pulls(row));
    pulls.retain_mut(|pull| {
        let left = (pull.point - (position + *step)).dot(pull.way);
        if left > 0.0 {
            *step += pull.way * if left < pull.step { left } else { pull.step };
        }
        pull.ticks_left -= 1;
        pull.ticks_left > 0
    });
    let goes_on = !pulls.is_empty();
    units.knockbacks[row].is_pulled = goes_on;
    goes_on
}
