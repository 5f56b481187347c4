//! Whom an instance's hit record and its cap let by.

use crate::base::few::order_of;
use crate::base::ids::UnitId;
use crate::base::simd::dispatch;
use crate::model::{AttackDef, Delivery};
use crate::rules::record::{HitRecord, Struck};
use crate::tick::shared::hitboxes::Hitboxes;
use crate::tick::shared::touch::Touch;
use crate::tick::shared::view::View;
use crate::world::instance::Instance;
use fearless_simd::{prelude::*, u32x8};
use glam::Vec2;

/// Each of its methods moves the touches that go on to the front of a list, and counts them.
#[derive(Clone, Copy)]
pub struct Screen<'a> {
    view: &'a View<'a>,
    instance: &'a Instance,
    attack: &'a AttackDef,
    jumps: bool,
}

/// Working memory for [`Screen::apply_cap`].
#[derive(Default)]
pub struct CapBuffers {
    new: Vec<Touch>,
    keys: Vec<u64>,
    order: Vec<u32>,
}

impl<'a> Screen<'a> {
    #[inline(always)]
    pub fn new(view: &'a View<'a>, instance: &'a Instance) -> Self {
        let attack = &view.model.attacks[instance.attack];
        Self {
            view,
            instance,
            attack,
            jumps: matches!(instance.delivery(attack), Delivery::Jumps { .. }),
        }
    }

    #[inline(always)]
    pub fn id(self, touch: Touch) -> UnitId {
        self.view.units.identity[touch.row()].id
    }

    #[inline(always)]
    fn forbids(self, struck: &Struck) -> bool {
        self.jumps | struck.forbids(self.attack, self.view.now)
    }

    #[inline(always)]
    pub fn drop_duplicates(self, touches: &mut [u32]) -> usize {
        let (record, mut kept) = (&self.instance.record, 0);
        if record.0.is_empty() {
            return touches.len();
        }
        if record.0.len() > HitRecord::SHORT {
            for at in 0..touches.len() {
                touches[kept] = touches[at];
                kept += usize::from(
                    !record.find(self.id(Touch(touches[at]))).is_some_and(|it| self.forbids(it)),
                );
            }
            return kept;
        }
        dispatch!(self.view.level, simd => for first in (0..touches.len()).step_by(8) {
            let (count, mut ids) = (8.min(touches.len() - first), [0; 8]);
            ids.iter_mut().zip(&touches[first..]).for_each(|(id, &touch)| *id = self.id(Touch(touch)).0);
            let (ids, mut refused) = (u32x8::load_array(simd, ids), 0);
            for struck in &record.0 {
                let is_forbidden = self.attack.max_hits == 1 || self.forbids(struck);
                refused |= if is_forbidden { ids.simd_eq(struck.target.0).to_bitmask() } else { 0 };
            }
            for lane in crate::base::scan::set_bits(!refused % (1 << count)) {
                touches[kept] = touches[first + lane];
                kept += 1;
            }
        });
        kept
    }

    /// Whether the contact will count in the hit record, and against the cap.
    #[inline(always)]
    pub fn is_recorded(self, touch: Touch) -> bool {
        let defense = self.view.defense(self.instance, touch.row(), touch.manner());
        defense.is_none_or(|outcome| outcome.is_recorded(&self.view.model.rules))
    }

    /// For touches that are no duplicates. Also gives where the instance comes to rest, if this tick's
    /// targets decide that.
    #[inline(always)]
    pub fn apply_cap(self, touches: &mut [u32], buffers: &mut CapBuffers) -> (usize, Option<Vec2>) {
        let used = self.instance.record.0.len();
        let cap =
            self.instance.max_targets(self.attack).map(|most| (most as usize).saturating_sub(used));
        match if self.jumps { Some(1) } else { cap } {
            Some(room) if touches.len() >= room => self.choose(touches, room, buffers),
            _ => (touches.len(), None),
        }
    }

    /// Those struck before take no more of the `room`. Of the new, the nearest come first.
    #[inline(never)]
    fn choose(
        self,
        touches: &mut [u32],
        mut room: usize,
        buffers: &mut CapBuffers,
    ) -> (usize, Option<Vec2>) {
        let (CapBuffers { new, keys, order }, mut kept) = (buffers, 0);
        let may_repeat = self.attack.max_hits > 1 && !self.jumps;
        new.clear();
        for at in 0..touches.len() {
            if may_repeat && self.instance.record.find(self.id(Touch(touches[at]))).is_some() {
                touches[kept] = touches[at];
                kept += 1;
            } else if room > 0 {
                new.push(Touch(touches[at]));
            }
        }
        let boxes = Hitboxes::new(self.view, self.instance);
        keys.clear();
        // Floats that aren't negative sort as their bits do.
        keys.extend(new.iter().map(|&it| {
            u64::from(boxes.remoteness(it.row()).to_bits()) << 32 | u64::from(self.id(it).0)
        }));
        order_of(keys, order);
        for &nth in order.iter() {
            let touch = new[nth as usize];
            touches[kept] = touch.0;
            kept += 1;
            room -= usize::from(self.is_recorded(touch));
            if room == 0 {
                let share = f32::from_bits((keys[nth as usize] >> 32) as u32);
                let along = boxes.sweep.map(|sweep| self.instance.from + sweep * share);
                return (
                    kept,
                    if self.jumps { Some(self.view.units.position[touch.row()].0) } else { along },
                );
            }
        }
        (kept, None)
    }
}
