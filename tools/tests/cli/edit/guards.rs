use super::{Editor, MOVES, POST};
use serde_json::json;

const GET: &str = "GET /?token=TOKEN HTTP/1.1\nHost: 127.0.0.1:PORT";
const SAVE: &str = r#"{"call":"save"}"#;

/// With each replacement in its head, a request to save is refused; with none, it saves.
fn assert_guarded(cause: &str, replacements: &[(&str, &str)]) {
    let editor = Editor::with(MOVES);
    editor.move_the_blow();
    for (from, to) in replacements {
        let (status, body) = editor.post(&POST.replace(from, to), SAVE);
        assert!(status == 403 && body.contains(cause), "{to}: {status} {body}");
        if GET.contains(from) {
            assert_eq!(editor.send(&GET.replace(from, to), "").0, 403, "{to}");
        }
    }
    assert_eq!(editor.moves(), MOVES);
    assert_eq!((editor.send(GET, "").0, editor.post(POST, SAVE).0), (200, 200));
    assert_ne!(editor.moves(), MOVES);
}

#[test]
fn the_token_of_this_start_is_needed() {
    let other = Editor::with(MOVES);
    let tokens = [("TOKEN", ""), ("TOKEN", "TOKEN0"), ("TOKEN", other.token.as_str())];
    assert_guarded("token", &[&tokens[..], &[("?token=TOKEN", "")]].concat());
}

#[test]
fn the_host_is_checked() {
    let host = "\nHost: 127.0.0.1:PORT";
    let others = ["", "\nHost: other.invalid:PORT", "\nHost: 127.0.0.1", "\nHost: 127.0.0.1:1"];
    assert_guarded("Host", &others.map(|other| (host, other)));
}

#[test]
fn the_origin_is_checked() {
    let origin = "\nOrigin: http://127.0.0.1:PORT";
    let others =
        ["", "\nOrigin: null", "\nOrigin: http://other.invalid", "\nOrigin: http://127.0.0.1:1"];
    assert_guarded("Origin", &others.map(|other| (origin, other)));
}

#[test]
fn large_and_malformed_requests_are_refused() {
    let editor = Editor::with(MOVES);
    let large = SAVE.to_owned() + &" ".repeat(1 << 20);
    assert_eq!(editor.post(POST, &large).0, 413);
    let chunks = format!("{:x}\r\n{large}\r\n0\r\n\r\n", large.len());
    assert_eq!(editor.send(&format!("{POST}\nTransfer-Encoding: chunked"), &chunks).0, 411);
    assert_eq!(editor.send(&format!("{POST}\nContent-Length: {}", 1u64 << 60), "").0, 413);
    assert_eq!(editor.send(&format!("{GET}\nCookie: {}", "x".repeat(1 << 20)), "").0, 431);
    assert_eq!(editor.send(&format!("{GET}{}", "\nA: b".repeat(200)), "").0, 400);
    assert_eq!(editor.post(POST, "{").0, 400);
    assert_eq!(editor.call("state")["root"], "fight.toml");
}

#[cfg(target_os = "linux")]
#[test]
fn a_refused_body_leaves_no_connection_open() {
    let editor = Editor::with(MOVES);
    let open = || std::fs::read_dir(format!("/proc/{}/fd", editor.child.id())).unwrap().count();
    let before = open();
    for _ in 0..20 {
        assert_eq!(editor.send(&format!("{POST}\nContent-Length: {}", 1 << 30), "").0, 413);
    }
    let pause = || std::thread::sleep(std::time::Duration::from_millis(10));
    assert!((0..2_000).inspect(|_| pause()).any(|_| open() <= before), "{} are open", open());
}

#[test]
fn no_file_is_served_and_only_definitions_change() {
    let editor = Editor::with(MOVES);
    for path in ["/fight.toml?", "/lib/../fight.toml?", "/api?"] {
        assert_eq!(editor.send(&GET.replace("/?", path), "").0, 404, "{path}");
    }
    for path in ["include.0", "world.map", "actions"] {
        let state = editor.edit(path, json!("other.toml"));
        assert_eq!(
            state["refusal"],
            "only actions, attacks, buffs, triggers and units can be edited"
        );
        assert_eq!(state["unsaved"], json!([]));
    }
}
