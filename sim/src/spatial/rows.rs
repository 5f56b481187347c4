//! What goes into an index, and what comes out.

use std::ops::Range;

pub(super) use crate::base::scan::set_bits;

/// How many groups an index keeps apart.
pub const GROUPS: u8 = 8;

/// A set of groups: bit `g` stands for group `g`.
pub type GroupMask = u8;

/// A row's bounding circle, apart from its position.
#[derive(Clone, Copy, Debug)]
pub struct Footprint {
    pub radius: f32,
    /// Below [`GROUPS`].
    pub group: u8,
}

/// The rows that a query found, after any that are held from earlier ones. Reuse it, and queries
/// allocate nothing.
#[derive(Default)]
pub struct Found {
    /// Longer than `len`, so that a whole vector can be stored and only its hits kept.
    buffer: Vec<u32>,
    held: usize,
    len: usize,
}

impl Found {
    /// Those of the last query: each row once, in no particular order.
    #[inline]
    pub fn rows(&self) -> &[u32] {
        &self.buffer[self.held..self.len]
    }

    #[inline]
    pub fn rows_mut(&mut self) -> &mut [u32] {
        &mut self.buffer[self.held..self.len]
    }

    #[inline]
    pub fn truncate(&mut self, count: usize) {
        self.len = self.len.min(self.held + count);
    }

    /// `stays` is given each of [`Self::rows`] after its place.
    #[inline(always)]
    pub fn retain(&mut self, mut stays: impl FnMut(usize, u32) -> bool) {
        let (rows, mut kept) = (self.rows_mut(), 0);
        for at in 0..rows.len() {
            let row = rows[at];
            rows[kept] = row;
            kept += usize::from(stays(at, row));
        }
        self.truncate(kept);
    }

    /// Keeps [`Self::rows`] from the next query, and says where they lie in [`Self::held`].
    #[inline]
    pub fn hold(&mut self) -> Range<usize> {
        std::mem::replace(&mut self.held, self.len)..self.len
    }

    pub fn held(&self) -> &[u32] {
        &self.buffer[..self.held]
    }

    pub fn release(&mut self) {
        (self.held, self.len) = (0, 0);
    }

    /// Drops the rows that are not held.
    #[inline]
    pub fn clear(&mut self) {
        self.len = self.held;
    }

    /// Room for `count` more rows; `keep` says how many of them count.
    #[inline(always)]
    pub(super) fn spare(&mut self, count: usize) -> &mut [u32] {
        if self.buffer.len() < self.len + count {
            self.grow(count);
        }
        &mut self.buffer[self.len..self.len + count]
    }

    #[inline(always)]
    pub(super) fn keep(&mut self, count: usize) {
        self.len += count;
    }

    #[inline]
    pub fn push_if(&mut self, row: u32, wanted: bool) {
        self.spare(1)[0] = row;
        self.keep(wanted.into());
    }

    pub(super) fn drop_repeats(&mut self) {
        let (first, end) = (self.held, self.len);
        self.buffer[first..end].sort_unstable();
        self.clear();
        for at in first..end {
            let row = self.buffer[at];
            self.push_if(row, self.rows().last() != Some(&row));
        }
    }

    #[cold]
    fn grow(&mut self, count: usize) {
        self.buffer.resize((self.len + count) * 2, 0);
    }
}
