//! `fracas edit`, asked as its page asks it.

mod definitions;
mod drafts;
mod guards;
mod heirs;
mod previews;
mod saving;

use crate::support::Folder;
use serde_json::{Value, json};
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{Ipv4Addr, TcpStream};
use std::process::{Child, Command, Stdio};
use std::rc::Rc;

const ROOT: &str = r#"format = 1
include = ["lib/moves.toml"]
ticks = 20
spawn = [
  { name = "a", unit = "fighter", faction = "red" },
  { name = "b", unit = "fighter", faction = "blue", at = [1, 0] },
]
script = [{ tick = 0, unit = "a", action = "jab" }]
units.fighter = { actions = ["jab"] }
"#;

const MOVES: &str = r#"# Moves, à la carte
format = 1

[actions.jab]
frames  = 16 # short
windows = [
  # The blow
  { frames = [4, 6], attack = "jab" }, # active
]

[attacks.jab]
boxes = [{ circle = 2 }]
on_hit = [{ damage = 8 }]
"#;

/// A running editor of [`ROOT`], stopped when dropped.
struct Editor {
    folder: Rc<Folder>,
    child: Child,
    port: u16,
    token: String,
}

impl Editor {
    fn with(moves: impl AsRef<[u8]>) -> Self {
        let folder = Folder::new();
        folder.write("fight.toml", ROOT);
        folder.write("lib/moves.toml", moves);
        Self::of(Rc::new(folder), "fight.toml")
    }

    fn of(folder: Rc<Folder>, root: &str) -> Self {
        let command = folder.command(&["edit", root]);
        Self::run(folder, command)
    }

    fn run(folder: Rc<Folder>, mut command: Command) -> Self {
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let mut url = String::new();
        BufReader::new(child.stdout.take().unwrap()).read_line(&mut url).unwrap();
        let rest = url.trim().strip_prefix("http://127.0.0.1:").expect("a loopback address");
        let (port, token) = rest.split_once("/?token=").unwrap();
        Self { folder, child, port: port.parse().unwrap(), token: token.to_owned() }
    }

    /// The status and the body. In `head`, `PORT` and `TOKEN` stand for the editor's own.
    fn send(&self, head: &str, body: &str) -> (u16, String) {
        let head = head.replace("PORT", &self.port.to_string()).replace("TOKEN", &self.token);
        let mut stream = TcpStream::connect((Ipv4Addr::LOCALHOST, self.port)).unwrap();
        let request = format!("{}\r\n\r\n{body}", head.replace('\n', "\r\n"));
        stream.write_all(request.as_bytes()).unwrap();
        let mut reader = BufReader::new(stream);
        let lines = reader.by_ref().lines().map(Result::unwrap);
        let head: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
        let length = head.iter().find_map(|line| line.strip_prefix("Content-Length: "));
        let mut body = vec![0; length.map_or(0, |length| length.parse().unwrap())];
        reader.read_exact(&mut body).unwrap();
        (head[0][9..12].parse().unwrap(), String::from_utf8(body).unwrap())
    }

    fn post(&self, head: &str, body: &str) -> (u16, String) {
        self.send(&format!("{head}\nContent-Length: {}", body.len()), body)
    }

    fn ask(&self, call: Value) -> Value {
        let (status, body) = self.post(POST, &call.to_string());
        assert_eq!(status, 200, "{body}");
        serde_json::from_str(&body).unwrap()
    }

    fn call(&self, name: &str) -> Value {
        self.ask(json!({ "call": name }))
    }

    /// `path` is dotted; a null `value` removes.
    fn edit(&self, path: &str, value: Value) -> Value {
        let step = |step: &str| step.parse::<usize>().map_or(json!(step), |nth| json!(nth));
        let edit = json!({ "path": path.split('.').map(step).collect::<Vec<_>>(), "value": value });
        let state = self.call("state");
        self.ask(json!({ "call": "edit", "revision": state["revision"], "edits": [edit] }))
    }

    fn move_the_blow(&self) {
        assert_eq!(self.edit("actions.jab.windows.0.frames.0", json!(5))["refusal"], Value::Null);
    }

    /// Against one dummy, so far ahead.
    fn preview(&self, section: &str, name: &str, actor: Option<&str>, distance: f32) -> Value {
        let dummies = json!([{ "at": [distance, 0], "facing": 180 }]);
        let played = self.ask(json!({
            "call": "preview", "section": section, "name": name, "actor": actor, "dummies": dummies,
        }));
        assert!(played["events"].is_array(), "{section}.{name}: {played}");
        played
    }

    fn moves(&self) -> String {
        self.folder.read("lib/moves.toml")
    }
}

const POST: &str =
    "POST /api?token=TOKEN HTTP/1.1\nHost: 127.0.0.1:PORT\nOrigin: http://127.0.0.1:PORT";

impl Drop for Editor {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

#[test]
fn a_built_in_is_refused_with_a_hint_that_works() {
    let folder = Folder::new();
    folder.fracas("edit duel").exits(2).says("`fracas new my-duel --from duel`");
    folder.fracas("new my-duel --from duel").exits(0);
}

#[test]
fn a_scenario_that_does_not_load_is_refused() {
    let folder = Folder::new();
    folder.write("bad.toml", MOVES.replace("circle", "circel"));
    folder.fracas("edit bad.toml").exits(2).says("circel");
}

#[test]
fn a_port_in_use_is_reported() {
    let editor = Editor::with(MOVES);
    let line = format!("edit fight.toml --port {}", editor.port);
    editor.folder.fracas(&line).exits(2).says("cannot listen on 127.0.0.1");
}

#[track_caller]
fn assert_refused(state: Value, cause: &str) {
    assert!(state["refusal"].as_str().is_some_and(|text| text.contains(cause)), "{state}");
}
