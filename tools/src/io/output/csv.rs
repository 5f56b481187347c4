//! CSV that a spreadsheet reads as data, never as formulas.

use super::words::harmless;
use std::io::{self, Write};

/// Cells may hold users' text as it is.
pub fn write(
    out: &mut dyn Write,
    rows: impl IntoIterator<Item = impl IntoIterator<Item = impl AsRef<str>>>,
) -> io::Result<()> {
    // Quoting all text keeps a cell whole in a spreadsheet that splits at `;` or at tabs too.
    let mut writer =
        csv::WriterBuilder::new().quote_style(csv::QuoteStyle::NonNumeric).from_writer(out);
    for row in rows {
        writer.write_record(row.into_iter().map(|cell| inert(cell.as_ref())))?;
    }
    writer.flush()
}

/// Text that could begin a formula gets an apostrophe first, and what could steer a terminal is
/// escaped. Numbers stay numbers.
fn inert(cell: &str) -> String {
    let shown = |c: char| if "\t\n".contains(c) { c.into() } else { harmless(&c.to_string()) };
    let cell = &cell.chars().map(shown).collect::<String>();
    let signs = ['=', '+', '-', '@', '＝', '＋', '－', '＠'];
    let could_run = cell.starts_with(char::is_control) || cell.trim_start().starts_with(signs);
    let is_number = cell.parse().is_ok_and(f64::is_finite);
    if could_run && !is_number { format!("'{cell}") } else { cell.to_owned() }
}

#[cfg(test)]
mod tests {
    #[test]
    fn no_cell_steers_a_terminal() {
        assert_eq!(super::inert("a\u{1b}[2J\r\u{9b}"), r"a\u{1b}[2J\r\u{9b}");
    }

    #[test]
    fn no_cell_is_a_formula() {
        let mut bytes = Vec::new();
        let cells = ["=A1", " +B2", "-2+3", "@x", "\t=1", "-inf", "-1.5", "a;=1,\"b\"\nc"];
        super::write(&mut bytes, [cells]).unwrap();
        let expected =
            "\"'=A1\",\"' +B2\",\"'-2+3\",\"'@x\",\"'\t=1\",\"'-inf\",-1.5,\"a;=1,\"\"b\"\"\nc\"\n";
        assert_eq!(String::from_utf8(bytes).unwrap(), expected);
    }
}
