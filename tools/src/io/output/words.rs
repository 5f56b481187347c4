//! Numbers and users' text, made fit to show.

/// Such as `12,345`.
pub fn count(number: u64) -> String {
    indicatif::HumanCount(number).to_string()
}

/// Such as `1 tick` or `1,200 ticks`.
pub fn plural(number: u64, noun: &str) -> String {
    format!("{} {noun}{}", count(number), if number == 1 { "" } else { "s" })
}

/// A mean or a sum that is not negative, such as `2.5`, `12,345` or `1.20e18`.
pub fn amount(number: f64) -> String {
    match number {
        ..100.0 => ((number * 10.0).round() / 10.0).to_string(),
        ..1e15 => count(number.round() as u64),
        _ => format!("{number:.2e}"),
    }
}

/// A fraction, such as `12.5%`.
pub fn percent(fraction: f64) -> String {
    format!("{:.1}%", 100.0 * fraction)
}

/// One line that cannot steer a terminal: control characters, and those that reorder or break
/// text, appear as escapes.
pub fn harmless(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for c in text.chars() {
        if c.is_control() || matches!(c, '\u{2028}'..='\u{202E}' | '\u{2066}'..='\u{2069}') {
            shown.extend(c.escape_default());
        } else {
            shown.push(c);
        }
    }
    shown
}

/// A state hash as every command shows it.
pub fn hex(hash: u64) -> String {
    format!("{hash:016x}")
}
