//! One instance against the units near it: the exact test of whom it touches.

use super::touch::Touch;
use super::view::View;
use crate::model::{AttackDef, Delivery, LayerId, Set, StatusId};
use crate::spatial::{Area, Circle, Form, Placed, nearest_on_segment};
use crate::world::instance::Instance;
use glam::Vec2;

/// What to ask the index for, to find all that an instance may touch.
#[inline(always)]
pub fn area_of(view: &View, instance: &Instance) -> Area {
    let circle = match view.plan.attacks[instance.attack].radius {
        Some(radius) => {
            Circle { center: instance.from, radius: radius * view.size_and_life_steal(instance).0 }
        }
        None => Hitboxes::new(view, instance).bounding_circle(),
    };
    let Some(end) = instance.path_end(&view.model.attacks[instance.attack]) else {
        return Area { circle, to: None };
    };
    let (sweep, length) = (end - instance.from, end.distance(instance.from));
    if length > 1.0 + 2.0 * circle.radius {
        return Area { circle, to: Some(circle.center + sweep) };
    }
    // A circle around a short path is tested faster than the path.
    let rounding = circle.center.abs().element_sum() * 4.0 * f32::EPSILON;
    let radius = circle.radius + length * 0.501 + rounding + 1e-4;
    Area { circle: Circle { center: circle.center + sweep / 2.0, radius }, to: None }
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
        let (size, center, facing) =
            (view.size_and_life_steal(instance).0, instance.from, instance.facing);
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

    /// A circle that holds all its boxes.
    #[inline(always)]
    fn bounding_circle(&self) -> Circle {
        if self.count == 1 {
            return self.first.bounding_circle();
        }
        let radius = self.view.plan.attacks[self.instance.attack].reach * self.size;
        Circle { center: self.instance.from, radius }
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

    /// Whether a wall hides the unit from it: its center, where the attack is `stopped_by_walls`,
    /// or else, from a shot or a ray, its nearest points too.
    pub fn is_walled_off(&self, row: usize) -> bool {
        let (view, by_center) = (self.view, self.attack.stopped_by_walls);
        let Some(map) = &view.model.world.map else { return false };
        let by_sight = view.plan.attacks[self.instance.attack].sweeps_by_sight;
        if !(by_center || (by_sight && self.sweep.is_some())) {
            return false;
        }
        let (from, center) = (self.instance.from, view.units.position[row].0);
        let eye = self.sweep.map_or(from, |sweep| nearest_on_segment(from, from + sweep, center));
        let is_hidden = |point| !map.line_of_sight(eye, point);
        let mut bodies = view.hurtboxes(row).iter().map(|hurtbox| view.place(hurtbox, row));
        is_hidden(center) && (by_center || bodies.all(|body| is_hidden(body.closest_point(eye))))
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
        let passes_guard = view.units.condition[row].has(StatusId::GUARD)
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
}
