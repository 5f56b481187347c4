//! What the page may ask for. It is private to the page, which comes from the same binary.

use super::draft::Draft;
use super::preview::{self, PreviewRequest};
use super::splice::Edit;
use fracas_sim::Diagnostic;
use serde::Deserialize;
use serde_json::{Value, json};

#[derive(Deserialize)]
#[serde(tag = "call", rename_all = "snake_case")]
pub enum Call {
    State,
    /// One step of undo. `revision` is that of the state which the page made the edits for.
    Edit {
        revision: u64,
        edits: Vec<Edit>,
    },
    Undo,
    Redo,
    Save,
    Reload,
    Preview(PreviewRequest),
}

/// The state after the call, or a preview; with a `refusal` where the call changed nothing.
pub fn answer(call: Call, draft: &mut Draft) -> Value {
    let done = match call {
        Call::Preview(setup) => {
            return preview::play(draft, &setup).unwrap_or_else(|why| json!({ "refusal": why }));
        }
        Call::State => Ok(()),
        Call::Edit { revision, .. } if revision != draft.revision() => {
            Err("another tab has changed the scenario; try again".to_owned())
        }
        Call::Edit { edits, .. } => draft.edit(&edits),
        Call::Undo => draft.undo(),
        Call::Redo => draft.redo(),
        Call::Save => draft.save(),
        Call::Reload => draft.reload(),
    };
    let mut state = state(draft);
    state["refusal"] = json!(done.err());
    state
}

fn state(draft: &Draft) -> Value {
    let (errors, warnings) = match draft.load(&Default::default()) {
        Ok(scenario) => (Vec::new(), problems(scenario.warnings())),
        Err(error) => (problems(error.diagnostics()), Vec::new()),
    };
    let [actions, attacks, units] = draft.definitions(["actions", "attacks", "units"]);
    json!({
        "root": draft.root(),
        "revision": draft.revision(),
        "tick_rate": draft.tick_rate(),
        "unsaved": draft.unsaved().keys().collect::<Vec<_>>(),
        "can_undo": draft.can_undo(),
        "can_redo": draft.can_redo(),
        "errors": errors,
        "warnings": warnings,
        "actions": actions,
        "attacks": attacks,
        "units": units,
    })
}

fn problems(all: &[Diagnostic]) -> Vec<Value> {
    let shown = all.iter().filter(|it| !it.is_unused());
    shown
        .map(|it| json!({ "file": it.file(), "line": it.line(), "message": it.message() }))
        .collect()
}
