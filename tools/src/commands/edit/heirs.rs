//! Edits of a definition that may inherit values. They go into its own text, never into a base's.

use super::splice::{self, Edit, Step};
use fracas_sim::tooling::Definition;
use serde_json::json;

/// `text` is that of the definition's file.
pub fn apply(text: &str, edit: &Edit, definition: &Definition) -> Result<String, String> {
    let (Some(base), [_, _, Step::Key(key), within @ ..]) =
        (definition.value.get("extends"), edit.path.as_slice())
    else {
        return splice::apply(text, edit);
    };
    let whole = &edit.path[..3];
    let set_whole = |text: &str, value| splice::apply(text, &Edit { path: whole.to_vec(), value });
    let is_in_list = matches!(within, [Step::Index(_), ..]);
    let is_held = splice::has(text, if is_in_list { whole } else { &edit.path });
    if edit.value.is_null() && !is_in_list && !is_held {
        let base = base.as_str().unwrap_or_default();
        return Err(format!("`{key}` comes from `{base}`, so it can be changed but not removed"));
    }
    let inherited = definition.value.get(key).filter(|_| !splice::has(text, whole));
    let edited = match inherited {
        Some(list) if is_in_list => splice::apply(&set_whole(text, json!(list))?, edit)?,
        // Tables are merged, so the one key is enough.
        Some(_) if !within.is_empty() => splice::apply(&set_whole(text, json!({}))?, edit)?,
        _ => splice::apply(text, edit)?,
    };
    // With its last `[[header]]` gone, the base's list would come back.
    match is_in_list && !splice::has(&edited, whole) {
        true => set_whole(&edited, json!([])),
        false => Ok(edited),
    }
}
