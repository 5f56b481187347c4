//! What the page may ask for. It is private to the page, which comes from the same binary.

use super::desk::Desk;
use super::draft::Clash;
use super::merge::Side;
use super::preview;
use super::rename::Rename;
use super::splice::Edit;
use super::stage::{self, Setup};
use serde::Deserialize;
use serde_json::{Value, json};
use std::sync::{Mutex, PoisonError};

#[derive(Deserialize)]
pub struct Request {
    #[serde(default)]
    tab: String,
    #[serde(flatten)]
    call: Call,
}

/// A `revision` is that of the state which the page was showing.
#[derive(Deserialize)]
#[serde(tag = "call", rename_all = "snake_case")]
enum Call {
    /// The answer is null where `revision` is still the newest.
    State {
        revision: Option<u64>,
    },
    /// One step of undo.
    Edit {
        revision: u64,
        edits: Vec<Edit>,
    },
    Rename {
        revision: u64,
        rename: Rename,
    },
    Undo,
    Redo,
    Save,
    Choose {
        clash: Clash,
        side: Side,
    },
    Discard {
        revision: u64,
    },
    Restore {
        wanted: bool,
    },
    Preview(Setup),
}

/// The state after the call, or a preview; with a `refusal` where the call changed nothing.
pub fn answer(Request { tab, call }: Request, desk: &Mutex<Desk>) -> Value {
    let mut desk = desk.lock().unwrap_or_else(PoisonError::into_inner);
    desk.follow_disk();
    let done = match call {
        Call::Preview(setup) => {
            let staged = stage::build(&desk.draft, &setup);
            // Edits need not wait while it plays.
            drop(desk);
            let played = staged.and_then(|stage| preview::play(&stage));
            return played.unwrap_or_else(|why| json!({ "refusal": why }));
        }
        Call::State { revision } if revision == Some(desk.revision()) => return Value::Null,
        Call::State { .. } => Ok(()),
        Call::Edit { revision, edits } => desk.edit(&tab, revision, |it| it.edit(&edits)),
        Call::Rename { revision, rename } => desk.edit(&tab, revision, |it| it.rename(&rename)),
        Call::Undo => desk.undo(&tab),
        Call::Redo => desk.redo(&tab),
        Call::Save => desk.save(),
        Call::Choose { clash, side } => desk.choose(clash, side),
        Call::Discard { revision } => desk.discard(revision),
        Call::Restore { wanted } => desk.restore(wanted),
    };
    let mut state = desk.state(&tab);
    state["refusal"] = json!(done.err());
    state
}
