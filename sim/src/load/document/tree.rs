//! TOML values that know where they were written.

use crate::load::report::{Span, quoted};
use std::collections::BTreeMap;
use xxhash_rust::xxh3::Xxh3;

pub type Entries = BTreeMap<String, TomlNode>;

#[derive(Clone)]
pub struct TomlNode {
    pub value: TomlValue,
    pub span: Span,
    /// Its key; in a list, the value itself.
    pub key_span: Span,
}

#[derive(Clone)]
pub enum TomlValue {
    Text(String),
    Whole(i128),
    Decimal(f64),
    Bool(bool),
    Date,
    List(Vec<TomlNode>),
    Table(Entries),
}

impl TomlNode {
    pub fn new(value: TomlValue, span: Span) -> Self {
        Self { value, span, key_span: span }
    }

    pub fn entries(&self) -> Option<&Entries> {
        match &self.value {
            TomlValue::Table(entries) => Some(entries),
            _ => None,
        }
    }

    pub fn entries_mut(&mut self) -> Option<&mut Entries> {
        match &mut self.value {
            TomlValue::Table(entries) => Some(entries),
            _ => None,
        }
    }

    pub fn entry(&self, key: &str) -> Option<&Self> {
        self.entries()?.get(key)
    }

    pub fn entry_mut(&mut self, key: &str) -> Option<&mut Self> {
        self.entries_mut()?.get_mut(key)
    }

    /// The places of its key and value, and of all within.
    pub fn spans(&self) -> Vec<Span> {
        let mut spans = Vec::new();
        self.visit(&mut |node| spans.extend([node.key_span, node.span]));
        spans
    }

    /// About how many bytes a copy takes.
    pub fn memory(&self) -> usize {
        /// A `BTreeMap` takes room for this many entries at a time.
        const ROOM: usize = 11;
        let mut bytes = 0;
        self.visit(&mut |node| {
            bytes += match &node.value {
                TomlValue::Text(text) => text.len(),
                TomlValue::List(items) => items.len() * size_of::<Self>(),
                TomlValue::Table(entries) => {
                    let keys: usize = entries.keys().map(String::len).sum();
                    keys + entries.len().next_multiple_of(ROOM) * size_of::<(String, Self)>()
                }
                _ => 0,
            }
        });
        bytes
    }

    fn visit(&self, each: &mut dyn FnMut(&Self)) {
        each(self);
        match &self.value {
            TomlValue::List(items) => items.iter().for_each(|item| item.visit(each)),
            TomlValue::Table(entries) => entries.values().for_each(|entry| entry.visit(each)),
            _ => {}
        }
    }
}

impl TomlValue {
    /// The value as a message names it.
    pub fn describe(&self) -> String {
        match self {
            Self::Text(text) => format!("the text {}", quoted(text)),
            Self::Whole(number) => number.to_string(),
            Self::Decimal(number) => format!("{number:?}"),
            Self::Bool(flag) => flag.to_string(),
            Self::Date => "a date".to_owned(),
            Self::List(items) => format!("a list of {}", items.len()),
            Self::Table(_) => "a table".to_owned(),
        }
    }

    /// Wherever and however they are written.
    pub fn is_same(&self, other: &Self) -> bool {
        let digest = |value: &Self| {
            let mut hasher = Xxh3::new();
            value.hash(&mut hasher);
            hasher.digest128()
        };
        digest(self) == digest(other)
    }

    /// Equal numbers hash alike however they are written.
    pub(super) fn hash(&self, hasher: &mut Xxh3) {
        match self {
            Self::Text(text) => hash_text(text, hasher),
            Self::Whole(number) => Self::Decimal(*number as f64).hash(hasher),
            Self::Decimal(number) => hash_word(b'n', (number + 0.0).to_bits(), hasher),
            Self::Bool(flag) => hash_word(b'b', u64::from(*flag), hasher),
            Self::Date => hash_word(b'd', 0, hasher),
            Self::List(items) => {
                hash_word(b'l', items.len() as u64, hasher);
                items.iter().for_each(|item| item.value.hash(hasher));
            }
            Self::Table(entries) => hash_entries(entries.iter(), hasher),
        }
    }
}

pub(super) fn hash_entries<'a>(
    entries: impl Iterator<Item = (&'a String, &'a TomlNode)>,
    hasher: &mut Xxh3,
) {
    hasher.update(b"{");
    for (key, node) in entries {
        hash_text(key, hasher);
        node.value.hash(hasher);
    }
    hasher.update(b"}");
}

fn hash_text(text: &str, hasher: &mut Xxh3) {
    hash_word(b't', text.len() as u64, hasher);
    hasher.update(text.as_bytes());
}

fn hash_word(kind: u8, word: u64, hasher: &mut Xxh3) {
    hasher.update(&[kind]);
    hasher.update(&word.to_le_bytes());
}
