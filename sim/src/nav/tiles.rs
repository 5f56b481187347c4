//! A value for each cell, which takes time and memory only where a search has been.

use glam::IVec2;

use super::walls::Walls;

const SHIFT: i32 = 4;
const SIDE: i32 = 1 << SHIFT;
const AREA: usize = (SIDE * SIDE) as usize;

/// A cell that was never written holds the default.
#[derive(Clone, Debug, Default)]
pub(super) struct Tiles<T> {
    across: i32,
    /// For each square of the map, its tile. Tile 0 is never written.
    directory: Vec<u32>,
    tiles: Vec<[T; AREA]>,
    /// The squares that have a tile of their own.
    written: Vec<u32>,
}

impl<T: Copy + Default> Tiles<T> {
    /// Forgets every value, and covers the grid of `walls` with its border.
    pub fn reset(&mut self, walls: &Walls) {
        self.written.drain(..).for_each(|square| self.directory[square as usize] = 0);
        let squares: IVec2 = (walls.size() + 2 + (SIDE - 1)) >> SHIFT;
        self.across = squares.x;
        if self.directory.len() < squares.element_product() as usize {
            self.directory = vec![0; squares.element_product() as usize];
        }
        self.tiles.resize(1, [T::default(); AREA]);
    }

    #[inline]
    pub fn get(&self, at: IVec2) -> T {
        let (square, offset) = self.locate(at);
        self.tiles[self.directory[square] as usize][offset]
    }

    #[inline]
    pub fn get_mut(&mut self, at: IVec2) -> &mut T {
        let (square, offset) = self.locate(at);
        if self.directory[square] == 0 {
            self.add_tile(square);
        }
        &mut self.tiles[self.directory[square] as usize][offset]
    }

    /// The memory in use, in values. An entry of the directory counts as one.
    pub fn footprint(&self) -> usize {
        self.tiles.len() * AREA + self.directory.len()
    }

    #[cold]
    fn add_tile(&mut self, square: usize) {
        self.directory[square] = self.tiles.len() as u32;
        self.tiles.push([T::default(); AREA]);
        self.written.push(square as u32);
    }

    #[inline]
    fn locate(&self, at: IVec2) -> (usize, usize) {
        let (square, within): (IVec2, IVec2) = ((at + 1) >> SHIFT, (at + 1) & (SIDE - 1));
        ((square.y * self.across + square.x) as usize, (within.y * SIDE + within.x) as usize)
    }
}
