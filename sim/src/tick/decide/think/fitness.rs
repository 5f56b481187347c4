//! Under `targeting = "fit"`: whether walls leave a finder any way to strike a unit.

use crate::model::{AttributeId, Targeting, Targets};
use crate::nav::{Map, Wayfinder};
use crate::rules::reach::Arsenal;
use crate::tick::shared::view::View;
use glam::Vec2;

pub struct Fitness<'a> {
    view: &'a View<'a>,
    map: &'a Map,
    position: Vec2,
    arsenal: &'a Arsenal,
    /// Absent for one that cannot walk.
    wayfinder: Option<Wayfinder<'a>>,
}

impl<'a> Fitness<'a> {
    /// Absent where walls rule out nobody.
    #[inline]
    pub fn new(view: &'a View<'a>, row: usize, of: Targets) -> Option<Self> {
        let View { model, plan, units, .. } = view;
        let map = model.world.map.as_ref().filter(|_| model.rules.targeting == Targeting::Fit)?;
        let (kind, position) = (units.identity[row].kind, units.position[row].0);
        let arsenals = plan.kinds[kind].arsenals.as_ref()?;
        let walks = arsenals.brain_walks
            && view.stats(row).get(AttributeId::MOVE_SPEED) > 0.0
            && !view.actor(row).grants().statuses.meets(plan.rooting);
        let wayfinder = walks.then(|| Wayfinder::new(map, position, model.units[kind].radius));
        Some(Self { view, map, position, arsenal: arsenals.against_sought(of), wayfinder })
    }

    pub fn walks(&self) -> bool {
        self.wayfinder.is_some()
    }

    #[inline]
    pub fn can_strike(&self, row: usize) -> bool {
        let View { model, units, .. } = self.view;
        let (target, radius) =
            (units.position[row].0, model.units[units.identity[row].kind].radius);
        let is_open = match &self.wayfinder {
            // One with nothing to strike with is content to come as near as it fits.
            Some(wayfinder) if self.arsenal.actions.is_empty() => {
                wayfinder.can_close_on(target, wayfinder.cornering_reach() + radius)
            }
            Some(wayfinder) => wayfinder.can_close_on(target, self.arsenal.longest + radius),
            None => self.map.line_of_sight(self.position, target),
        };
        let is_near = |reach| self.position.distance(target) - radius <= reach;
        is_open || self.arsenal.past_walls.is_some_and(is_near)
    }
}
