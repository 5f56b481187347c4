//! What differs between two versions of a scenario, and which of that can reach a definition.

use super::document::{Entries, TomlNode, TomlValue};
use super::keys;
use super::places::Places;
use super::report::Span;
use std::collections::{BTreeMap, BTreeSet, VecDeque};

/// Top-level keys that do not say what is fought.
const ASIDES: [&str; 4] = ["name", "description", "seed", "expect"];
/// A longer value is not quoted.
const LONGEST: usize = 60;

/// One value that was changed, added or removed.
#[derive(Clone, Debug, PartialEq)]
pub struct Edit {
    /// From the top of the scenario. A list's items count from 0.
    pub keys: Vec<String>,
    /// Such as "went from 6 to 18".
    pub words: String,
    /// For a number: the larger of the two values over the smaller.
    pub factor: Option<f64>,
    /// Where it stands now; for a removal, where its table or list does.
    pub file: String,
    /// An override has none.
    pub line: Option<usize>,
}

/// An entry of a section or of a top-level list, by its first two keys.
type Owner<'a> = (&'a str, String);

/// The edits that lead from one version to another.
pub struct Edits<'a> {
    /// By their keys.
    pub all: Vec<Edit>,
    new: &'a Places,
}

impl<'a> Edits<'a> {
    /// Values count, not how they are written.
    pub fn between(old: &Places, new: &'a Places) -> Self {
        let mut edits = Self { all: Vec::new(), new };
        edits.compare(&mut Vec::new(), Some(old.root()), Some(new.root()), new.root().span);
        edits.all.retain(|edit| !ASIDES.contains(&edit.keys[0].as_str()));
        edits
    }

    /// For each edit, how many names lie between it and the definition: 0 within the definition, 1
    /// in what launches it or in its base, and so on. Absent where no names lead from it to there.
    pub fn distances(&self, section: &str, name: &str) -> Vec<Option<usize>> {
        let owners = owners(self.new.root());
        let mut naming: BTreeMap<&str, Vec<&Owner>> = BTreeMap::new();
        for (owner, node) in &owners {
            mentions(node).into_iter().for_each(|it| naming.entry(it).or_default().push(owner));
        }
        let mut distances = BTreeMap::new();
        let mut open = VecDeque::from([((section, name.to_owned()), 0)]);
        while let Some((owner, distance)) = open.pop_front() {
            if distances.contains_key(&owner) {
                continue;
            }
            let callers = naming.get(owner.1.as_str()).into_iter().flatten().map(|&it| it.clone());
            let base = owners.get(&owner).and_then(|node| match &node.entry("extends")?.value {
                TomlValue::Text(base) => Some((owner.0, base.clone())),
                _ => None,
            });
            open.extend(callers.chain(base).map(|next| (next, distance + 1)));
            distances.insert(owner, distance);
        }
        let of = |edit: &Edit| {
            distances.get(&(edit.keys[0].as_str(), edit.keys.get(1)?.clone())).copied()
        };
        self.all.iter().map(of).collect()
    }

    fn compare(
        &mut self,
        keys: &mut Vec<String>,
        old: Option<&TomlNode>,
        new: Option<&TomlNode>,
        parent: Span,
    ) {
        let place = new.map_or(parent, |node| node.key_span);
        let is_section = keys.len() == 1 && keys::sections().any(|(name, _)| name == keys[0]);
        let none = Entries::new();
        let pairs: Vec<_> = match (old.map(|it| &it.value), new.map(|it| &it.value)) {
            (Some(old), Some(new)) if old.is_same(new) => return,
            (Some(TomlValue::Table(old)), Some(TomlValue::Table(new))) => by_key(old, new),
            (None, Some(TomlValue::Table(new))) if is_section => by_key(&none, new),
            (Some(TomlValue::List(old)), Some(TomlValue::List(new)))
                if new.iter().chain(old).any(|item| item.entries().is_some()) =>
            {
                by_position(old, new)
            }
            (old, new) => {
                let (file, line) = self.new.at(place);
                let factor = old.zip(new).and_then(|(old, new)| factor(old, new));
                let words = words(old, new);
                return self.all.push(Edit { keys: keys.clone(), words, factor, file, line });
            }
        };
        for (key, old, new) in pairs {
            keys.push(key);
            self.compare(keys, old, new, place);
            keys.pop();
        }
    }
}

type Pair<'a> = (String, Option<&'a TomlNode>, Option<&'a TomlNode>);

fn by_key<'a>(old: &'a Entries, new: &'a Entries) -> Vec<Pair<'a>> {
    let keys: BTreeSet<_> = old.keys().chain(new.keys()).collect();
    keys.into_iter().map(|key| (key.clone(), old.get(key), new.get(key))).collect()
}

/// The items that end both lists alike are left out, so that an insertion is one edit.
fn by_position<'a>(old: &'a [TomlNode], new: &'a [TomlNode]) -> Vec<Pair<'a>> {
    let ends = old.iter().rev().zip(new.iter().rev());
    let alike = ends.take_while(|(old, new)| old.value.is_same(&new.value)).count();
    let (old, new) = (&old[..old.len() - alike], &new[..new.len() - alike]);
    (0..old.len().max(new.len())).map(|at| (at.to_string(), old.get(at), new.get(at))).collect()
}

fn owners(root: &TomlNode) -> BTreeMap<Owner<'_>, &TomlNode> {
    let mut owners = BTreeMap::new();
    for (section, node) in root.entries().into_iter().flatten() {
        let entries = match &node.value {
            TomlValue::Table(entries) => by_key(entries, entries),
            TomlValue::List(items) => by_position(&[], items),
            _ => continue,
        };
        for (name, _, node) in entries {
            owners.extend(node.map(|node| ((section.as_str(), name), node)));
        }
    }
    owners
}

/// Every text within, any of which may be a name. A base is not among them: an heir cannot change it.
fn mentions(node: &TomlNode) -> BTreeSet<&str> {
    match &node.value {
        TomlValue::Text(text) => BTreeSet::from([text.as_str()]),
        TomlValue::List(items) => items.iter().flat_map(mentions).collect(),
        TomlValue::Table(entries) => {
            let own = entries.iter().filter(|(key, _)| *key != "extends");
            own.flat_map(|(_, node)| mentions(node)).collect()
        }
        _ => BTreeSet::new(),
    }
}

fn words(old: Option<&TomlValue>, new: Option<&TomlValue>) -> String {
    let short = |value| Some(shown(value)).filter(|text| text.chars().count() <= LONGEST);
    match (old.map(short), new.map(short)) {
        (Some(Some(old)), Some(Some(new))) => format!("went from {old} to {new}"),
        (Some(_), Some(_)) => "changed".to_owned(),
        (None, Some(Some(new))) => format!("is new, at {new}"),
        (None, _) => "is new".to_owned(),
        (Some(Some(old)), None) => format!("was {old}, and is gone"),
        (Some(None), None) => "is gone".to_owned(),
    }
}

fn shown(value: &TomlValue) -> String {
    match value {
        TomlValue::Text(text) => format!("{text:?}"),
        TomlValue::Decimal(number) => number.to_string(),
        TomlValue::List(items) => {
            format!("[{}]", Vec::from_iter(items.iter().map(|it| shown(&it.value))).join(", "))
        }
        TomlValue::Table(entries) => {
            let each = entries.iter().map(|(key, it)| format!("{key} = {}", shown(&it.value)));
            format!("{{ {} }}", Vec::from_iter(each).join(", "))
        }
        other => other.describe(),
    }
}

fn factor(old: &TomlValue, new: &TomlValue) -> Option<f64> {
    let ((old, old_unit), (new, new_unit)) = (quantity(old)?, quantity(new)?);
    (old_unit == new_unit && old * new > 0.0).then(|| (old / new).max(new / old))
}

/// A number and its unit, as in `"30%"`.
fn quantity(value: &TomlValue) -> Option<(f64, &str)> {
    match value {
        TomlValue::Whole(number) => Some((*number as f64, "")),
        TomlValue::Decimal(number) => Some((*number, "")),
        TomlValue::Text(text) => {
            let (number, unit) = text.split_at(text.rfind(|c: char| c.is_ascii_digit())? + 1);
            Some((number.parse().ok()?, unit))
        }
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Scenario;

    const FIGHT: &str = r#"format = 2
spawn = [{ unit = "mage", faction = "red" }]
units.mage = { idle = "cast" }
actions.cast = { frames = 6, windows = [{ frames = [0, 0], attack = "nova" }] }
attacks.blast = { boxes = [{ circle = 2 }] }
attacks.nova.extends = "blast"
attacks.nova.on_hit = [{ damage = 30 }, { buff = "chill" }]
buffs.chill = { duration = "2s" }
"#;

    /// Each edit's text, line, factor and distance from `nova`.
    fn edits(from: &str, to: &str) -> Vec<(String, usize, Option<f64>, Option<usize>)> {
        let [old, new] = [FIGHT, &FIGHT.replace(from, to)]
            .map(|text| Scenario::from_toml(text).unwrap().places());
        let edits = Edits::between(&old, &new);
        let row = |(edit, distance): (&Edit, _)| {
            let text = format!("{} {}", edit.keys.join("."), edit.words);
            (text, edit.line.unwrap(), edit.factor, distance)
        };
        edits.all.iter().zip(edits.distances("attacks", "nova")).map(row).collect()
    }

    #[test]
    fn an_edit_has_its_line_its_size_and_its_distance() {
        #[rustfmt::skip]
        let cases = [
            ("30", "15", "attacks.nova.on_hit.0.damage went from 30 to 15", 7, Some(2.0), Some(0)),
            ("circle = 2", "circle = 3", "attacks.blast.boxes.0.circle went from 2 to 3", 5, Some(1.5), Some(1)),
            ("[0, 0]", "[0, 2]", "actions.cast.windows.0.frames went from [0, 0] to [0, 2]", 4, None, Some(1)),
            ("\"red\"", "\"red\", count = 9", "spawn.0.count is new, at 9", 2, None, Some(3)),
            ("2s", "6s", "buffs.chill.duration went from \"2s\" to \"6s\"", 8, Some(3.0), None),
            ("{ damage = 30 }, ", "", "attacks.nova.on_hit.0 was { damage = 30 }, and is gone", 7, None, Some(0)),
        ];
        for (from, to, text, line, factor, distance) in cases {
            assert_eq!(edits(from, to), [(text.to_owned(), line, factor, distance)]);
        }
    }

    #[test]
    fn another_spelling_name_or_seed_is_no_edit() {
        assert_eq!(edits("30", "30.0"), []);
        assert_eq!(edits("format = 2", "format = 2\nname = 'x' # y\nseed = 4"), []);
    }
}
