//! Columns for components that most units never use.
//!
//! Such a column is kept in pages of a few rows. A page is absent until one of its rows is written,
//! and until then those rows read as blank. So a rule costs memory only where it is used, and nobody
//! has to say beforehand that it will be.

use crate::base::prefetch::fetch;
use std::ops::{Deref, DerefMut, Index, IndexMut};

/// The rows of a page. A block of rows is a whole number of pages.
pub const PAGE: usize = 8;

/// A component of a sparse column.
pub trait Blank: Clone + Send + Sync + 'static {
    const BLANK: &'static Self;
}

pub struct Page<T>(Option<Box<[T; PAGE]>>);

impl<T: Blank> Page<T> {
    pub const ABSENT: Self = Self(None);

    #[inline(always)]
    fn get(&self, row: usize) -> &T {
        self.0.as_ref().map_or(T::BLANK, |rows| &rows[row % PAGE])
    }

    #[inline(always)]
    fn get_mut(&mut self, row: usize) -> &mut T {
        #[cold]
        fn blank_rows<T: Blank>() -> Box<[T; PAGE]> {
            Box::new(std::array::from_fn(|_| T::BLANK.clone()))
        }
        &mut self.0.get_or_insert_with(blank_rows)[row % PAGE]
    }
}

impl<T: Clone> Clone for Page<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }

    fn clone_from(&mut self, source: &Self) {
        self.0.clone_from(&source.0);
    }
}

pub struct Sparse<'a, T>(pub(super) &'a [Page<T>]);

impl<T> Clone for Sparse<'_, T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Sparse<'_, T> {}

impl<'a, T: Blank> Sparse<'a, T> {
    #[inline(always)]
    pub fn get(self, row: usize) -> &'a T {
        self.0[row / PAGE].get(row)
    }

    /// Asks the CPU for a row, which need not exist.
    #[inline(always)]
    pub fn fetch(self, row: usize) {
        self.0.get(row / PAGE).inspect(|page| fetch(std::slice::from_ref(page.get(row)), 0));
    }
}

impl<T: Blank> Index<usize> for Sparse<'_, T> {
    type Output = T;

    #[inline(always)]
    fn index(&self, row: usize) -> &T {
        self.get(row)
    }
}

pub struct SparseMut<'a, T>(pub(super) &'a mut [Page<T>]);

impl<T: Blank> SparseMut<'_, T> {
    #[inline(always)]
    pub fn shared(&self) -> Sparse<'_, T> {
        Sparse(self.0)
    }

    /// A row whose page is made only if it is written to.
    #[inline(always)]
    pub fn slot(&mut self, row: usize) -> Slot<'_, T> {
        Slot { page: &mut self.0[row / PAGE], row }
    }

    #[inline]
    pub fn swap(&mut self, one: usize, other: usize) {
        if one != other && (self.0[one / PAGE].0.is_some() || self.0[other / PAGE].0.is_some()) {
            let value = std::mem::replace(&mut self[one], T::BLANK.clone());
            self[one] = std::mem::replace(&mut self[other], value);
        }
    }

    /// Moves `last` to `row`, and leaves it blank: a page outlives its rows.
    pub fn fill_gap(&mut self, row: usize, last: usize) {
        if let Some(rows) = &mut self.0[row / PAGE].0 {
            rows[row % PAGE] = T::BLANK.clone();
        }
        if self.0[last / PAGE].0.is_some() {
            self.swap(row, last);
        }
    }
}

impl<T: Blank> Index<usize> for SparseMut<'_, T> {
    type Output = T;

    #[inline(always)]
    fn index(&self, row: usize) -> &T {
        self.shared().get(row)
    }
}

impl<T: Blank> IndexMut<usize> for SparseMut<'_, T> {
    #[inline(always)]
    fn index_mut(&mut self, row: usize) -> &mut T {
        self.0[row / PAGE].get_mut(row)
    }
}

pub struct Slot<'a, T> {
    page: &'a mut Page<T>,
    row: usize,
}

impl<T: Blank> Deref for Slot<'_, T> {
    type Target = T;

    #[inline(always)]
    fn deref(&self) -> &T {
        self.page.get(self.row)
    }
}

impl<T: Blank> DerefMut for Slot<'_, T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut T {
        self.page.get_mut(self.row)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    impl Blank for u8 {
        const BLANK: &'static Self = &7;
    }

    #[test]
    fn it_behaves_as_a_dense_column_and_makes_only_the_pages_written_to() {
        let mut pages = [Page::ABSENT; 4];
        let (mut sparse, mut dense) = (SparseMut(&mut pages), [7u8; 4 * PAGE]);
        assert_eq!(*sparse.slot(30), 7);
        (sparse[1], dense[1], *sparse.slot(2), dense[2]) = (1, 1, 2, 2);
        for (one, other) in [(1, 2), (2, 9), (9, 9), (20, 30)] {
            sparse.swap(one, other);
            dense.swap(one, other);
        }
        assert_eq!(std::array::from_fn(|row| sparse[row]), dense);
        assert_eq!(pages.map(|page| page.0.is_some()), [true, true, false, false]);
    }
}
