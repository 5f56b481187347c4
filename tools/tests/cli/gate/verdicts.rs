//! The three kinds of change, told apart.

use super::mocks::FRACAS;
use crate::support::{Folder, NOVA, Ran};
use std::process::Command;

#[test]
fn the_same_program_passes_early() {
    let report = Folder::with_mocks("").gate_mocks("--json").exits(0).json();
    assert_eq!((&report["format"], &report["verdict"]), (&1.into(), &"pass".into()));
    assert!(report["scenarios"][0]["timing"]["pairs"].as_u64().unwrap() < 15);
}

#[test]
fn a_changed_outcome_names_its_first_tick_even_if_the_runs_agree_again() {
    let folder = Folder::with_mocks("[ $tick = 7 ] && hash=ff");
    folder.gate_mocks("").exits(4).prints("the outcome changed, first at tick 7");
    folder.gate_mocks("--accept-outcome").exits(0).prints("first at tick 7");
    Folder::with_mocks("hash=ff ai=2000").gate_mocks("--accept-outcome").exits(1).prints("slower");
}

#[test]
fn more_work_fails_and_less_does_not() {
    let folder = Folder::with_mocks("[ $tick = 3 ] && work=6");
    folder.gate_mocks("").exits(1).prints("more work: paths 100 -> 101 (+1.00%)");
    folder.gate_mocks("--work-tolerance 1").exits(0);
    Folder::with_mocks("work=4").gate_mocks("").exits(0).prints("paths 100 -> 80");
}

#[test]
fn a_slower_tick_names_its_stage_and_a_command_that_fails_again() {
    let folder = Folder::with_mocks("ai=1500");
    let args = ["gate", "--base=base", "--head=head", "--set=a='b c'", "--", "-it's $(a) level"];
    let ran = folder.fracas_with(&args).exits(1).prints("median tick is 5.0% slower");
    let ran = ran.prints("the stage `ai` moved most, by +5.0%");
    let command = ran.stdout.lines().find_map(|line| line.strip_prefix("  reproduce: ")).unwrap();
    let again = Command::new("sh").args(["-c", command]).current_dir(folder.path("")).output();
    assert_eq!(Ran::from(again.unwrap()).exits(1).stdout, ran.stdout);
    folder.gate_mocks("--threshold 12").exits(0);
}

#[test]
fn one_slow_tick_fails_the_tail() {
    let folder = Folder::with_mocks("[ $tick = 12 ] && physics=19000");
    folder.gate_mocks("").exits(1).prints("the tail is 100.0% slower; the stage `physics`");
}

#[test]
fn a_head_that_is_slow_every_other_time_is_undecided() {
    let toggle = "if [ $tick = 0 ]; then echo >> runs; turn=$(($(wc -l < runs) % 2)); fi
        physics=$((7000 + 4000 * turn))";
    let folder = Folder::with_mocks(toggle);
    folder.gate_mocks("--max-pairs 14").exits(3).prints("still unclear after 14 pairs");
    folder.gate_mocks("--time-limit 1ns").exits(3).prints("after 1 pair; raise --time-limit");
}

#[test]
fn the_gravest_scenario_decides() {
    let folder = Folder::with_mocks("case $scenario in slow) ai=2000 ;; odd) hash=1 ;; esac");
    let report = folder.gate_mocks("odd slow --json").exits(4).json();
    let verdicts: Vec<_> = (0..3).map(|at| report["scenarios"][at]["verdict"].clone()).collect();
    assert_eq!(verdicts, ["pass", "outcome_changed", "slower"]);
}

#[test]
fn the_usual_set_has_the_gauntlet_unless_the_base_lacks_it() {
    let folder = Folder::with_mocks("");
    let gate = |more: &str| folder.fracas(&format!("gate --base base --head head {more}"));
    gate("--ticks 16").exits(0).prints("gauntlet");
    let refusal = "open) [ $rest = gauntlet ] && echo error unknown && exit;";
    folder.script("base", &super::mocks::mock_text("").replace("open)", refusal));
    let ran = gate("--ticks 16").exits(0).says("`gauntlet` is left out").prints("armies");
    assert!(!ran.stdout.contains("gauntlet"));
    gate("gauntlet").exits(2).says("cannot play `gauntlet`");
}

#[test]
fn calibration_reports_what_could_be_caught() {
    let folder = Folder::with_mocks("");
    let report = folder.fracas("gate --calibrate --head head level --max-pairs 14 --json");
    let median = &report.exits(0).json()["scenarios"][0]["calibration"]["median"];
    assert_eq!(median["undecided_percent"], 0.0);
    assert!((1.5..2.0).contains(&median["detectable_percent"].as_f64().unwrap()));
}

#[test]
fn two_versions_of_a_scenario_are_timed_although_the_outcome_changed() {
    let folder = Folder::with_nova();
    folder.write("new.toml", NOVA.replace("30", "31"));
    // One pair decides nothing, whatever the clock says.
    let ran = folder.fracas("gate --base-scenario nova.toml new.toml --time-limit 1ns --json");
    let scenario = &ran.exits(3).json()["scenarios"][0];
    assert_eq!(scenario["outcome"]["first_differing_tick"], 0);
    assert_eq!(scenario["timing"]["median"]["stages"].as_array().unwrap().len(), 8);
    let run = folder.fracas("run new.toml --json").json();
    assert_eq!(scenario["outcome"]["head_hash"], run["hash"]);
}

#[test]
fn a_wrapper_may_start_the_real_program() {
    let folder = Folder::with_nova();
    folder.script("wrapper", &format!("'{FRACAS}' \"$@\""));
    folder.fracas("gate --base wrapper nova.toml --time-limit 1ns").exits(3).prints("same");
    let typo = folder.fracas("gate --base wrapper nova.toml --set units.dummy.brian=1").exits(2);
    typo.says("the base program `./wrapper` cannot play `nova.toml`").says("brian");
}

#[test]
fn instructions_are_counted_where_valgrind_is_installed() {
    let folder = Folder::with_mocks("spin=0; while [ $spin -lt 9 ]; do spin=$((spin + 1)); done");
    let mut without = folder.command(&["gate", "--base=base", "--instructions", "level"]);
    Ran::from(without.env("PATH", "").output().unwrap()).exits(2).says("needs Valgrind");
    if Command::new("valgrind").arg("--version").output().is_ok() {
        let report = folder.gate_mocks("--instructions --json").exits(1).json();
        let counted = |side: &str| report["scenarios"][0]["instructions"][side].as_u64().unwrap();
        assert!(counted("head") > 2 * counted("base") && counted("base") > 0);
    }
}

#[test]
fn flags_that_make_no_sense_are_refused() {
    let folder = Folder::with_mocks("");
    folder.fracas("gate level").exits(2).says("--base");
    for (flags, cause) in [
        ("level", "named twice"),
        ("--max-pairs 5", "too few"),
        ("--threshold nan", "percentage"),
        ("--ticks 0", "no tick"),
        ("--update", "--update"),
        ("--headroom 5", "--headroom"),
        ("--built game", "--built"),
        ("--calibrate", "cannot be used with"),
        ("other --base-scenario old", "needs one SCENARIO"),
        ("--junit base", "it is an input"),
    ] {
        folder.gate_mocks(flags).exits(2).says(cause);
    }
    folder.fracas_with(&["gate", "--base=base", "a\nstep 1"]).exits(2).says("one line");
}
