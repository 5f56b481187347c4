//! Where files come from, and how they name one another.

use crate::base::text::decode;
use crate::load::report::{Report, Span, TextOrigin};
use std::io;

/// The most bytes in one file.
const LARGEST_FILE: usize = 64 << 20;

/// Supplies a scenario's files, from a disk or from anywhere else.
pub trait Source {
    /// The bytes of a file, which may hold at most 64 MiB.
    ///
    /// The root file's path arrives as it was given. An included file's is joined to the folder of
    /// the file that names it, with `/` between its parts and with `.` and `..` worked out.
    fn read(&self, path: &str) -> io::Result<Vec<u8>>;
}

/// Adds a file to the report's origins, and returns its start. `named_at` is absent for the root.
pub fn read(
    source: &dyn Source,
    path: &str,
    named_at: Option<Span>,
    report: &Report,
) -> Option<Span> {
    read_unless(source, path, named_at, |_| None, report)
}

/// As [`read`], unless `foreign` knows the bytes for a format that is not read, and says why.
pub fn read_unless(
    source: &dyn Source,
    path: &str,
    named_at: Option<Span>,
    foreign: fn(&[u8]) -> Option<String>,
    report: &Report,
) -> Option<Span> {
    let refuse = |cause: String| {
        let message = format!("cannot read `{path}`: {cause}");
        match named_at {
            Some(span) => report.error(span, message),
            None => report.error_in(path.to_owned(), message),
        }
        None
    };
    let bytes = match bytes_of(source, path) {
        Ok(bytes) => bytes,
        Err(cause) => return refuse(cause),
    };
    if let Some(cause) = foreign(&bytes) {
        return refuse(cause);
    }
    match decode(&bytes) {
        Ok(text) if text.len() > LARGEST_FILE => refuse(too_large()),
        Ok(text) => Some(report.add_origin(TextOrigin::file(path, text))),
        Err(error) => {
            // There is no text to quote, so empty lines stand in for it.
            let line_start = error.line - 1;
            let start = report.add_origin(TextOrigin::file(path, "\n".repeat(line_start)));
            report.error(start.at(line_start..line_start), error.message);
            None
        }
    }
}

/// As [`read`], for a caller that reports the fault itself.
pub fn open(source: &dyn Source, path: &str, report: &Report) -> Result<Span, String> {
    match decode(&bytes_of(source, path)?) {
        Ok(text) if text.len() > LARGEST_FILE => Err(too_large()),
        Ok(text) => Ok(report.add_origin(TextOrigin::file(path, text))),
        Err(error) => Err(format!("line {}: {}", error.line, error.message)),
    }
}

fn bytes_of(source: &dyn Source, path: &str) -> Result<Vec<u8>, String> {
    let bytes = source.read(path).map_err(|error| error.to_string())?;
    if bytes.len() > LARGEST_FILE { Err(too_large()) } else { Ok(bytes) }
}

fn too_large() -> String {
    format!("it is larger than the limit of {} MiB", LARGEST_FILE >> 20)
}

/// The path of the file that the value at `span` names. An override counts from the root file.
pub fn named_at(span: Span, root: &str, relative: &str, report: &Report) -> String {
    let origin = report.origin(span);
    beside(if origin.is_file() { &origin.name } else { root }, relative)
}

/// The path of the file that `file` calls `relative`.
pub fn beside(file: &str, relative: &str) -> String {
    let absolute = matches!(relative.as_bytes(), [b'/' | b'\\', ..] | [_, b':', b'/' | b'\\', ..]);
    let folder = file.rfind(['/', '\\']).filter(|_| !absolute).map_or("", |last| &file[..=last]);
    normalize(&format!("{folder}{relative}"))
}

pub fn normalize(path: &str) -> String {
    let slashes = path.len() - path.trim_start_matches(['/', '\\']).len();
    let mut parts = Vec::new();
    for part in path.split(['/', '\\']) {
        match part {
            "" | "." => {}
            ".." if parts.last().is_some_and(|last| *last != "..") => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    "/".repeat(slashes) + &parts.join("/")
}

/// A file's name without its folder and extension.
pub fn stem(path: &str) -> &str {
    let name = path.rsplit(['/', '\\']).next().unwrap_or(path);
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}
