//! A map and its queries are read or refused, and both algorithms agree on what is read.

#![no_main]

use fracas_fuzz::files;
use fracas_sim::nav::{Algorithm, PathMap};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let (map, queries) = files::split(input);
    let Ok(mut map) = PathMap::parse(map) else { return };
    for query in map.parse_queries(queries).iter().flatten() {
        let lengths = [Algorithm::AStar, Algorithm::JumpPoint].map(|by| map.shortest(query, by));
        match lengths {
            [Some(first), Some(second)] => assert!((first - second).abs() < 1e-6, "{lengths:?}"),
            _ => assert_eq!(lengths, [None, None]),
        }
    }
});
