//! The peers that index points: kiddo and flat_spatial.
//!
//! A query must be widened by the largest radius. So that a few large units don't slow every
//! query, these peers get a second index for them, where there are any.

use flat_spatial::grid::GridHandle;
use fracas_bench::crowds::{Crowd, QUERY_RADIUS};
use fracas_sim::internals::spatial::Circle;
use glam::Vec2;
use kiddo::{Eytzinger, KdTree, SquaredEuclidean, VecOfArenas};

use crate::contender::{Contender, Entrant, SLACK, touches};

pub fn entrants(crowd: &Crowd) -> Vec<Entrant> {
    let mut entrants = vec![kiddo::<32>(crowd), kiddo::<128>(crowd), kiddo::<512>(crowd)];
    entrants.extend([8, 12, 16, 32, 256, 512, 1024].map(|cell_size| {
        let contender = BySize::new(crowd, |max_radius| {
            let grid = flat_spatial::Grid::new(cell_size.max(2 * max_radius as i32));
            Flat { grid, handles: Vec::new() }
        });
        Entrant::new("flat_spatial", format!("moved in place, cells of {cell_size}"), contender)
    }));
    entrants
}

trait PointIndex {
    fn update(&mut self, crowd: &Crowd, rows: &[u32]);

    /// Visits at least the rows within `reach`, with their positions.
    fn near(&self, crowd: &Crowd, center: Vec2, reach: f32, visit: impl FnMut(u32, Vec2));
}

struct SizeClass<I> {
    rows: Vec<u32>,
    min_radius: f32,
    max_radius: f32,
    index: I,
}

struct BySize<I>(Vec<SizeClass<I>>);

impl<I> BySize<I> {
    fn new(crowd: &Crowd, index_for: impl Fn(f32) -> I) -> Self {
        let radius = |row: &u32| crowd.footprints[*row as usize].radius;
        let (small, large): (Vec<_>, Vec<_>) =
            (0..crowd.positions.len() as u32).partition(|row| radius(row) <= QUERY_RADIUS);
        let classes = [small, large].into_iter().filter(|rows| !rows.is_empty()).map(|rows| {
            let min_radius = rows.iter().map(radius).fold(f32::INFINITY, f32::min);
            let max_radius = rows.iter().map(radius).fold(0.0, f32::max);
            SizeClass { rows, min_radius, max_radius, index: index_for(max_radius) }
        });
        BySize(classes.collect())
    }
}

impl<I: PointIndex> Contender for BySize<I> {
    fn update(&mut self, crowd: &Crowd) {
        self.0.iter_mut().for_each(|class| class.index.update(crowd, &class.rows));
    }

    fn query(&mut self, crowd: &Crowd, circle: Circle, rows: &mut Vec<u32>) {
        for SizeClass { min_radius, max_radius, index, .. } in &self.0 {
            index.near(crowd, circle.center, circle.radius + max_radius + SLACK, |row, center| {
                // The row's own radius is fetched only where it can matter.
                if touches(circle, center, *max_radius)
                    && (min_radius == max_radius
                        || touches(circle, center, crowd.footprints[row as usize].radius))
                {
                    rows.push(row);
                }
            });
        }
    }
}

struct Flat {
    grid: flat_spatial::Grid<u32, [f32; 2]>,
    handles: Vec<GridHandle>,
}

impl PointIndex for Flat {
    fn update(&mut self, crowd: &Crowd, rows: &[u32]) {
        let position = |row: u32| crowd.positions[row as usize].into();
        if self.handles.is_empty() {
            self.handles.extend(rows.iter().map(|&row| self.grid.insert(position(row), row)));
        }
        for (&handle, &row) in self.handles.iter().zip(rows) {
            self.grid.set_position(handle, position(row));
        }
        self.grid.maintain();
    }

    fn near(&self, _: &Crowd, center: Vec2, reach: f32, mut visit: impl FnMut(u32, Vec2)) {
        let (lower, upper) = ((center - reach).into(), (center + reach).into());
        self.grid.query_visitor(lower, upper, |(handle, position)| {
            if center.distance_squared(position.into()) <= reach * reach
                && let Some((_, &row)) = self.grid.get(handle)
            {
                visit(row, position.into());
            }
        });
    }
}

type Kd<const LEAF: usize> = KdTree<f32, u32, Eytzinger, VecOfArenas<f32, u32, 2, LEAF>, 2, LEAF>;

#[derive(Default)]
struct Kiddo<const LEAF: usize> {
    tree: Option<Kd<LEAF>>,
    entries: Vec<(u32, [f32; 2])>,
}

fn kiddo<const LEAF: usize>(crowd: &Crowd) -> Entrant {
    let contender = BySize::new(crowd, |_| Kiddo::<LEAF>::default());
    Entrant::new("kiddo", format!("immutable tree, leaves of {LEAF}"), contender)
}

impl<const LEAF: usize> PointIndex for Kiddo<LEAF> {
    fn update(&mut self, crowd: &Crowd, rows: &[u32]) {
        self.entries.clear();
        self.entries.extend(rows.iter().map(|&row| (row, crowd.positions[row as usize].into())));
        self.tree = Some(Kd::new_from_entries(&self.entries).expect("finite points make a tree"));
    }

    fn near(&self, crowd: &Crowd, center: Vec2, reach: f32, mut visit: impl FnMut(u32, Vec2)) {
        let Some(tree) = &self.tree else { return };
        tree.query(&center.into())
            .within::<SquaredEuclidean<f32>>(reach * reach)
            .unsorted()
            .visit(|found| visit(found.item, crowd.positions[found.item as usize]));
    }
}
