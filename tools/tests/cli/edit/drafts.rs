//! Unsaved edits beside the disk's changes, other tabs, and the end of the command.

use super::{Editor, MOVES, assert_refused};
use serde_json::{Value, json};
use std::rc::Rc;

const DRAFT: &str = ".fight.toml.draft";

fn moved(text: &str) -> String {
    text.replace("[4, 6]", "[5, 6]")
}

#[test]
fn a_change_on_disk_is_merged_and_outlasts_an_undo() {
    let editor = Editor::with(MOVES);
    editor.move_the_blow();
    let theirs = MOVES.replace("short", "brief").replace("\"jab\" }", "\"jab\", move_rate = 0 }");
    editor.folder.write("lib/moves.toml", &theirs);
    editor.call("save");
    assert_eq!(editor.moves(), moved(&theirs));
    editor.call("undo");
    editor.call("save");
    assert_eq!(editor.moves(), theirs);
}

#[test]
fn a_file_that_is_broken_on_disk_is_not_replaced_and_the_edits_wait() {
    let editor = Editor::with(MOVES);
    editor.move_the_blow();
    for broken in [&b"[actions"[..], b"", b"\xff\xff\xff"] {
        editor.folder.write("lib/moves.toml", broken);
        assert_refused(editor.call("save"), "`lib/moves.toml` has changed on disk");
        assert_eq!(std::fs::read(editor.folder.path("lib/moves.toml")).unwrap(), broken);
    }
    editor.folder.write("lib/moves.toml", MOVES.replace("short", "brief"));
    editor.call("save");
    assert_eq!(editor.moves(), moved(MOVES).replace("short", "brief"));
}

#[test]
fn an_edit_for_an_older_state_finds_its_entry_or_says_what_stands_there() {
    let editor = Editor::with(MOVES.replace("{ damage = 8 }", "{ heal = 1 }, { damage = 8 }"));
    editor.edit("attacks.jab.on_hit.0", Value::Null);
    let stale = |value: u32| {
        let edits = json!([{ "path": ["attacks", "jab", "on_hit", 1, "damage"], "value": value }]);
        editor.ask(json!({ "call": "edit", "tab": "other", "revision": 0, "edits": edits }))
    };
    assert_eq!(stale(9)["attacks"][0]["value"]["on_hit"], json!([{ "damage": 9 }]));
    assert_refused(stale(10), "{ damage = 9 }");
    assert_refused(
        editor.ask(json!({ "call": "discard", "revision": 0 })),
        "nothing was discarded",
    );
}

#[test]
fn a_draft_outlasts_a_kill_and_a_change_on_disk_from_any_folder() {
    let editor = Editor::with(MOVES);
    editor.move_the_blow();
    let folder = Rc::clone(&editor.folder);
    drop(editor);
    folder.write("lib/moves.toml", MOVES.replace("= 8", "= 9"));
    let editor = Editor::of(Rc::clone(&folder), folder.path("fight.toml").to_str().unwrap());
    editor.call("save");
    assert_eq!(editor.moves(), moved(MOVES).replace("= 8", "= 9"));
    assert_eq!(folder.names(), ["fight.toml", "lib"]);
}

#[test]
fn a_draft_of_format_1_still_opens() {
    let folder = Rc::clone(&Editor::with(MOVES).folder);
    let fixture = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/format-2/draft.json");
    folder.write(DRAFT, std::fs::read(fixture).unwrap());
    let editor = Editor::of(folder, "fight.toml");
    editor.call("save");
    assert_eq!(editor.moves(), moved(MOVES));
}

#[test]
fn a_draft_that_cannot_be_used_is_named_and_left_alone() {
    let editor = Editor::with(MOVES);
    editor.move_the_blow();
    let (folder, draft) = (&editor.folder, editor.folder.read(DRAFT));
    let others = [
        draft.replace("\"format\": 1", "\"format\": 2"),
        draft.replace("moves.toml", "x.toml"),
        "{".into(),
    ];
    for other in others {
        folder.write(DRAFT, &other);
        folder.fracas("edit fight.toml").exits(2).says(DRAFT).says("move it away");
        let state = editor.edit("actions.jab.frames", json!(20));
        assert!(state["unkept"].as_str().unwrap().contains("another `fracas edit`"));
        assert_eq!(folder.read(DRAFT), other);
    }
}

#[cfg(unix)]
#[test]
fn ctrl_c_says_where_the_edits_are() {
    use rustix::process::{Pid, Signal, kill_process};
    let mut editor = Editor::with(MOVES);
    editor.move_the_blow();
    kill_process(Pid::from_child(&editor.child), Signal::INT).unwrap();
    let said = std::io::read_to_string(editor.child.stderr.take().unwrap()).unwrap();
    assert!(said.contains(&format!("edits to lib/moves.toml are kept in `{DRAFT}`")), "{said}");
    assert_eq!(editor.child.wait().unwrap().code(), Some(130));
}

#[cfg(target_os = "linux")]
#[test]
fn the_editor_goes_on_after_a_failed_accept() {
    use rustix::process::{Pid, Resource, Rlimit, getrlimit, prlimit};
    use std::io::{BufRead, BufReader};
    let mut editor = Editor::with(MOVES);
    editor.move_the_blow();
    let (pid, usual) = (Some(Pid::from_child(&editor.child)), getrlimit(Resource::Nofile));
    prlimit(pid, Resource::Nofile, Rlimit { current: Some(3), ..usual }).unwrap();
    // The call that is waiting has its descriptor already.
    drop(std::net::TcpStream::connect((std::net::Ipv4Addr::LOCALHOST, editor.port)).unwrap());
    let mut said = BufReader::new(editor.child.stderr.as_mut().unwrap()).lines();
    assert!(said.any(|line| line.unwrap().contains("cannot take a connection")));
    prlimit(pid, Resource::Nofile, usual).unwrap();
    editor.call("save");
    assert_eq!(editor.moves(), moved(MOVES));
}
