//! How far each flow field that is kept has been searched.
//!
//! No outcome depends on it, so it is not hashed. It is stored with the counts of work, since a
//! restored run must count the same cells as one that still has its fields.

use crate::nav::{Cell, FloorId};

#[derive(Clone, Copy, Debug, Default)]
pub struct FieldExtent {
    pub floor: u32,
    pub goal: [u32; 2],
    pub searched: u32,
    /// Its memory, in cells.
    pub footprint: u32,
}

impl FieldExtent {
    pub fn key(&self) -> (FloorId, Cell) {
        (FloorId(self.floor), Cell { x: self.goal[0], y: self.goal[1] })
    }
}
