//! A uniform grid, rebuilt by a counting sort.
//!
//! Rows fall into *layers*, one for each group and size class, so that a query passes over other
//! groups and only large rows are looked for far around. Each layer has its own cells. A horizontal
//! line of cells is a *strip*. A strip's rows lie side by side in the columns, so a query tests one
//! *run* of rows for each strip that it crosses.
//!
//! A rebuild surveys the layers (`survey`), lays out their cells (`layout`) and sorts the rows into
//! them (`sort`). Layouts depend on counts, minima and maxima alone, so the order of rows and the
//! number of threads change nothing but the order within a cell.

mod bands;
mod batch;
mod keys;
mod layer;
mod layout;
mod neighbors;
mod query;
mod scan;
mod sort;
mod survey;
mod table;

use std::cmp::Reverse;

use fearless_simd::Level;
use glam::Vec2;

pub use self::batch::Stretch;
use self::layer::{GridRows, Layers, MAX_LANES};
use self::layout::Sizing;
use self::sort::Sorter;
use self::survey::{Rebuild, Survey};
use super::batch::Batch;
use super::form::Circle;
use super::nearest::Nearest;
use super::probe::Sweep;
use super::rows::{Footprint, Found, GroupMask};
use crate::base::workers::Workers;

const ROWS_PER_THREAD: usize = 12_000;

pub(super) struct Grid {
    sizing: Sizing,
    /// Absent on the portable path.
    simd: Option<Level>,
    layers: Layers,
    columns: GridRows,
    survey: Survey,
    sorter: Sorter,
}

impl Grid {
    pub fn new(cell_size: Option<f32>, query_radius: f32, simd: bool) -> Grid {
        Grid {
            sizing: Sizing { cell_size, query_radius },
            simd: simd.then(Level::new),
            layers: Layers::new(),
            columns: GridRows::default(),
            survey: Survey::default(),
            sorter: Sorter::default(),
        }
    }

    pub fn rebuild(&mut self, positions: &[Vec2], footprints: &[Footprint], workers: Workers) {
        let workers = workers.for_work(positions.len(), ROWS_PER_THREAD);
        let level = self.simd.unwrap_or(Level::baseline());
        let input = &Rebuild { positions, footprints, level, workers };
        let extents = self.survey.run(input, self.sizing.small());
        self.layers.lay_out(extents.by_layer(), self.sizing);
        self.sorter.count(input, self.survey.layer_of(), &self.layers);
        if self.layers.refine_crowded(self.sizing) {
            self.sorter.count(input, self.survey.layer_of(), &self.layers);
        }
        self.sorter.scatter(input, &self.layers, &mut self.columns);
    }

    fn fullest(&self) -> Option<layout::CellLayout> {
        let fullest = self.layers.of(GroupMask::MAX).min_by_key(|layer| Reverse(layer.extent.rows));
        fullest.map(|layer| layer.layout)
    }

    pub fn cell_size(&self) -> Option<f32> {
        self.fullest().map(|layout| layout.cell_size).or(self.sizing.cell_size)
    }

    pub fn cells(&self) -> Option<[Vec2; 2]> {
        self.fullest().map(|layout| layout.first_cell())
    }

    pub fn overlapping(&self, circle: Circle, groups: GroupMask, found: &mut Found) -> u32 {
        query::find(&self.layers, groups, &self.columns, self.simd, circle, found)
    }

    pub fn swept(&self, sweep: Sweep, groups: GroupMask, found: &mut Found) -> u32 {
        query::find(&self.layers, groups, &self.columns, self.simd, sweep, found)
    }

    pub fn find_each(
        &self,
        Batch { circles, sweeps, answers, stretches }: &mut Batch,
        found: &mut Found,
    ) {
        let grid = (&self.layers, &self.columns, self.simd);
        batch::find_each(grid, circles, stretches, found, &mut answers[0]);
        batch::find_each(grid, sweeps, stretches, found, &mut answers[1]);
    }

    pub fn rows(&self) -> impl Iterator<Item = (u32, Vec2)> {
        let GridRows { x, y, row, .. } = &self.columns;
        let centers = x.iter().zip(y).map(|(&x, &y)| Vec2::new(x, y));
        row[..row.len().saturating_sub(MAX_LANES)].iter().copied().zip(centers)
    }

    pub fn nearest(&self, groups: GroupMask, search: &mut Nearest) {
        neighbors::search(&self.layers, groups, &self.columns, self.simd, search);
    }
}
