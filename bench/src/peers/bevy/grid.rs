//! A hash-map grid of bodies, filled anew each tick.

use super::field::Faction;
use bevy_ecs::prelude::*;
use parry2d::math::{IVector, Vec2};
use rustc_hash::FxHashMap;

/// Keyed by faction too, so that an attack never tests those that it cannot strike.
#[derive(Resource)]
pub struct Grid<Body: Send + Sync + 'static> {
    cells: FxHashMap<(IVector, Faction), Vec<Body>>,
    cells_per_unit: f32,
}

impl<Body: Send + Sync> Grid<Body> {
    pub fn new(cell_size: f32) -> Self {
        Self { cells: FxHashMap::default(), cells_per_unit: cell_size.recip() }
    }

    fn cell_of(&self, position: Vec2) -> IVector {
        (position * self.cells_per_unit).floor().as_ivec2()
    }

    pub fn clear(&mut self) {
        self.cells.values_mut().for_each(Vec::clear);
    }

    pub fn insert(&mut self, position: Vec2, faction: Faction, body: Body) {
        self.cells.entry((self.cell_of(position), faction)).or_default().push(body);
    }

    /// Visits at least those whose centers lie between the two corners.
    pub fn visit(&self, [low, high]: [Vec2; 2], faction: Faction, mut visit: impl FnMut(&Body)) {
        let (first, last) = (self.cell_of(low), self.cell_of(high));
        for y in first.y..=last.y {
            for x in first.x..=last.x {
                for body in self.cells.get(&(IVector::new(x, y), faction)).into_iter().flatten() {
                    visit(body);
                }
            }
        }
    }
}
