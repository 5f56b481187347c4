//! Names to ids.

use super::field::Field;
use crate::load::report::{Misspelling, Report, Span, quoted};
use crate::model::{Id, Set, Table};
use std::cell::OnceCell;
use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

/// The id of something that the model has no table of.
#[derive(Clone, Copy)]
pub struct NameId(usize);

impl Id for NameId {
    const CAPACITY: usize = 16_000_000;

    fn from_index(index: usize) -> Self {
        Self(index)
    }

    fn index(self) -> usize {
        self.0
    }
}

/// The names of one kind of thing, numbered in the order in which they are added.
pub struct Names<I> {
    /// Such as `buff`.
    what: &'static str,
    entries: Table<I, Name>,
    ids: HashMap<String, I>,
    /// These match in any letter case.
    built_in: HashMap<String, I>,
    for_suggestions: OnceCell<Rc<[String]>>,
    overflowed: bool,
}

struct Name {
    text: String,
    /// Absent where it is built in.
    span: Option<Span>,
    used: bool,
}

impl<I: Id> Names<I> {
    pub fn new(what: &'static str, built_in: &[&str]) -> Self {
        let mut names = Self {
            what,
            entries: Table::default(),
            ids: HashMap::new(),
            built_in: HashMap::new(),
            for_suggestions: OnceCell::new(),
            overflowed: false,
        };
        for name in built_in {
            names.add_built_in(name);
        }
        names
    }

    /// The keys of a section's entries. An absent entry stands for a built-in definition.
    pub fn of_definitions(what: &'static str, definitions: &mut Vec<Field>) -> Self {
        let mut names = Self::new(what, &[]);
        definitions.retain(|field| match field.is_given() {
            true => names.add(field.key(), field.key_span(), field.report()).is_some(),
            false => names.add_built_in(field.key()).is_some(),
        });
        names
    }

    /// Absent where there is no room.
    pub fn add_built_in(&mut self, name: &str) -> Option<I> {
        let id = (self.entries.len() < I::CAPACITY).then(|| self.push(name, None))?;
        self.built_in.insert(name.to_ascii_lowercase(), id);
        Some(id)
    }

    /// Adds a name that must be new.
    pub fn define(&mut self, name: &str, span: Span, report: &Report) -> Option<I> {
        let Some(id) = self.lookup(name) else { return self.add(name, span, report) };
        let what = format!("the {} {}", self.what, quoted(name));
        match self.entries[id].span {
            Some(first) => report.defined_twice(&what, first, span),
            None => report.error(span, format!("{what} is built in")),
        }
        None
    }

    /// The id of the field's name, which is added if it is new.
    pub fn intern(&mut self, field: Field) -> Option<I> {
        let name = field.name()?;
        self.lookup(name).or_else(|| self.add(name, field.span(), field.report()))
    }

    pub fn lookup(&self, name: &str) -> Option<I> {
        self.ids.get(name).or_else(|| self.built_in.get(&name.to_ascii_lowercase())).copied()
    }

    /// The id of the name that is the field's value.
    pub fn find(&mut self, field: Field) -> Option<I> {
        self.resolve(field.name()?, field.span(), field.report())
    }

    /// The ids of a list of names.
    pub fn find_all<C: FromIterator<I>>(&mut self, list: Field) -> C {
        list.items().filter_map(|item| self.find(item)).collect()
    }

    /// The ids of a list in which no name may stand twice.
    pub fn find_distinct(&mut self, list: Field) -> Vec<I> {
        let mut seen = HashMap::new();
        let find = |item: Field| {
            let id = self.find(item)?;
            let Some(first) = seen.insert(id.index(), item.span()) else { return Some(id) };
            item.report().defined_twice(&quoted(self.name(id)), first, item.span());
            None
        };
        list.items().filter_map(find).collect()
    }

    /// The entries of a table whose keys are such names, by id.
    pub fn keyed<'a>(&mut self, table: Field<'a>) -> Vec<(I, Field<'a>)> {
        self.keyed_entries(table.entries())
    }

    pub fn keyed_entries<'a>(
        &mut self,
        entries: impl Iterator<Item = Field<'a>>,
    ) -> Vec<(I, Field<'a>)> {
        let mut found = BTreeMap::new();
        for entry in entries {
            let (name, span, report) = (entry.key(), entry.key_span(), entry.report());
            let Some(id) = self.resolve(name, span, report) else { continue };
            if let Some((_, other)) = found.insert(id.index(), (id, entry)) {
                report.defined_twice(&quoted(name), other.key_span(), span);
            }
        }
        found.into_values().collect()
    }

    fn mark_used(&mut self, id: I) {
        self.entries[id].used = true;
    }

    pub fn name(&self, id: I) -> &str {
        &self.entries[id].text
    }

    pub fn all(&self) -> impl Iterator<Item = &str> {
        self.entries.values().iter().map(|name| name.text.as_str())
    }

    /// Where each name is defined.
    pub fn places(&self) -> Table<I, Option<Span>> {
        self.entries.values().iter().map(|name| name.span).collect()
    }

    pub fn to_table(&self) -> Table<I, String> {
        self.entries.values().iter().map(|name| name.text.clone()).collect()
    }

    /// Where each name that something uses is defined.
    pub fn places_of_used(&self) -> Table<I, Option<Span>> {
        self.entries.values().iter().map(|name| name.span.filter(|_| name.used)).collect()
    }

    /// An included file is a library, of which a scenario may well use only a part.
    pub fn warn_of_unused(&self, report: &Report) {
        for name in self.entries.values().iter().filter(|name| !name.used) {
            if let Some(span) = name.span.filter(|span| span.in_root_file()) {
                let message = format!("the {} {} is never used", self.what, quoted(&name.text));
                report.unused(span, message);
            }
        }
    }

    /// For names that spring up where they are used, so that a slip makes a new one.
    pub fn warn_of_twins(&self, report: &Report) {
        let mut seen = HashMap::new();
        for Name { text, span, .. } in self.entries.values() {
            if let Some((twin, span)) = seen.insert(text.to_lowercase(), text).zip(*span) {
                let (what, text, twin) = (self.what, quoted(text), quoted(twin));
                report.warn(span, format!("the {what} {text} is not {twin}: letter case counts"));
            }
        }
    }

    pub fn resolve(&mut self, name: &str, span: Span, report: &Report) -> Option<I> {
        let id = self.lookup(name);
        match id {
            Some(id) => {
                self.mark_used(id);
                self.entries[id].span.inspect(|&place| report.note_named(place));
            }
            // It may be one of those that there was no room for.
            None if self.overflowed => {}
            None => {
                let known = self.for_suggestions.get_or_init(|| self.to_table().values().into());
                let misspelling = Misspelling { word: name.to_owned(), known: Rc::clone(known) };
                report.unknown(span, self.unknown(name), misspelling);
            }
        }
        id
    }

    fn unknown(&self, name: &str) -> String {
        format!("unknown {} {}", self.what, quoted(name))
    }

    fn add(&mut self, name: &str, span: Span, report: &Report) -> Option<I> {
        if self.entries.len() < I::CAPACITY {
            return Some(self.push(name, Some(span)));
        }
        if !std::mem::replace(&mut self.overflowed, true) {
            let (what, most) = (self.what, I::CAPACITY);
            report.error(span, format!("one {what} too many: the limit is {most}"));
        }
        None
    }

    fn push(&mut self, name: &str, span: Option<Span>) -> I {
        let id = self.entries.push(Name { text: name.to_owned(), span, used: false });
        self.ids.insert(name.to_owned(), id);
        id
    }
}

/// Names that some keys declare in passing, and that others may mention before that.
pub struct Mentions<I> {
    names: Names<I>,
    mentions: Vec<(I, Span)>,
}

impl<I: Id> Mentions<I> {
    pub fn new(what: &'static str, built_in: &[&str]) -> Self {
        Self { names: Names::new(what, built_in), mentions: Vec::new() }
    }

    pub fn declare(&mut self, field: Field) -> Option<I> {
        self.names.intern(field).inspect(|&id| self.names.mark_used(id))
    }

    pub fn mention(&mut self, field: Field) -> Option<I> {
        self.names.intern(field).inspect(|&id| self.mentions.push((id, field.span())))
    }

    pub fn mention_key(&mut self, entry: Field) -> Option<I> {
        self.mention_name(entry.key(), entry.key_span(), entry.report())
    }

    pub fn mention_name(&mut self, name: &str, span: Span, report: &Report) -> Option<I> {
        let id = self.names.lookup(name).or_else(|| self.names.add(name, span, report));
        id.inspect(|&id| self.mentions.push((id, span)))
    }

    pub fn declare_set(&mut self, list: Field) -> Set<I> {
        list.items().filter_map(|item| self.declare(item)).collect()
    }

    pub fn mention_all<C: FromIterator<I>>(&mut self, list: Field) -> C {
        list.items().filter_map(|item| self.mention(item)).collect()
    }

    /// All the names. Each mention of one that nothing declares goes to `complain`, with `reason`.
    pub fn finish(
        &self,
        reason: &str,
        complain: impl Fn(Span, String, Misspelling),
    ) -> Table<I, String> {
        let entries = &self.names.entries;
        let declared = |name: &&Name| name.used || name.span.is_none();
        let known: Rc<[String]> =
            entries.values().iter().filter(declared).map(|name| name.text.clone()).collect();
        for &(id, span) in self.mentions.iter().filter(|(id, _)| !declared(&&entries[*id])) {
            let word = entries[id].text.clone();
            let message = format!("{}: {reason}", self.names.unknown(&word));
            complain(span, message, Misspelling { word, known: Rc::clone(&known) });
        }
        self.names.to_table()
    }
}
