//! Pieces of messages.

use std::rc::Rc;

/// Longer words are cut short in messages, and get no suggestion.
const LONGEST_WORD: usize = 80;

/// A word that is not known, and those that are.
pub struct Misspelling {
    pub word: String,
    pub known: Rc<[String]>,
}

impl Misspelling {
    pub fn new<'a>(word: &str, known: impl IntoIterator<Item = &'a str>) -> Self {
        Self { word: word.to_owned(), known: known.into_iter().map(str::to_owned).collect() }
    }

    /// The known word that is fewest edits away, or else one that this word is a part of.
    pub(super) fn nearest(&self) -> Option<&str> {
        let word = self.word.to_lowercase();
        let length = word.chars().count();
        if length > LONGEST_WORD {
            return None;
        }
        let most = length / 3 + 1;
        let known = || self.known.iter().map(String::as_str).filter(|known| *known != self.word);
        let close = known()
            .filter(|known| known.chars().count().abs_diff(length) <= most)
            .map(|known| (strsim::osa_distance(&word, &known.to_lowercase()), known))
            .filter(|&(edits, _)| edits <= most && edits < length)
            .min();
        let longer = || known().find(|known| length >= 4 && known.contains(&word));
        close.map(|(_, known)| known).or_else(longer)
    }

    /// All the known words, where they are few and `message` does not list them already.
    pub(super) fn choices(&self, message: &str) -> Option<String> {
        const MOST: usize = 12;
        let choices = || alternatives(self.known.iter().map(String::as_str));
        (1..=MOST).contains(&self.known.len()).then(choices).filter(|all| !message.contains(all))
    }
}

/// A user's word in backticks.
pub fn quoted(word: &str) -> String {
    match word.char_indices().nth(LONGEST_WORD) {
        Some((cut, _)) => format!("`{}...`", &word[..cut]),
        None => format!("`{word}`"),
    }
}

/// Such as "`a`, `b` or `c`".
pub fn alternatives<'a>(words: impl IntoIterator<Item = &'a str>) -> String {
    let mut words: Vec<_> = words.into_iter().map(quoted).collect();
    let last = words.pop().unwrap_or_default();
    if words.is_empty() { last } else { format!("{} or {last}", words.join(", ")) }
}
