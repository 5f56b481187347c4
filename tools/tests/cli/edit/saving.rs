use super::{Editor, MOVES, ROOT, assert_refused};
use serde_json::{Value, json};
use std::fs;

#[test]
fn saving_changes_one_value_in_the_file_that_defines_it() {
    let editor = Editor::with(MOVES);
    editor.move_the_blow();
    assert_eq!(editor.call("save")["unsaved"], json!([]));
    assert_eq!(editor.moves(), MOVES.replace("[4, 6]", "[5, 6]"));
    assert_eq!(editor.folder.read("fight.toml"), ROOT);
    assert_eq!(fs::read_dir(editor.folder.path("lib")).unwrap().count(), 1);

    assert_eq!(editor.call("undo")["unsaved"], json!(["lib/moves.toml"]));
    editor.call("save");
    assert_eq!(editor.moves(), MOVES);
    assert_eq!(editor.call("redo")["actions"][0]["value"]["windows"][0]["frames"], json!([5, 6]));
}

#[test]
fn encodings_marks_and_line_ends_are_kept() {
    let manners: [fn(&str) -> Vec<u8>; 6] = [
        |text| text.replace('\n', "\r\n").into(),
        |text| format!("\u{FEFF}{}", text.trim_end()).into(),
        |text| text.replace('\n', "\r").into(),
        |text| text.replace("format = 1\n", "format = 1\r\n").into(),
        |text| format!("\u{FEFF}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        |text| text.replace('\n', "\r\n").encode_utf16().flat_map(u16::to_be_bytes).collect(),
    ];
    let expected = MOVES.replace("[4, 6]", "[5, 6]").replace("\n]\n", "\n]\npriority = 2\n");
    for manner in manners {
        let editor = Editor::with(manner(MOVES));
        editor.move_the_blow();
        editor.edit("actions.jab.priority", json!(2));
        editor.call("save");
        assert_eq!(fs::read(editor.folder.path("lib/moves.toml")).unwrap(), manner(&expected));
    }
}

#[test]
fn a_draft_with_errors_is_not_saved() {
    let editor = Editor::with(MOVES);
    let error = &editor.edit("actions.jab.frames", json!(3))["errors"][0];
    assert_eq!((&error["file"], &error["line"]), (&json!("lib/moves.toml"), &json!(8)));
    assert_eq!(
        error["path"].as_array().unwrap()[..5],
        json!(["actions", "jab", "windows", 0, "frames"]).as_array().unwrap()[..]
    );
    assert_refused(editor.call("save"), "has errors");
    assert_eq!(editor.moves(), MOVES);
}

#[test]
fn the_check_reads_the_other_files_as_they_are_on_disk() {
    let editor = Editor::with(MOVES);
    editor.move_the_blow();
    editor.folder.write("fight.toml", ROOT.replace("jab", "jub"));
    let state = editor.call("save");
    assert!(state["errors"].to_string().contains("jub"));
    assert_refused(state, "has errors");
    assert_eq!(editor.moves(), MOVES);
}

pub const SECTIONS: &str = r#"format = 1
[actions.jab]
frames = 16

# The blow
[[actions.jab.windows]] # active
frames = [4, 6]
attack = "jab"

[attacks.jab]
boxes = [{ circle = 2 }]
"#;

pub const DOTTED: &str = r#"format = 1
actions.jab.frames = 16
attacks.jab.boxes = [{ circle = 2 }]
actions.jab.windows = [{ frames = [4, 6], attack = "jab" }]
"#;

pub const INLINE: &str = r#"format = 1
actions = { jab.frames = 16, jab.windows = [{ frames = [4, 6], attack = "jab" }] }
attacks = { jab = { boxes = [{ circle = 2 }] } }
"#;

#[test]
fn adding_follows_the_files_style_and_removing_takes_it_back() {
    let window = || ("actions.jab.windows.1", json!({ "frames": [0, 1] }));
    let priority = || ("actions.jab.priority", json!(2));
    let rate = || ("actions.jab.windows.0.move_rate", json!(0.5));
    let attack = || ("attacks.jab.on_end", json!([]));
    let cases = [
        (MOVES, window(), "# active\n", "  { frames = [0, 1] },\n"),
        (MOVES, priority(), "\n]\n", "priority = 2\n"),
        (MOVES, rate(), "\"jab\"", ", move_rate = 0.5"),
        (MOVES, attack(), "8 }]\n", "on_end = []\n"),
        (SECTIONS, window(), "\"jab\"\n", "\n[[actions.jab.windows]]\nframes = [0, 1]\n"),
        (SECTIONS, priority(), "16\n", "priority = 2\n"),
        (SECTIONS, rate(), "\"jab\"\n", "move_rate = 0.5\n"),
        (DOTTED, window(), "\"jab\" }", ", { frames = [0, 1] }"),
        (DOTTED, priority(), "\"jab\" }]\n", "actions.jab.priority = 2\n"),
        (INLINE, priority(), "\"jab\" }]", ", jab.priority = 2"),
        (INLINE, attack(), "2 }]", ", on_end = []"),
    ];
    for (text, (path, value), after, added) in cases {
        let editor = Editor::with(text);
        assert_eq!(editor.edit(path, value)["refusal"], Value::Null, "{path} in {text}");
        editor.call("save");
        assert_eq!(editor.moves(), text.replace(after, &format!("{after}{added}")));
        editor.edit(path, Value::Null);
        editor.call("save");
        assert_eq!(editor.moves(), text);
    }
}

#[test]
fn removing_a_window_keeps_the_comments_around_it() {
    let cases = [
        (MOVES, "{ frames = [4, 6], attack = \"jab\" }, # active"),
        (SECTIONS, "[[actions.jab.windows]] # active\nframes = [4, 6]\nattack = \"jab\""),
    ];
    for (text, window) in cases {
        let editor = Editor::with(text);
        editor.edit("actions.jab.windows.0", Value::Null);
        editor.call("save");
        assert_eq!(editor.moves(), text.replace(window, "# active"));
    }
}

#[test]
fn a_new_attack_joins_the_file_of_its_window() {
    let editor = Editor::with(MOVES);
    let edits = json!([
        { "path": ["actions", "jab", "windows", 0, "attack"], "value": "a \"b\"" },
        { "path": ["attacks", "a \"b\""], "value": { "boxes": [{ "circle": 1 }] } },
    ]);
    editor.ask(json!({ "call": "edit", "revision": 0, "edits": edits }));
    editor.call("save");
    let added = "\n[attacks.'a \"b\"']\nboxes = [{ circle = 1 }]\n";
    assert_eq!(editor.moves(), MOVES.replace("= \"jab\"", "= 'a \"b\"'") + added);
}
