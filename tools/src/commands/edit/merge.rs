//! Joins two versions of a file that come from one base.
//!
//! It goes by values, since lines would clash where neighbors change, and could hide a key that both
//! sides add. Null stands for a value that is absent.

use super::rewrite;
use super::splice::{Step, in_words};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use similar::{Algorithm, DiffTag, TextMerge, capture_diff_slices};
use std::collections::BTreeSet;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Conflict {
    pub path: Vec<Step>,
    /// In TOML. Absent where that side has removed it.
    pub mine: Option<String>,
    pub theirs: Option<String>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Side {
    Mine,
    Theirs,
}

pub enum Unmerged {
    Conflicts(Vec<Conflict>),
    Unreadable(String),
}

pub type Choose<'a> = &'a dyn Fn(&Conflict) -> Option<Side>;

pub fn texts(base: &str, mine: &str, theirs: &str, choose: Choose) -> Result<String, Unmerged> {
    if base == theirs {
        return Ok(mine.to_owned());
    }
    let [old, own, other] = [base, mine, theirs].map(|it| parse(it).map_err(Unmerged::Unreadable));
    let (mut merger, other) = (Merger { choose, path: Vec::new(), open: Vec::new() }, other?);
    let merged = merger.value(&old?, &own?, &other);
    if !merger.open.is_empty() {
        return Err(Unmerged::Conflicts(merger.open));
    }
    // Where lines give the same values, they keep both sides' layout.
    let lines = TextMerge::from_lines(base, mine, theirs);
    let lines = (!lines.is_conflicted()).then(|| lines.to_string());
    match lines.filter(|text| parse(text).is_ok_and(|values| values == merged)) {
        Some(text) => Ok(text),
        None => rewrite::text(theirs, &other, &merged).map_err(Unmerged::Unreadable),
    }
}

fn parse(text: &str) -> Result<Value, String> {
    match text.parse::<toml::Table>() {
        // As a text editor may leave it for a moment.
        Ok(table) if table.is_empty() => Err("it is empty".to_owned()),
        Ok(table) => Ok(serde_json::json!(table)),
        Err(error) => {
            let before = &text.as_bytes()[..error.span().map_or(0, |span| span.start)];
            let line = 1 + before.iter().filter(|&&byte| byte == b'\n').count();
            Err(format!("line {line}: {}", error.message()))
        }
    }
}

struct Merger<'a> {
    choose: Choose<'a>,
    path: Vec<Step>,
    open: Vec<Conflict>,
}

impl Merger<'_> {
    fn value(&mut self, base: &Value, mine: &Value, theirs: &Value) -> Value {
        if mine == base || mine == theirs {
            return theirs.clone();
        } else if theirs == base {
            return mine.clone();
        }
        let sides = [base, mine, theirs];
        // A section is absent until its first definition.
        let is_table = |it: &&Value| it.is_object() || it.is_null() && self.path.len() == 1;
        if sides.iter().all(is_table) {
            return self.table(sides);
        }
        if let [Some(base), Some(mine), Some(theirs)] = sides.map(|it| self.entries(it))
            && let Some(list) = self.list(base, mine, theirs)
        {
            return list.into();
        }
        let conflict =
            Conflict { path: self.path.clone(), mine: in_words(mine), theirs: in_words(theirs) };
        let side = (self.choose)(&conflict);
        self.open.extend(side.is_none().then_some(conflict));
        if matches!(side, Some(Side::Theirs)) { theirs.clone() } else { mine.clone() }
    }

    fn within(&mut self, step: Step, [base, mine, theirs]: [&Value; 3]) -> Value {
        self.path.push(step);
        let merged = self.value(base, mine, theirs);
        self.path.pop();
        merged
    }

    fn table(&mut self, sides: [&Value; 3]) -> Value {
        let keys =
            BTreeSet::from_iter(sides.iter().filter_map(|it| it.as_object()).flat_map(Map::keys));
        let entry = |key: &String| {
            (key.clone(), self.within(Step::Key(key.clone()), sides.map(|it| &it[key])))
        };
        Map::from_iter(keys.into_iter().map(entry).filter(|entry| !entry.1.is_null())).into()
    }

    /// Of a list of tables or names. A pair, such as a window's frames, is one value.
    fn entries<'v>(&self, value: &'v Value) -> Option<&'v [Value]> {
        let is_frames = self.path.last() == Some(&Step::Key("frames".to_owned()));
        let items = value.as_array().filter(|_| !is_frames)?;
        items.iter().all(|it| it.is_object() || it.is_string()).then_some(items)
    }

    /// Absent where one side has removed or moved an entry that the other has changed.
    fn list(&mut self, base: &[Value], mine: &[Value], theirs: &[Value]) -> Option<Vec<Value>> {
        let (mine, theirs) = (Aligned::new(base, mine), Aligned::new(base, theirs));
        let fates = Vec::from_iter(base.iter().zip(mine.fates.iter().zip(&theirs.fates)));
        let agree = |&(old, fates): &(&Value, (&Fate, &Fate))| match fates {
            (Fate::Is(_), Fate::Is(_)) | (Fate::Removed, Fate::Removed) => true,
            (Fate::Is(kept), _) | (_, Fate::Is(kept)) => *kept == old,
            _ => false,
        };
        if !fates.iter().all(agree) {
            return None;
        }
        let mut merged = Vec::new();
        for (nth, (own, other)) in mine.added.iter().zip(&theirs.added).enumerate() {
            merged.extend(other.iter().chain(own.iter().filter(|it| !other.contains(it))).cloned());
            if let Some(&(old, (Fate::Is(own), Fate::Is(other)))) = fates.get(nth) {
                merged.push(self.within(Step::Index(nth), [old, own, other]));
            }
        }
        Some(merged)
    }
}

#[derive(Clone, Copy)]
enum Fate<'a> {
    Is(&'a Value),
    Removed,
    /// It may live on among those that were added.
    Unclear,
}

/// What a list has made of each entry of its base, and what it has added before each and at the end.
struct Aligned<'a> {
    fates: Vec<Fate<'a>>,
    added: Vec<&'a [Value]>,
}

impl<'a> Aligned<'a> {
    fn new(base: &[Value], list: &'a [Value]) -> Self {
        let (mut fates, mut added) =
            (vec![Fate::Unclear; base.len()], vec![&list[..0]; base.len() + 1]);
        for step in capture_diff_slices(Algorithm::Myers, base, list) {
            let (tag, old, new) = step.as_tag_tuple();
            if old.len() == new.len() {
                old.zip(new).for_each(|(old, new)| fates[old] = Fate::Is(&list[new]));
            } else if tag == DiffTag::Delete {
                let copies = |all: &[Value], nth| all.iter().filter(|it| **it == base[nth]).count();
                let gone = old.filter(|&nth| copies(list, nth) < copies(base, nth));
                gone.for_each(|nth| fates[nth] = Fate::Removed);
            } else {
                added[old.start] = &list[new];
            }
        }
        Self { fates, added }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn merged(base: &str, mine: &str, theirs: &str) -> Result<String, usize> {
        let [base, mine, theirs] = [base, mine, theirs].map(|it| format!("[a.b]\nc = {it}\n"));
        match texts(&base, &mine, &theirs, &|_| None) {
            Ok(text) => Ok(text["[a.b]\nc = ".len()..].trim_end().to_owned()),
            Err(Unmerged::Conflicts(all)) => Err(all.len()),
            Err(Unmerged::Unreadable(cause)) => panic!("{cause}"),
        }
    }

    #[test]
    fn changes_on_one_line_are_both_kept() {
        let cases = [
            [
                "{ x = 1, y = 1 }",
                "{ x = 2, y = 1 }",
                "{ x = 1, y = 3 } # !",
                "{ x = 2, y = 3 } # !",
            ],
            ["[{ x = 1 }]", "[{ x = 2 }]", "[{ y = 0 }, { x = 1 }]", "[{ y = 0 }, { x = 2 }]"],
            ["['a']", "['a', 'b']", "['a', 'c']", "['a', 'c', \"b\"]"],
            ["['a', 'b', 'c']", "['b', 'c']", "['a', 'b']", "['b']"],
        ];
        for [base, mine, theirs, both] in cases {
            assert_eq!(merged(base, mine, theirs).as_deref(), Ok(both));
        }
    }

    #[test]
    fn changes_to_one_value_clash() {
        let cases = [
            ["1", "2", "3"],
            ["[4, 6]", "[6, 8]", "[4, 7]"],
            ["[{ x = 1 }, { y = 1 }]", "[{ x = 2 }, { y = 1 }]", "[{ y = 1 }]"],
            ["[{ x = 1 }, { y = 1 }]", "[{ x = 2 }, { y = 2 }]", "[{ y = 1 }, { x = 1 }]"],
            ["{ x = 1 }", "{}", "{ x = 2 }"],
        ];
        for [base, mine, theirs] in cases {
            assert_eq!(merged(base, mine, theirs), Err(1), "{mine} and {theirs}");
        }
    }
}
