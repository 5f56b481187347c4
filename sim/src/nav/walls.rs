//! Where the walls are, in the form that searches and movement read.

use glam::IVec2;

use super::grid::Cell;

/// The steps to the four cells that share a side.
pub(super) const SIDES: [IVec2; 4] = [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y];

/// The walls of a grid inside a border of wall, so that an open cell's neighbors always exist.
#[derive(Clone, Debug)]
pub(super) struct Walls {
    stride: i32,
    /// King's moves from each cell to the nearest wall, up to 255. A wall has 0.
    clearance: Vec<u8>,
}

impl Walls {
    pub fn new(width: u32, height: u32, open: impl Iterator<Item = Cell>) -> Walls {
        Self::with_border(0, width, height, open)
    }

    /// With a `border` of 255, only the grid's own cells count as walls. That is for distances alone.
    pub fn with_border(
        border: u8,
        width: u32,
        height: u32,
        open: impl Iterator<Item = Cell>,
    ) -> Walls {
        let clearance = vec![border; (width as usize + 2) * (height as usize + 2)];
        let mut walls = Walls { stride: width as i32 + 2, clearance };
        let rows: Vec<_> = (0..height as i32).map(|y| walls.index(IVec2::new(0, y))).collect();
        let cells = || rows.iter().flat_map(|&first| first..first + width as usize);
        rows.iter().for_each(|&first| walls.clearance[first..][..width as usize].fill(0));
        for cell in open {
            let index = walls.index(coordinates(cell));
            walls.clearance[index] = u8::MAX;
        }
        walls.sweep(cells(), -1);
        walls.sweep(cells().rev(), 1);
        walls
    }

    /// Half of a distance transform: each cell learns from the four neighbors already visited.
    fn sweep(&mut self, order: impl Iterator<Item = usize>, behind: isize) {
        let stride = self.stride as isize;
        let visited = [1, stride - 1, stride, stride + 1].map(|offset| offset * behind);
        order.for_each(|index| {
            if self.clearance[index] > 0 {
                let via = |offset| self.clearance[index.wrapping_add_signed(offset)];
                let nearest = visited.into_iter().map(via).fold(u8::MAX, u8::min);
                self.clearance[index] = self.clearance[index].min(nearest.saturating_add(1));
            }
        });
    }

    /// The columns and rows of the grid.
    pub fn size(&self) -> IVec2 {
        IVec2::new(self.stride, self.slots() as i32 / self.stride) - 2
    }

    /// The length of a table that [`Walls::index`] indexes.
    pub fn slots(&self) -> usize {
        self.clearance.len()
    }

    /// `at` must lie in the grid or its border.
    #[inline]
    pub fn index(&self, at: IVec2) -> usize {
        ((at.y + 1) * self.stride + at.x + 1) as usize
    }

    pub fn at(&self, index: usize) -> IVec2 {
        IVec2::new(index as i32 % self.stride - 1, index as i32 / self.stride - 1)
    }

    #[inline]
    pub fn clearance(&self, at: IVec2) -> u8 {
        self.clearance[self.index(at)]
    }

    #[inline]
    pub fn is_open(&self, at: IVec2) -> bool {
        self.clearance(at) > 0
    }

    /// Whether a path may take one of the eight steps from an open cell: it cuts no corner.
    #[inline]
    pub fn allows(&self, at: IVec2, step: IVec2) -> bool {
        self.is_open(at + step)
            && self.is_open(at + step.with_x(0))
            && self.is_open(at + step.with_y(0))
    }

    /// The open cells that touch a wall, if only at a corner, in reading order.
    pub fn shore(&self) -> impl Iterator<Item = IVec2> {
        let indexes = self.clearance.iter().enumerate().filter(|(_, clearance)| **clearance == 1);
        indexes.map(|(index, _)| self.at(index))
    }

    /// Numbers the connected regions from 1 in reading order; walls get 0. A diagonal step needs
    /// both side cells open, so it joins nothing that sides do not.
    pub fn label_regions(&self) -> Vec<u32> {
        let mut labels = vec![0; self.slots()];
        let mut count = 0;
        let mut pending = std::collections::VecDeque::new();
        for seed in 0..self.slots() {
            if self.clearance[seed] == 0 || labels[seed] != 0 {
                continue;
            }
            count += 1;
            labels[seed] = count;
            pending.push_back(self.at(seed));
            while let Some(at) = pending.pop_front() {
                for next in SIDES.map(|side| at + side) {
                    if self.is_open(next) && labels[self.index(next)] == 0 {
                        labels[self.index(next)] = count;
                        pending.push_back(next);
                    }
                }
            }
        }
        labels
    }
}

/// A cell of the grid as signed coordinates, to which steps can be added.
#[inline]
pub(super) fn coordinates(cell: Cell) -> IVec2 {
    IVec2::new(cell.x as i32, cell.y as i32)
}

/// The inverse of [`coordinates`]. Negative coordinates give a cell outside every grid.
#[inline]
pub(super) fn cell_of(at: IVec2) -> Cell {
    Cell { x: at.x as u32, y: at.y as u32 }
}
