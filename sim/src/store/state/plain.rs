//! A value of the state in words: names for ids, and none of the types that hold them.

use crate::model::{Id, Model, Table};

/// These only wrap what is in them.
const WRAPPERS: [&str; 11] = [
    "Some",
    "Tick",
    "UnitId",
    "MaybeUnit",
    "SheetId",
    "Rate",
    "Set",
    "HitRecord",
    "Buffs",
    "Health",
    "Vec2",
];

/// `debug` is what `{:?}` gives. It holds no text of a user's.
pub fn plain(debug: &str, model: &Model) -> String {
    let (mut rest, mut text, mut closers) = (debug, String::new(), Vec::new());
    while let Some(first) = rest.chars().next() {
        let is_word = |c: char| c.is_ascii_alphanumeric() || "_.".contains(c);
        let (word, after) = rest.split_at(rest.find(|c| !is_word(c)).unwrap_or(rest.len()));
        let is_outermost = rest.len() == debug.len();
        if let Some((name, after)) = named(word, after, model) {
            text += &format!("`{name}`");
            rest = after;
        } else if let Some(inner) = after.strip_prefix(" { ").filter(|_| !word.is_empty()) {
            let brackets = if is_outermost { ["", ""] } else { ["(", ")"] };
            text += brackets[0];
            closers.push(brackets[1]);
            rest = inner;
        } else if let Some(inner) = after.strip_prefix('(') {
            let (opener, closer) = match word {
                "Vec2" => ("[".to_owned(), "]"),
                _ if WRAPPERS.contains(&word) || is_outermost => (String::new(), ""),
                _ => (words(word) + "(", ")"),
            };
            text += &opener;
            closers.push(closer);
            rest = inner;
        } else if let Some(after) = rest.strip_prefix(')').or_else(|| rest.strip_prefix(" }")) {
            text += closers.pop().unwrap_or_default();
            rest = after;
        } else if word.is_empty() {
            text.extend((first != ':').then_some(first));
            rest = &rest[first.len_utf8()..];
        } else {
            text += &words(word.strip_suffix(".0").unwrap_or(word));
            rest = after;
        }
    }
    text
}

/// The name behind an id such as `ActionId(3)`, and the text after it.
fn named<'a>(word: &str, after: &'a str, model: &'a Model) -> Option<(&'a str, &'a str)> {
    fn at<I: Id, T>(table: &Table<I, T>, index: usize) -> Option<&T> {
        table.values().get(index)
    }
    let (index, after) = after.strip_prefix('(')?.split_once(')')?;
    let index = index.parse().ok()?;
    let name = match word {
        "KindId" => &at(&model.units, index)?.name,
        "ActionId" => &at(&model.actions, index)?.name,
        "AttackId" => &at(&model.attacks, index)?.name,
        "BuffId" => &at(&model.buffs, index)?.name,
        "TriggerId" => &at(&model.triggers, index)?.name,
        "AttributeId" => &at(&model.attributes, index)?.name,
        "ItemId" => &at(&model.items, index)?.name,
        "HostEffectsId" => &at(&model.host_effects, index)?.name,
        "FactionId" => at(&model.factions, index)?,
        _ => return None,
    };
    Some((name, after))
}

/// `FirstFrame` and `first_frame` are "first frame".
fn words(name: &str) -> String {
    let mut text = String::new();
    for c in name.chars() {
        text.extend((c.is_ascii_uppercase() && !text.is_empty()).then_some(' '));
        text.push(if c == '_' { ' ' } else { c.to_ascii_lowercase() });
    }
    text
}

#[test]
fn ids_become_names_and_types_go() {
    let scenario = crate::Scenario::from_toml("format = 2\nbuffs.chill = {}").unwrap();
    let cases = [
        ("Position(Vec2(1.5, -2.0))", "[1.5, -2]"),
        ("Health(1e-7)", "1e-7"),
        ("[Held { buff: BuffId(0), last_tick: Some(Tick(9)) }]", "[(buff `chill`, last tick 9)]"),
        ("Walker { goal: GoTo(Vec2(0.0, 1.0)), aim: None }", "goal go to([0, 1]), aim none"),
        ("[(SpawnId(0), UnitId(4))]", "[(spawn id(0), 4)]"),
    ];
    for (debug, expected) in cases {
        assert_eq!(plain(debug, scenario.model()), expected);
    }
}
