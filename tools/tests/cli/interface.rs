//! What scripts depend on. Flags and fields may be added, but none of these may go.

use crate::support::{Folder, NOVA};
use crate::test::expecting;
use serde_json::Value;

#[track_caller]
fn assert_fields(document: &Value, pointers: &str) {
    for pointer in pointers.split_whitespace() {
        assert!(document.pointer(&format!("/{pointer}")).is_some(), "no {pointer} in {document}");
    }
}

#[test]
fn the_flags_stay() {
    let (overrides, engine) = ("ticks seed scale set", "threads index cell-size no-simd");
    let commands = [
        ("run", format!("{overrides} {engine} json state events")),
        ("check", format!("{overrides} json")),
        ("test", format!("{engine} json")),
        ("list", "json".to_owned()),
        ("new", "from".to_owned()),
        ("path", "algorithm json".to_owned()),
    ];
    for (command, flags) in commands {
        let help = Folder::new().fracas(&format!("{command} --help")).exits(0).stdout;
        let shown: Vec<_> =
            help.lines().filter_map(|line| line.split_whitespace().next()).collect();
        for flag in flags.split(' ') {
            assert!(shown.contains(&format!("--{flag}").as_str()), "{command} lacks --{flag}");
        }
    }
}

#[test]
fn the_fields_stay() {
    let folder = Folder::new();
    folder.write("n.toml", expecting(70) + "buffs.spare = {}");
    let run = folder.fracas("run n.toml --json --state s --events e").exits(0).json();
    assert_fields(
        &run,
        "format scenario seed ticks threads index cell_size hash
         units/spawned units/alive units/mean_alive tick_ns/mean tick_ns/p50 tick_ns/p99 tick_ns/max
         work/queries work/tested work/candidates work/hits work/deaths work/pulses",
    );
    for stage in ["decide", "act", "move", "index", "query", "sort", "resolve", "commit"] {
        assert_fields(&run["stages"][stage], "mean_ns p99_ns");
    }
    let unit =
        "id name unit faction alive health position facing action frame kills attributes stacks";
    assert_fields(&folder.json_lines("s")[0], unit);
    let events = folder.json_lines("e");
    for (kind, fields) in [("contact", "attack outcome"), ("damage", "amount type")] {
        let event = events.iter().find(|event| event["event"] == kind).unwrap();
        assert_fields(event, &format!("tick source target {fields}"));
    }
    assert_fields(&folder.fracas("list --json").json()[0], "name units ticks description");
    let check = folder.fracas("check n.toml --json").json();
    assert_fields(&check, "format ok errors warnings/0/file warnings/0/line warnings/0/message");
    let test = folder.fracas("test n.toml --json").json();
    assert_fields(&test, "format ok files/0/file files/0/status files/0/error");
    assert_fields(
        &test["files"][0]["checks"][0],
        "passed file line tick unit field expected actual",
    );
}

#[test]
fn every_command_has_examples() {
    let folder = Folder::new();
    let help = folder.fracas("--help").exits(0).prints("Examples:").stdout;
    let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1);
    let commands: Vec<_> = listed.map_while(|line| line.split_whitespace().next()).collect();
    assert!(commands.contains(&"run"));
    for command in commands.into_iter().filter(|command| *command != "help") {
        let help = folder.fracas(&format!("{command} --help")).exits(0);
        help.prints("Examples:").prints(&format!("fracas {command}"));
    }
}

#[test]
fn the_version_and_completions_are_printed() {
    let folder = Folder::new();
    folder.fracas("--version").exits(0).prints(concat!("fracas ", env!("CARGO_PKG_VERSION")));
    for shell in ["bash", "elvish", "fish", "powershell", "zsh"] {
        folder.fracas(&format!("completions {shell}")).exits(0).prints("cell-size");
    }
}

#[test]
fn no_color_turns_color_off() {
    let folder = Folder::new();
    folder.write("bad.toml", NOVA.replace("circle", "circel"));
    let is_colored = |args: &[&str], no_color: &str| {
        let mut command = folder.command(args);
        let output = command.env("CLICOLOR_FORCE", "1").env("NO_COLOR", no_color).output().unwrap();
        [output.stdout, output.stderr].concat().contains(&0x1b)
    };
    assert!(is_colored(&["--help"], ""));
    for args in [&["--help"][..], &["run", "--bad"], &["run", "duel"], &["check", "bad.toml"]] {
        assert!(!is_colored(args, "1"), "{args:?}");
    }
}
