//! Where and when the units of a `[[spawn]]` entry appear. Every length is scaled already.

use super::words::words;
use crate::base::ids::Tick;
use crate::nav::Cell;
use glam::Vec2;
use std::sync::Arc;

/// Places around the entry's `at`.
#[derive(Clone, Debug, PartialEq)]
pub enum Layout {
    Point,
    Area(Vec2),
    /// `ring`, or `disc` with an inner radius of 0.
    Ring {
        inner: f32,
        outer: f32,
    },
    /// `line` and `lattice`: rows of `columns` places, the first of them `first` from `at`.
    Rows {
        first: Vec2,
        along: Vec2,
        across: Vec2,
        columns: u32,
    },
    /// At least one open cell of the map.
    Region(Arc<[Cell]>),
}

impl Layout {
    /// The farthest that `count` places lie from `at`, on each axis. A region ignores `at`.
    pub fn extent(&self, count: u32) -> Vec2 {
        match *self {
            Self::Point | Self::Region(_) => Vec2::ZERO,
            Self::Area(size) => size / 2.0,
            Self::Ring { outer, .. } => Vec2::splat(outer),
            Self::Rows { first, along, across, columns } => {
                let length = along * (columns - 1) as f32;
                let depth = across * (count.saturating_sub(1) / columns) as f32;
                let corners = [Vec2::ZERO, length, depth, length + depth];
                corners.into_iter().map(|corner| (first + corner).abs()).fold(Vec2::ZERO, Vec2::max)
            }
        }
    }
}

words! {
    pub enum Scaling { Density = "density", Count = "count", None = "none" }
}

/// Discs whose centers the layout places.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Clusters {
    /// Entries with the same one draw the same centers. Absent: the entry draws its own.
    pub seed: Option<u32>,
    /// At least 1.
    pub count: u32,
    pub radius: f32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SpawnFacing {
    Degrees(f32),
    Random,
    /// Toward `at`.
    Inward,
    Outward,
}

/// `every` and `waves`. With `keep` alone, every tick has a wave.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Waves {
    /// At least 1.
    pub every: u32,
    /// The first included; absent: for ever.
    pub count: Option<u32>,
}

impl Waves {
    pub fn fall_on(self, now: Tick, first: Tick) -> bool {
        now.0.checked_sub(first.0).is_some_and(|ticks| {
            ticks.is_multiple_of(self.every) && self.count.is_none_or(|n| ticks / self.every < n)
        })
    }
}
