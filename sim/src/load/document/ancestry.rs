//! Looks along `extends` before it is resolved.

use super::tree::{TomlNode, TomlValue};

/// The most bases above one definition.
pub const MOST_BASES: usize = 1_000;

/// A definition, its base, and so on. A circle, which is reported later, is cut short.
pub fn of<'a>(root: &'a TomlNode, section: &str, name: &str) -> impl Iterator<Item = &'a TomlNode> {
    let definitions = root.entry(section);
    let base = move |heir: &&TomlNode| match &heir.entry("extends")?.value {
        TomlValue::Text(name) => definitions?.entry(name),
        _ => None,
    };
    std::iter::successors(definitions.and_then(|all| all.entry(name)), base).take(MOST_BASES + 1)
}

/// A list that the path leads into, and that its definition has only through `extends`, with the
/// place of its key in the path. The definition needs a copy, so that its base stays as it is.
pub fn inherited_list(root: &TomlNode, path: &[&str]) -> Option<(usize, TomlNode)> {
    let [section, name, keys @ .., _] = path else { return None };
    for (generation, mut node) in of(root, section, name).enumerate() {
        for (nth, key) in keys.iter().enumerate() {
            let Some(child) = node.entry(key) else { break };
            match child.value {
                TomlValue::Table(_) => node = child,
                TomlValue::List(_) if generation > 0 => return Some((nth + 2, child.clone())),
                _ => return None,
            }
        }
    }
    None
}
