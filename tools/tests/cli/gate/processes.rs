//! A program that misbehaves gets a clear error, and nothing that it started lives on.

use crate::support::Folder;
use std::process::{Command, Stdio};
use std::thread::sleep;
use std::time::Duration;

/// A wrapper that does not `exec`, around a program that ignores its input and polite signals.
const STUBBORN: &str = "trap '' INT TERM; sleep 600 & echo $$ $! > new; mv new pids";

#[track_caller]
pub fn eventually(what: &str, holds: impl Fn() -> bool) {
    let holds_soon = |_| holds() || (sleep(Duration::from_millis(20)), false).1;
    assert!((0..3000).any(holds_soon), "{what}");
}

#[track_caller]
pub fn assert_all_ended(folder: &Folder) {
    for pid in folder.read("pids").split_whitespace() {
        eventually("a process is left behind", || {
            let state =
                Command::new("ps").args(["-o", "stat=", "-p", pid]).output().unwrap().stdout;
            matches!(state.trim_ascii().first(), None | Some(b'Z'))
        });
    }
}

/// Runs `fracas`, signals it once the file `pids` is there, and returns its exit code.
pub fn interrupt(folder: &Folder, args: &[&str], signal: &str) -> Option<i32> {
    let mut gate = folder.command(args).stderr(Stdio::null()).spawn().unwrap();
    eventually("the program never started", || folder.path("pids").exists());
    let kill = format!("kill -s {signal} {}", gate.id());
    assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
    gate.wait().unwrap().code()
}

#[test]
fn each_way_to_break_the_protocol_has_its_own_error() {
    let folder = Folder::with_mocks("");
    for (script, cause) in [
        ("echo fracas-gate 2; wait", "speaks version 2 of the gate's protocol"),
        ("echo hello; wait", "wrote `hello` in place of the gate protocol's greeting"),
        ("echo fracas-gate 1; echo ready soon; wait", "wrote `ready soon` in place of a `ready`"),
        ("tr '\\0' x < /dev/zero", "wrote an endless line"),
    ] {
        folder.script("head", &format!("{STUBBORN}\n{script}"));
        folder.gate_mocks("").exits(2).says("the head program `./head`").says(cause);
        assert_all_ended(&folder);
    }
    folder.fracas("gate --base ./absent level").exits(2).says("cannot start the base program");
}

#[test]
fn a_crash_shows_its_tick_its_status_and_its_last_words() {
    let folder = Folder::with_mocks("[ $tick = 4 ] && echo out of cheese >&2 && exit 7");
    folder.gate_mocks("").exits(2).says("exit status: 7").says("tick 4").says("out of cheese");
    Folder::with_mocks("kill -s KILL $$").gate_mocks("").exits(2).says("SIGKILL");
}

#[test]
fn a_limit_keeps_its_exit_code() {
    let folder = Folder::with_mocks("printf 'limit too many\\nrats\\n'; exit");
    folder.gate_mocks("").exits(5).says("too many\nrats");
}

#[test]
fn a_hang_times_out() {
    let folder = Folder::with_mocks("");
    folder.script("base", &format!("{STUBBORN}; wait"));
    folder.gate_mocks("--timeout 2s").exits(2).says("hangs: the timeout of 2.00 s");
    assert_all_ended(&folder);
}

#[test]
fn what_a_healthy_wrapper_started_ends_with_it() {
    let folder = Folder::with_mocks("");
    folder.script("wrapper", "sleep 600 & echo $! >> pids; ./head");
    folder.fracas("gate --base base --head wrapper level").exits(0);
    assert_all_ended(&folder);
}

#[test]
fn no_signal_to_the_gate_leaves_a_process_behind() {
    for (signal, code) in [("INT", Some(130)), ("TERM", Some(143)), ("KILL", None)] {
        let folder = Folder::with_mocks(&format!("{STUBBORN}; wait"));
        let args = ["gate", "--base=base", "--head=head", "--timeout=100s", "level"];
        assert_eq!(interrupt(&folder, &args, signal), code);
        assert_all_ended(&folder);
    }
}
