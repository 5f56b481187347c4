//! Every index equals a plain loop, and every shape test equals an oracle that samples outlines.

mod clearance;
mod crowds;
mod examples;
mod indexes;
mod shapes;

use glam::Vec2;
use xxhash_rust::xxh3::xxh3_64;

/// Seeded random numbers.
struct Dice(u64);

impl Dice {
    fn below(&mut self, bound: usize) -> usize {
        self.0 = xxh3_64(&self.0.to_le_bytes());
        self.0 as usize % bound
    }

    fn between(&mut self, low: f32, high: f32) -> f32 {
        low + (high - low) * (self.below(1 << 24) as f32 / (1 << 24) as f32)
    }

    fn point(&mut self, half_side: f32) -> Vec2 {
        Vec2::new(self.between(-half_side, half_side), self.between(-half_side, half_side))
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }
}
