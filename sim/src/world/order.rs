//! Keeps the rows in spatial order, so that neighbors in the world are neighbors in memory.
//!
//! The order is planned now and then, and reached by a bounded number of swaps each tick. No result
//! depends on it.

use super::access::Bodies;
use super::units::Units;
use crate::base::ids::UnitId;
use crate::base::prefetch::ahead;
use crate::base::radix;
use crate::rules::dice::{Dice, Purpose};
use glam::Vec2;

/// The ticks over which one plan is carried out.
const PERIOD: usize = 192;
/// So few units stay in the cache in any order.
const TOO_FEW: usize = 2048;

pub struct RowOrder {
    strip_height: f32,
    /// The units' ids, in the order to reach.
    plan: Vec<u32>,
    /// How much of the plan is done, and how many rows that has filled.
    done: usize,
    filled: usize,
    ticks_to_next_plan: usize,
}

impl RowOrder {
    pub fn new(typical_reach: f32) -> Self {
        Self {
            strip_height: (2.0 * typical_reach).max(4.0),
            plan: Vec::new(),
            done: 0,
            filled: 0,
            // Units spawn in order.
            ticks_to_next_plan: PERIOD / 2,
        }
    }

    /// Horizontal strips, each from left to right. A world wider than the key wraps around.
    pub fn key(&self, position: Vec2) -> u32 {
        let cell = position * Vec2::new(8.0, 1.0) / self.strip_height + 32_768.0;
        (cell.y as i32 as u32) << 16 | (cell.x as i32 as u32) & 0xffff
    }

    /// The numbers in the spatial order of their positions. Those that tie keep their order.
    pub fn sorted(&self, numbered: impl Iterator<Item = (Vec2, u32)>) -> Vec<u32> {
        let word = |(at, number): (Vec2, u32)| u64::from(self.key(at)) << 32 | u64::from(number);
        let mut words = numbered.map(word).collect();
        radix::sort(&mut words, 32, &mut Vec::new());
        words.iter().map(|&word| word as u32).collect()
    }

    pub fn keep_up(&mut self, units: &mut Units) {
        if units.row_count() < TOO_FEW {
            return;
        }
        if self.ticks_to_next_plan == 0 {
            self.make_plan(units);
        }
        self.ticks_to_next_plan -= 1;
        let end = self.plan.len().min(self.done + self.plan.len().div_ceil(PERIOD));
        units.rearrange(|rows| {
            for (coming, entry) in ahead(&self.plan[self.done..end]) {
                if let Some(row) = coming.and_then(|&coming| rows.row_of(UnitId(coming))) {
                    rows.columns.fetch(row);
                }
                let Some(&entry) = entry else { continue };
                // Deaths since the plan was made leave gaps in it, and move some units ahead.
                if let Some(row) = rows.row_of(UnitId(entry)).filter(|&row| row >= self.filled) {
                    if row != self.filled {
                        rows.swap(self.filled, row);
                    }
                    self.filled += 1;
                }
            }
        });
        self.done = end;
    }

    fn make_plan(&mut self, units: &Units) {
        let guard = Bodies::lock(units);
        let columns = guard.columns();
        let numbered = columns.position.iter().zip(columns.identity);
        let plan = self.sorted(numbered.map(|(position, identity)| (position.0, identity.id.0)));
        *self = Self { plan, done: 0, filled: 0, ticks_to_next_plan: PERIOD, ..*self };
    }
}

/// Puts the rows in random order, to show that no result depends on it.
pub fn shuffle(units: &mut Units, seed: u64) {
    units.remove_corpses();
    let count = units.row_count();
    units.rearrange(|rows| {
        for row in 1..count {
            let roll = Dice::new(seed, row as u64).roll(Purpose::X);
            rows.swap(row, (roll * (row + 1) as f64) as usize);
        }
    });
}
