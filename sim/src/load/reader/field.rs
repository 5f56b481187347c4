//! One value, read as text, a flag, a choice, a list or a table of names.

use crate::load::document::{Node, Value};
use crate::load::report::{Misspelling, Report, Span, alternatives, quoted};
use std::cell::Cell;

const LONGEST_NAME: usize = 200;

/// What the fields of one document share.
pub struct Reading<'a> {
    pub report: &'a Report,
    /// For times given as text.
    pub tick_rate: Cell<u32>,
}

#[derive(Clone, Copy)]
pub struct Field<'a> {
    pub(super) reading: &'a Reading<'a>,
    pub(super) node: Option<&'a Node>,
    /// An item has its list's key.
    pub(super) key: &'a str,
    /// An absent field has its table's.
    pub(super) span: Span,
}

impl<'a> Field<'a> {
    pub fn root(node: &'a Node, reading: &'a Reading<'a>) -> Self {
        Self { reading, node: Some(node), key: "", span: node.span }
    }

    pub fn child(self, key: &'a str, node: Option<&'a Node>) -> Self {
        Self { key, node, span: node.map_or(self.key_span(), |node| node.span), ..self }
    }

    /// One key of this table, without any check, for a look ahead.
    pub fn peek(self, key: &'a str) -> Self {
        self.child(key, self.node.and_then(Node::entries).and_then(|entries| entries.get(key)))
    }

    pub fn key(self) -> &'a str {
        self.key
    }

    pub fn span(self) -> Span {
        self.span
    }

    pub fn key_span(self) -> Span {
        self.node.map_or(self.span, |node| node.key_span)
    }

    pub fn report(self) -> &'a Report {
        self.reading.report
    }

    pub fn is_given(self) -> bool {
        self.node.is_some()
    }

    pub fn given(self) -> Option<Self> {
        self.is_given().then_some(self)
    }

    pub fn is_list(self) -> bool {
        matches!(self.value(), Some(Value::List(_)))
    }

    pub fn is_text(self) -> bool {
        matches!(self.value(), Some(Value::Text(_)))
    }

    /// Whether it is this built-in word, in any letter case.
    pub fn is_word(self, word: &str) -> bool {
        matches!(self.value(), Some(Value::Text(text)) if text.eq_ignore_ascii_case(word))
    }

    pub fn error(self, message: impl Into<String>) {
        self.report().error(self.span, message);
    }

    pub fn warn(self, message: impl Into<String>) {
        self.report().warn(self.span, message);
    }

    /// Reports, if it is given, that it must be something else.
    pub fn expected<T>(self, what: &str) -> Option<T> {
        let found = self.value()?.describe();
        self.error(format!("{} must be {what}, not {found}", quoted(self.key)));
        None
    }

    pub fn text(self) -> Option<&'a str> {
        match self.value()? {
            Value::Text(text) => Some(text),
            _ => self.expected("text in quotes"),
        }
    }

    pub fn name(self) -> Option<&'a str> {
        match self.value()? {
            Value::Text(text) if is_name(text) => Some(text),
            _ => self.expected(&format!("a name of 1 to {LONGEST_NAME} characters, in quotes")),
        }
    }

    pub fn flag(self) -> Option<bool> {
        match self.value()? {
            Value::Bool(flag) => Some(*flag),
            _ => self.expected("true or false"),
        }
    }

    /// One of some built-in words, in any letter case.
    pub fn choice<T: Copy>(self, choices: &[(&str, T)]) -> Option<T> {
        if let Some((_, choice)) = choices.iter().find(|(word, _)| self.is_word(word)) {
            return Some(*choice);
        }
        let words = || choices.iter().map(|(word, _)| *word);
        let Value::Text(text) = self.value()? else { return self.expected(&alternatives(words())) };
        let (key, known) = (quoted(self.key), alternatives(words()));
        let message = format!("{key} must be {known}, not {}", quoted(text));
        self.report().unknown(self.span, message, Misspelling::new(text, words()));
        None
    }

    /// The items of a list; none where it is absent.
    pub fn items(self) -> impl ExactSizeIterator<Item = Self> {
        let items: &[Node] = match self.value() {
            Some(Value::List(items)) => items,
            Some(Value::Table(_)) => {
                self.expected("a list in [ ], or under headers in [[ ]]").unwrap_or_default()
            }
            _ => self.expected("a list in [ ]").unwrap_or_default(),
        };
        items.iter().map(move |item| self.child(self.key, Some(item)))
    }

    /// The items of a list that, if given, holds from 1 to `most`.
    pub fn some_items(self, most: usize) -> impl Iterator<Item = Self> {
        let items = self.items();
        if self.is_list() && !(1..=most).contains(&items.len()) {
            self.expected::<()>(&format!("a list of 1 to {most}"));
        }
        items
    }

    /// A list of two, such as `[x, y]`, which `form` shows in messages.
    pub fn pair<T>(self, form: &str, read: impl Fn(Self) -> Option<T>) -> Option<[T; 2]> {
        match self.value()? {
            Value::List(items) if items.len() == 2 => {
                let [first, second] = [0, 1].map(|at| read(self.child(self.key, Some(&items[at]))));
                Some([first?, second?])
            }
            _ => self.expected(form),
        }
    }

    /// The entries of a table whose keys are names, sorted by name; none where it is absent.
    pub fn entries(self) -> impl Iterator<Item = Self> {
        let entries = self.node.and_then(Node::entries).or_else(|| self.expected("a table"));
        entries.into_iter().flatten().filter_map(move |(key, node)| {
            if !is_name(key) {
                let message = format!("a name has from 1 to {LONGEST_NAME} characters");
                self.report().error(node.key_span, message);
                return None;
            }
            Some(self.child(key, Some(node)))
        })
    }

    pub(super) fn value(self) -> Option<&'a Value> {
        self.node.map(|node| &node.value)
    }
}

fn is_name(text: &str) -> bool {
    !text.is_empty() && text.chars().nth(LONGEST_NAME).is_none()
}
