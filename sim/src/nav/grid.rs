//! A map's text, read into rows of symbols.

use super::error::MapError;

/// One square of a grid. The top left cell is (0, 0).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Cell {
    /// The column, from the left.
    pub x: u32,
    /// The row, from the top.
    pub y: u32,
}

/// A rectangle of at least one cell, each a printable ASCII symbol.
///
/// A [`Map`](super::Map) gives the symbols their meaning. Grids are equal if their cells are,
/// whatever text they came from.
#[derive(Clone, Debug)]
pub struct Grid {
    width: u32,
    symbols: Vec<u8>,
    row_lines: Vec<usize>,
}

impl PartialEq for Grid {
    fn eq(&self, other: &Self) -> bool {
        self.width == other.width && self.symbols == other.symbols
    }
}

impl Grid {
    /// The most rows, and the most columns, that a grid may have.
    pub const MAX_SIDE: u32 = 8192;

    /// Reads a Moving AI `.map` file: `type octile`, `height` and `width` in any order and case,
    /// then `map`, then the rows. Blank lines and trailing spaces are ignored.
    ///
    /// # Errors
    /// If the header is incomplete, a side exceeds [`Grid::MAX_SIDE`], or the rows do not have the
    /// size that the header gives.
    pub fn parse_moving_ai(text: &str) -> Result<Grid, MapError> {
        let last_line = filled_lines(text).last().map_or(1, |(line, _)| line);
        let mut lines = filled_lines(text);
        let (width, height) = parse_header(&mut lines, last_line)?;
        let mut grid = Grid::without_rows(width);
        for (line, row) in lines {
            if grid.height() == height {
                let message = format!("the height is {height}, but there are more rows");
                return Err(MapError::new(line, message));
            }
            grid.push_row(line, row)?;
        }
        if grid.height() < height {
            let message =
                format!("the height is {height}, but the rows end after {}", grid.height());
            return Err(MapError::new(last_line, message));
        }
        Ok(grid)
    }

    /// Reads bare rows of symbols. Common indentation, trailing spaces and blank lines before the
    /// first row and after the last are dropped.
    ///
    /// # Errors
    /// If there are no rows, they differ in length, or a side exceeds [`Grid::MAX_SIDE`].
    pub fn parse_ascii(text: &str) -> Result<Grid, MapError> {
        let indent_of = |row: &str| row.len() - row.trim_start_matches([' ', '\t']).len();
        let indent = filled_lines(text).map(|(_, row)| indent_of(row)).min().unwrap_or(0);
        let Some((first_line, first)) = filled_lines(text).next() else {
            return Err(MapError::new(1, "the map has no rows"));
        };
        let mut grid = Grid::without_rows(checked_side(first_line, first.len() - indent)?);
        for ((line, row), next_line) in filled_lines(text).zip(first_line..) {
            if line != next_line {
                return Err(MapError::new(next_line, "there is a blank line between two rows"));
            }
            checked_side(line, grid.row_lines.len() + 1)?;
            grid.push_row(line, &row[indent..])?;
        }
        Ok(grid)
    }

    /// A grid of another size, in which each cell has the symbol of the cell that `source` gives.
    pub(super) fn resampled(&self, width: u32, height: u32, source: impl Fn(Cell) -> Cell) -> Grid {
        let line_of = |y| self.line_of_row(source(Cell { x: 0, y }).y);
        let mut grid =
            Grid { width, symbols: Vec::new(), row_lines: (0..height).map(line_of).collect() };
        grid.symbols = grid.cells().map(|cell| self.symbol(source(cell))).collect();
        grid
    }

    /// The number of columns.
    pub fn width(&self) -> u32 {
        self.width
    }

    /// The number of rows.
    pub fn height(&self) -> u32 {
        self.row_lines.len() as u32
    }

    /// Whether `cell` lies inside the grid.
    pub fn contains(&self, cell: Cell) -> bool {
        cell.x < self.width && cell.y < self.height()
    }

    /// The symbol of `cell`.
    ///
    /// # Panics
    /// If `cell` lies outside the grid.
    #[inline]
    pub fn symbol(&self, cell: Cell) -> u8 {
        assert!(self.contains(cell), "{cell:?} lies outside the grid");
        self.symbols[(cell.y * self.width + cell.x) as usize]
    }

    /// The symbols of each row, from the top.
    pub(crate) fn rows(&self) -> impl Iterator<Item = &str> {
        let rows = self.symbols.chunks(self.width as usize);
        rows.map(|row| str::from_utf8(row).expect("symbols are ASCII"))
    }

    /// Every cell, row by row.
    pub(super) fn cells(&self) -> impl Iterator<Item = Cell> {
        (0..self.height()).flat_map(|y| (0..self.width).map(move |x| Cell { x, y }))
    }

    pub(super) fn line_of_row(&self, y: u32) -> usize {
        self.row_lines[y as usize]
    }

    fn without_rows(width: u32) -> Grid {
        Grid { width, symbols: Vec::new(), row_lines: Vec::new() }
    }

    fn push_row(&mut self, line: usize, row: &str) -> Result<(), MapError> {
        if let Some((bad, column)) = row.chars().zip(1..).find(|(c, _)| !c.is_ascii_graphic()) {
            let message = format!("{bad:?} in column {column} is not a visible ASCII symbol");
            return Err(MapError::new(line, message));
        }
        if row.len() != self.width as usize {
            let message = format!("this row is {} wide, but the map is {}", row.len(), self.width);
            return Err(MapError::new(line, message));
        }
        self.symbols.extend_from_slice(row.as_bytes());
        self.row_lines.push(line);
        Ok(())
    }
}

/// The lines that are not blank, with their numbers and without trailing spaces.
pub(super) fn filled_lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    (1..).zip(text.lines().map(str::trim_end)).filter(|(_, content)| !content.is_empty())
}

/// Reads up to and including `map`, and returns the width and height.
fn parse_header<'a>(
    lines: impl Iterator<Item = (usize, &'a str)>,
    last_line: usize,
) -> Result<(u32, u32), MapError> {
    let (mut width, mut height) = (None, None);
    for (line, content) in lines {
        let lowered = content.to_ascii_lowercase();
        match *lowered.split_whitespace().collect::<Vec<_>>() {
            ["type", "octile"] => {}
            ["type", ..] => return Err(MapError::expected(line, "`type octile`", content)),
            ["width", value] => set_side(&mut width, line, "width", value)?,
            ["height", value] => set_side(&mut height, line, "height", value)?,
            ["map"] => {
                let missing = |name| MapError::new(line, format!("the header gives no {name}"));
                return Ok((
                    width.ok_or_else(|| missing("width"))?,
                    height.ok_or_else(|| missing("height"))?,
                ));
            }
            _ => {
                let wanted = "`type octile`, `height N`, `width N` or `map`";
                return Err(MapError::expected(line, wanted, content));
            }
        }
    }
    Err(MapError::new(last_line, "the text ends before the line `map`"))
}

fn set_side(side: &mut Option<u32>, line: usize, name: &str, value: &str) -> Result<(), MapError> {
    let Some(cells) = value.parse().ok().filter(|n| (1..=Grid::MAX_SIDE).contains(n)) else {
        let wanted = format!("a {name} from 1 to {}", Grid::MAX_SIDE);
        return Err(MapError::expected(line, &wanted, value));
    };
    match side.replace(cells) {
        Some(_) => Err(MapError::new(line, format!("the {name} is given twice"))),
        None => Ok(()),
    }
}

fn checked_side(line: usize, cells: usize) -> Result<u32, MapError> {
    u32::try_from(cells).ok().filter(|&cells| cells <= Grid::MAX_SIDE).ok_or_else(|| {
        MapError::new(line, format!("a map has at most {} cells a side", Grid::MAX_SIDE))
    })
}
