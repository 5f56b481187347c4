//! The cells of all layers, as one array of numbers.

use std::ops::Range;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

/// Atomic only so that threads can write their own scattered parts of one table without `unsafe`.
/// No two threads touch an entry in the same step, and relaxed accesses are plain moves.
#[derive(Default)]
pub struct CellEntry(AtomicU32);

impl CellEntry {
    #[inline(always)]
    pub fn get(&self) -> u32 {
        self.0.load(Relaxed)
    }

    #[inline(always)]
    pub fn set(&self, value: u32) {
        self.0.store(value, Relaxed);
    }

    /// Adds one, and returns the value before.
    #[inline(always)]
    pub fn bump(&self) -> u32 {
        let before = self.get();
        self.set(before + 1);
        before
    }
}

/// For each strip, where in the columns it starts and then where each of its cells ends. Halfway
/// through a rebuild it holds the cells' counts instead.
#[derive(Default)]
pub struct CellTable(Vec<CellEntry>);

impl CellTable {
    pub fn resize(&mut self, len: usize) {
        self.0.resize_with(len, CellEntry::default);
    }

    #[inline(always)]
    pub fn entries(&self) -> &[CellEntry] {
        &self.0
    }

    /// The places in the columns between two entries.
    #[inline(always)]
    pub fn rows(&self, entries: Range<u32>) -> Range<usize> {
        self.0[entries.start as usize].get() as usize..self.0[entries.end as usize].get() as usize
    }

    pub fn part(&self, range: Range<u32>) -> &[CellEntry] {
        &self.0[range.start as usize..range.end as usize]
    }
}
