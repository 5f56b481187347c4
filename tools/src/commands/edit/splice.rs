//! Changes one value in a TOML text, and leaves every other character where it is.
//!
//! toml_edit finds the places and writes the values. It does not print the document, since that
//! would regroup dotted keys.

use fracas_sim::tooling::cold_sort;
use fracas_sim::tooling::{Absent, KeyTable, TABLES};
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;
use std::ops::Range;
use toml_edit::{Array, Document, InlineTable, Item, Key, Value};

const BLANK: [char; 2] = [' ', '\t'];

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Step {
    Index(usize),
    Key(String),
}

/// Puts a value at a path, whose last step may be a new key or the length of a list.
#[derive(Debug, Deserialize)]
pub struct Edit {
    pub path: Vec<Step>,
    /// Null removes what is there.
    pub value: Json,
}

/// What replaces a range.
type Patch = (Range<usize>, String);

pub fn apply(text: &str, edit: &Edit) -> Result<String, String> {
    let cannot = || format!("cannot change `{}` in that way", dotted(&edit.path));
    let document = Document::parse(text).map_err(|error| error.to_string())?;
    let is_spread = |old: &Item| !old.is_value() || is_dotted(old);
    if let Some(Step::Key(_)) = edit.path.last().filter(|_| !edit.value.is_null())
        && find(document.as_item(), &edit.path).is_some_and(is_spread)
    {
        // It has no one place to overwrite.
        let without = apply(text, &Edit { path: edit.path.clone(), value: Json::Null })?;
        return if has(&without, &edit.path) { Err(cannot()) } else { apply(&without, edit) };
    }
    let mut patches = patches(text, document.as_item(), edit).ok_or_else(cannot)?;
    cold_sort::by_key(&mut patches, |(range, _)| range.start);
    let (mut edited, mut done) = (String::new(), 0);
    for (range, new) in patches {
        edited.extend([&text[done..range.start.max(done)], &new]);
        done = done.max(range.end);
    }
    edited.push_str(&text[done..]);
    edited.parse::<toml::Table>().map_err(|_| cannot())?;
    Ok(edited)
}

pub fn has(text: &str, path: &[Step]) -> bool {
    Document::parse(text).is_ok_and(|document| find(document.as_item(), path).is_some())
}

fn patches(text: &str, root: &Item, Edit { path, value }: &Edit) -> Option<Vec<Patch>> {
    let (last, before) = path.split_last()?;
    let parent = find(root, before);
    let old = find(root, path);
    if value.is_null() {
        return remove(text, parent?, last, old?);
    }
    let value = to_toml(value)?;
    if let Some(old) = old {
        return Some(vec![(old.as_value()?.span()?, value.to_string())]);
    }
    match (parent, last) {
        (Some(Item::ArrayOfTables(tables)), Step::Index(nth)) if *nth == tables.len() => {
            let at = line_end(text, end_of(text, parent?)?);
            Some(vec![insert(at, section(&format!("[[{}]]", dotted(before)), &value)?)])
        }
        (Some(Item::Value(Value::Array(list))), Step::Index(nth)) if *nth == list.len() => {
            let last = list.iter().last().and_then(Value::span);
            Some(append(text, list.span()?, last, &value.to_string()))
        }
        (None | Some(Item::Table(_)), Step::Key(_)) if before.len() == 1 => {
            let header = format!("[{}]", dotted(path));
            Some(vec![insert(text.trim_end_matches('\n').len(), section(&header, &value)?)])
        }
        (Some(parent), Step::Key(_)) => add_key(text, root, parent, path, &value),
        _ => None,
    }
}

fn find<'a>(root: &'a Item, path: &[Step]) -> Option<&'a Item> {
    path.iter().try_fold(root, |item, step| match step {
        Step::Index(nth) => item.get(*nth),
        Step::Key(key) => item.get(key.as_str()),
    })
}

fn add_key(text: &str, root: &Item, to: &Item, path: &[Step], value: &Value) -> Option<Vec<Patch>> {
    // The key is written from the nearest table that has a header or braces.
    let depth = (0..path.len()).rfind(|&n| !find(root, &path[..n]).is_some_and(is_dotted))?;
    let entry = format!("{} = {value}", dotted(&path[depth..]));
    let last = entries(to).into_iter().max_by_key(|entry| entry.end);
    if to.is_inline_table() {
        return Some(append(text, find(root, &path[..depth])?.span()?, last, &entry));
    }
    let after = last.or(to.as_table()?.span())?;
    let indent = indent(text, after.start);
    let end = if entries(to).is_empty() { after.start } else { after.end };
    Some(vec![insert(line_end(text, end), format!("\n{indent}{entry}"))])
}

/// Adds to what stands between brackets or braces, on a line of its own if `last` has one.
fn append(text: &str, whole: Range<usize>, last: Option<Range<usize>>, new: &str) -> Vec<Patch> {
    let Some(last) = last else { return vec![insert(whole.start + 1, new.to_owned())] };
    let (comma, end) = (comma_after(text, last.end), line_end(text, last.end));
    if line_start(text, last.start) <= whole.start || end >= whole.end || comma > Some(end) {
        return vec![insert(last.end, format!(", {new}"))];
    }
    let line = format!("\n{}{new}", indent(text, last.start));
    match comma {
        Some(_) => vec![insert(end, line + ",")],
        None => vec![insert(last.end, ",".to_owned()), insert(end, line)],
    }
}

fn remove(text: &str, parent: &Item, step: &Step, old: &Item) -> Option<Vec<Patch>> {
    let own = match (step, old.as_value().filter(|_| !is_dotted(old))) {
        (Step::Index(_), Some(value)) => vec![value.span()?],
        (Step::Key(key), Some(value)) => {
            std::iter::once(parent.as_table_like()?.key(key)?.span()?.start..value.span()?.end)
                .collect()
        }
        (_, None) => parts(text, old),
    };
    let mut cuts = Vec::new();
    for Range { mut start, mut end } in own {
        if parent.is_value() {
            if matches!(step, Step::Key(_)) {
                start = skip_blanks(text, text[..start].rfind(['{', ',', '\n'])? + 1);
            }
            let before = text[..start].trim_end_matches(BLANK);
            match comma_after(text, end) {
                Some(comma) if comma == skip_blanks(text, end) => end = comma + 1,
                Some(comma) => cuts.push(comma..comma + 1),
                None if before.ends_with(',') => start = before.len() - 1,
                None => {}
            }
        } else {
            start = skip_blanks(text, line_start(text, start));
        }
        cuts.push(with_spacing(text, start..end));
    }
    Some(cuts.into_iter().map(|cut| (cut, String::new())).collect())
}

/// Widens a cut over the blanks or the line that it would leave. A comment beside it stays.
fn with_spacing(text: &str, Range { start, end }: Range<usize>) -> Range<usize> {
    let (line, next) = (line_start(text, start), skip_blanks(text, end));
    if next == line_end(text, end) && skip_blanks(text, line) == start {
        let is_header = text[start..].starts_with('[') && text[..line].ends_with("\n\n");
        line - usize::from(is_header)..text.len().min(next + 1)
    } else if text[start..].starts_with(',') {
        start..end
    } else {
        start..next
    }
}

/// From key to value, each entry that is written right in this table.
fn entries(item: &Item) -> Vec<Range<usize>> {
    let Some(table) = item.as_table_like() else { return Vec::new() };
    let span =
        |(keys, value): (Vec<&Key>, &Value)| Some(keys.last()?.span()?.start..value.span()?.end);
    table.get_values().into_iter().filter_map(span).collect()
}

/// Every header and entry of a table or a list of tables, and of the tables in it.
fn parts(text: &str, item: &Item) -> Vec<Range<usize>> {
    let mut found = entries(item);
    if let Some(table) = item.as_table().filter(|it| !it.is_dotted() && !it.is_implicit()) {
        found.extend(table.span().and_then(|span| header_at(text, span.start)));
    }
    let listed = (0..).map_while(|nth: usize| item.as_array_of_tables().and(item.get(nth)));
    let named = item.as_table().into_iter().flatten().map(|(_, inner)| inner);
    found.extend(listed.chain(named).filter(|it| !it.is_value()).flat_map(|it| parts(text, it)));
    found
}

fn header_at(text: &str, start: usize) -> Option<Range<usize>> {
    let line = &text[start..line_end(text, start)];
    let mut ends = line.match_indices(']').map(|(at, _)| at + 1);
    ends.find(|&end| Document::parse(&line[..end]).is_ok()).map(|end| start..start + end)
}

fn end_of(text: &str, item: &Item) -> Option<usize> {
    parts(text, item).into_iter().map(|part| part.end).max()
}

fn is_dotted(item: &Item) -> bool {
    item.as_table_like().is_some_and(|table| table.is_dotted())
}

fn comma_after(text: &str, mut at: usize) -> Option<usize> {
    loop {
        at = text.len() - text[at..].trim_start().len();
        match text[at..].chars().next()? {
            '#' => at = line_end(text, at),
            next => return (next == ',').then_some(at),
        }
    }
}

fn section(header: &str, value: &Value) -> Option<String> {
    let line = |(key, value): (&str, &Value)| {
        format!("\n{} = {}", Key::new(key), value.to_string().trim())
    };
    let lines: String = value.as_inline_table()?.iter().map(line).collect();
    Some(format!("\n\n{header}{lines}"))
}

/// The keys of a path, as a header has them.
pub fn dotted(path: &[Step]) -> String {
    let keys = path.iter().filter_map(|step| match step {
        Step::Key(key) => Some(Key::new(key).to_string()),
        Step::Index(_) => None,
    });
    keys.collect::<Vec<_>>().join(".")
}

/// In TOML; absent for null.
pub fn in_words(json: &Json) -> Option<String> {
    to_toml(json).map(|value| value.to_string())
}

pub fn to_toml(json: &Json) -> Option<Value> {
    Some(match json {
        Json::Null => return None,
        Json::Bool(flag) => (*flag).into(),
        Json::Number(n) => n.as_i64().map(Value::from).or(n.as_f64().map(Value::from))?,
        Json::String(text) => text.into(),
        Json::Array(items) => items.iter().map(to_toml).collect::<Option<Array>>()?.into(),
        Json::Object(entries) => {
            // JSON keeps no order, so what a table is comes first, and what it does last.
            let mut entries: Vec<_> = entries.iter().collect();
            cold_sort::by_key(&mut entries, |(key, _)| rank(key));
            let entries = entries.into_iter().map(|(key, it)| Some((key.as_str(), to_toml(it)?)));
            entries.collect::<Option<InlineTable>>()?.into()
        }
    })
}

fn rank(key: &str) -> u8 {
    match key {
        "extends" | "frames" | "on" | "boxes" | "tag" => 0,
        _ if names_a_kind(key) => 0,
        "do" | "windows" | "on_hit" | "on_pulse" => 2,
        "on_end" | "on_expire" => 3,
        _ => 1,
    }
}

/// Whether it is the key of a shape, or of a kind of effect or modifier.
fn names_a_kind(key: &str) -> bool {
    let tables = TABLES.iter().filter(|keys| ["box", "effect", "modifier"].contains(&keys.name));
    let mut rows = tables.flat_map(KeyTable::rows);
    rows.any(|row| row.name == key && matches!(row.absent, Absent::Alternative(_)))
}

fn insert(at: usize, text: String) -> Patch {
    (at..at, text)
}

fn line_start(text: &str, at: usize) -> usize {
    text[..at].rfind('\n').map_or(0, |end| end + 1)
}

fn line_end(text: &str, at: usize) -> usize {
    text[at..].find('\n').map_or(text.len(), |length| at + length)
}

fn skip_blanks(text: &str, at: usize) -> usize {
    text.len() - text[at..].trim_start_matches(BLANK).len()
}

fn indent(text: &str, at: usize) -> &str {
    let start = line_start(text, at);
    &text[start..skip_blanks(text, start)]
}
