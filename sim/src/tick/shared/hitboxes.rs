//! One instance against the units near it: whom it touches, and whom its record and cap let by.

use super::touch::Touch;
use super::view::View;
use crate::base::few::order_of;
use crate::base::ids::UnitId;
use crate::model::{AttackDef, Delivery, LayerId, Set, StatusId};
use crate::rules::outcome::Outcome;
use crate::spatial::{Circle, Form, Found, GroupMask, Index, Placed, nearest_on_segment};
use crate::world::instance::Instance;
use glam::Vec2;

/// A touch, as the hit record and `max_targets` see it.
#[derive(Clone, Copy, Debug)]
pub struct Screened {
    pub touch: Touch,
    pub id: UnitId,
    /// `Duplicate` or `Capped`, where it goes no further.
    pub refused: Option<Outcome>,
}

/// What [`Hitboxes::screen`] found, and its working memory.
#[derive(Default)]
pub struct Screening {
    pub all: Vec<Screened>,
    /// The places there of those never struck before.
    new: Vec<u32>,
    pub keys: Vec<u64>,
    pub order: Vec<u32>,
}

/// An instance's boxes as they lie on this tick.
pub struct Hitboxes<'a> {
    pub view: &'a View<'a>,
    pub instance: &'a Instance,
    pub attack: &'a AttackDef,
    pub first: Placed,
    /// How many there are.
    pub count: usize,
    /// How far they are swept from where they lie.
    pub sweep: Option<Vec2>,
    size: f32,
}

impl<'a> Hitboxes<'a> {
    #[inline(always)]
    pub fn new(view: &'a View<'a>, instance: &'a Instance) -> Self {
        let attack = &view.model.attacks[instance.attack];
        let (size, center, facing) = (view.offense(instance).size, instance.from, instance.facing);
        let (first, count) = match instance.delivery(attack) {
            Delivery::Jumps { range, .. } if view.now > instance.born => {
                (Placed { form: Form::Circle { radius: range }, center, facing }, 1)
            }
            _ => (attack.boxes[0].shape.scaled(size).place(center, facing), attack.boxes.len()),
        };
        let sweep = instance.path_end(attack).map(|end| end - center);
        Self { view, instance, attack, first, count, sweep, size }
    }

    /// Each with its mask.
    #[inline(always)]
    pub fn boxes(&self) -> impl Iterator<Item = (Placed, Set<LayerId>)> {
        self.attack.boxes[..self.count].iter().enumerate().map(|(nth, part)| {
            let place =
                || part.shape.scaled(self.size).place(self.instance.from, self.instance.facing);
            (if nth == 0 { self.first } else { place() }, part.mask)
        })
    }

    /// Finds the rows that it may touch, and returns how many shapes the index tested.
    #[inline(always)]
    pub fn search(&self, index: &Index, groups: GroupMask, found: &mut Found) -> u32 {
        let mut circle = self.first.bounding_circle();
        if self.count > 1 {
            let radius = self.view.plan.attacks[self.instance.attack].reach * self.size;
            circle = Circle { center: self.instance.from, radius };
        }
        if let Some(sweep) = self.sweep {
            let length = sweep.length();
            if length > 1.0 + 2.0 * circle.radius {
                return index.swept(circle, circle.center + sweep, groups, found);
            }
            // A circle around a short path is tested faster than the path.
            let rounding = circle.center.abs().element_sum() * 4.0 * f32::EPSILON;
            let radius = circle.radius + length * 0.501 + rounding + 1e-4;
            circle = Circle { center: circle.center + sweep / 2.0, radius };
        }
        index.overlapping(circle, groups, found)
    }

    /// The share of its path at which a box first touches `body`; 0 for one that stands still.
    #[inline]
    pub fn reaches(&self, own: &Placed, body: &Placed) -> Option<f32> {
        match self.sweep {
            Some(sweep) => body.first_touch(own.bounding_circle(), own.center + sweep),
            None => own.overlaps(body).then_some(0.0),
        }
    }

    /// The point of `body` nearest the box that first touches it.
    pub fn point_on(&self, body: &Placed) -> Vec2 {
        let touching = self.boxes().find_map(|(own, _)| {
            Some(own.center + self.sweep.unwrap_or_default() * self.reaches(&own, body)?)
        });
        body.closest_point(touching.unwrap_or(self.instance.from))
    }

    /// Whether the attack is `stopped_by_walls`, and one stands between it and the unit's center.
    pub fn is_walled_off(&self, row: usize) -> bool {
        let map = self.view.model.world.map.as_ref();
        map.filter(|_| self.attack.stopped_by_walls).is_some_and(|map| {
            let (from, center) = (self.instance.from, self.view.units.position[row].0);
            let eye =
                self.sweep.map_or(from, |sweep| nearest_on_segment(from, from + sweep, center));
            !map.line_of_sight(eye, center)
        })
    }

    /// The exact test. It also gives the share of the path at which they first touch.
    pub fn touch(&self, row: usize) -> Option<(Touch, f32)> {
        let view = self.view;
        let mut best: Option<(i64, u8)> = None;
        let (mut earliest, mut masks) = (f32::INFINITY, Set::EMPTY);
        for (nth, hurtbox) in (0..).zip(view.hurtboxes(row)) {
            let (layers, priority) = view.exposure(hurtbox, row);
            let body = view.place(hurtbox, row);
            for (own, mask) in self.boxes().filter(|(_, mask)| mask.meets(layers)) {
                let Some(share) = self.reaches(&own, &body) else { continue };
                earliest = if share < earliest { share } else { earliest };
                masks |= mask;
                if best.is_none_or(|(highest, _)| priority > highest) {
                    best = Some((priority, nth));
                }
            }
        }
        let (_, hurtbox) = best.filter(|_| !self.is_walled_off(row))?;
        let passes_guard = view.units.statuses[row].0.contains(StatusId::GUARD)
            && !view.actor(row).grants().guard_layers.meets(masks);
        // Adding 0 turns -0 into 0.
        Some((Touch::new(row, hurtbox, passes_guard), earliest + 0.0))
    }

    /// What `max_targets` goes by: the share of the path flown, or else the squared distance.
    #[inline(always)]
    pub fn remoteness(&self, row: usize) -> f32 {
        match self.sweep {
            Some(_) => self.touch(row).map_or(1.0, |(_, share)| share),
            None => self.view.units.position[row].0.distance_squared(self.instance.position),
        }
    }

    /// How many units it may have struck by the end of this tick.
    #[inline(always)]
    pub fn cap(&self) -> Option<usize> {
        match self.instance.delivery(self.attack) {
            Delivery::Jumps { .. } => Some(self.instance.record.0.len() + 1),
            _ => self.attack.max_targets.map(|most| most as usize),
        }
    }

    /// Whether the contact will count in the hit record, and against the cap.
    #[inline(always)]
    pub fn is_recorded(&self, touch: Touch) -> bool {
        let defense = self.view.defense(self.instance, touch.row(), touch.manner());
        defense.is_none_or(|outcome| outcome.is_recorded(&self.view.model.rules))
    }

    /// Marks the touches that are `Duplicate` or `Capped`. Returns where the instance comes to
    /// rest, if this tick's targets decide that.
    #[inline]
    pub fn screen(&self, touches: &[u32], out: &mut Screening) -> Option<Vec2> {
        let Self { view, instance, attack, .. } = *self;
        let jumps = matches!(instance.delivery(attack), Delivery::Jumps { .. });
        let mut new = 0;
        out.new.resize(out.new.len().max(touches.len()), 0);
        out.all.clear();
        out.all.extend((0..).zip(touches).map(|(at, &word)| {
            let (touch, id) = (Touch(word), view.units.identity[Touch(word).row()].id);
            let struck = instance.record.find(id);
            out.new[new] = at;
            new += usize::from(struck.is_none());
            let is_duplicate = struck.is_some_and(|it| jumps | it.forbids(attack, view.now));
            Screened { touch, id, refused: is_duplicate.then_some(Outcome::Duplicate) }
        }));
        let (new, mut room) =
            (&out.new[..new], self.cap()?.saturating_sub(instance.record.0.len()));
        let comes_to_rest = jumps || self.sweep.is_some();
        if new.len() + usize::from(comes_to_rest) <= room {
            return None;
        }
        new.iter().for_each(|&at| out.all[at as usize].refused = Some(Outcome::Capped));
        if room == 0 {
            return None;
        }
        out.keys.clear();
        // Floats that aren't negative sort as their bits do.
        out.keys.extend(new.iter().map(|&at| {
            let Screened { touch, id, .. } = out.all[at as usize];
            u64::from(self.remoteness(touch.row()).to_bits()) << 32 | u64::from(id.0)
        }));
        order_of(&out.keys, &mut out.order);
        for &nth in &out.order {
            let screened = &mut out.all[new[nth as usize] as usize];
            screened.refused = None;
            room -= usize::from(self.is_recorded(screened.touch));
            if room == 0 {
                let share = f32::from_bits((out.keys[nth as usize] >> 32) as u32);
                let along = self.sweep.map(|sweep| instance.from + sweep * share);
                return if jumps {
                    Some(view.units.position[screened.touch.row()].0)
                } else {
                    along
                };
            }
        }
        None
    }
}
