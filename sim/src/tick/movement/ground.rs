//! A unit's step on a map: walls, and the terrain that it enters.

use super::{hold_within, is_outside};
use crate::base::ids::UnitId;
use crate::model::{Bounds, Brain, TriggerOn};
use crate::nav::Map;
use crate::tick::context::Context;
use crate::world::components::Wake;
use crate::world::units::ColumnsMut;
use glam::Vec2;

/// A unit whose step ended on another symbol than it began on.
#[derive(Clone, Copy)]
pub struct Entry {
    pub unit: UnitId,
    pub symbol: u8,
}

pub struct Ground<'a> {
    cx: &'a Context<'a>,
    map: &'a Map,
    bounds: Bounds,
    notes_entries: bool,
}

impl<'a> Ground<'a> {
    pub fn new(cx: &'a Context<'a>, map: &'a Map, bounds: Bounds) -> Self {
        Self { cx, map, bounds, notes_entries: cx.plan.listens_for(TriggerOn::TerrainEnter) }
    }

    #[inline]
    pub fn step(&self, units: &mut ColumnsMut, row: usize, mut step: Vec2, out: &mut Vec<Entry>) {
        let (map, from) = (self.map, units.position[row].0);
        if is_outside(self.bounds, from + step) {
            units.position[row].0 += step;
            hold_within(self.cx, self.bounds, units, row);
            step = units.position[row].0 - from;
        } else if step == Vec2::ZERO {
            return;
        }
        let def = &self.cx.model.units[units.identity[row].kind];
        let mut to = map.slide(from, step, def.radius);
        if to != from + step && def.brain == Some(Brain::Drift) {
            turn_away(units, row, to - (from + step));
        }
        // A wall may steer a unit over the bounds, and clamping might put it in that wall.
        if is_outside(self.bounds, to) && !is_outside(self.bounds, from) {
            let held = to.clamp(self.bounds.min, self.bounds.max);
            to = if map.line_of_sight(from, held) { held } else { from };
        }
        units.position[row].0 = to;
        if self.notes_entries || map.has_speeds() {
            self.cross(units, row, from, out);
        }
    }

    fn cross(&self, units: &mut ColumnsMut, row: usize, from: Vec2, out: &mut Vec<Entry>) {
        let symbol = self.map.symbol_at(units.position[row].0);
        if let Some(symbol) = symbol.filter(|_| symbol != self.map.symbol_at(from)) {
            // `act` reads the terrain's speed.
            units.wake[row] = Wake::AT_ONCE;
            if self.notes_entries {
                out.push(Entry { unit: units.identity[row].id, symbol });
            }
        }
    }
}

/// Mirrors the facing on each axis on which a wall's `push` went against it.
fn turn_away(units: &mut ColumnsMut, row: usize, push: Vec2) {
    let rounding = 4.0 * f32::EPSILON * units.position[row].0.abs().max_element();
    for axis in 0..2 {
        let facing = &mut units.facing[row].0[axis];
        if push[axis].abs() > rounding && push[axis] * *facing < 0.0 {
            *facing = -*facing;
            units.wake[row] = Wake::AT_ONCE;
        }
    }
}
