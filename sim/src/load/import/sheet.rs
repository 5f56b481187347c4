//! A CSV file's text as a header and rows of cells.

use super::header::fold;
use crate::load::report::{Address, Report, Span, quoted};
use std::cmp::Reverse;
use std::ops::Range;

const DELIMITERS: [u8; 4] = *b",;\t|";
/// The header is looked for in so many rows.
const HIGHEST_HEADER: usize = 100;
/// As in spreadsheets.
const MOST_COLUMNS: usize = 16_384;
const LONGEST_CELL: usize = 65_536;
const MOST_CELLS: usize = 4_000_000;

pub struct Sheet {
    pub delimiter: u8,
    pub header: Row,
    pub rows: Vec<Row>,
    name_column: usize,
}

pub struct Row {
    /// Those that hold something, from the left.
    pub cells: Vec<Cell>,
    /// With the empty ones.
    width: usize,
}

pub struct Cell {
    /// Without quotes and outer spaces.
    pub text: String,
    pub span: Span,
    pub address: Address,
}

struct Fault {
    range: Range<usize>,
    address: Address,
    cause: String,
}

impl Row {
    fn cell(&self, column: usize) -> Option<&Cell> {
        let place = self.cells.binary_search_by_key(&column, |cell| cell.address.column);
        place.ok().map(|place| &self.cells[place])
    }

    fn name_column(&self) -> Option<usize> {
        self.cells.iter().find(|cell| fold(&cell.text) == "name").map(|cell| cell.address.column)
    }
}

impl Sheet {
    /// The header is the first row with a cell `name`, which also tells the delimiter.
    pub fn read(start: Span, report: &Report) -> Option<Self> {
        let origin = report.origin(start);
        let header_by = |delimiter| {
            let rows = records(&origin.text, start, delimiter).take(HIGHEST_HEADER);
            let (nth, row) = rows.enumerate().find_map(|(nth, row)| {
                Some((nth, row.ok().filter(|it| it.name_column().is_some())?))
            })?;
            Some((delimiter, nth, row))
        };
        let found = DELIMITERS.into_iter().filter_map(header_by);
        let rank = |row: &Row| (origin.line(row.cells[0].span.range().start), Reverse(row.width));
        let Some((delimiter, nth, header)) = found.min_by_key(|(_, _, row)| rank(row)) else {
            report.error(start, lacks_header(&origin.text));
            return None;
        };
        let (mut rows, mut count) = (Vec::new(), 0);
        for row in records(&origin.text, start, delimiter).skip(nth + 1) {
            let refuse = |Fault { range, address, cause }| {
                report.error(start.at(range), format!("{address}: {cause}"));
            };
            let row = row.map_err(refuse).ok()?;
            count += row.cells.len();
            if count > MOST_CELLS {
                report.error(start, format!("a table holds at most {MOST_CELLS} values"));
                return None;
            }
            rows.extend((!row.cells.is_empty()).then_some(row));
        }
        for cell in rows.iter().chain([&header]).flat_map(|row| &row.cells) {
            report.add_cell(cell.span, cell.address);
        }
        let sheet = Self { delimiter, name_column: header.name_column()?, header, rows };
        sheet.check_rows(report);
        Some(sheet)
    }

    pub fn name_title(&self) -> &Cell {
        self.header.cell(self.name_column).expect("it is what made the row a header")
    }

    pub fn name_of<'a>(&self, row: &'a Row) -> Option<&'a Cell> {
        row.cell(self.name_column)
    }

    fn check_rows(&self, report: &Report) {
        let hint = match self.delimiter {
            b',' => "; a value with a comma in it needs quotes",
            _ => "",
        };
        // A delimiter at the end of every row shifts nothing.
        let is_even = self.rows.iter().all(|row| row.width == self.rows[0].width);
        for row in &self.rows {
            let untitled = |cell: &&Cell| self.header.cell(cell.address.column).is_none();
            if let Some(cell) = row.cells.iter().find(untitled) {
                let value = quoted(&cell.text);
                report.error(cell.span, format!("{value} stands in a column with no header{hint}"));
            } else if row.width > self.header.width && !is_even {
                let (has, wanted) = (row.width, self.header.width);
                let cause = format!("this row has {has} cells, and the header {wanted}{hint}");
                report.error(row.cells[row.cells.len() - 1].span, cause);
            } else if let Some(name) = self.name_of(row) {
                if name.text == self.name_title().text {
                    report.error(name.span, "this is a second header; a file holds one table");
                } else if is_footer(&name.text) {
                    let cause = "looks like a footer, but is read as a definition";
                    report.warn(name.span, format!("the row {} {cause}", quoted(&name.text)));
                }
            } else {
                report.error(row.cells[0].span, "this row has values, but no `name`");
            }
        }
    }
}

fn is_footer(name: &str) -> bool {
    let sums = ["total", "totals", "grand_total", "sum", "average"];
    sums.contains(&fold(name).trim_end_matches(':')) || !name.contains(char::is_alphanumeric)
}

fn lacks_header(text: &str) -> String {
    let Some(first) = text.lines().map(str::trim).find(|line| !line.is_empty()) else {
        return "the file is empty, but a table needs a header with a column `name`".to_owned();
    };
    format!(
        "no row is a header with a column `name`, between commas, semicolons or tabs; the first is {}",
        quoted(first)
    )
}

/// The reader tells neither where a cell stands nor that its quotes are wrong, so each cell that it
/// gives is matched against the text.
fn records(text: &str, start: Span, delimiter: u8) -> impl Iterator<Item = Result<Row, Fault>> {
    let skipped = text.len() - text.trim_start_matches('\u{FEFF}').len();
    let reader = csv::ReaderBuilder::new()
        .delimiter(delimiter)
        .has_headers(false)
        .flexible(true)
        .from_reader(&text.as_bytes()[skipped..]);
    let (mut row, mut end) = (0, skipped);
    reader.into_records().map(move |record| {
        let record = record.expect("UTF-8 in memory, in rows of any length, can be read");
        let from = skipped + record.position().map_or(0, |position| position.byte() as usize);
        let mut at = text.len() - text[from..].trim_start_matches('\n').len();
        row +=
            text[end.min(at)..at].matches('\n').count().max(1) + usize::from(row == 0 && at > end);
        let mut cells = Vec::new();
        for (column, field) in record.iter().enumerate() {
            let address = Address { row, column };
            let fault = |cause: String| Fault { range: at..at, address, cause };
            let length = written_length(&text[at..], field, delimiter).map_err(fault)?;
            let range = at..at + length;
            let field = field.trim_matches(|c: char| c.is_whitespace() || c == '\u{200B}');
            if column == MOST_COLUMNS {
                return Err(fault(format!("a table has at most {MOST_COLUMNS} columns")));
            } else if field.len() > LONGEST_CELL {
                return Err(fault(format!("a cell holds at most {LONGEST_CELL} bytes")));
            } else if !field.is_empty() {
                let text = without_quotes(field).to_owned();
                cells.push(Cell { text, span: start.at(range.clone()), address });
            }
            (end, at) = (range.end, text.len().min(range.end + 1));
        }
        Ok(Row { cells, width: record.len() })
    })
}

/// The bytes that the field takes at the start of `rest`.
fn written_length(rest: &str, field: &str, delimiter: u8) -> Result<usize, String> {
    if !rest.starts_with('"') {
        return Ok(field.len());
    }
    let written = format!("\"{}\"", field.replace('"', "\"\""));
    match rest.strip_prefix(&written).map(|after| after.bytes().next()) {
        Some(None | Some(b'\n')) => Ok(written.len()),
        Some(Some(next)) if next == delimiter => Ok(written.len()),
        _ => Err("the quote that opens this cell does not close at its end; \
                  within quotes, write a quote twice"
            .to_owned()),
    }
}

/// Quotes that were typed into a cell as TOML has them, or after a space.
fn without_quotes(text: &str) -> &str {
    let inner = text.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
    inner.filter(|inner| !inner.contains('"')).unwrap_or(text)
}
