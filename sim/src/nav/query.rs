//! Moving AI `.scen` files: path queries with their optimal lengths.

use super::error::MapError;
use super::grid::{Cell, Grid, filled_lines};

const COLUMNS: &str =
    "9 columns (bucket, map, width, height, start x, start y, goal x, goal y, length)";

/// One query of a Moving AI `.scen` file.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Query {
    /// Its line in the parsed text, from 1.
    pub line: usize,
    /// The width and the height of the map that it is for. A map of another size is scaled to it.
    pub map_size: [u32; 2],
    /// The start.
    pub from: Cell,
    /// The goal.
    pub to: Cell,
    /// The shortest length that the file states. Files round it, so compare within 0.01.
    pub optimal: f64,
}

/// Reads the queries of a Moving AI `.scen` file of `version 1` or `version 1.0`.
/// Tabs or spaces part the columns. The map's name is ignored, since it is often a stale path.
///
/// # Errors
/// If a line is malformed, gives another size than the first, or names a cell outside that size.
pub fn parse_queries(text: &str) -> Result<Vec<Query>, MapError> {
    let mut lines = filled_lines(text);
    let (line, header) = lines.next().unwrap_or((1, ""));
    let lowered = header.to_ascii_lowercase();
    if !matches!(*lowered.split_whitespace().collect::<Vec<_>>(), ["version", "1" | "1.0"]) {
        return Err(MapError::expected(line, "`version 1`", header));
    }
    let queries = lines.map(|(line, content)| parse_query(line, content));
    let queries = queries.collect::<Result<Vec<_>, _>>()?;
    if let Some(odd) = queries.iter().find(|query| query.map_size != queries[0].map_size) {
        let size = |Query { map_size: [width, height], .. }: Query| format!("{width}x{height}");
        let (own, first) = (size(*odd), size(queries[0]));
        let message = format!("the query is for a {own} map, but the first is for {first}");
        return Err(MapError::new(odd.line, message));
    }
    Ok(queries)
}

fn parse_query(line: usize, content: &str) -> Result<Query, MapError> {
    let columns: Vec<_> = content.split_whitespace().collect();
    // Counting from both ends lets the map's name hold spaces.
    let [bucket, _, .., width, height, from_x, from_y, to_x, to_y, length] = columns[..] else {
        return Err(MapError::new(line, format!("expected {COLUMNS}, found {}", columns.len())));
    };
    let whole = |name: &str, word: &str| {
        let wanted = |_| MapError::expected(line, &format!("a whole number for the {name}"), word);
        word.parse::<u32>().map_err(wanted)
    };
    whole("bucket", bucket)?;
    let (width, height) = (whole("width", width)?, whole("height", height)?);
    if ![width, height].iter().all(|side| (1..=Grid::MAX_SIDE).contains(side)) {
        let wanted = format!("a map of 1 to {} cells a side", Grid::MAX_SIDE);
        return Err(MapError::expected(line, &wanted, &format!("{width}x{height}")));
    }
    let cell = |name: &str, x, y| {
        let cell = Cell { x: whole(name, x)?, y: whole(name, y)? };
        (cell.x < width && cell.y < height).then_some(cell).ok_or_else(|| {
            let message = format!("the {name} ({x}, {y}) lies outside the {width}x{height} map");
            MapError::new(line, message)
        })
    };
    let (from, to) = (cell("start", from_x, from_y)?, cell("goal", to_x, to_y)?);
    let optimal = length.parse().ok().filter(|length| (0.0..f64::INFINITY).contains(length));
    let optimal =
        optimal.ok_or_else(|| MapError::expected(line, "a length of 0 or more", length))?;
    Ok(Query { line, map_size: [width, height], from, to, optimal })
}
