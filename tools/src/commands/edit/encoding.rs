//! Writes a text back in the encoding and with the line ends that its file had.

use std::collections::{HashMap, VecDeque};

type Encode = fn(&str) -> Vec<u8>;

const ENCODINGS: [Encode; 3] = [
    |text| text.as_bytes().to_vec(),
    |text| text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
    |text| text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
];
const MARKS: [&str; 2] = ["\u{FEFF}", ""];
const ENDS: [&str; 3] = ["\r\n", "\n", "\r"];

/// `new` in the manner of `bytes`, which the loader read as `old`.
pub fn like(bytes: &[u8], old: &str, new: &str) -> Option<Vec<u8>> {
    let mut manners = ENCODINGS.iter().flat_map(|&encode| MARKS.map(|mark| (encode, mark)));
    manners.find_map(|(encode, mark)| {
        let ends = line_ends(bytes.strip_prefix(encode(mark).as_slice())?, old, encode)?;
        Some(encode(&(mark.to_owned() + &with_ends(old, &ends, new))))
    })
}

/// The end of each line but the last, if `bytes` are `text` in this encoding.
fn line_ends(mut bytes: &[u8], text: &str, encode: Encode) -> Option<Vec<&'static str>> {
    let mut ends = Vec::new();
    for (nth, line) in text.split('\n').enumerate() {
        if nth > 0 {
            let end = ENDS.into_iter().find(|end| bytes.starts_with(&encode(end)))?;
            bytes = &bytes[encode(end).len()..];
            ends.push(end);
        }
        bytes = bytes.strip_prefix(encode(line).as_slice())?;
    }
    bytes.is_empty().then_some(ends)
}

/// A line that stays keeps its end, and a new one takes that of the line above.
fn with_ends(old: &str, ends: &[&'static str], new: &str) -> String {
    let mut by_line: HashMap<&str, VecDeque<&str>> = HashMap::new();
    for (line, end) in old.split('\n').zip(ends) {
        by_line.entry(line).or_default().push_back(*end);
    }
    let lines: Vec<_> = new.split('\n').collect();
    let last = lines.len() - 1;
    let (mut text, mut end) = (String::new(), ends.first().copied().unwrap_or("\n"));
    for (nth, line) in lines[..last].iter().enumerate() {
        end = match last == ends.len() {
            true => ends[nth],
            false => by_line.get_mut(line).and_then(VecDeque::pop_front).unwrap_or(end),
        };
        text.extend([*line, end]);
    }
    text + lines[last]
}
