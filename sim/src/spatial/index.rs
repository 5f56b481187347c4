//! One interface to the three indexes.

use std::fmt;
use std::str::FromStr;

use glam::Vec2;

use super::batch::{Area, Batch};
use super::brute::Brute;
use super::form::Circle;
use super::grid::Grid;
use super::nearest::Nearest;
use super::probe::Sweep;
use super::rows::{Footprint, Found, GroupMask};
use super::rtree::Trees;
use crate::base::workers::Workers;

/// Up to this many rows, testing them all costs less than laying out a grid.
const FEW_ROWS: usize = 16;

/// How units are looked up by position. The choice changes speed, never results.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Default)]
#[non_exhaustive]
pub enum IndexKind {
    /// Chooses from the crowd itself, on every tick.
    #[default]
    Auto,
    /// A uniform grid for each size of unit.
    Grid,
    /// An R-tree, loaded in bulk.
    RTree,
    /// Tests every unit. The reference that the others are held to.
    Brute,
}

impl IndexKind {
    const ALL: [Self; 4] = [Self::Auto, Self::Grid, Self::RTree, Self::Brute];

    fn name(self) -> &'static str {
        match self {
            Self::Auto => "auto",
            Self::Grid => "grid",
            Self::RTree => "rtree",
            Self::Brute => "brute",
        }
    }
}

impl fmt::Display for IndexKind {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for IndexKind {
    type Err = String;

    /// Reads `auto`, `grid`, `rtree` or `brute`.
    fn from_str(text: &str) -> Result<Self, String> {
        Self::ALL.into_iter().find(|kind| kind.name() == text).ok_or_else(|| {
            let names = Self::ALL.map(Self::name).join(", ");
            format!("unknown index `{text}`; expected one of {names}")
        })
    }
}

#[derive(Clone, Copy, Debug)]
pub struct IndexConfig {
    pub kind: IndexKind,
    /// The height of the grid's cells, which are a quarter as wide. Absent, it fits the crowd.
    pub cell_size: Option<f32>,
    /// Whether to use the widest vector instructions that the CPU has.
    pub simd: bool,
    /// A hint for the size of cells.
    pub typical_query_radius: f32,
}

/// Finds rows by position. Each row is a bounding circle in one group.
pub struct Index {
    config: IndexConfig,
    active: Active,
    grid: Grid,
    trees: Trees,
    brute: Brute,
}

#[derive(Clone, Copy)]
enum Active {
    Grid,
    Trees,
    Brute,
}

impl Index {
    /// An index without rows.
    pub fn new(config: IndexConfig) -> Index {
        Index {
            config,
            active: choose(config, 0),
            grid: Grid::new(config.cell_size, config.typical_query_radius, config.simd),
            trees: Trees::default(),
            brute: Brute::default(),
        }
    }

    /// Replaces the rows. Fastest where rows that are close in the slices are close in the world.
    pub fn rebuild(&mut self, positions: &[Vec2], footprints: &[Footprint], workers: Workers) {
        assert_eq!(positions.len(), footprints.len(), "one footprint for each position");
        self.active = choose(self.config, positions.len());
        match self.active {
            Active::Grid => self.grid.rebuild(positions, footprints, workers),
            Active::Trees => self.trees.rebuild(positions, footprints, workers),
            Active::Brute => self.brute.rebuild(positions, footprints),
        }
    }

    /// The kind in use, never `Auto`, and the cell size of a grid's fullest layer.
    pub fn chosen(&self) -> (IndexKind, Option<f32>) {
        match self.active {
            Active::Grid => (IndexKind::Grid, self.grid.cell_size()),
            Active::Trees => (IndexKind::RTree, None),
            Active::Brute => (IndexKind::Brute, None),
        }
    }

    /// A corner and the size of the cells of a grid's fullest layer.
    pub fn cells(&self) -> Option<[Vec2; 2]> {
        self.grid.cells().filter(|_| matches!(self.active, Active::Grid))
    }

    /// Replaces `found` by the rows that touch the circle. Returns how many rows were tested.
    #[inline]
    pub fn overlapping(&self, circle: Circle, groups: GroupMask, found: &mut Found) -> u32 {
        found.clear();
        match self.active {
            Active::Grid => self.grid.overlapping(circle, groups, found),
            Active::Trees => self.trees.overlapping(circle, groups, found),
            Active::Brute => self.brute.find(circle, groups, found),
        }
    }

    /// The same for a circle on its way to `to`. It also finds rows that it misses by a few
    /// millionths of the path's length.
    pub fn swept(&self, circle: Circle, to: Vec2, groups: GroupMask, found: &mut Found) -> u32 {
        found.clear();
        let sweep = Sweep::new(circle, to);
        match self.active {
            Active::Grid => self.grid.swept(sweep, groups, found),
            Active::Trees => self.trees.swept(sweep, groups, found),
            Active::Brute => self.brute.find(sweep, groups, found),
        }
    }

    /// As [`Self::overlapping`] or [`Self::swept`].
    pub fn find(&self, Area { circle, to }: Area, groups: GroupMask, found: &mut Found) -> u32 {
        match to {
            None => self.overlapping(circle, groups, found),
            Some(to) => self.swept(circle, to, groups, found),
        }
    }

    /// Adds to `found` what [`Self::find`] would find for each query, and fills in their answers.
    pub fn find_each(&self, batch: &mut Batch, found: &mut Found) {
        let trees = match self.active {
            Active::Grid => return self.grid.find_each(batch, found),
            Active::Trees => Some(&self.trees),
            Active::Brute => None,
        };
        let circles = batch.circles.len();
        for (nth, answer) in batch.answers.iter_mut().flatten().enumerate() {
            answer.first = found.end() as u32;
            answer.tested = match (batch.circles.get(nth), trees) {
                (Some(&(circle, groups)), Some(trees)) => trees.overlapping(circle, groups, found),
                (Some(&(circle, groups)), None) => self.brute.find(circle, groups, found),
                (None, _) => {
                    let (sweep, groups) = batch.sweeps[nth - circles];
                    match trees {
                        Some(trees) => trees.swept(sweep, groups, found),
                        None => self.brute.find(sweep, groups, found),
                    }
                }
            };
            answer.count = found.end() as u32 - answer.first;
        }
    }

    #[inline]
    pub fn nearest(&self, groups: GroupMask, mut search: Nearest) {
        match self.active {
            Active::Grid => self.grid.nearest(groups, &mut search),
            Active::Trees => self.trees.nearest(groups, &mut search),
            Active::Brute => self.brute.nearest(groups, &mut search),
        }
    }

    /// Visits every row and its center, in no order that matters.
    pub fn each_row(&self, mut visit: impl FnMut(u32, Vec2)) {
        match self.active {
            Active::Grid => self.grid.rows().for_each(|(row, center)| visit(row, center)),
            Active::Trees => self.trees.entries().for_each(|it| visit(it.row, it.circle.center)),
            Active::Brute => {
                self.brute.entries(GroupMask::MAX).for_each(|it| visit(it.row, it.circle.center));
            }
        }
    }
}

fn choose(config: IndexConfig, rows: usize) -> Active {
    match config.kind {
        IndexKind::Auto if rows <= FEW_ROWS && config.cell_size.is_none() => Active::Brute,
        IndexKind::Auto | IndexKind::Grid => Active::Grid,
        IndexKind::RTree => Active::Trees,
        IndexKind::Brute => Active::Brute,
    }
}
