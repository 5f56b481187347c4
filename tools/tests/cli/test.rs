use crate::support::{Folder, NOVA};

pub fn expecting(health: u32) -> String {
    format!("{NOVA}expect = [{{ unit = \"foe\", health = {health} }}]\n")
}

#[test]
fn a_failure_shows_expected_beside_actual() {
    let folder = Folder::new();
    folder.write("right.toml", expecting(70));
    folder.write("wrong.toml", expecting(71));
    folder
        .fracas("test right.toml --index rtree --threads 2")
        .exits(0)
        .prints("1 passed, 0 failed");
    let failed = folder.fracas("test right.toml wrong.toml").exits(1);
    failed.prints("wrong.toml:11  4     foe   health  71        70");
}

#[test]
fn folders_are_walked_in_order() {
    let folder = Folder::with_nova();
    for name in ["b.toml", "a/z.TOML", "c.toml"] {
        folder.write(name, expecting(70));
    }
    folder.write(".hidden/x.toml", "not a scenario");
    folder.write("notes.txt", "not a scenario");
    let document = folder.fracas("test . --json").exits(0).json();
    let files = document["files"].as_array().unwrap().iter();
    let line = |file: &serde_json::Value| format!("{} {}", file["file"], file["status"]);
    let lines: Vec<_> =
        files.map(|file| line(file).replace("\\\\", "/").replace('"', "")).collect();
    assert_eq!(
        lines,
        ["./a/z.TOML passed", "./b.toml passed", "./c.toml passed", "./nova.toml skipped"]
    );
}

#[test]
fn checking_nothing_is_no_pass() {
    let folder = Folder::with_nova();
    folder.fracas("test .").exits(2).says("found no file");
    folder.write("right.toml", expecting(70));
    folder.fracas("test right.toml nova.toml").exits(2).says("`nova.toml` has no [[expect]]");
}

#[test]
fn a_broken_file_outranks_a_failure_and_stops_nothing() {
    let folder = Folder::new();
    folder.write("a.toml", "format = ");
    folder.write("b.toml", expecting(71));
    folder.fracas("test .").exits(2).says("a.toml:1").prints("0 passed, 1 failed, 1 error");
}
