//! `--set dotted.path=VALUE`.

use super::ancestry::inherited_list;
use super::parse::{self, DEEPEST};
use super::tree::{Entries, TomlNode, TomlValue};
use crate::load::report::{Misspelling, Report, Span, TextOrigin, quoted};

/// The top-level tables whose keys are settings. Those of every other are names of definitions,
/// which an override cannot add to, since a misspelled name would change nothing.
const SETTINGS: [&str; 3] = ["world", "rules", "limits"];

pub fn apply(root: &mut TomlNode, set: &str, report: &Report) -> Option<()> {
    let span = report.add_origin(TextOrigin::other(format!("--set {set}"), set));
    let (path, value) = split(set).map_err(|cause| report.error(span, cause)).ok()?;
    let value = parse::value_or_text(value, span, report)?;
    let inherited = inherited_list(root, &path);
    let mut node = root;
    for depth in 0..path.len() {
        node = descend(node, &path[..=depth], span, report)?;
        if let Some((_, list)) = inherited.as_ref().filter(|(at, _)| *at == depth) {
            *node = list.clone();
        }
    }
    *node = TomlNode { key_span: node.key_span, ..value };
    Some(())
}

/// The top-level key that it changes; empty where it is malformed.
pub fn top_key(set: &str) -> &str {
    split(set).map_or("", |(path, _)| path[0])
}

/// The parts of the path, which may be in double quotes, and the value.
fn split(set: &str) -> Result<(Vec<&str>, &str), String> {
    let usage = || "an override is written KEY=VALUE, as in `spawn.0.count=10`".to_owned();
    let (path, value) = set.split_once('=').ok_or_else(usage)?;
    let mut in_quotes = false;
    let parts = path.split(|character| {
        in_quotes ^= character == '"';
        character == '.' && !in_quotes
    });
    let parts: Vec<_> = parts.map(|part| part.trim().trim_matches('"')).collect();
    if parts.contains(&"") {
        Err(usage())
    } else if parts.len() > DEEPEST {
        Err(parse::too_deep())
    } else if ["format", "include"].contains(&parts[0]) {
        Err(format!("`{}` cannot be overridden", parts[0]))
    } else {
        Ok((parts, value.trim()))
    }
}

/// The child of `node` that the path's last part names. A missing key starts as an empty table.
fn descend<'a>(
    node: &'a mut TomlNode,
    path: &[&str],
    span: Span,
    report: &Report,
) -> Option<&'a mut TomlNode> {
    let (&part, before) = path.split_last()?;
    let (parent, child) = (quoted(&before.join(".")), quoted(part));
    match &mut node.value {
        TomlValue::Table(entries) => {
            let is_definition = matches!(before, [section] if !SETTINGS.contains(section));
            let is_index = !before.is_empty() && part.parse::<usize>().is_ok();
            if (is_definition || is_index) && !entries.contains_key(part) {
                let known = Misspelling::new(part, entries.keys().map(String::as_str));
                report.unknown(span, format!("{parent} has no {child}"), known);
                return None;
            }
            let empty = || TomlNode::new(TomlValue::Table(Entries::new()), span);
            Some(entries.entry(part.to_owned()).or_insert_with(empty))
        }
        TomlValue::List(items) => {
            let count = items.len();
            let item = part.parse().ok().and_then(|index: usize| items.get_mut(index));
            if item.is_none() {
                let cause = format!("it is a list of {count}, numbered from 0");
                report.error(span, format!("{parent} has no {child}: {cause}"));
            }
            item
        }
        other => {
            report.error(span, format!("{parent} has no {child}: it is {}", other.describe()));
            None
        }
    }
}
