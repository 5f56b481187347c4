//! Definitions that inherit values, and those that are imported.

use super::{Editor, MOVES};
use serde_json::{Value, json};

fn with_cross(own: &str) -> (Editor, String) {
    let moves = format!("{MOVES}\n[actions.cross]\nextends = \"jab\"\n{own}");
    (Editor::with(&moves), moves)
}

fn refusal(state: Value) -> String {
    state["refusal"].as_str().unwrap_or_default().to_owned()
}

#[test]
fn a_change_to_an_inherited_value_goes_into_the_heir() {
    let (editor, moves) = with_cross("");
    let cross = editor.call("state")["actions"][0].take();
    assert_eq!(cross["inherited"], json!(["frames", "windows"]));
    assert_eq!(cross["value"]["frames"], 16);
    assert!(refusal(editor.edit("actions.cross.frames", Value::Null)).contains("comes from `jab`"));
    editor.edit("actions.cross.frames", json!(20));
    editor.edit("actions.cross.windows.0.frames.1", json!(9));
    editor.call("save");
    let own = "frames = 20\nwindows = [{ frames = [4, 9], attack = \"jab\" }]\n";
    assert_eq!(editor.moves(), moves + own);
}

#[test]
fn removing_an_heirs_last_window_leaves_it_none() {
    let (editor, _) = with_cross("\n[[actions.cross.windows]]\nframes = [1, 2]\n");
    let state = editor.edit("actions.cross.windows.0", Value::Null);
    assert_eq!(state["actions"][0]["value"]["windows"], json!([]));
}

#[test]
fn an_imported_row_is_shown_and_played_but_not_changed() {
    let editor = Editor::with(MOVES);
    let imports = "format = 1\nimport = [{ csv = 'a.csv', into = 'actions', extends = 'jab' }]\n";
    let units = "[units]\nhunter.brain = 'chase'\nrunner = { extends = 'hunter' }\n";
    editor.folder.write("lib/moves.toml", MOVES.replace("format = 1\n", imports) + units);
    editor.folder.write("lib/a.csv", "name,frames\nhook,12\n");
    let hook = editor.call("state")["actions"][0].take();
    assert_eq!((&hook["file"], &hook["value"]["frames"]), (&json!("lib/a.csv"), &json!(12)));
    let state = editor.edit("actions.hook.frames", json!(9));
    assert_eq!(state["unsaved"], json!([]));
    assert!(refusal(state).contains("a row of `lib/a.csv`"));

    let played = editor.preview("actions", "hook", Some("runner"), 1.5);
    let events = played["events"].as_array().unwrap();
    assert!(events.iter().any(|event| event.to_string().contains("\"hit\"")), "{events:?}");
}
