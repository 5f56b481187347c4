//! Numbers as spreadsheets write them, in any country.

use crate::load::document::TomlValue;
use crate::load::report::quoted;

/// Between groups of three digits, these are never a decimal mark.
const GROUPERS: [char; 6] = [' ', '\u{A0}', '\u{202F}', '\'', '\u{2019}', '_'];

/// A number with a point for its decimal mark, and nothing between its digits.
pub struct Number {
    plain: String,
    /// `%`, `s`, `ms` or nothing.
    unit: &'static str,
    mark: Mark,
}

#[derive(Clone, Copy)]
enum Mark {
    None,
    /// The number shows that this is the decimal mark.
    Certain(char),
    /// As in `1,500`: it is the decimal mark, or else it parts thousands.
    Doubtful(char),
}

/// The decimal mark of a file that has these numbers, unless they show none or both.
pub fn decimal_mark(numbers: impl Iterator<Item = Number>, delimiter: u8) -> Option<char> {
    let mut marks = numbers.filter_map(|number| match number.mark {
        Mark::Certain(mark) => Some(mark),
        _ => None,
    });
    // Where the decimal mark is a comma, spreadsheets take another delimiter.
    let Some(first) = marks.next() else { return (delimiter == b',').then_some('.') };
    marks.all(|mark| mark == first).then_some(first)
}

impl Number {
    pub fn read(text: &str) -> Option<Self> {
        let text = text.to_ascii_lowercase().replace('\u{2212}', "-");
        let unit = ["%", "ms", "s"].into_iter().find(|unit| text.ends_with(unit)).unwrap_or("");
        let text = text[..text.len() - unit.len()].trim_end();
        let sign = if text.starts_with('-') { "-" } else { "" };
        let unsigned = text.strip_prefix(['-', '+']).unwrap_or(text);
        let (digits, exponent) = unsigned.split_at(unsigned.find('e').unwrap_or(unsigned.len()));
        let (whole, fraction, mark) = split(digits)?;
        let point = if fraction.is_empty() { "" } else { "." };
        let plain = format!("{sign}{whole}{point}{fraction}{exponent}");
        let mark = match mark {
            Mark::Doubtful(mark) if !exponent.is_empty() => Mark::Certain(mark),
            mark => mark,
        };
        plain.parse::<f64>().is_ok().then_some(Self { plain, unit, mark })
    }

    /// As TOML would give it. `written` is the cell's text.
    pub fn value(self, written: &str, file_mark: Option<char>) -> Result<TomlValue, String> {
        let Self { plain, unit, mark } = self;
        if matches!(mark, Mark::Doubtful(mark) if Some(mark) != file_mark) {
            let (written, thousands) = (quoted(written), plain.replace('.', ""));
            return Err(format!(
                "{written} may mean {thousands} or {}; write it with no thousands separator, or \
                 with more or fewer than three decimals",
                plain.trim_end_matches('0').trim_end_matches('.')
            ));
        }
        Ok(match (unit, plain.parse::<i64>(), plain.parse()) {
            ("", Ok(whole), _) => TomlValue::Whole(whole.into()),
            ("", _, Ok(decimal)) => TomlValue::Decimal(decimal),
            _ => TomlValue::Text(plain + unit),
        })
    }
}

/// The digits before the decimal mark, and those after it.
fn split(digits: &str) -> Option<(String, &str, Mark)> {
    let Some(at) = digits.rfind(['.', ',']) else {
        return Some((ungrouped(digits, None)?, "", Mark::None));
    };
    let (before, mark, after) =
        (&digits[..at], char::from(digits.as_bytes()[at]), &digits[at + 1..]);
    let other = if mark == '.' { ',' } else { '.' };
    if before.contains(mark) {
        return Some((ungrouped(digits, Some(mark))?, "", Mark::Certain(other)));
    }
    let whole = if before.is_empty() { "0".to_owned() } else { ungrouped(before, Some(other))? };
    let may_be_thousands = before.len() <= 3 && !whole.starts_with('0') && after.len() == 3;
    let mark = if may_be_thousands { Mark::Doubtful(mark) } else { Mark::Certain(mark) };
    are_digits(after).then_some((whole, after, mark))
}

fn ungrouped(text: &str, grouper: Option<char>) -> Option<String> {
    let groups: Vec<_> = text.split(|c| GROUPERS.contains(&c) || Some(c) == grouper).collect();
    let (first, rest) = groups.split_first()?;
    let in_threes = first.len() <= 3 && rest.iter().all(|group| group.len() == 3);
    let fits = groups.iter().all(|group| are_digits(group)) && (rest.is_empty() || in_threes);
    fits.then(|| groups.concat())
}

fn are_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}
