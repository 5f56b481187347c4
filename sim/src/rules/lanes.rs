//! Arithmetic on several units at once, that gives the same bits on every CPU.

use fearless_simd::{f32x8, i32x8, mask32x8, prelude::*};
use glam::Vec2;

pub const LANES: usize = 8;

pub type Floats<S> = f32x8<S>;
pub type Mask<S> = mask32x8<S>;

// Unlike `max` and `min`, these pick the same zero on every CPU, and pass over a NaN `value`.

#[inline(always)]
pub fn greater<S: Simd>(value: Floats<S>, floor: Floats<S>) -> Floats<S> {
    value.simd_gt(floor).select(value, floor)
}

#[inline(always)]
pub fn lesser<S: Simd>(value: Floats<S>, ceiling: Floats<S>) -> Floats<S> {
    value.simd_lt(ceiling).select(value, ceiling)
}

/// A two-dimensional vector in each lane.
#[derive(Clone, Copy)]
pub struct Vectors<S: Simd> {
    pub x: Floats<S>,
    pub y: Floats<S>,
}

impl<S: Simd> Vectors<S> {
    #[inline(always)]
    pub fn zero(simd: S) -> Self {
        Self::load(simd, [[0.0; LANES]; 2])
    }

    #[inline(always)]
    pub fn of(simd: S, vectors: [Vec2; LANES]) -> Self {
        Self::load(simd, [vectors.map(|vector| vector.x), vectors.map(|vector| vector.y)])
    }

    #[inline(always)]
    pub fn load(simd: S, [x, y]: [[f32; LANES]; 2]) -> Self {
        Self { x: Floats::load_array(simd, x), y: Floats::load_array(simd, y) }
    }

    #[inline(always)]
    pub fn to_arrays(self) -> [[f32; LANES]; 2] {
        [self.x.to_array(), self.y.to_array()]
    }

    #[inline(always)]
    pub fn dot(self, other: Self) -> Floats<S> {
        self.x * other.x + self.y * other.y
    }

    #[inline(always)]
    pub fn plus(self, other: Self) -> Self {
        Self { x: self.x + other.x, y: self.y + other.y }
    }

    #[inline(always)]
    pub fn times(self, factor: Floats<S>) -> Self {
        Self { x: self.x * factor, y: self.y * factor }
    }

    #[inline(always)]
    pub fn over(self, divisor: Floats<S>) -> Self {
        Self { x: self.x / divisor, y: self.y / divisor }
    }

    /// Itself in the lanes of `keep`, and `other` in the rest.
    #[inline(always)]
    pub fn or(self, keep: Mask<S>, other: Self) -> Self {
        Self { x: keep.select(self.x, other.x), y: keep.select(self.y, other.y) }
    }

    #[inline(always)]
    pub fn no_longer_than(self, most: f32) -> Self {
        let squared = self.dot(self);
        let shortened = self.over(squared.sqrt()).times(Floats::splat(self.x.simd, most));
        shortened.or(squared.simd_gt(most * most), self)
    }
}

/// Sums of vectors that are cut to whole numbers first, so that their order does not matter.
#[derive(Default)]
pub struct Sums([[i64; LANES]; 2]);

impl Sums {
    #[inline(always)]
    pub fn add<S: Simd>(&mut self, vectors: Vectors<S>) {
        let wholes: [i32x8<S>; 2] = [vectors.x.to_int_precise(), vectors.y.to_int_precise()];
        for (sums, wholes) in self.0.iter_mut().zip(wholes) {
            for (sum, whole) in sums.iter_mut().zip(wholes.to_array()) {
                *sum += i64::from(whole);
            }
        }
    }

    #[inline(always)]
    pub fn total<S: Simd>(&self, simd: S) -> Vectors<S> {
        let mut totals = [[0.0; LANES]; 2];
        for (total, &sum) in totals.as_flattened_mut().iter_mut().zip(self.0.as_flattened()) {
            *total = sum as f32;
        }
        Vectors::load(simd, totals)
    }
}
