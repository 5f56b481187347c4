//! Where a walker heads for a unit that may be moving.
//!
//! It takes two roots and three divisions, each waiting for the last, so it is worked out for several
//! walkers at once. Each lane gives what the same arithmetic on plain floats would.

use super::lanes::{Floats, LANES, Vectors, greater, lesser};
use super::wish::{SLACK, Wish};
use fearless_simd::prelude::*;
use glam::Vec2;

/// In seconds. A chaser closes in by as much as its prey runs during a usual swing's wind-up, and
/// heads for where the prey will be, up to the longest lead.
const WIND_UP: f32 = 0.25;
const LONGEST_LEAD: f32 = 1.0;

/// One walker and its prey.
#[derive(Clone, Copy)]
pub struct Pursuit {
    /// From the walker to the prey.
    pub offset: Vec2,
    /// The prey's last step.
    pub moved: Vec2,
    pub radius: f32,
    pub prey_radius: f32,
    /// How near it must come.
    pub distance: f32,
    pub stride: f32,
}

/// A pursuit in each lane.
#[derive(Clone, Copy, Default)]
#[repr(align(32))]
pub struct Pursuits {
    offset: [[f32; LANES]; 2],
    moved: [[f32; LANES]; 2],
    radius: [f32; LANES],
    prey_radius: [f32; LANES],
    distance: [f32; LANES],
    stride: [f32; LANES],
}

impl Pursuits {
    #[inline(always)]
    pub fn set(&mut self, lane: usize, it: Pursuit) {
        (self.offset[0][lane], self.offset[1][lane]) = it.offset.into();
        (self.moved[0][lane], self.moved[1][lane]) = it.moved.into();
        (self.radius[lane], self.prey_radius[lane]) = (it.radius, it.prey_radius);
        (self.distance[lane], self.stride[lane]) = (it.distance, it.stride);
    }

    #[inline(always)]
    pub fn wishes<S: Simd>(&self, simd: S, tick_rate: f32) -> [Wish; LANES] {
        let all = |value: f32| Floats::splat(simd, value);
        let load = |column| Floats::load_array(simd, column);
        let (offset, moved) = (Vectors::load(simd, self.offset), Vectors::load(simd, self.moved));
        let (distance, stride) = (load(self.distance), load(self.stride));

        let apart = offset.dot(offset).sqrt();
        let way = offset.over(apart).or(apart.simd_gt(0.0), Vectors { x: all(1.0), y: all(0.0) });
        let (gap, receding) = (apart - load(self.prey_radius), greater(moved.dot(way), all(0.0)));
        // Prey that is faster, or thrown, cannot be headed off.
        let crossing = lesser(greater(way.x * moved.y - way.y * moved.x, -stride), stride);
        let standing = distance - (distance * SLACK.0 + SLACK.1);
        let closer = standing - (receding + crossing.abs()) * (WIND_UP * tick_rate);
        let short = gap - greater(closer, lesser(standing, load(self.radius)));
        let ticks = lesser(greater(short, all(0.0)) / stride, all(LONGEST_LEAD * tick_rate));
        let led = way.times(apart).plus(Vectors { x: -way.y, y: way.x }.times(crossing * ticks));
        let scale = all(1.0) / led.dot(led).sqrt();
        let ways =
            led.times(scale).or(scale.simd_gt(0.0) & scale.simd_lt(f32::INFINITY), way).each();

        let most = (lesser(short, apart) + receding).to_array();
        let content = gap.simd_le(distance).to_bitmask();
        std::array::from_fn(|lane| Wish {
            way: ways[lane],
            most: most[lane],
            is_content: content >> lane & 1 == 1,
        })
    }
}
