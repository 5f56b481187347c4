//! The loader's errors and warnings, each with the keys that lead to the value at fault.

use super::disk::Texts;
use super::splice::Step;
use fracas_sim::Diagnostic;
use serde_json::{Value, json};
use std::collections::BTreeMap;
use toml_edit::{Document, Item};

const MOST: usize = 50;

pub fn list(all: &[Diagnostic], texts: &Texts) -> Vec<Value> {
    let all = Vec::from_iter(all.iter().filter(|it| !it.is_unused()));
    let mut documents = BTreeMap::new();
    let mut path = |problem: &Diagnostic| {
        let (file, text) = texts.get_key_value(problem.file())?;
        let document = documents.entry(file).or_insert_with(|| Document::parse(&**text).ok());
        path_to(document.as_ref()?.as_item(), offset(problem, text)?)
    };
    let describe = |it: &&Diagnostic| json!({ "file": it.file(), "line": it.line(), "message": it.message(), "path": path(it) });
    let more =
        (all.len() > MOST).then(|| json!({ "message": format!("and {} more", all.len() - MOST) }));
    all.iter().take(MOST).map(describe).chain(more).collect()
}

/// The column is told only in the displayed form, after `FILE:LINE:`.
fn offset(problem: &Diagnostic, text: &str) -> Option<usize> {
    let (line, shown) = (problem.line()?, problem.to_string());
    let column = shown.split_once(&format!("--> {}:{line}:", problem.file()));
    let column = column.and_then(|(_, rest)| rest.lines().next()?.parse::<usize>().ok());
    let start: usize = text.split_inclusive('\n').take(line - 1).map(str::len).sum();
    let (within, _) =
        text.get(start..)?.char_indices().nth(column.unwrap_or(1).saturating_sub(1))?;
    Some(start + within)
}

/// To the innermost entry that is written at this offset.
fn path_to(item: &Item, at: usize) -> Option<Vec<Step>> {
    let listed = (0..).map_while(|nth| Some((Step::Index(nth), None, item.get(nth)?)));
    let named = item.as_table_like().into_iter().flat_map(|table| {
        let span = move |key| table.key(key)?.span();
        table.iter().map(move |(key, value)| (Step::Key(key.to_owned()), span(key), value))
    });
    let mut own = None;
    for (step, key, value) in listed.chain(named) {
        if let Some(rest) = path_to(value, at) {
            return Some([vec![step], rest].concat());
        } else if [key, value.span()].iter().flatten().any(|span| span.contains(&at)) {
            own = own.or(Some(vec![step]));
        }
    }
    own
}
