//! The exact baseline file.

use crate::support::{Folder, NOVA, Ran};

fn recorded() -> Folder {
    let folder = Folder::with_nova();
    folder.fracas("gate --baseline gate.toml --update nova.toml").exits(0).prints("recorded");
    folder
}

#[test]
fn a_change_of_content_fails_at_its_tick_until_it_is_recorded() {
    let folder = recorded();
    folder.fracas("gate --baseline gate.toml").exits(0);
    let before = folder.read("gate.toml");
    let later = "script = [{ tick = 3, unit = \"foe\", do = [{ heal = 1 }] }, ";
    folder.write("nova.toml", NOVA.replace("script = [", later));
    folder.fracas("gate --baseline gate.toml").exits(4).prints("first at tick 3");
    folder.fracas("gate --baseline gate.toml --accept-outcome").exits(0);
    assert_eq!(folder.read("gate.toml"), before);
    folder.fracas("gate --baseline gate.toml --update").exits(0).prints("first at tick 3");
    folder.fracas("gate --baseline gate.toml").exits(0);
    folder.write("nova.toml", NOVA.replace("ticks = 5", "ticks = 2"));
    folder.fracas("gate --baseline gate.toml").exits(4).prints("a run was 5 ticks and is 2");
}

#[test]
fn the_file_does_not_depend_on_threads_or_vector_instructions() {
    let folder = Folder::new();
    let record = |name: &str, engine: &str| {
        let play = "yardstick --scale 0.1 --ticks 3 --seed 18446744073709551615";
        folder.fracas(&format!("gate --baseline {name} --update {play} {engine}")).exits(0);
        folder.read(name)
    };
    let plain = record("a.toml", "--threads 1 --no-simd");
    assert!(plain.contains("tested = "));
    assert_eq!(record("b.toml", "--threads 3"), plain);
    folder.fracas("gate --baseline a.toml").exits(0);
}

#[test]
fn a_built_in_plays_in_format_1_until_it_is_recorded_anew() {
    let folder = Folder::new();
    folder.write("gate.toml", include_str!("../../fixtures/release-0.1.0/baseline.toml"));
    folder.fracas("gate --baseline gate.toml horde").exits(0);
    let head = ["gate", "--baseline", "gate.toml", "horde", "--head", env!("CARGO_BIN_EXE_fracas")];
    Ran::from(folder.command(&head).output().unwrap()).exits(0);
    let update = "gate --baseline gate.toml --update --headroom 10 horde";
    folder.fracas(update).exits(0).prints("the outcome changed");
    assert_eq!(folder.read("gate.toml").matches("built_in_format = 2").count(), 1);
    folder.fracas("gate --baseline gate.toml horde armies").exits(0);
}

#[cfg(unix)]
#[test]
fn budgets_outlast_an_update() {
    let folder = Folder::with_mocks("[ $tick = 3 ] && work=8");
    folder.fracas("gate --baseline gate.toml --head base --update level").exits(0);
    let gate = |more| folder.fracas(&format!("gate --baseline gate.toml --head head {more}"));
    gate("").exits(1).prints("more work: paths 100 -> 103");
    gate("--update").exits(1).prints("a tick takes 8 paths; the budget is 7");
    gate("").exits(1).prints("over budget");
    gate("--update --headroom 0").exits(0);
    gate("").exits(0);
    let lower = folder.read("gate.toml").replace("run]\npaths = 103", "run]\npaths = 102");
    folder.write("gate.toml", lower);
    gate("").exits(1).prints("the run takes 103 paths; the budget is 102");
}

#[test]
fn files_are_found_from_the_baselines_folder() {
    let folder = Folder::with_nova();
    folder.write("ci/keep", "");
    folder.fracas("gate --baseline ci/gate.toml --update ./nova.toml").exits(0);
    assert!(folder.read("ci/gate.toml").contains("name = \"../nova.toml\""));
    folder.fracas("gate --baseline ci/gate.toml nova.toml").exits(0);
    let mut elsewhere = folder.command(&["gate", "--baseline", "gate.toml"]);
    Ran::from(elsewhere.current_dir(folder.path("ci")).output().unwrap()).exits(0);
}

#[test]
fn a_bad_baseline_is_refused_and_never_replaced() {
    let folder = recorded();
    let good = folder.read("gate.toml");
    for (from, to, cause) in [
        ("format = 1", "format = 2\nnovelty = 1", "it has format 2"),
        ("hashes = [", "hashes = [\"xyz\", ", "line 7"),
        ("budget.tick]", "budget.tock]", "unknown field `tock`"),
        ("budget.tick]", "budget.tick]\nhist = 1", "a budget for `hist`"),
    ] {
        let bad = good.replace(from, to);
        folder.write("gate.toml", &bad);
        for flag in ["", "--update"] {
            let ran = folder.fracas(&format!("gate --baseline gate.toml {flag}"));
            ran.exits(2).says("gate.toml").says(cause);
        }
        assert_eq!(folder.read("gate.toml"), bad);
    }
    folder.write("gate.toml", good);
    folder.fracas("gate --baseline gate.toml duel").exits(2).says("has no `duel`");
    folder.fracas("gate --baseline gate.toml --scale 2").exits(2).says("each scenario's options");
    folder.fracas("gate --baseline absent.toml").exits(2).says("cannot read `absent.toml`");
    folder.fracas("gate --baseline absent.toml --update").exits(2).says("no scenario yet");
    assert_eq!(folder.names(), ["gate.toml", "nova.toml"]);
}
