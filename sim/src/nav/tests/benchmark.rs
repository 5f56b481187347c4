//! Moving AI's rules for water and for queries of another size.

use crate::nav::{Algorithm, PathMap};

/// Each query is the map's size, the start and the goal.
fn lengths(rows: &[&str], queries: &[&str]) -> Vec<Option<f64>> {
    let (width, height) = (rows[0].len(), rows.len());
    let text = format!("type octile\nheight {height}\nwidth {width}\nmap\n{}", rows.join("\n"));
    let mut map = PathMap::parse(text.as_bytes()).unwrap();
    let answer = |query: &&str| {
        let query =
            map.parse_queries(format!("version 1\n0 a.map {query} 0").as_bytes()).unwrap()[0];
        let length = map.shortest(&query, Algorithm::AStar);
        assert_eq!(length, map.shortest(&query, Algorithm::JumpPoint));
        length
    };
    queries.iter().map(answer).collect()
}

#[test]
fn water_is_crossed_from_water_alone() {
    let rows = ["WW.", ".W.", "S.G"];
    let queries = ["3 3 0 0 1 1", "3 3 0 1 2 1", "3 3 0 1 1 1", "3 3 1 1 2 1"];
    // No corner of land is cut on water, nor one of water on land.
    assert_eq!(lengths(&rows, &queries), [Some(2.0), Some(4.0), None, None]);
}

#[test]
fn the_map_is_scaled_to_each_size() {
    let rows = [".@.W", "...W"];
    let queries = ["12 2 2 0 6 0", "4 2 0 0 2 0", "2 1 0 0 1 0", "4 8 3 0 3 7"];
    assert_eq!(lengths(&rows, &queries), [Some(6.0), Some(4.0), Some(1.0), Some(7.0)]);
}
