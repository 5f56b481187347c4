//! The one place where users' bytes become text.

use std::fmt;

/// Bytes that are not text in an encoding that [`decode`] reads.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct DecodeError {
    /// The line of the first fault, from 1.
    pub line: usize,
    /// The cause, without the line.
    pub message: &'static str,
}

impl fmt::Display for DecodeError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "line {}: {}", self.line, self.message)
    }
}

impl std::error::Error for DecodeError {}

/// Reads UTF-8 or UTF-16 of either byte order, with or without a byte order mark.
/// CRLF and a lone CR become LF.
pub fn decode(bytes: &[u8]) -> Result<String, DecodeError> {
    let text = match bytes {
        [0xEF, 0xBB, 0xBF, rest @ ..] => utf8(rest),
        [0xFF, 0xFE, rest @ ..] => utf16(rest, u16::from_le_bytes),
        [0xFE, 0xFF, rest @ ..] => utf16(rest, u16::from_be_bytes),
        _ if holds_high_bytes(bytes, 1) => utf16(bytes, u16::from_le_bytes),
        _ if holds_high_bytes(bytes, 0) => utf16(bytes, u16::from_be_bytes),
        _ => utf8(bytes),
    }?;
    match text.split_once('\0') {
        Some((before, _)) => {
            Err(error_after(before, "found a NUL character; save the file as UTF-8 text"))
        }
        None => Ok(unify_line_ends(&text)),
    }
}

/// Whether this half of each byte pair is zero as often as in UTF-16 text with much ASCII in it.
fn holds_high_bytes(bytes: &[u8], half: usize) -> bool {
    let (pairs, _) = bytes.as_chunks::<2>();
    let zeros = |half: usize| pairs.iter().filter(|pair| pair[half] == 0).count();
    let high = zeros(half);
    high >= pairs.len().div_ceil(4) && high > 2 * zeros(1 - half)
}

fn utf8(bytes: &[u8]) -> Result<String, DecodeError> {
    str::from_utf8(bytes).map(str::to_owned).map_err(|error| {
        let before = String::from_utf8_lossy(&bytes[..error.valid_up_to()]);
        error_after(&before, "the text is not valid UTF-8; save the file as UTF-8")
    })
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Result<String, DecodeError> {
    let (pairs, leftover) = bytes.as_chunks::<2>();
    let mut text = String::with_capacity(pairs.len());
    for character in char::decode_utf16(pairs.iter().copied().map(unit)) {
        text.push(character.map_err(|_| error_after(&text, "the text is not valid UTF-16"))?);
    }
    if !leftover.is_empty() {
        return Err(error_after(&text, "the UTF-16 text ends in the middle of a character"));
    }
    Ok(text)
}

fn unify_line_ends(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n")
}

fn error_after(before: &str, message: &'static str) -> DecodeError {
    DecodeError { line: unify_line_ends(before).matches('\n').count() + 1, message }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn encodings(text: &str) -> Vec<Vec<u8>> {
        let variants = |text: String| {
            let units = || text.encode_utf16();
            [
                text.as_bytes().to_vec(),
                units().flat_map(u16::to_le_bytes).collect(),
                units().flat_map(u16::to_be_bytes).collect(),
            ]
        };
        [text.to_owned(), format!("\u{FEFF}{text}")].into_iter().flat_map(variants).collect()
    }

    #[test]
    fn every_encoding_and_line_end_gives_the_same_text() {
        for bytes in encodings("a = 1\r\n# é 一刀 🗡\rb = 2\n\r\n") {
            assert_eq!(decode(&bytes).unwrap(), "a = 1\n# é 一刀 🗡\nb = 2\n\n");
        }
        for bytes in encodings("") {
            assert_eq!(decode(&bytes).unwrap(), "");
        }
    }

    #[test]
    fn faults_name_their_line() {
        let cases: [(&[u8], usize, &str); 5] = [
            (b"a\r\nb\rcaf\xE9\n", 3, "not valid UTF-8"),
            (b"\xFF\xFEa\0\n\0\0\xD8a\0", 2, "not valid UTF-16"),
            (b"\xFE\xFF\0a\0\n\0", 2, "middle of a character"),
            (b"first line\nsecond\0line\n", 2, "NUL"),
            (b"\xFF\xFE\0\0a\0\0\0", 1, "NUL"),
        ];
        for (bytes, line, cause) in cases {
            let error = decode(bytes).unwrap_err();
            assert_eq!(error.line, line, "{error}");
            assert!(error.message.contains(cause), "{error}");
        }
    }
}
