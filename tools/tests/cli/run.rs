use crate::support::{Folder, NOVA};
use serde_json::json;

#[test]
fn the_table_and_the_document_agree() {
    let folder = Folder::with_nova();
    let document = folder.fracas("run nova.toml --json").exits(0).json();
    assert_eq!(document["work"]["hits"], 1);
    let table = folder.fracas("run nova.toml").exits(0);
    table.prints(document["hash"].as_str().unwrap()).prints("2 of 2").prints("resolve");
}

#[cfg(target_os = "linux")]
#[test]
fn on_a_terminal_it_ends_with_the_next_command() {
    use rustix::pty::{OpenptFlags, ioctl_tiocgptpeer, openpt, unlockpt};
    let (folder, flags) =
        (Folder::with_nova(), OpenptFlags::RDWR | OpenptFlags::NOCTTY | OpenptFlags::CLOEXEC);
    let terminal = openpt(flags).unwrap();
    unlockpt(&terminal).unwrap();
    let said = |package: &str| {
        let mut command = folder.command(&["run", "nova.toml", "--seed", "3"]);
        command.env("CARGO_PKG_NAME", package).stdout(ioctl_tiocgptpeer(&terminal, flags).unwrap());
        String::from_utf8(command.output().unwrap().stderr).unwrap()
    };
    assert!(said("").ends_with("  fracas profile nova.toml --seed 3\n"));
    assert!(said("fracas").ends_with("  cargo run --release -- profile nova.toml --seed 3\n"));
    assert_eq!(folder.fracas("run nova.toml").exits(0).stderr, "");
}

#[test]
fn state_and_events_are_written() {
    let folder = Folder::with_nova();
    folder.fracas("run nova.toml --state s --events e").exits(0);
    assert_eq!(folder.names(), ["e", "nova.toml", "s"]);
    assert_eq!(folder.json_lines("s")[1]["health"], 70.0);
    let events = folder.json_lines("e");
    let of_kind = |kind: &str| events.iter().filter(|event| event["event"] == kind).count();
    assert_eq!(["spawn", "contact", "damage"].map(of_kind), [2, 1, 1]);
}

#[test]
fn a_misspelled_name_gets_a_hint() {
    Folder::new().fracas("run yardstik").exits(2).says("did you mean `yardstick`?");
}

#[test]
fn the_engine_flags_are_used_and_change_no_result() {
    let folder = Folder::new();
    let run = |flags: &str| {
        folder
            .fracas(&format!("run yardstick --scale 0.002 --ticks 12 --json {flags}"))
            .exits(0)
            .json()
    };
    let grid = run("--threads 1 --index grid --cell-size 7 --no-simd");
    let tree = run("--threads 3 --index RTree");
    assert_eq!(json!([grid["threads"], grid["index"], grid["cell_size"]]), json!([1, "grid", 7.0]));
    assert_eq!(
        json!([tree["threads"], tree["index"], tree["cell_size"]]),
        json!([3, "rtree", null])
    );
    assert_eq!(json!([grid["ticks"], grid["units"]["spawned"]]), json!([12, 200]));
    assert_eq!(grid["hash"], tree["hash"]);
    assert_ne!(grid["hash"], run("--seed 2")["hash"]);
}

#[test]
fn bad_flags_are_bad_input() {
    let folder = Folder::with_nova();
    let flags = ["--threads 0", "--cell-size -1", "--cell-size nan", "--scale -1", "--scale inf"];
    for flag in flags.into_iter().chain(["--ticks -1", "--index octree", "--set x", "--set x=1"]) {
        assert_eq!(folder.fracas(&format!("run nova.toml {flag}")).exits(2).stdout, "");
    }
}

#[test]
fn a_run_of_no_ticks_has_a_document() {
    let document = Folder::with_nova().fracas("run nova.toml --ticks 0 --json").exits(0).json();
    assert_eq!(document["units"], json!({ "spawned": 2, "alive": 2, "mean_alive": 0.0 }));
}

#[test]
fn a_hollow_benchmark_gets_a_warning() {
    let folder = Folder::with_nova();
    assert_eq!(folder.fracas("run nova.toml").exits(0).stderr, "");
    folder.fracas("run nova.toml --set spawn.1.faction=red").exits(0).says("no tick had a hit");
    folder.write("rout.toml", NOVA.replace("name = \"foe\"", "count = 9").replace("30", "300"));
    folder.fracas("run rout.toml").exits(0).says("most units are dead by the end (1 of 10");
}

#[test]
fn a_limit_stops_the_run_and_leaves_no_file() {
    let folder = Folder::with_nova();
    let flags = "--set limits.candidates=1 --set attacks.nova.targets=[\"enemy\",\"self\"]";
    folder.fracas(&format!("run nova.toml {flags} --events e")).exits(5).says("candidates");
    assert_eq!(folder.names(), ["nova.toml"]);
}

#[test]
fn a_file_hides_a_built_in_but_a_folder_does_not() {
    let folder = Folder::new();
    folder.write("duel/notes", "");
    folder.write("yardstick", NOVA);
    assert_eq!(folder.fracas("run Duel --json").exits(0).json()["scenario"], "duel");
    assert_eq!(folder.fracas("run duel --json").exits(0).json()["scenario"], "duel");
    assert_eq!(folder.fracas("run yardstick --json").exits(0).json()["scenario"], "nova");
}

#[test]
fn control_characters_never_reach_the_terminal() {
    let folder = Folder::new();
    let named = NOVA.replace("name = \"nova\"", r#"name = "a\u001b[2J\nb\u202e""#);
    folder.write("named.toml", &named);
    folder.fracas("run named.toml").exits(0).prints(r"a\u{1b}[2J\nb\u{202e}, seed");
    folder.write("bad.toml", named + r#""\u001b[2J" = 1"#);
    for line in ["check bad.toml", "test bad.toml", "run \u{1b}[2J", "test \u{1b}[2J"] {
        let ran = folder.fracas(line).exits(2);
        assert!(!(ran.stdout + &ran.stderr).contains('\u{1b}'), "{line:?}");
    }
}
