//! What goes into an index, and what comes out.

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

/// Where one query of a batch left its rows.
#[derive(Clone, Copy, Debug)]
pub struct Answer {
    pub tag: u32,
    pub first: u32,
    pub count: u32,
    /// How many rows the index tested.
    pub tested: u32,
}

/// The rows that queries found. Reuse it, and queries allocate nothing.
#[derive(Default)]
pub struct Found {
    /// Longer than `len`, so that a whole vector can be stored and only its hits kept.
    buffer: Vec<u32>,
    len: usize,
}

impl Found {
    /// Each query's rows once, in no particular order.
    #[inline]
    pub fn rows(&self) -> &[u32] {
        &self.buffer[..self.len]
    }

    #[inline(always)]
    pub fn slice(&mut self, first: u32, count: u32) -> &mut [u32] {
        &mut self.buffer[first as usize..][..count as usize]
    }

    #[inline]
    pub fn clear(&mut self) {
        self.len = 0;
    }

    #[inline(always)]
    pub fn end(&self) -> usize {
        self.len
    }

    #[inline(always)]
    pub fn end_at(&mut self, end: usize) {
        self.len = end;
    }

    /// Gives back the memory that a search of a pile took.
    pub fn trim(&mut self) {
        if self.buffer.len() > 2 * self.len + (1 << 18) {
            self.buffer = self.rows().to_vec();
        }
    }

    /// Room for `count` rows from `first` on; `end_at` says how many of them count.
    #[inline(always)]
    pub fn room_at(&mut self, first: usize, count: usize) -> &mut [u32] {
        if self.buffer.len() < first + count {
            self.grow(first + count);
        }
        &mut self.buffer[first..first + count]
    }

    #[inline]
    pub fn extend(&mut self, rows: &[u32]) {
        self.room_at(self.len, rows.len()).copy_from_slice(rows);
        self.len += rows.len();
    }

    #[inline]
    pub fn push_if(&mut self, row: u32, wanted: bool) {
        self.room_at(self.len, 1)[0] = row;
        self.len += usize::from(wanted);
    }

    pub(super) fn drop_repeats(&mut self, answer: &mut Answer) {
        let (rows, mut kept) = (self.slice(answer.first, answer.count), 0);
        rows.sort_unstable();
        for at in 0..rows.len() {
            let is_new = kept == 0 || rows[kept - 1] != rows[at];
            rows[kept] = rows[at];
            kept += usize::from(is_new);
        }
        answer.count = kept as u32;
    }

    #[cold]
    fn grow(&mut self, least: usize) {
        self.buffer.resize(least + least / 2, 0);
    }
}
