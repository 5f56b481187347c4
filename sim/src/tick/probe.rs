//! One instance against the units near it: whom it touches, and whom its record and cap let by.

use super::view::View;
use crate::base::ids::UnitId;
use crate::model::*;
use crate::rules::outcome::Outcome;
use crate::spatial::{Circle, Form, Found, GroupMask, Index, Placed, nearest_on_segment};
use crate::world::instance::Instance;
use glam::Vec2;
use smallvec::SmallVec;

#[derive(Clone, Copy, Debug)]
pub struct Touch {
    pub row: u32,
    pub id: UnitId,
    /// The hurtbox that counts.
    pub hurtbox: u8,
    /// A box that touches is on the layers of the unit's guard.
    pub guard_covers: bool,
    /// What `max_targets` goes by: the squared distance, or the share of the path flown.
    pub remoteness: f32,
    /// `Duplicate` or `Capped`, where it goes no further.
    pub refused: Option<Outcome>,
}

/// Finds the rows that a circle may touch as it is swept, and returns how many were tested.
#[inline]
pub fn search_along(
    index: &Index,
    circle: Circle,
    sweep: Option<Vec2>,
    groups: GroupMask,
    found: &mut Found,
) -> u32 {
    let Some(sweep) = sweep else { return index.overlapping(circle, groups, found) };
    let length = sweep.length();
    if length > 1.0 + 2.0 * circle.radius {
        return index.swept(circle, circle.center + sweep, groups, found);
    }
    // A circle around a short path is tested faster than the path.
    let rounding = circle.center.abs().element_sum() * 4.0 * f32::EPSILON;
    let radius = circle.radius + length * 0.501 + rounding + 1e-4;
    index.overlapping(Circle { center: circle.center + sweep / 2.0, radius }, groups, found)
}

/// An instance's boxes as they lie on this tick.
pub struct Probe<'a> {
    view: &'a View<'a>,
    instance: &'a Instance,
    attack: &'a AttackDef,
    pub boxes: SmallVec<[(Placed, Set<LayerId>); 2]>,
    /// How far they are swept from where they lie.
    pub sweep: Option<Vec2>,
    size: f32,
}

impl<'a> Probe<'a> {
    pub fn new(view: &'a View<'a>, instance: &'a Instance) -> Self {
        let attack = &view.model.attacks[instance.attack];
        let size = view.offense(instance).size;
        let mut boxes = SmallVec::new();
        match instance.delivery(attack) {
            Delivery::Jumps { range, .. } if view.now > instance.born => {
                let form = Form::Circle { radius: range };
                let reach = Placed { form, center: instance.from, facing: instance.facing };
                boxes.push((reach, attack.boxes[0].mask));
            }
            _ => boxes.extend(attack.boxes.iter().map(|part| {
                (part.shape.scaled(size).place(instance.from, instance.facing), part.mask)
            })),
        }
        let sweep = instance.path_end(attack).map(|end| end - instance.from);
        Self { view, instance, attack, boxes, sweep, size }
    }

    /// Finds the rows that it may touch, and returns how many shapes the index tested.
    pub fn search(&self, index: &Index, groups: GroupMask, found: &mut Found) -> u32 {
        let around = match &self.boxes[..] {
            [only] => only.0.bounding_circle(),
            _ => {
                let radius = self.view.plan.attacks[self.instance.attack].reach * self.size;
                Circle { center: self.instance.from, radius }
            }
        };
        search_along(index, around, self.sweep, groups, found)
    }

    /// The share of its path at which a box first touches `body`; 0 for one that stands still.
    pub fn reaches(&self, own: &Placed, body: &Placed) -> Option<f32> {
        match self.sweep {
            Some(sweep) => body.first_touch(own.bounding_circle(), own.center + sweep),
            None => own.overlaps(body).then_some(0.0),
        }
    }

    /// The point of `body` nearest the box that first touches it.
    pub fn point_on(&self, body: &Placed) -> Vec2 {
        let touching = self.boxes.iter().find_map(|(own, _)| {
            Some(own.center + self.sweep.unwrap_or_default() * self.reaches(own, body)?)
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

    /// The touch of a row that a plain circle at rest is known to overlap, where bodies are plain.
    #[inline]
    pub fn known_touch(&self, row: usize) -> Touch {
        let (units, is_capped) = (&self.view.units, self.attack.max_targets.is_some());
        let remoteness = if is_capped {
            units.position[row].0.distance_squared(self.instance.position)
        } else {
            0.0
        };
        Touch {
            row: row as u32,
            id: units.identity[row].id,
            hurtbox: 0,
            guard_covers: true,
            remoteness,
            refused: None,
        }
    }

    pub fn touch(&self, row: usize) -> Option<Touch> {
        let view = self.view;
        let mut best: Option<(i64, u8)> = None;
        let (mut earliest, mut masks) = (f32::INFINITY, Set::EMPTY);
        for (nth, hurtbox) in (0..).zip(view.hurtboxes(row)) {
            let (layers, priority) = view.exposure(hurtbox, row);
            let body = view.place(hurtbox, row);
            for (own, mask) in self.boxes.iter().filter(|(_, mask)| mask.meets(layers)) {
                let Some(share) = self.reaches(own, &body) else { continue };
                earliest = if share < earliest { share } else { earliest };
                masks |= *mask;
                if best.is_none_or(|(highest, _)| priority > highest) {
                    best = Some((priority, nth));
                }
            }
        }
        let (_, hurtbox) = best.filter(|_| !self.is_walled_off(row))?;
        let guards = view.units.condition[row].statuses.contains(StatusId::GUARD);
        Some(Touch {
            row: row as u32,
            id: view.units.identity[row].id,
            hurtbox,
            guard_covers: guards && view.actor(row).grants().guard_layers.meets(masks),
            remoteness: match self.sweep {
                // Adding 0 turns -0 into 0.
                Some(_) => earliest + 0.0,
                None => view.units.position[row].0.distance_squared(self.instance.position),
            },
            refused: None,
        })
    }

    /// Marks the touches that are `Duplicate` or `Capped`. Returns where the instance comes to
    /// rest, if this tick's targets decide that.
    pub fn screen(&self, touches: &mut [Touch]) -> Option<Vec2> {
        let Self { view, instance, attack, .. } = *self;
        let jumps = matches!(instance.delivery(attack), Delivery::Jumps { .. });
        let mut used = instance.record.entries.len();
        let cap = if jumps { Some(used + 1) } else { attack.max_targets.map(|most| most as usize) };
        if cap.is_some() {
            touches.sort_unstable_by(|a, b| {
                a.remoteness.total_cmp(&b.remoteness).then(a.id.cmp(&b.id))
            });
        }
        let mut rest = None;
        for touch in touches {
            if let Some(struck) = instance.record.find(touch.id) {
                touch.refused =
                    (jumps || struck.forbids(attack, view.now)).then_some(Outcome::Duplicate);
                continue;
            }
            let Some(cap) = cap else { continue };
            if used >= cap {
                touch.refused = Some(Outcome::Capped);
                continue;
            }
            let defense = view.defense(instance, touch.row as usize, touch.guard_covers);
            used +=
                usize::from(defense.is_none_or(|outcome| outcome.is_recorded(&view.model.rules)));
            if used == cap {
                let along = self.sweep.map(|sweep| instance.from + sweep * touch.remoteness);
                rest = if jumps { Some(view.units.position[touch.row as usize].0) } else { along };
            }
        }
        rest
    }
}
