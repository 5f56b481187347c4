//! The peers that index boxes: rstar and parry2d.

use fracas_bench::crowds::Crowd;
use fracas_sim::internals::spatial::Circle;
use glam::Vec2;
use parry2d::bounding_volume::Aabb;
use parry2d::partitioning::{Bvh, BvhBuildStrategy, BvhWorkspace};
use rstar::{AABB, RStarInsertionStrategy, RTree, RTreeObject, RTreeParams};

use crate::contender::{Contender, Entrant, SLACK, touches};

pub fn entrants() -> Vec<Entrant> {
    let parry = |setting: &str, upkeep| {
        let contender = Parry { upkeep, tree: Bvh::new(), workspace: BvhWorkspace::default() };
        Entrant::new("parry2d", setting.into(), contender)
    };
    vec![
        rstar::<16>(),
        rstar::<32>(),
        rstar::<64>(),
        parry("rebuild", Upkeep::Rebuild),
        parry("refit", Upkeep::Refit { margin: 0.0 }),
        parry("refit, margin 0.5", Upkeep::Refit { margin: 0.5 }),
        parry("refit, margin 2", Upkeep::Refit { margin: 2.0 }),
    ]
}

fn corners(center: Vec2, radius: f32) -> [[f32; 2]; 2] {
    [center - radius, center + radius].map(Vec2::into)
}

struct NodeSize<const N: usize>;

impl<const N: usize> RTreeParams for NodeSize<N> {
    const MIN_SIZE: usize = N / 3;
    const MAX_SIZE: usize = N;
    const REINSERTION_COUNT: usize = N / 4;
    type DefaultInsertionStrategy = RStarInsertionStrategy;
}

struct Body {
    center: Vec2,
    radius: f32,
    row: u32,
}

impl RTreeObject for Body {
    type Envelope = AABB<[f32; 2]>;

    fn envelope(&self) -> Self::Envelope {
        let [lower, upper] = corners(self.center, self.radius);
        AABB::from_bounds(lower, upper)
    }
}

fn rstar<const N: usize>() -> Entrant {
    let tree = RTree::<Body, NodeSize<N>>::new_with_params();
    Entrant::new("rstar", format!("bulk load, nodes of {N}"), tree)
}

impl<const N: usize> Contender for RTree<Body, NodeSize<N>> {
    fn update(&mut self, crowd: &Crowd) {
        let rows = (0..).zip(crowd.positions.iter().zip(&crowd.footprints));
        let bodies = rows.map(|(row, (&center, it))| Body { center, radius: it.radius, row });
        *self = RTree::bulk_load_with_params(bodies.collect());
    }

    fn query(&mut self, _: &Crowd, circle: Circle, rows: &mut Vec<u32>) {
        let [lower, upper] = corners(circle.center, circle.radius + SLACK);
        let _ = self.locate_in_envelope_intersecting_int(AABB::from_bounds(lower, upper), |body| {
            if touches(circle, body.center, body.radius) {
                rows.push(body.row);
            }
            std::ops::ControlFlow::<()>::Continue(())
        });
    }
}

#[derive(Clone, Copy)]
enum Upkeep {
    Rebuild,
    /// Keeps the first tree's shape. A longer run would have to pay for rebalancing too.
    Refit {
        margin: f32,
    },
}

struct Parry {
    upkeep: Upkeep,
    tree: Bvh,
    workspace: BvhWorkspace,
}

fn aabb(center: Vec2, radius: f32) -> Aabb {
    let [lower, upper] = corners(center, radius);
    Aabb::new(lower.into(), upper.into())
}

impl Contender for Parry {
    fn update(&mut self, crowd: &Crowd) {
        let rows = crowd.positions.iter().zip(&crowd.footprints);
        let boxes = rows.map(|(&center, footprint)| aabb(center, footprint.radius));
        match self.upkeep {
            Upkeep::Refit { margin } if !self.tree.is_empty() => {
                for (row, aabb) in (0..).zip(boxes) {
                    self.tree.insert_or_update_partially(aabb, row, margin);
                }
                self.tree.refit(&mut self.workspace);
            }
            _ => self.tree = Bvh::from_iter(BvhBuildStrategy::Binned, boxes.enumerate()),
        }
    }

    fn query(&mut self, crowd: &Crowd, circle: Circle, rows: &mut Vec<u32>) {
        let area = aabb(circle.center, circle.radius + SLACK);
        rows.extend(self.tree.intersect_aabb(&area).filter(|&row| {
            touches(circle, crowd.positions[row as usize], crowd.footprints[row as usize].radius)
        }));
    }
}
