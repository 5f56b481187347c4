//! Renaming, copying and deleting whole definitions.

use super::saving::{DOTTED, INLINE, SECTIONS};
use super::{Editor, MOVES, ROOT, assert_refused};
use serde_json::{Value, json};

fn rename(editor: &Editor, section: &str, from: &str, to: &str) -> Value {
    let rename = json!({ "section": section, "from": from, "to": to });
    let revision = editor.call("state")["revision"].take();
    editor.ask(json!({ "call": "rename", "revision": revision, "rename": rename }))
}

#[test]
fn a_new_name_reaches_every_use_in_every_style() {
    for text in [MOVES, SECTIONS, DOTTED, INLINE] {
        let editor = Editor::with(text);
        for section in ["actions", "attacks"] {
            assert_eq!(rename(&editor, section, "jab", "poke")["errors"], json!([]), "{text}");
        }
        editor.call("save");
        assert_eq!(editor.moves(), text.replace("jab", "poke"));
        assert_eq!(editor.folder.read("fight.toml"), ROOT.replace("jab", "poke"));
    }
}

#[test]
fn a_buff_is_renamed_in_formulas_and_heirs_and_nothing_else_is() {
    let more = "on_end = [{ buff = \"hot\", when = \"target.stacks(hot) < 2\" }]\ntags = ['hot']\n\
        [buffs]\nhot = {}\nhotter.extends = \"hot\"\n";
    let editor = Editor::with(MOVES.to_owned() + more);
    assert_refused(rename(&editor, "buffs", "hot", "hotter"), "already");
    assert_ne!(rename(&editor, "buffs", "hot", "hot)")["errors"], json!([]));
    editor.call("undo");
    rename(&editor, "buffs", "hot", "warm");
    editor.call("save");
    let renamed =
        more.replace("\"hot\"", "\"warm\"").replace("(hot)", "(warm)").replace("hot =", "warm =");
    assert_eq!(editor.moves(), MOVES.to_owned() + &renamed);
}

/// Every definition of the cookbook is played, renamed, deleted and written anew.
#[test]
fn the_cookbook_can_be_edited() {
    let cookbook = concat!(env!("CARGO_MANIFEST_DIR"), "/../scenarios/cookbook");
    for entry in std::fs::read_dir(cookbook).unwrap() {
        let (folder, path) = (crate::support::Folder::new(), entry.unwrap().path());
        folder.write("fight.toml", std::fs::read(&path).unwrap());
        let editor = Editor::of(folder.into(), "fight.toml");
        let state = editor.call("state");
        for section in ["actions", "attacks", "buffs", "triggers", "units"] {
            for definition in state[section].as_array().unwrap() {
                let name = definition["name"].as_str().unwrap();
                editor.preview(section, name, None, 1.5);
                let renamed = rename(&editor, section, name, "other");
                let at = format!("{section}.other");
                let states = [
                    renamed,
                    editor.edit(&at, Value::Null),
                    editor.edit(&at, definition["value"].clone()),
                ];
                let what = format!("{section}.{name} in {path:?}");
                states.iter().for_each(|state| assert_eq!(state["refusal"], Value::Null, "{what}"));
                assert_eq!([&states[0]["errors"], &states[2]["errors"]], [&json!([]); 2], "{what}");
                rename(&editor, section, "other", name);
            }
        }
        assert_eq!(editor.call("save")["refusal"], Value::Null);
    }
}
