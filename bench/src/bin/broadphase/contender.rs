//! What a contender must do, and how Fracas does it.

use fracas_bench::crowds::{Crowd, QUERY_RADIUS};
use fracas_sim::internals::spatial::{Circle, Found, GroupMask, Index, IndexConfig, IndexKind};
use fracas_sim::internals::workers::Workers;
use glam::Vec2;

/// The rows that each query found.
#[derive(Default, PartialEq)]
pub struct Pairs {
    rows: Vec<u32>,
    ends: Vec<usize>,
}

impl Pairs {
    pub fn len(&self) -> usize {
        self.rows.len()
    }

    pub fn sort(&mut self) {
        let mut start = 0;
        for &end in &self.ends {
            self.rows[start..end].sort_unstable();
            start = end;
        }
    }
}

pub trait Contender {
    /// Brings the index up to date. The rows and their radii are the same on every call.
    fn update(&mut self, crowd: &Crowd);

    /// Appends the rows that touch the circle.
    fn query(&mut self, crowd: &Crowd, circle: Circle, rows: &mut Vec<u32>);

    fn query_all(&mut self, crowd: &Crowd, queries: &[(Circle, u8)], pairs: &mut Pairs) {
        pairs.rows.clear();
        pairs.ends.clear();
        for &(circle, _) in queries {
            self.query(crowd, circle, &mut pairs.rows);
            pairs.ends.push(pairs.rows.len());
        }
    }
}

/// A library at one setting.
pub struct Entrant {
    pub library: &'static str,
    pub setting: String,
    pub contender: Box<dyn Contender>,
}

impl Entrant {
    pub fn new(
        library: &'static str,
        setting: String,
        contender: impl Contender + 'static,
    ) -> Self {
        Entrant { library, setting, contender: Box::new(contender) }
    }
}

/// Widens a peer's search, so that its own rounding loses no pair.
pub const SLACK: f32 = 0.01;

/// The exact test that follows a peer's search.
#[inline]
pub fn touches(circle: Circle, center: Vec2, radius: f32) -> bool {
    circle.center.distance_squared(center) <= (circle.radius + radius) * (circle.radius + radius)
}

struct Ours {
    index: Index,
    found: Found,
}

impl Contender for Ours {
    fn update(&mut self, crowd: &Crowd) {
        self.index.rebuild(&crowd.positions, &crowd.footprints, Workers::SERIAL);
    }

    fn query(&mut self, _: &Crowd, circle: Circle, rows: &mut Vec<u32>) {
        self.index.overlapping(circle, GroupMask::MAX, &mut self.found);
        rows.extend_from_slice(self.found.rows());
    }
}

pub fn ours() -> Entrant {
    let kind = IndexKind::Auto;
    let config =
        IndexConfig { kind, cell_size: None, simd: true, typical_query_radius: QUERY_RADIUS };
    Entrant::new(
        "fracas",
        kind.to_string(),
        Ours { index: Index::new(config), found: Found::default() },
    )
}
