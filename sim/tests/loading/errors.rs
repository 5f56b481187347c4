//! Each fault draws one error, with its line and its cause.

use crate::{assert_error, is_only, load};
use fracas_sim::Scenario;

/// Lines 2 to 6.
const SOUND: &str = r#"units.dummy = {}
buffs.burn = {}
items.axe = { slot = "hand" }
attacks.plank = { boxes = [{ rect = [2, 1] }], speed = 5, range = 5, tags = ["shot"] }
spawn = [{ name = "hero", unit = "dummy", faction = "red" }]
"#;

#[test]
fn each_bad_line_is_named_with_its_cause() {
    load(SOUND).unwrap();
    let table = include_str!("bad_lines.txt").lines();
    let table: Vec<_> = table.filter(|line| !line.is_empty() && !line.starts_with('#')).collect();
    let mut failures = Vec::new();
    for &[line, cause] in table.as_chunks().0 {
        match load(&format!("{SOUND}{line}\n")) {
            Err(error) if is_only(error.diagnostics(), Some(7), cause) => {}
            other => failures.push(format!("{line}\nwanted: {cause}\n{other:?}")),
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n\n"));
}

#[test]
fn bad_spawns_are_named_with_their_cause() {
    for (keys, cause) in [
        ("name = 'a'", "the spawn name `a` is defined twice"),
        ("name = 'b', count = 2", "is a single unit"),
        ("count = 1.5", "must be a whole number"),
        ("frame = 1", "frame 1 is past the action's end"),
        ("facing = 'north'", "a number or \"random\""),
        ("at = [1,5, 2]", "must be [x, y], not a list of 3"),
        ("at = [1e6, 0], area = [2, 2]", "past the farthest coordinate"),
        ("count = 20_000_000", "20000001 units, past the limit"),
    ] {
        let spawn = |keys| format!("{{ unit = 'a', faction = 'red', {keys} }}");
        let body = format!("units.a = {{}}\nspawn = [{},\n{}]", spawn("name = 'a'"), spawn(keys));
        assert_error(load(&body), "scenario.toml", Some(4), cause);
    }
}

#[test]
fn the_format_is_required_and_must_be_1_or_2() {
    assert_error(Scenario::from_toml(""), "scenario.toml", Some(1), "`format` is missing");
    let later = Scenario::from_toml("\nformat = 3\nnew_key = 1");
    assert_error(later, "scenario.toml", Some(2), "`format` 1 and 2, not 3");
}

#[test]
fn all_errors_show_at_once_in_order_of_line() {
    let error = load("units.\"骑士\".raduis = 1\nbuffs.a.duration = -1").unwrap_err();
    let expected = r#"error: unknown key `raduis` in a unit; did you mean `radius`?
 --> scenario.toml:2:12
  |
2 | units."骑士".raduis = 1
  |              ^^^^^^

error: `duration` must be at least 1, not -1
 --> scenario.toml:3:20
  |
3 | buffs.a.duration = -1
  |                    ^^"#;
    assert_eq!(error.to_string(), expected);
}

#[test]
fn syntax_errors_on_several_lines_show_at_once() {
    let error = load("seed = 1,5\nticks = 5\nname = open").unwrap_err();
    let lines: Vec<_> = error.diagnostics().iter().map(|each| each.line()).collect();
    assert_eq!(lines, [Some(2), Some(4)]);
}

#[test]
fn many_errors_on_one_long_line_are_counted_and_shown_in_brief() {
    let error = load(&format!("units.a.buffs = [{}]", "'nöne', ".repeat(12_000))).unwrap_err();
    assert_eq!(error.diagnostics().len(), 10_000);
    let shown = error.to_string();
    assert!(shown.ends_with("and 11950 more errors") && shown.len() < 30_000, "{shown}");
    let last = error.diagnostics()[9_999].to_string();
    assert!(last.contains("scenario.toml:2") && last.contains("^^^^^^"), "{last}");
}

#[test]
fn a_brain_uses_only_actions_that_its_unit_lists() {
    let text = "format = 1\nunits.a.brain = 'b'\nbrains.b.tree.use = 'jab'\nactions.jab.frames = 1";
    let message = fracas_sim::Scenario::from_toml(text).unwrap_err().to_string();
    assert!(message.contains("uses `jab`, which the unit's `actions` lack"), "{message}");
    assert!(message.contains("scenario.toml:2"), "{message}");
}

#[test]
fn around_needs_a_unit_that_is_there_in_time() {
    let cases = [
        ("around = 'nobody'", "", "unknown spawn name `nobody`"),
        ("around = 'first'", "", "cannot spawn around itself"),
        ("around = 'second'", "tick = 5", "`second` spawns on tick 5, after this entry's tick 0"),
        ("around = 'second'", "around = 'first'", "must be written before this entry"),
        ("around = 'second', region = '.'", "", "`region` does not go with `around`"),
    ];
    for (first, second, cause) in cases {
        let body = format!(
            "units.u = {{}}\nworld.map = \"..\\n..\"\nspawn = [\n\
             {{ name = 'first', unit = 'u', faction = 'red', {first} }},\n\
             {{ name = 'second', unit = 'u', faction = 'red', {second} }}]"
        );
        assert_error(load(&body), "scenario.toml", Some(5), cause);
    }
}
