//! A unit's step on a map: walls, and the terrain that it enters.

use super::bounds::{hold_within, is_outside};
use crate::base::ids::UnitId;
use crate::model::{Bounds, Brain, TriggerOn};
use crate::nav::Map;
use crate::tick::shared::context::Context;
use crate::world::access::Movers;
use crate::world::sheets::Sheets;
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
    sheets: &'a Sheets,
}

impl<'a> Ground<'a> {
    pub fn new(cx: &'a Context<'a>, sheets: &'a Sheets, map: &'a Map, bounds: Bounds) -> Self {
        Self { cx, map, bounds, sheets }
    }

    /// Moves every unit of a block. `hindered` is a buffer.
    pub fn step_all(
        &self,
        units: &mut Movers,
        step_of: impl Fn(&Movers, usize) -> Vec2,
        hindered: &mut Vec<u16>,
        out: &mut Vec<Entry>,
    ) {
        // Most meet nothing, and the CPU cannot guess which do, so those are set aside.
        hindered.resize(units.position.len(), 0);
        let (map, kinds, mut count) = (self.map, &self.cx.model.units, 0);
        for row in 0..units.position.len() {
            let (from, step) = (units.position[row].0, step_of(units, row));
            let is_plain = map.is_plain(from, step, kinds[units.identity[row].kind].radius);
            let (is_inside, stands) = (!is_outside(self.bounds, from + step), step == Vec2::ZERO);
            let walks = is_inside & is_plain & !stands;
            units.position[row].0 = std::hint::select_unpredictable(walks, from + step, from);
            hindered[count] = row as u16;
            count += usize::from(!(is_inside & (is_plain | stands)));
        }
        for row in hindered[..count].iter().map(|&row| usize::from(row)) {
            self.step(units, row, step_of(units, row), out);
        }
    }

    #[inline]
    fn step(&self, units: &mut Movers, row: usize, mut step: Vec2, out: &mut Vec<Entry>) {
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
        let listens =
            self.sheets.defenses(units.condition[row].sheet).listens.to(TriggerOn::TerrainEnter);
        if listens || map.has_speeds() {
            self.cross(units, row, from, listens.then_some(out));
        }
    }

    fn cross(&self, units: &mut Movers, row: usize, from: Vec2, out: Option<&mut Vec<Entry>>) {
        let symbol = self.map.symbol_at(units.position[row].0);
        if let Some(symbol) = symbol.filter(|_| symbol != self.map.symbol_at(from)) {
            units.enter_terrain(row);
            if let Some(out) = out {
                out.push(Entry { unit: units.identity[row].id, symbol });
            }
        }
    }
}

/// Mirrors the facing on each axis on which a wall's `push` went against it.
fn turn_away(units: &mut Movers, row: usize, push: Vec2) {
    let rounding = 4.0 * f32::EPSILON * units.position[row].0.abs().max_element();
    for axis in 0..2 {
        if push[axis].abs() > rounding {
            units.turn_from(row, axis, -push[axis]);
        }
    }
}
