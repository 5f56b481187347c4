use super::{Editor, MOVES};
use serde_json::{Value, json};

fn events(played: &Value, kind: &str, field: &str) -> Value {
    let events = played["events"].as_array().unwrap().iter().filter(|it| it["event"] == kind);
    events.map(|event| json!([event["tick"], event[field]])).collect()
}

#[test]
fn the_preview_plays_the_unsaved_draft() {
    let editor = Editor::with(MOVES);
    let blows =
        |x| events(&editor.preview("actions", "jab", Some("fighter"), x), "damage", "amount");
    assert_eq!((blows(1.0), blows(3.0)), (json!([[4, 8.0]]), json!([])));
    editor.move_the_blow();
    editor.edit("attacks.jab.boxes.0.circle", json!(2.75));
    assert_eq!(blows(3.0), json!([[5, 8.0]]));
    assert_eq!(editor.moves(), MOVES);
}

#[test]
fn it_waits_for_a_buff_and_says_so_where_one_outlasts_it() {
    let buffs = "[buffs]\nbomb = { duration = 1500, on_expire = [{ damage = 7 }] }\ncurse = {}\n";
    let editor = Editor::with(MOVES.to_owned() + buffs);
    let [bomb, curse] = ["bomb", "curse"].map(|name| editor.preview("buffs", name, None, 1.0));
    let blow = &events(&bomb, "damage", "amount")[0];
    assert!(blow[0].as_u64() >= Some(1500) && blow[1] == 7.0 && bomb["unfinished"].is_null());
    assert!(curse["unfinished"].as_str().unwrap().contains("lasts after 3,600 ticks"));
}

#[test]
fn a_trigger_gets_the_event_that_it_waits_for() {
    let editor = Editor::with(MOVES);
    for on in ["hit", "crit", "kill", "hit_taken", "damaged", "death", "health_below"] {
        let mut trigger = json!({ "on": on, "do": [{ "heal": 1 }] });
        if on == "health_below" {
            trigger["below"] = json!(0.3);
        }
        editor.edit("triggers.t", trigger);
        assert_ne!(
            events(&editor.preview("triggers", "t", None, 3.0), "trigger", "trigger"),
            json!([]),
            "{on}"
        );
    }
}
