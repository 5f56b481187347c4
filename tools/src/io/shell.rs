//! Commands for the user to paste.

/// Quoted for PowerShell on Windows, and for a POSIX shell elsewhere.
pub fn line(words: &[String]) -> String {
    let words = words.iter().map(String::as_str);
    match cfg!(windows) {
        true => Vec::from_iter(words.map(for_powershell)).join(" "),
        false => shlex::Quoter::new().allow_nul(true).join(words).unwrap_or_default(),
    }
}

/// As [`line()`], where the first word is a program's path. PowerShell runs a quoted one only after `&`.
pub fn command(words: &[String]) -> String {
    if cfg!(windows) { format!("& {}", line(words)) } else { line(words) }
}

fn for_powershell(word: &str) -> String {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "_-./\\:".contains(c);
    // It would take `--` for its own, and split `-a.b` at the dot.
    let is_odd = word == "--" || (word.starts_with('-') && word.contains(['.', ':']));
    if !word.is_empty() && !is_odd && word.chars().all(is_plain) {
        return word.to_owned();
    }
    // Typographic quotes end a string too.
    let doubled = |c| std::iter::repeat_n(c, 1 + usize::from("'‘’‚‛".contains(c)));
    format!("'{}'", String::from_iter(word.chars().flat_map(doubled)))
}

#[test]
fn powershell_gets_each_word_as_it_is() {
    let words = [r"a\b.toml", "--set", "a=['$x']", "--", "it’s"].map(for_powershell);
    assert_eq!(words, [r"a\b.toml", "--set", "'a=[''$x'']'", "'--'", "'it’’s'"]);
}
