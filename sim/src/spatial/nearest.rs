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

pub(super) struct Nearest<'a, F> {
    pub point: Vec2,
    /// The squared distance beyond which no row can get in. It shrinks as rows are offered.
    pub limit: f32,
    /// At least 1.
    pub k: usize,
    pub id_of: F,
    /// Sorted by squared distance, then id.
    pub best: &'a mut Vec<Neighbor>,
}

impl<F: Fn(u32) -> Option<u32>> Nearest<'_, F> {
    /// A row must be offered at most once.
    #[inline]
    pub fn offer(&mut self, row: u32, position: Vec2) {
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
