//! The rows of `world.map`, from a file of their own or from the value itself.

use super::source::{self, Source};
use super::tiled;
use super::tree::{TomlNode, TomlValue};
use crate::load::report::{Report, Span};
use crate::nav::{Grid, MapError, format};

/// A map's symbols, and where they are written.
pub struct MapText {
    pub grid: Grid,
    pub lines: Lines,
}

/// Leads from a line of a map's text to its place in a file.
#[derive(Clone, Copy)]
pub struct Lines {
    whole: Span,
    /// The file's lines before the map's first; absent where the two do not keep step.
    skipped: Option<usize>,
}

impl Lines {
    pub fn report(self, error: &MapError, report: &Report) {
        let origin = report.origin(self.whole);
        let range = self.skipped.and_then(|skipped| origin.line_range(skipped + error.line));
        report.error(range.map_or(self.whole, |range| self.whole.at(range)), &error.message);
    }
}

/// Reads the map, if there is one, and leaves its bare rows as the value of `world.map`. The
/// fingerprint thus covers the cells, and not the path or the indentation.
pub fn take(
    root: &mut TomlNode,
    path: &str,
    source: &dyn Source,
    report: &Report,
) -> Option<MapText> {
    let TomlNode { value: TomlValue::Text(text), span, .. } = node(root)?.clone() else {
        return None;
    };
    let (grid, lines) = if text.contains('\n') {
        let lines = Lines { whole: span, skipped: lines_before(&text, span, report) };
        (Grid::parse_ascii(&text).map_err(|error| lines.report(&error, report)).ok()?, lines)
    } else {
        let path = source::named_at(span, path, &text, report);
        let whole = source::read_unless(source, &path, Some(span), format::foreign, report)?;
        let (file, lines) = (report.origin(whole), Lines { whole, skipped: Some(0) });
        let (parsed, of_rows) = match format::is_tiled(&file.text) {
            // Its rows are no lines of its file.
            true => (
                tiled::read(root, whole, span, source, report),
                Lines { whole: span, skipped: None },
            ),
            false => (Grid::parse_moving_ai(&file.text), lines),
        };
        (parsed.map_err(|error| lines.report(&error, report)).ok()?, of_rows)
    };
    node(root)?.value = TomlValue::Text(grid.rows().collect::<Vec<_>>().join("\n"));
    Some(MapText { grid, lines })
}

/// The value of `world.map`.
pub fn node(root: &mut TomlNode) -> Option<&mut TomlNode> {
    root.entry_mut("world")?.entry_mut("map")
}

fn lines_before(text: &str, span: Span, report: &Report) -> Option<usize> {
    let origin = report.origin(span);
    let written = origin.text.get(span.range())?;
    // TOML drops a line break that follows the opening quotes.
    let dropped = usize::from(written.get(3..)?.starts_with(['\r', '\n']));
    let in_step = written.matches('\n').count() == text.matches('\n').count() + dropped;
    origin.line(span.range().start).filter(|_| in_step).map(|line| line - 1 + dropped)
}
