use crate::support::Folder;

pub const MAP: &str = "type octile\nheight 3\nwidth 5\nmap\n.@.@.\n...@.\n...@.\n";
pub const QUERIES: &str = "version 1
0\tm.map\t5\t3\t0\t0\t2\t0\t4
0\tm.map\t5\t3\t0\t1\t1\t2\t1.41
0\tm.map\t5\t3\t0\t0\t4\t0\t0
";

fn folder(map: &str, queries: &str) -> Folder {
    let folder = Folder::new();
    folder.write("m.map", map);
    folder.write("m.scen", queries);
    folder
}

#[test]
fn both_algorithms_give_each_length() {
    let folder = folder(MAP, QUERIES);
    for algorithm in ["astar", "jps"] {
        let ran = folder.fracas(&format!("path m.map m.scen --json --algorithm {algorithm}"));
        let lengths: Vec<Option<f64>> = serde_json::from_value(ran.exits(0).json()).unwrap();
        assert_eq!((lengths.len(), lengths[0], lengths[2]), (3, Some(4.0), None));
        assert!((lengths[1].unwrap() - 2f64.sqrt()).abs() < 1e-6);
    }
    folder.fracas("path m.map m.scen").exits(0).prints("no path").prints("matched 2 of 3");
}

#[test]
fn a_mismatch_is_plain() {
    let wrong = folder(MAP, &QUERIES.replace("1.41", "3.41"));
    let ran = wrong.fracas("path m.map m.scen").exits(0);
    ran.prints("differs: 2.00 shorter").prints("MISMATCH in 2 of them, first on line 3");
}

#[test]
fn a_map_is_scaled_to_its_queries() {
    // The wall is then two cells thick and two deep.
    let doubled = folder(MAP, "version 1\n0 m.map 10 6 1 1 4 1 5\n");
    let ran = doubled.fracas("path m.map m.scen").exits(0);
    ran.prints("matched 1 of 1").says("this 5x3 one is scaled");
}

#[test]
fn a_fault_names_its_file_and_line() {
    let short_row = folder(&MAP.replacen("...@.", "...", 1), QUERIES);
    short_row.fracas("path m.map m.scen --json").exits(2).says("`m.map`, line 6: this row");
    let outside = folder(MAP, &QUERIES.replace("\t4\t0\t0", "\t9\t0\t0"));
    outside.fracas("path m.map m.scen").exits(2).says("`m.scen`, line 4: the goal");
}
