//! Untidy text is read; malformed text gets its line and cause.

use super::*;
use crate::nav::query::parse_queries;
use crate::nav::{MapError, Query};

#[track_caller]
fn assert_fault<T: std::fmt::Debug>(result: Result<T, MapError>, line: usize, cause: &str) {
    let error = result.unwrap_err();
    assert!(error.line == line && error.message.contains(cause), "{error}; wanted {line} {cause}");
}

#[test]
fn untidy_maps_are_read() {
    let moving_ai = "\nWIDTH\t3 \r\nType Octile\n\nheight 2\nMap\n.@T  \n\nG..\n\n";
    let grid = Grid::parse_moving_ai(moving_ai).unwrap();
    assert_eq!((grid.width(), grid.height(), grid.symbol(cell(2, 0))), (3, 2, b'T'));
    assert_eq!(grid, Grid::parse_ascii("\n    .@T\n    G.. \n  ").unwrap());
    assert_ne!(grid, Grid::parse_ascii(".@\nTG\n..").unwrap());
}

#[test]
fn malformed_moving_ai_maps() {
    for (text, line, cause) in [
        ("", 1, "ends before the line `map`"),
        ("height 1\nwidth 1\n\n", 2, "ends before the line `map`"),
        ("type hex\n", 1, "`type octile`"),
        ("height 1\nwidth 2\n..\n", 3, "or `map`, found \"..\""),
        ("height 1\nmap\n.", 2, "no width"),
        ("width 1\nmap\n.", 2, "no height"),
        ("width 1\nwidth 1", 2, "given twice"),
        ("width 0", 1, "width from 1 to 8192"),
        ("\nheight 8193", 2, "height from 1 to 8192"),
        ("height 99999999999999999999", 1, "height from 1 to 8192"),
        ("height -1", 1, "height from 1 to 8192"),
        ("height 2\nwidth 2\nmap\n..\n...", 5, "3 wide, but the map is 2"),
        ("height 2\nwidth 2\nmap\n.\n..", 4, "1 wide, but the map is 2"),
        ("height 2\nwidth 2\nmap\n..\n\n", 4, "rows end after 1"),
        ("height 1\nwidth 2\nmap\n..\n..", 5, "more rows"),
        ("height 1\nwidth 3\nmap\n.é", 4, "'é' in column 2"),
    ] {
        assert_fault(Grid::parse_moving_ai(text), line, cause);
    }
}

#[test]
fn malformed_inline_maps() {
    for (text, line, cause) in [
        (" \n", 1, "no rows"),
        ("\n  ..\n  ...", 3, "3 wide, but the map is 2"),
        ("..\n\n..", 2, "blank line"),
        ("...\n. .", 2, "' ' in column 2"),
        ("  ..\n ..", 1, "' ' in column 1"),
        (&".".repeat(8193), 1, "at most 8192"),
        (&".\n".repeat(8193), 8193, "at most 8192"),
    ] {
        assert_fault(Grid::parse_ascii(text), line, cause);
    }
}

#[test]
fn maps_that_cannot_be_laid_out() {
    let grid = Grid::parse_moving_ai("height 2\nwidth 2\nmap\n..\n\n.~").unwrap();
    let lay = |terrains: &[_], x, size| Map::new(grid.clone(), terrains, Vec2::new(x, 0.0), size);
    assert_fault(lay(&[], 0.0, 1.0), 6, "'~' in column 2");
    for bad in [0.0, -1.0, f32::NAN, f32::INFINITY] {
        assert_fault(lay(&[Terrain { speed: bad, ..MUD }], 0.0, 1.0), 4, "speed of '~'");
        assert_fault(lay(&[MUD], 0.0, bad), 4, "cell size");
    }
    assert_fault(lay(&[MUD], f32::NAN, 1.0), 4, "finite");
    assert_fault(lay(&[MUD], 0.0, f32::MAX), 4, "finite");
    assert_fault(lay(&[MUD], 1e7, 1.0), 4, "too small");
}

#[test]
fn queries_are_read() {
    let text = "Version 1.0\n0\told maps/a.map\t3\t2\t0\t1\t2\t0\t2.41\n\n1 a 3 2 0 0 0 0 0\n\n";
    let expected = [
        Query { line: 2, map_size: [3, 2], from: cell(0, 1), to: cell(2, 0), optimal: 2.41 },
        Query { line: 4, map_size: [3, 2], from: cell(0, 0), to: cell(0, 0), optimal: 0.0 },
    ];
    assert_eq!(parse_queries(text).unwrap(), expected);
}

#[test]
fn malformed_queries() {
    assert_fault(parse_queries(""), 1, "`version 1`");
    assert_fault(parse_queries("\nversion 2"), 2, "`version 1`");
    let two_sizes = "version 1\n0 a 3 2 0 0 1 1 1\n0 a 2 3 0 0 1 1 1";
    assert_fault(parse_queries(two_sizes), 3, "2x3 map, but the first is for 3x2");
    for (row, cause) in [
        ("0 a 3 2 0 0 1 1", "found 8"),
        ("x a 3 2 0 0 1 1 1", "bucket"),
        ("0 a 0 3 0 0 1 1 1", "1 to 8192 cells a side"),
        ("0 a 3 8193 0 0 1 1 1", "3x8193"),
        ("0 a 3 2 3 0 1 1 1", "start (3, 0) lies outside"),
        ("0 a 3 2 0 0 1 2 1", "goal (1, 2) lies outside"),
        ("0 a 3 2 -1 0 1 1 1", "whole number for the start"),
        ("0 a 3 2 0 0 1 1 nan", "length"),
        ("0 a 3 2 0 0 1 1 -1", "length"),
    ] {
        assert_fault(parse_queries(&format!("version 1\n{row}")), 2, cause);
    }
}
