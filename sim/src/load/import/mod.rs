//! `import`: each row of a CSV file becomes a definition.
//!
//! `sheet` splits a file into cells, `header` turns a column's title into a path of keys, `value`
//! reads a cell by the type of its key, and `rows` builds the definitions.

mod header;
mod number;
mod rows;
mod sheet;
mod value;

use super::document::{Source, TomlNode, source};
use super::keys;
use super::reader::{Field, ReadContext};
use super::report::Report;
use rows::{Importer, Request};
use sheet::Sheet;

pub const KEY: &str = "import";
/// Of all the files together.
const MOST_BYTES: usize = 256 << 20;

/// Replaces the root's `import` by the definitions. Absent after an error, since a row's name would
/// then seem unknown.
pub fn expand(root: &mut TomlNode, path: &str, source: &dyn Source, report: &Report) -> Option<()> {
    let Some(list) = root.entries_mut()?.remove(KEY) else { return Some(()) };
    let before = report.mark();
    let context = ReadContext::new(keys::TABLES, report);
    let (mut requests, mut bytes) = (Vec::new(), 0);
    for entry in Field::root(root, &context).child(KEY, Some(&list)).items() {
        let Some(request) = request(entry, path, source) else { continue };
        bytes += report.origin(request.sheet.name_title().span).text.len();
        if bytes > MOST_BYTES {
            entry.error(format!("the imported files pass the limit of {} MiB", MOST_BYTES >> 20));
            break;
        }
        requests.push(request);
    }
    if !report.has_errors_since(before) {
        Importer::new(root, report).add(&requests)?;
    }
    (!report.has_errors_since(before)).then_some(())
}

fn request(entry: Field, root_path: &str, source: &dyn Source) -> Option<Request> {
    let (fields, report) = (entry.table(), entry.report());
    let (file, into, base) = (fields.get("csv"), fields.get("into"), fields.get("extends"));
    let sections: Vec<_> = keys::sections().map(|(section, _)| section).collect();
    let section = into.among(&sections).map(|place| sections[place]);
    let base = base.name().map(|name| (name.to_owned(), base.span()));
    let path = source::named_at(file.span(), root_path, file.text()?, report);
    let start = source::read_unless(source, &path, Some(file.span()), workbook, report)?;
    Some(Request { sheet: Sheet::read(start, report)?, section: section?, base })
}

fn workbook(bytes: &[u8]) -> Option<String> {
    let marks: [&[u8]; 2] = [b"PK\x03\x04", b"\xD0\xCF\x11\xE0"];
    let advice = "it is a workbook, such as .xlsx, .xls or .ods; save the sheet as CSV in UTF-8";
    marks.iter().any(|mark| bytes.starts_with(mark)).then(|| advice.to_owned())
}
