//! Keeps the k nearest of the rows that an index offers.

use glam::Vec2;

/// A row near a point.
#[derive(Clone, Copy, Debug)]
pub struct Neighbor {
    pub row: u32,
    pub id: u32,
    pub position: Vec2,
    pub distance_squared: f32,
}

/// A search for the k nearest centers, in the order of squared distance and then id.
pub struct Nearest<'a> {
    pub(super) point: Vec2,
    /// The squared distance beyond which no row can get in. It shrinks as rows are offered.
    pub(super) limit: f32,
    pub(super) k: usize,
    id_of: &'a dyn Fn(u32) -> Option<u32>,
    best: &'a mut Vec<Neighbor>,
}

impl<'a> Nearest<'a> {
    /// Replaces `best` by the `k` nearest within a squared distance, among the rows to which `id_of`
    /// gives an id. That is asked once about each row that is as near as the last of them, and may
    /// be asked about others.
    pub fn new(
        point: Vec2,
        limit: f32,
        k: usize,
        id_of: &'a dyn Fn(u32) -> Option<u32>,
        best: &'a mut Vec<Neighbor>,
    ) -> Self {
        best.clear();
        Self { point, limit: if k == 0 { f32::NEG_INFINITY } else { limit }, k, id_of, best }
    }

    /// A row must be offered at most once.
    #[inline]
    pub(super) fn offer(&mut self, row: u32, position: Vec2) {
        let distance_squared = self.point.distance_squared(position);
        if distance_squared <= self.limit
            && let Some(id) = (self.id_of)(row)
        {
            self.insert(Neighbor { row, id, position, distance_squared });
        }
    }

    #[inline]
    fn insert(&mut self, new: Neighbor) {
        // Floats that aren't negative sort as their bits do.
        let key = |it: &Neighbor| u64::from(it.distance_squared.to_bits()) << 32 | u64::from(it.id);
        let mut place = self.best.len();
        self.best.push(new);
        while place > 0 && key(&new) < key(&self.best[place - 1]) {
            self.best[place] = self.best[place - 1];
            place -= 1;
        }
        self.best[place] = new;
        self.best.truncate(self.k);
        if let Some(last) = self.best.get(self.k - 1) {
            self.limit = last.distance_squared;
        }
    }
}
