//! Crowds that strain an index in different ways, and queries to put to them.

use glam::Vec2;

use super::Dice;
use crate::base::workers::Workers;
use crate::spatial::{Circle, Footprint, GroupMask, Index, IndexConfig, IndexKind};

#[derive(Clone, Copy, Debug)]
pub enum Spread {
    Uniform,
    Clustered,
    Stacked,
    MixedSizes,
    FarApart,
    Sparse,
    /// Whole coordinates, for exact touches and tied distances.
    Lattice,
    Line,
}

pub const SPREADS: [Spread; 8] = {
    use Spread::*;
    [Uniform, Clustered, Stacked, MixedSizes, FarApart, Sparse, Lattice, Line]
};

#[derive(Clone, Default)]
pub struct Crowd {
    pub positions: Vec<Vec2>,
    pub footprints: Vec<Footprint>,
}

#[derive(Clone, Copy, Debug)]
pub struct Question {
    pub circle: Circle,
    pub to: Vec2,
    pub groups: GroupMask,
    pub range: f32,
    pub k: usize,
}

impl Crowd {
    pub fn new(spread: Spread, rows: usize, dice: &mut Dice) -> Crowd {
        let half_side = (rows as f32).sqrt();
        let hubs = [(); 4].map(|()| dice.point(1.0));
        let groups = dice.pick(&[1, 2, 8]);
        let mut crowd = Crowd::default();
        for _ in 0..rows {
            let position = match spread {
                Spread::Uniform | Spread::MixedSizes => dice.point(half_side),
                Spread::Clustered => dice.pick(&hubs) * half_side * 20.0 + dice.point(6.0),
                Spread::Stacked => hubs[0] * 100.0,
                Spread::FarApart => dice.pick(&hubs) * 1e7 + dice.point(half_side / 2.0),
                Spread::Sparse => dice.point(half_side * 100.0),
                Spread::Lattice => dice.point(half_side).round(),
                Spread::Line => Vec2::new(dice.between(-1e3, 1e3), 7.0),
            };
            let radius = match spread {
                Spread::MixedSizes => dice.pick(&[0.0, 0.3, 0.5, 0.5, 2.0, 2.1, 7.0, 20.0, 1e6]),
                _ => 0.5,
            };
            crowd.push(position, radius, dice.below(groups) as u8);
        }
        crowd
    }

    pub fn push(&mut self, position: Vec2, radius: f32, group: u8) {
        self.positions.push(position);
        self.footprints.push(Footprint { radius, group });
    }

    pub fn index(&self, config: IndexConfig) -> Index {
        let mut index = Index::new(config);
        index.rebuild(&self.positions, &self.footprints, Workers::SERIAL);
        index
    }

    /// The rows of some groups, with their circles.
    pub fn rows(&self, groups: GroupMask) -> impl Iterator<Item = (u32, Circle)> {
        (0..)
            .zip(self.positions.iter().zip(&self.footprints))
            .filter(move |(_, (_, footprint))| groups >> footprint.group & 1 == 1)
            .map(|(row, (&center, footprint))| (row, Circle { center, radius: footprint.radius }))
    }

    pub fn question(&self, dice: &mut Dice) -> Question {
        let near_a_row = |dice: &mut Dice| {
            let row =
                if self.positions.is_empty() { Vec2::ZERO } else { dice.pick(&self.positions) };
            let off = dice.pick(&[0.0, 3.0, 3.0, 60.0]);
            row + dice.point(off).round()
        };
        let center = near_a_row(dice);
        let ends = [
            near_a_row(dice),
            center,
            center + dice.point(5.0),
            center + Vec2::X * dice.between(-300.0, 300.0),
            center + Vec2::Y * dice.between(-300.0, 300.0),
        ];
        let any_groups = dice.below(256) as u8;
        Question {
            circle: Circle { center, radius: dice.pick(&[0.0, 0.5, 1.5, 4.5, 4.5, 30.0, 3e7]) },
            to: dice.pick(&ends),
            groups: dice.pick(&[1, 0b11, u8::MAX, any_groups]),
            range: dice.pick(&[0.0, 1.0, 5.0, 50.0, 1e5, f32::INFINITY]),
            k: dice.pick(&[0, 1, 1, 3, 8, 40]),
        }
    }
}

pub fn config(kind: IndexKind) -> IndexConfig {
    IndexConfig { kind, cell_size: None, simd: true, typical_query_radius: 4.0 }
}
