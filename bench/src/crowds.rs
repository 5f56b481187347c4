//! Drifting crowds of circles, as input for spatial indexes.

use std::f32::consts::TAU;

use fastrand::Rng;
use fracas_sim::internals::spatial::{Circle, Footprint, direction};
use glam::Vec2;

pub const QUERY_RADIUS: f32 = 4.0;

/// The yardstick's density and walking speed.
const AREA_PER_UNIT: f32 = 4.0;
const STEP: f32 = 5.0 / 60.0;
const STRIP_HEIGHT: f32 = 8.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Spread {
    /// Radius 0.5, as dense as the yardstick.
    Uniform,
    /// Bell-shaped clumps of about 2,000, in a world three times as wide.
    Clustered,
    /// Uniform, but one in ten has a radius of 1 to 2, and one in a thousand of 10 to 20.
    Mixed,
    /// Uniform, in a world thirty times as wide.
    Sparse,
}

impl Spread {
    pub const ALL: [Spread; 4] = [Self::Uniform, Self::Clustered, Self::Mixed, Self::Sparse];

    pub fn name(self) -> &'static str {
        match self {
            Self::Uniform => "uniform",
            Self::Clustered => "clustered",
            Self::Mixed => "mixed",
            Self::Sparse => "sparse",
        }
    }
}

#[derive(Clone)]
pub struct Crowd {
    pub positions: Vec<Vec2>,
    pub footprints: Vec<Footprint>,
    steps: Vec<Vec2>,
    tick: usize,
}

impl Crowd {
    /// Rows start in spatial order, as the simulation keeps them: by strip, then by x.
    pub fn new(spread: Spread, units: usize, groups: u8) -> Crowd {
        let dice = &mut Rng::with_seed(1);
        let side = (units as f32 * AREA_PER_UNIT).sqrt();
        let within = |dice: &mut Rng, side: f32| (Vec2::new(dice.f32(), dice.f32()) - 0.5) * side;
        let hubs: Vec<_> = (0..units.div_ceil(2000)).map(|_| within(dice, side * 3.0)).collect();
        let mut positions: Vec<_> = (0..units)
            .map(|unit| match spread {
                Spread::Uniform | Spread::Mixed => within(dice, side),
                Spread::Clustered => hubs[unit % hubs.len()] + bell(dice) * 16.0,
                Spread::Sparse => within(dice, side * 30.0),
            })
            .collect();
        let strip = |position: &Vec2| (position.y / STRIP_HEIGHT).floor();
        positions.sort_by(|a, b| strip(a).total_cmp(&strip(b)).then(a.x.total_cmp(&b.x)));
        let footprints = (0..units)
            .map(|_| Footprint { radius: radius(spread, dice), group: dice.u8(0..groups) })
            .collect();
        let steps = (0..units).map(|_| direction(dice.f32() * 360.0) * STEP).collect();
        Crowd { positions, footprints, steps, tick: 0 }
    }

    /// Moves everyone by one tick's walk.
    pub fn drift(&mut self) {
        self.positions.iter_mut().zip(&self.steps).for_each(|(position, step)| *position += *step);
        self.tick += 1;
    }

    /// A blast around every tenth row, in row order, with its caster's group.
    pub fn queries(&self) -> Vec<(Circle, u8)> {
        let casters = self.positions.iter().zip(&self.footprints).skip(self.tick % 10).step_by(10);
        casters.map(|(&center, it)| (Circle { center, radius: QUERY_RADIUS }, it.group)).collect()
    }
}

/// A point of the standard normal distribution.
fn bell(dice: &mut Rng) -> Vec2 {
    Vec2::from_angle(dice.f32() * TAU) * (-2.0 * (1.0 - dice.f32()).ln()).sqrt()
}

fn radius(spread: Spread, dice: &mut Rng) -> f32 {
    match (spread, dice.u32(0..1000)) {
        (Spread::Mixed, 0) => 10.0 + 10.0 * dice.f32(),
        (Spread::Mixed, 1..=100) => 1.0 + dice.f32(),
        _ => 0.5,
    }
}
