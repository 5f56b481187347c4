//! Builds a definition from each row.

use super::header::{Column, Spellings, Step};
use super::sheet::{Row, Sheet};
use super::{number, value};
use crate::base::cold_sort;
use crate::load::document::{Entries, TomlNode, TomlValue, ancestry};
use crate::load::keys;
use crate::load::reader::Type;
use crate::load::report::{Report, Span, quoted};
use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

/// The most memory that all rows may take, since a few bytes of a file can make a table.
const MOST_BYTES: usize = 1 << 30;
/// About what a table takes.
const TABLE_BYTES: usize = 1 << 10;

/// An entry of `import`, with its file read.
pub struct Request {
    pub sheet: Sheet,
    pub section: &'static str,
    /// The `extends` for every row, and its place.
    pub base: Option<(String, Span)>,
}

pub struct Importer<'a> {
    root: &'a mut TomlNode,
    report: &'a Report,
    bytes: usize,
}

/// Where a value goes.
#[derive(Clone, Copy)]
struct Target<'a> {
    section: &'static str,
    name: &'a str,
    column: &'a Column,
}

impl<'a> Importer<'a> {
    pub fn new(root: &'a mut TomlNode, report: &'a Report) -> Self {
        Self { root, report, bytes: 0 }
    }

    /// Absent where it could not go on.
    pub fn add(mut self, requests: &[Request]) -> Option<()> {
        // A header may hold the name of any row, so all names come first.
        for request in requests {
            request.sheet.rows.iter().try_for_each(|row| self.define(request, row))?;
        }
        let spellings = Spellings::of(self.root);
        let columns: Vec<_> = requests.iter().map(|it| self.columns(it, &spellings)).collect();
        let mut items = Vec::new();
        for (request, columns) in requests.iter().zip(&columns) {
            self.fill(request, columns, &mut items)?;
        }
        // A row takes its copy of an inherited list once its bases have changed theirs.
        let mut items: Vec<_> = items
            .into_iter()
            .map(|(to, node)| (ancestry::of(self.root, to.section, to.name).count(), to, node))
            .collect();
        cold_sort::by_key(&mut items, |(depth, to, _)| (*depth, &to.column.path));
        items.into_iter().try_for_each(|(_, target, node)| self.put(target, node))
    }

    fn define(&mut self, request: &Request, row: &Row) -> Option<()> {
        let name = request.sheet.name_of(row)?;
        self.spend(TABLE_BYTES, name.span)?;
        let mut own = Entries::new();
        if let Some((base, span)) = request.base.as_ref().filter(|(base, _)| *base != name.text) {
            own.insert("extends".to_owned(), TomlNode::new(TomlValue::Text(base.clone()), *span));
        }
        let section = self.root.entries_mut()?.entry(request.section.to_owned());
        let section = section.or_insert_with(|| empty_table(request.sheet.name_title().span));
        let Some(definitions) = section.entries_mut() else {
            self.report.error(section.span, format!("`{}` must be a table", request.section));
            return None;
        };
        match definitions.entry(name.text.clone()) {
            Entry::Vacant(entry) => {
                entry.insert(TomlNode::new(TomlValue::Table(own), name.span));
            }
            Entry::Occupied(first) => {
                let what = quoted(&format!("{}.{}", request.section, name.text));
                self.report.defined_twice(&what, first.get().key_span, name.span);
            }
        }
        Some(())
    }

    /// Those that hold keys, each with its number, in the order of their paths.
    fn columns(&self, request: &Request, spellings: &Spellings) -> Vec<(usize, Column)> {
        let Request { sheet, section, .. } = request;
        let (_, keys) =
            keys::sections().find(|(name, _)| name == section).expect("it is a section");
        let titles = sheet.header.cells.iter();
        let titles =
            titles.filter(|it| it.span != sheet.name_title().span && !it.text.starts_with('#'));
        let mut columns: Vec<_> = titles
            .filter_map(|title| {
                let takes = Type::Table(keys.name);
                let column = Column::read(&title.text, title.span, takes, spellings, self.report)?;
                Some((title.address.column, column))
            })
            .collect();
        cold_sort::by(&mut columns, |a, b| (&a.1.path, a.0).cmp(&(&b.1.path, b.0)));
        for pair in columns.windows(2).filter(|pair| pair[0].1.path == pair[1].1.path) {
            self.report.defined_twice("this column", pair[0].1.title, pair[1].1.title);
        }
        columns.dedup_by(|later, first| later.1.path == first.1.path);
        columns
    }

    /// Values that go into an item of a list are left in `items`.
    fn fill<'r>(
        &mut self,
        Request { sheet, section, .. }: &'r Request,
        columns: &'r [(usize, Column)],
        items: &mut Vec<(Target<'r>, TomlNode)>,
    ) -> Option<()> {
        let ranks: BTreeMap<_, _> = columns.iter().map(|it| it.0).zip(0usize..).collect();
        // By their paths, so that a value comes just before any part of it.
        let filled = |row: &'r Row| {
            let cells =
                row.cells.iter().filter_map(|it| Some((*ranks.get(&it.address.column)?, it)));
            BTreeMap::from_iter(cells).into_iter().map(|(rank, cell)| (&columns[rank].1, cell))
        };
        let cells = sheet.rows.iter().flat_map(filled);
        let numbers = cells.filter_map(|(column, cell)| value::number(cell, column.takes));
        let mark = number::decimal_mark(numbers, sheet.delimiter);
        for row in &sheet.rows {
            let name = &sheet.name_of(row)?.text;
            let mut last: Option<(&[Step], Span)> = None;
            for (column, cell) in filled(row) {
                if let Some((_, whole)) = last.filter(|(path, _)| column.path.starts_with(path)) {
                    self.report.defined_twice("this value", whole, cell.span);
                    continue;
                }
                last = Some((&column.path, cell.span));
                let Some(node) = value::read(cell, column.takes, mark, self.report) else {
                    continue;
                };
                self.spend(node.memory() + size_of::<(Target, TomlNode)>(), cell.span)?;
                let target = Target { section, name, column };
                match column.path.iter().any(|step| matches!(step, Step::Index(_))) {
                    true => items.push((target, node)),
                    false => self.put(target, node)?,
                }
            }
        }
        Some(())
    }

    fn put(&mut self, Target { section, name, column }: Target, value: TomlNode) -> Option<()> {
        let (span, path) = (value.span, &column.path);
        let texts: Vec<_> = path.iter().map(Step::text).collect();
        let whole: Vec<_> =
            [section, name].into_iter().chain(texts.iter().map(|it| &**it)).collect();
        let has_index = path.iter().any(|step| matches!(step, Step::Index(_)));
        let mut inherited =
            has_index.then(|| ancestry::inherited_list(self.root, &whole)).flatten();
        let mut bytes = inherited.as_ref().map_or(0, |(_, list)| list.memory());
        let mut node = self.root.entry_mut(section)?.entry_mut(name)?;
        for (depth, step) in path.iter().enumerate() {
            // The fault of a name is the header's, and is told once.
            let key_span = if let Step::Name(_) = step { column.title } else { span };
            let mut fresh =
                || match (inherited.take_if(|it| it.0 == depth + 2), path.get(depth + 1)) {
                    (Some((_, list)), _) => list,
                    (_, Some(Step::Index(_))) => TomlNode::new(TomlValue::List(Vec::new()), span),
                    (_, next) => {
                        bytes += next.map_or(0, |_| TABLE_BYTES);
                        TomlNode { key_span, ..empty_table(span) }
                    }
                };
            let refuse = |cause: String| {
                let (parent, child) = (quoted(&texts[..depth].join(".")), quoted(&texts[depth]));
                self.report.error(span, format!("{parent} can have no {child}: {cause}"));
                Some(())
            };
            node = match (&mut node.value, step) {
                (TomlValue::List(items), &Step::Index(index)) => {
                    if index > items.len() {
                        return refuse(format!("it has no item {}", items.len()));
                    }
                    items.extend((index == items.len()).then(&mut fresh));
                    &mut items[index]
                }
                (TomlValue::Table(entries), Step::Key(_) | Step::Name(_)) => {
                    entries.entry(texts[depth].clone()).or_insert_with(fresh)
                }
                (other, _) => return refuse(format!("it is {}", other.describe())),
            };
        }
        let is_name = matches!(path.last(), Some(Step::Name(_)));
        *node = TomlNode { key_span: if is_name { column.title } else { span }, ..value };
        self.spend(bytes, span)
    }

    fn spend(&mut self, bytes: usize, span: Span) -> Option<()> {
        self.bytes += bytes;
        if self.bytes > MOST_BYTES {
            let most = MOST_BYTES >> 20;
            self.report
                .error(span, format!("the imported rows pass the limit of {most} MiB in memory"));
        }
        (self.bytes <= MOST_BYTES).then_some(())
    }
}

fn empty_table(span: Span) -> TomlNode {
    TomlNode::new(TomlValue::Table(Entries::new()), span)
}
