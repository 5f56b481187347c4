//! Lengths of time, as users type and read them.

use std::time::Duration;

/// Each unit, with its nanoseconds, smallest first.
const UNITS: [(&str, f64); 4] = [("ns", 1.0), ("µs", 1e3), ("ms", 1e6), ("s", 1e9)];

/// Reads a time above 0 with its unit, such as `4ms`, `16.7 ms`, `250us` or `2s`.
pub fn parse(text: &str) -> Result<Duration, String> {
    let text = text.trim().to_lowercase().replace(['u', 'μ'], "µ");
    let nanoseconds = UNITS.iter().find_map(|(unit, each)| {
        Some((text.strip_suffix(unit)?.trim_end().parse::<f64>().ok()? * each).round())
    });
    match nanoseconds {
        Some(count) if (1.0..1e18).contains(&count) => Ok(Duration::from_nanos(count as u64)),
        _ => Err("expected a time above 0 with its unit (ns, us, ms or s), such as 4ms".to_owned()),
    }
}

/// Nanoseconds to three digits, such as `4.25 ms`.
pub fn format(nanoseconds: u64) -> String {
    let nanoseconds = nanoseconds as f64;
    let fitting = UNITS.into_iter().find(|(_, each)| nanoseconds < 999.5 * each);
    let (unit, each) = fitting.unwrap_or(UNITS[3]);
    let value = nanoseconds / each;
    let decimals =
        if each == 1.0 { 0 } else { usize::from(value < 99.95) + usize::from(value < 9.995) };
    format!("{value:.decimals$} {unit}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn times_need_a_unit_and_a_size() {
        let good =
            [("4ms", 4_000_000), (" 16.7 MS", 16_700_000), ("2us", 2000), ("1s", 1_000_000_000)];
        for (text, nanoseconds) in good {
            assert_eq!(parse(text), Ok(Duration::from_nanos(nanoseconds)));
        }
        for text in ["4", "ms", "0ms", "-1s", "1,5ms", "nans", "infs", "1e30s", "4m"] {
            assert!(parse(text).is_err(), "{text}");
        }
    }

    #[test]
    fn times_show_three_digits() {
        let shown = [0, 999, 1000, 99_960, 999_600, 42_500_000, 2_000_000_000_000].map(format);
        assert_eq!(shown, ["0 ns", "999 ns", "1.00 µs", "100 µs", "1.00 ms", "42.5 ms", "2000 s"]);
    }
}
