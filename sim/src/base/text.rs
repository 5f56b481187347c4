//! The one place where users' bytes become text.

use encoding_rs::{DecoderResult, Encoding, UTF_8, UTF_16BE, UTF_16LE};

/// Bytes that are not text in an encoding that [`decode`] reads.
#[derive(Debug)]
pub struct DecodeError {
    /// The line of the first fault, from 1.
    pub line: usize,
    /// The cause, without the line.
    pub message: &'static str,
}

/// A file's text, and how it was encoded.
pub struct StoredText {
    /// With the file's own line ends.
    pub text: String,
    encoding: &'static Encoding,
    byte_order_mark: Vec<u8>,
}

/// A file's text, in which CRLF and a lone CR have become LF.
pub fn decode(bytes: &[u8]) -> Result<String, DecodeError> {
    StoredText::read(bytes).map(|stored| unify_line_ends(&stored.text))
}

impl StoredText {
    /// Reads UTF-8 or UTF-16 of either byte order, with or without a byte order mark.
    pub fn read(bytes: &[u8]) -> Result<Self, DecodeError> {
        let (encoding, marked) = Encoding::for_bom(bytes).unwrap_or_else(|| (unmarked(bytes), 0));
        let (mark, bytes) = bytes.split_at(marked);
        let mut decoder = encoding.new_decoder_without_bom_handling();
        let room = decoder.max_utf8_buffer_length_without_replacement(bytes.len());
        let mut text = String::with_capacity(room.unwrap_or(0));
        let (result, read) = decoder.decode_to_string_without_replacement(bytes, &mut text, true);
        let (before, message) = if result == DecoderResult::InputEmpty {
            let Some((before, _)) = text.split_once('\0') else {
                return Ok(Self { text, encoding, byte_order_mark: mark.to_vec() });
            };
            (before, "found a NUL character; save the file as UTF-8 text")
        } else if encoding == UTF_8 {
            (&*text, "the text is not valid UTF-8; save the file as UTF-8")
        } else if read % 2 == 1 {
            (&*text, "the UTF-16 text ends in the middle of a character")
        } else {
            (&*text, "the text is not valid UTF-16")
        };
        Err(DecodeError { line: unify_line_ends(before).matches('\n').count() + 1, message })
    }

    /// Another text, encoded as this one was.
    pub fn encode(&self, text: &str) -> Vec<u8> {
        let mut bytes = self.byte_order_mark.clone();
        if self.encoding == UTF_8 {
            bytes.extend(text.as_bytes());
        } else {
            // `encoding_rs` reads UTF-16, but does not write it.
            let order = if self.encoding == UTF_16LE { u16::to_le_bytes } else { u16::to_be_bytes };
            bytes.extend(text.encode_utf16().flat_map(order));
        }
        bytes
    }
}

/// Released files may be UTF-16 without a mark. Their ASCII leaves half of most byte pairs zero.
fn unmarked(bytes: &[u8]) -> &'static Encoding {
    let (pairs, _) = bytes.as_chunks::<2>();
    let [first, second] = [0, 1].map(|half| pairs.iter().filter(|pair| pair[half] == 0).count());
    let is_high = |zeros, others| zeros >= pairs.len().div_ceil(4) && zeros > 2 * others;
    match (is_high(first, second), is_high(second, first)) {
        (true, _) => UTF_16BE,
        (_, true) => UTF_16LE,
        _ => UTF_8,
    }
}

fn unify_line_ends(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n")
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
            let stored = StoredText::read(&bytes).unwrap();
            assert_eq!(stored.encode(&stored.text), bytes);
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
            assert_eq!(error.line, line, "{error:?}");
            assert!(error.message.contains(cause), "{error:?}");
        }
    }
}
