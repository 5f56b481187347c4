//! TOML text to a tree.

use super::tree::{Entries, TomlNode, TomlValue};
use crate::load::report::{Report, Span, quoted};
use std::collections::BTreeSet;
use std::ops::Range;
use toml::Spanned;
use toml::de::{DeTable, DeValue, Error};

/// The most lists and tables that may lie within one another.
pub const DEEPEST: usize = 32;
/// Of a longer text only the first syntax error is reported: the parser keeps each one it finds,
/// and a large file that is not TOML at all has millions.
const RECOVERED: usize = 4 << 20;

/// The top-level entries of the file that starts at `start`, unless it is not TOML.
pub fn file(start: Span, report: &Report) -> Option<Entries> {
    let origin = report.origin(start);
    let table = DeTable::parse(&origin.text)
        .map_err(|first| report_syntax(first, &origin.text, start, report))
        .ok()?;
    let mut converter = Converter { place: &|range| start.at(range), report, failed: false };
    let entries = converter.entries(table.into_inner(), 0);
    (!converter.failed).then_some(entries)
}

fn report_syntax(first: Error, text: &str, start: Span, report: &Report) {
    let errors =
        if text.len() > RECOVERED { vec![first] } else { DeTable::parse_recoverable(text).1 };
    // Further errors on one line mostly follow from its first.
    let (origin, mut lines) = (report.origin(start), BTreeSet::new());
    for error in &errors {
        let range = error.span().unwrap_or(0..0);
        if lines.insert(origin.line(range.start)) {
            report.error(start.at(range.clone()), explain(error.message(), text, range));
        }
    }
}

/// One TOML value, or else the text itself.
pub fn value_or_text(text: &str, start: Span, report: &Report) -> Option<TomlNode> {
    let mut converter = Converter { place: &|range| start.at(range), report, failed: false };
    let node = match DeValue::parse(text) {
        Ok(value) if !value.get_ref().is_datetime() => converter.node(value, 0),
        _ => TomlNode::new(TomlValue::Text(text.to_owned()), start),
    };
    (!converter.failed).then_some(node)
}

/// One TOML value that is not written as such in its file, so that all its parts are given `span`.
pub fn value_at(text: &str, span: Span, report: &Report) -> Option<TomlNode> {
    /// What a row's own keys may take up.
    const ABOVE: usize = 16;
    let refuse = |error: Error| {
        report.error(span, explain(error.message(), text, error.span().unwrap_or(0..0)));
    };
    let value = DeValue::parse(text).map_err(refuse).ok()?;
    let mut converter = Converter { place: &|_| span, report, failed: false };
    let node = converter.node(value, ABOVE);
    (!converter.failed).then_some(node)
}

pub fn too_deep() -> String {
    format!("lists and tables are nested more than {DEEPEST} deep")
}

fn explain(message: &str, text: &str, range: Range<usize>) -> String {
    let offending = text.get(range.clone()).unwrap_or_default();
    if message.starts_with("duplicate key") {
        let before = text.get(..range.start).unwrap_or_default();
        let is_header = before.rsplit('\n').next().is_some_and(|line| line.trim() == "[");
        let hint = if is_header { "; a header that repeats needs [[ ]]" } else { "" };
        format!("{} is defined twice{hint}", quoted(offending))
    } else if message.contains("recurs") {
        too_deep()
    } else if let Some((found, plain)) = lookalike(text, &range) {
        format!("found the character U+{:04X}, where TOML needs {plain}", u32::from(found))
    } else if let Some(number) = number_with_comma(text, range.start) {
        format!(
            "{} is not a number: write decimals with a point, as in 1.5, and thousands as in 1_500",
            quoted(number)
        )
    } else if offending.starts_with(|c: char| c.is_ascii_digit()) && offending.ends_with(['s', '%'])
    {
        format!("{} needs quotes, as in \"0.5s\" or \"30%\"", quoted(offending))
    } else {
        format!("this is not valid TOML: {message}")
    }
}

/// A character at the fault that word processors and web pages put in place of a plain one.
fn lookalike(text: &str, range: &Range<usize>) -> Option<(char, &'static str)> {
    let rest = text.get(range.start..)?.char_indices();
    let mut at_fault = rest.take_while(|(offset, _)| *offset < range.len().max(1));
    at_fault.find_map(|(_, found)| match found {
        '\u{2018}'..='\u{201F}' => Some((found, "a straight quote")),
        '\u{2010}'..='\u{2015}' | '\u{2212}' => Some((found, "a plain minus sign")),
        '\u{200B}' | '\u{FEFF}' => Some((found, "nothing; it is invisible")),
        _ if found.is_whitespace() && !found.is_ascii() => Some((found, "a plain space")),
        _ => None,
    })
}

/// Digits with a comma among them, around or just before this byte.
fn number_with_comma(text: &str, offset: usize) -> Option<&str> {
    let in_number = |c: char| c.is_ascii_digit() || c == ',';
    let before = text.get(..offset)?.trim_end_matches(' ');
    let rest = &text[before.trim_end_matches(in_number).len()..];
    let number = rest[..rest.len() - rest.trim_start_matches(in_number).len()].trim_matches(',');
    number.contains(',').then_some(number)
}

/// Dotted keys within inline tables nest thousands deep, and dropping that would overflow the stack.
fn dismantle(value: DeValue) {
    let mut rest = vec![value];
    while let Some(value) = rest.pop() {
        match value {
            DeValue::Array(items) => rest.extend(items.into_iter().map(Spanned::into_inner)),
            DeValue::Table(table) => {
                rest.extend(table.into_iter().map(|entry| entry.1.into_inner()))
            }
            _ => {}
        }
    }
}

struct Converter<'a> {
    /// From bytes of the parsed text.
    place: &'a dyn Fn(Range<usize>) -> Span,
    report: &'a Report,
    failed: bool,
}

impl Converter<'_> {
    fn entries(&mut self, table: DeTable, depth: usize) -> Entries {
        let entries = table.into_iter().map(|(key, value)| {
            let node = TomlNode { key_span: (self.place)(key.span()), ..self.node(value, depth) };
            (key.into_inner().into_owned(), node)
        });
        entries.collect()
    }

    fn node(&mut self, value: Spanned<DeValue>, depth: usize) -> TomlNode {
        let span = (self.place)(value.span());
        let value = self.value(value.into_inner(), depth).unwrap_or_else(|message| {
            self.report.error(span, message);
            self.failed = true;
            TomlValue::Bool(false)
        });
        TomlNode::new(value, span)
    }

    fn value(&mut self, value: DeValue, depth: usize) -> Result<TomlValue, String> {
        let unreadable = |digits: &str| format!("the number {} is out of range", quoted(digits));
        Ok(match value {
            DeValue::String(text) => TomlValue::Text(text.into_owned()),
            DeValue::Integer(number) => TomlValue::Whole(
                i128::from_str_radix(number.as_str(), number.radix())
                    .map_err(|_| unreadable(number.as_str()))?,
            ),
            DeValue::Float(number) => TomlValue::Decimal(
                number.as_str().parse().map_err(|_| unreadable(number.as_str()))?,
            ),
            DeValue::Boolean(flag) => TomlValue::Bool(flag),
            DeValue::Datetime(_) => TomlValue::Date,
            DeValue::Array(_) | DeValue::Table(_) if depth == DEEPEST => {
                dismantle(value);
                return Err(too_deep());
            }
            DeValue::Array(items) => {
                TomlValue::List(items.into_iter().map(|item| self.node(item, depth + 1)).collect())
            }
            DeValue::Table(table) => TomlValue::Table(self.entries(table, depth + 1)),
        })
    }
}
