//! Refuses a text that would take too much memory to parse, in one pass that takes none.

use super::parse;
use crate::load::report::{Report, Span};
use toml_parser::Source;
use toml_parser::lexer::TokenKind;

/// In all of a scenario's files. Two bytes can open a table, which takes over a kilobyte.
const MOST_TABLES: usize = 4_000_000;
/// Short of this depth the parser tells deep nesting from brackets that were left open.
const HOPELESS_DEPTH: usize = 1_000;

/// Adds the file's tables to those of the files before it, and says whether it may be parsed.
pub fn admits(start: Span, tables: &mut usize, report: &Report) -> bool {
    let origin = report.origin(start);
    let (mut depth, mut in_value) = (0usize, false);
    // Within a value, only a later `=` tells the dots of a key from that of a number.
    let mut dots = 0;
    for token in Source::new(&origin.text).lex() {
        match token.kind() {
            TokenKind::Dot if in_value => dots += 1,
            TokenKind::Dot => *tables += 1,
            TokenKind::Equals => (*tables, dots, in_value) = (*tables + dots, 0, true),
            TokenKind::Comma => dots = 0,
            TokenKind::Newline if depth == 0 => (dots, in_value) = (0, false),
            TokenKind::LeftCurlyBracket => (*tables, depth) = (*tables + 1, depth + 1),
            TokenKind::LeftSquareBracket => {
                *tables += usize::from(depth == 0 && !in_value);
                depth += 1;
            }
            TokenKind::RightCurlyBracket | TokenKind::RightSquareBracket => {
                depth = depth.saturating_sub(1);
            }
            _ => continue,
        }
        let cause = if depth > HOPELESS_DEPTH {
            parse::too_deep()
        } else if *tables > MOST_TABLES {
            format!("one table too many: the limit is {MOST_TABLES}")
        } else {
            continue;
        };
        report.error(start.at(token.span().start()..token.span().end()), cause);
        return false;
    }
    true
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::load::report::TextOrigin;

    #[test]
    fn headers_braces_and_the_dots_of_keys_count_as_tables() {
        for (text, expected) in [
            ("a = 1.5\nb = [[0.5, 1.5], ['{.}']] # {.}\nc = 2", 0),
            ("[a]\n[[b]]\n[c.d]", 4),
            ("a.b.c = 1.5", 2),
            ("a = [\n{ b = 1.5, c.d = {} },\n{ e = 0.5 }]\n[f]", 5),
        ] {
            let (report, mut tables) = (Report::default(), 0);
            let start = report.add_origin(TextOrigin::file("a.toml", text.to_owned()));
            assert!(admits(start, &mut tables, &report));
            assert_eq!(tables, expected, "{text}");
        }
    }
}
