//! Writes a text back in the encoding and with the line ends that its file had.

use fracas_sim::tooling::StoredText;
use std::collections::{HashMap, VecDeque};

/// `new` in the manner of `bytes`, which the loader read as `old`.
pub fn like(bytes: &[u8], old: &str, new: &str) -> Vec<u8> {
    let stored = StoredText::read(bytes).expect("the loader has read these bytes");
    let (mut rest, mut ends) = (stored.text.as_str(), Vec::new());
    while let Some(at) = rest.find(['\r', '\n']) {
        let (end, after) = rest[at..].split_at(1 + usize::from(rest[at..].starts_with("\r\n")));
        ends.push(end);
        rest = after;
    }
    stored.encode(&with_ends(old, &ends, new))
}

/// A line that stays keeps its end, and a new one takes that of the line above.
fn with_ends(old: &str, ends: &[&str], new: &str) -> String {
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
