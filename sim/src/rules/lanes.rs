//! Arithmetic on several units at once, that gives the same bits on every CPU.

use fearless_simd::{f32x8, f64x8, i32x8, i64x8, mask32x8, prelude::*};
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
        let [low, high]: [[f32; LANES]; 2] = bytemuck::cast(vectors);
        let (x, y) = Floats::load_array(simd, low).deinterleave(Floats::load_array(simd, high));
        Self { x, y }
    }

    #[inline(always)]
    pub fn each(self) -> [Vec2; LANES] {
        let (low, high) = self.x.interleave(self.y);
        bytemuck::cast([low.to_array(), high.to_array()])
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
pub struct Sums<S: Simd>([i64x8<S>; 2]);

impl<S: Simd> Sums<S> {
    #[inline(always)]
    pub fn zero(simd: S) -> Self {
        Self([i64x8::splat(simd, 0); 2])
    }

    #[inline(always)]
    pub fn add(&mut self, vectors: Vectors<S>) {
        for (sum, floats) in self.0.iter_mut().zip([vectors.x, vectors.y]) {
            let (low, high) = floats.to_int_precise::<i32x8<S>>().widen();
            *sum += low.combine(high);
        }
    }

    #[inline(always)]
    pub fn total(&self) -> Vectors<S> {
        Vectors { x: rounded(self.0[0]), y: rounded(self.0[1]) }
    }
}

/// No sum is too large for an `f64` to hold exactly.
#[inline(always)]
fn rounded<S: Simd>(sums: i64x8<S>) -> Floats<S> {
    let (low, high) = sums.to_float::<f64x8<S>>().split();
    low.narrow(high)
}
