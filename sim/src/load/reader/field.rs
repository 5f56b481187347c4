//! One value, read as text, a list or a table of names.

use super::key::{Absent, KeyRow, KeyTable, Type};
use crate::load::document::{self, TomlNode, TomlValue};
use crate::load::report::{Report, Span, quoted};
use rustc_hash::FxHashMap;
use std::cell::Cell;

const LONGEST_NAME: usize = 200;

/// What the fields of one document share.
pub struct ReadContext<'a> {
    report: &'a Report,
    tables: &'static [KeyTable],
    /// By their text.
    defaults: FxHashMap<&'static str, TomlNode>,
    /// For times given as text.
    pub tick_rate: Cell<u32>,
}

impl<'a> ReadContext<'a> {
    pub fn new(tables: &'static [KeyTable], report: &'a Report) -> Self {
        let mut defaults = FxHashMap::default();
        for row in tables.iter().flat_map(KeyTable::rows) {
            if let Absent::Default(text) = row.absent {
                defaults.entry(text).or_insert_with(|| document::embedded_value(text, report));
            }
        }
        Self { report, tables, defaults, tick_rate: Cell::new(1) }
    }
}

#[derive(Clone, Copy)]
pub struct Field<'a> {
    pub(super) context: &'a ReadContext<'a>,
    pub(super) takes: &'static Type,
    pub(super) node: Option<&'a TomlNode>,
    pub(super) default: Option<&'a TomlNode>,
    /// An item has its list's key.
    pub(super) key: &'a str,
    /// An absent field has its table's.
    pub(super) span: Span,
}

impl<'a> Field<'a> {
    pub fn root(node: &'a TomlNode, context: &'a ReadContext<'a>) -> Self {
        let takes = &Type::Table("scenario");
        Self { context, takes, node: Some(node), default: None, key: "", span: node.span }
    }

    /// `node`, as if it stood in this table or list.
    pub fn child(self, key: &'a str, node: Option<&'a TomlNode>) -> Self {
        if let Some(row) = self.key_table().and_then(|keys| keys.rows().find(|it| it.name == key)) {
            return self.of_row(row, node);
        }
        let takes = match self.form() {
            Type::Pair(_, item) | Type::List(item) | Type::Few(item, _) | Type::Map(item) => item,
            _ => &Type::Text,
        };
        Self { takes, ..self.within(key, node) }
    }

    /// One key of this table, without any check, for a look ahead.
    pub fn peek(self, key: &'a str) -> Self {
        self.child(key, self.entry(key))
    }

    /// For a value whose type depends on what stands beside it.
    pub fn with_type(self, takes: &'static Type) -> Self {
        Self { takes, ..self }
    }

    /// As if it were not given.
    pub fn at_default(self) -> Self {
        Self { node: None, ..self }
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
        self.context.report
    }

    pub fn tick_rate(self) -> u32 {
        self.context.tick_rate.get()
    }

    pub fn is_given(self) -> bool {
        self.node.is_some()
    }

    pub fn given(self) -> Option<Self> {
        self.is_given().then_some(self)
    }

    pub fn is_list(self) -> bool {
        matches!(self.value(), Some(TomlValue::List(_)))
    }

    pub fn is_text(self) -> bool {
        matches!(self.value(), Some(TomlValue::Text(_)))
    }

    /// Whether it is this built-in word, in any letter case.
    pub fn is_word(self, word: &str) -> bool {
        matches!(self.value(), Some(TomlValue::Text(text)) if text.eq_ignore_ascii_case(word))
    }

    pub fn error(self, message: impl Into<String>) {
        self.report().error(self.span, message);
    }

    pub fn warn(self, message: impl Into<String>) {
        self.report().warn(self.span, message);
    }

    /// Reports, if it has a value, that it must be something else.
    pub fn expected<T>(self, what: &str) -> Option<T> {
        let found = self.value()?.describe();
        self.error(format!("{} must be {what}, not {found}", quoted(self.key)));
        None
    }

    pub fn text(self) -> Option<&'a str> {
        match self.value()? {
            TomlValue::Text(text) => Some(text),
            _ => self.expected("text in quotes"),
        }
    }

    pub fn name(self) -> Option<&'a str> {
        match self.value()? {
            TomlValue::Text(text) if is_name(text) => Some(text),
            _ => self.expected(&format!("a name of 1 to {LONGEST_NAME} characters, in quotes")),
        }
    }

    /// The items of a list; none where it is absent.
    pub fn items(self) -> impl ExactSizeIterator<Item = Self> {
        let items: &[TomlNode] = match self.value() {
            Some(TomlValue::List(items)) => items,
            Some(TomlValue::Table(_)) => {
                self.expected("a list in [ ], or under headers in [[ ]]").unwrap_or_default()
            }
            _ => self.expected("a list in [ ]").unwrap_or_default(),
        };
        if let Type::Few(_, most) = *self.takes
            && self.is_list()
            && !(1..=most).contains(&items.len())
        {
            self.expected::<()>(&format!("a list of 1 to {most}"));
        }
        items.iter().map(move |item| self.child(self.key, Some(item)))
    }

    /// The items of a list of two, such as `[x, y]`.
    pub fn pair(self) -> Option<[Self; 2]> {
        let Type::Pair(form, _) = self.form() else { panic!("`{}` takes no pair", self.key) };
        match self.value()? {
            TomlValue::List(items) if items.len() == 2 => {
                Some([0, 1].map(|at| self.child(self.key, Some(&items[at]))))
            }
            _ => self.expected(form),
        }
    }

    /// The entries of a table whose keys are names, sorted by name; none where it is absent.
    pub fn entries(self) -> impl Iterator<Item = Self> {
        let entries = self
            .node
            .or(self.default)
            .and_then(TomlNode::entries)
            .or_else(|| self.expected("a table"));
        entries.into_iter().flatten().filter_map(move |(key, node)| {
            if !is_name(key) {
                let message = format!("a name has from 1 to {LONGEST_NAME} characters");
                self.report().error(node.key_span, message);
                return None;
            }
            Some(self.child(key, Some(node)))
        })
    }

    pub(super) fn value(self) -> Option<&'a TomlValue> {
        self.node.or(self.default).map(|node| &node.value)
    }

    pub(super) fn entry(self, key: &str) -> Option<&'a TomlNode> {
        self.node?.entries()?.get(key)
    }

    pub(super) fn of_row(self, row: &'static KeyRow, node: Option<&'a TomlNode>) -> Self {
        let default = match row.absent {
            Absent::Default(text) => self.context.defaults.get(text),
            _ => None,
        };
        Self { takes: &row.takes, default, ..self.within(row.name, node) }
    }

    pub(super) fn key_table(self) -> Option<&'static KeyTable> {
        let Type::Table(name) = self.form() else { return None };
        self.context.tables.iter().find(|table| table.name == *name)
    }

    /// What it takes, apart from built-in words.
    fn form(self) -> &'static Type {
        if let Type::Or(form, _) | Type::FlagOr(form) = self.takes { form } else { self.takes }
    }

    fn within(self, key: &'a str, node: Option<&'a TomlNode>) -> Self {
        let span = node.map_or(self.key_span(), |node| node.span);
        Self { key, node, span, default: None, ..self }
    }
}

fn is_name(text: &str) -> bool {
    !text.is_empty() && text.chars().nth(LONGEST_NAME).is_none()
}
