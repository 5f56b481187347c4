//! A column's title as a path of keys.

use crate::load::document::{TomlNode, TomlValue};
use crate::load::keys;
use crate::load::reader::Type;
use crate::load::report::{Misspelling, Report, Span, quoted};
use std::collections::{BTreeMap, BTreeSet};

/// Well within the depth of a file's values, which a row may be written back as.
const LONGEST_PATH: usize = 12;

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Step {
    /// One of a table's fixed keys.
    Key(&'static str),
    Name(String),
    Index(usize),
}

pub struct Column {
    pub path: Vec<Step>,
    pub takes: Type,
    pub title: Span,
}

/// The names that a title may spell in its own way, by their folded form.
#[derive(Default)]
pub struct Spellings {
    attributes: BTreeMap<String, BTreeSet<String>>,
    definitions: BTreeMap<String, BTreeSet<String>>,
}

impl Step {
    pub fn text(&self) -> String {
        match self {
            Self::Key(key) => (*key).to_owned(),
            Self::Name(name) => name.clone(),
            Self::Index(index) => index.to_string(),
        }
    }
}

/// `Max Health` as `max_health`.
pub fn fold(title: &str) -> String {
    let words = title.split(|c: char| c.is_whitespace() || matches!(c, '_' | '-'));
    words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("_").to_lowercase()
}

impl Spellings {
    pub fn of(root: &TomlNode) -> Self {
        let names = |key| {
            let entries = root.entry(key).and_then(TomlNode::entries);
            entries.into_iter().flat_map(|entries| entries.keys().cloned())
        };
        let mut attributes: Vec<_> = names("attributes").collect();
        if let Some(TomlValue::List(types)) = root.entry("damage_types").map(|node| &node.value) {
            attributes.extend(types.iter().filter_map(|item| match &item.value {
                TomlValue::Text(name) => Some(format!("resist_{name}")),
                _ => None,
            }));
        }
        let mut all = Self::default();
        for name in attributes {
            all.attributes.entry(fold(&name)).or_default().insert(name);
        }
        for name in keys::sections().flat_map(|(section, _)| names(section)) {
            all.definitions.entry(fold(&name)).or_default().insert(name);
        }
        all
    }

    /// The name that `written` means in the table at `parent`.
    fn name(&self, written: &str, parent: Option<&Step>) -> String {
        let is_attribute = matches!(parent, Some(Step::Key("attributes" | "scale")));
        let folded = fold(written);
        let known = if is_attribute { &self.attributes } else { &self.definitions };
        match known.get(&folded) {
            Some(names) if names.len() == 1 => names.iter().cloned().collect(),
            // Those that are built in are folded already.
            None if is_attribute => folded,
            _ => written.to_owned(),
        }
    }
}

impl Column {
    /// `takes` is the type of a whole row.
    pub fn read(
        text: &str,
        title: Span,
        mut takes: Type,
        spellings: &Spellings,
        report: &Report,
    ) -> Option<Self> {
        let mut path = Vec::new();
        let refuse = |cause: String| {
            report.error(title, cause);
            None
        };
        for part in text.split('.').map(str::trim) {
            if path.len() == LONGEST_PATH || part.is_empty() {
                let form = "keys with dots between them, as in `attributes.armor`";
                return refuse(format!("a header is 1 to {LONGEST_PATH} {form}"));
            }
            let parent = || quoted(&path.last().map(Step::text).unwrap_or_default());
            let (step, inner) = match *takes.form() {
                Type::Table(name) => {
                    let (keys, key) = (keys::table(name), fold(part));
                    let Some(row) = keys.rows().find(|row| row.name == key) else {
                        let message = unknown_key(part, keys.what, path.is_empty());
                        let known = Misspelling::new(&key, keys.rows().map(|row| row.name));
                        report.unknown(title, message, known);
                        return None;
                    };
                    (Step::Key(row.name), row.takes)
                }
                Type::Map(entry) => (Step::Name(spellings.name(part, path.last())), *entry),
                Type::List(item) | Type::Few(item, _) | Type::Pair(_, item) => match part.parse() {
                    Ok(index) => (Step::Index(index), *item),
                    Err(_) => {
                        let (list, part) = (parent(), quoted(part));
                        return refuse(format!(
                            "{list} is a list, so {part} needs a number from 0 before it"
                        ));
                    }
                },
                _ => return refuse(format!("{} has no keys, so no {}", parent(), quoted(part))),
            };
            path.push(step);
            takes = inner;
        }
        Some(Self { path, takes, title })
    }
}

fn unknown_key(key: &str, what: &str, is_first: bool) -> String {
    let attribute = crate::model::AttributeId::BUILT_IN.iter().any(|it| it.0 == fold(key));
    let hint = match is_first {
        true if attribute => format!(" (an attribute is written `attributes.{}`)", fold(key)),
        true => " (begin a header with `#` to leave its column out)".to_owned(),
        false => String::new(),
    };
    format!("unknown key {} in {what}{hint}", quoted(key))
}
