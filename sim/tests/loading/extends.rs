//! `extends`. What it does to a fight is tested in `scenarios/rules`.

use crate::{Files, assert_error, is_only, load, overrides};
use fracas_sim::Scenario;

const FILE: &str = "scenario.toml";

/// A fingerprint covers every value, so equal ones show what was inherited.
#[track_caller]
fn assert_means(scenario: &Scenario, written_out: &str) {
    assert_eq!(scenario.fingerprint(), load(written_out).unwrap().fingerprint());
}

fn set(body: &str, sets: &[&str]) -> Scenario {
    let sets = overrides(|it| it.sets = sets.iter().map(|set| set.to_string()).collect());
    load(body).unwrap().with(&sets).unwrap()
}

#[test]
fn tables_merge_and_other_values_replace_along_a_chain() {
    let chain = "
        units.a = { extends = 'b', attributes.armor = 1, grants = ['guard'] }
        units.b = { extends = 'c', radius = 2, attributes.poise = 4 }
        units.c = { radius = 3, mass = 5, attributes = { armor = 9, poise = 8 }, grants = ['stunned'] }";
    let written_out = "
        units.a = { radius = 2, mass = 5, attributes = { armor = 1, poise = 4 }, grants = ['guard'] }
        units.b = { radius = 2, mass = 5, attributes = { armor = 9, poise = 4 }, grants = ['stunned'] }
        units.c = { radius = 3, mass = 5, attributes = { armor = 9, poise = 8 }, grants = ['stunned'] }";
    assert_means(&load(chain).unwrap(), written_out);
}

#[test]
fn a_base_that_is_only_extended_may_be_incomplete() {
    for (section, base, heir) in [
        ("actions", "cooldown = 3", "frames = 2"),
        ("attacks", "stun = 0", "boxes = [{ circle = 1 }]"),
        ("attacks", "boxes = [{ circle = 1 }], speed = 5", "range = 9"),
        ("buffs", "absorb_types = ['fire']", "absorb = 5"),
        ("triggers", "on = 'health_below', do = []", "below = 0.5"),
        ("brains", "sight = 5", "tree = 'stop'"),
        ("terrain", "speed = 0.5", "symbol = '~'"),
    ] {
        let text = format!("[{section}]\nb = {{ {base} }}\nh = {{ extends = 'b', {heir} }}");
        assert_means(&load(&text).unwrap(), &format!("{section}.h = {{ {base}, {heir} }}"));
    }
}

#[test]
fn a_base_that_something_names_must_be_complete() {
    let text = "actions.b = {}\nactions.h = { extends = 'b', frames = 2 }\nunits.u.actions = ['b']";
    assert_error(load(text), FILE, Some(2), "an action needs `frames`");
    let text = "actions.b = {}\nactions.h = { extends = 'b' }";
    assert_error(load(text), FILE, Some(3), "an action needs `frames`");
}

#[test]
fn a_base_is_used_and_draws_no_warning_that_its_heirs_settle() {
    let text = "buffs.b.period = 5\nbuffs.h = { extends = 'b', on_pulse = [{ heal = 1 }] }";
    assert!(is_only(load(text).unwrap().warnings(), Some(3), "the buff `h` is never used"));
    let text = "buffs.b.period = 5\nbuffs.h.extends = 'b'\nunits.u.buffs = ['h']
        spawn = [{ unit = 'u', faction = 'red' }]";
    let cause = "without `on_pulse`, as `h` inherits it";
    assert!(is_only(load(text).unwrap().warnings(), Some(2), cause));
}

#[test]
fn an_inherited_fault_is_told_once_where_it_is_written() {
    let heirs: String = (0..11_000).map(|nth| format!("u{nth}.extends = 'z'\n")).collect();
    let error = load(&format!("[units]\nz.mass = -1\n{heirs}")).unwrap_err();
    assert!(is_only(error.diagnostics(), Some(3), "`mass` must be above 0"), "{error}");
    assert!(!error.to_string().contains("more error"));

    let text = "actions.long = { frames = 9, windows = [{ frames = [1, 8] }] }
        actions.short = { extends = 'long', frames = 5 }";
    assert_error(load(text), FILE, Some(2), "as `short` inherits it");
    let error = load("units.a = {}\nunits.b = { extends = 'a', mass = -1 }").unwrap_err();
    assert!(!error.to_string().contains("inherits"), "{error}");
}

#[test]
fn a_bad_link_is_the_only_error() {
    for (body, line, cause) in [
        ("actions.a.extends = 'a'", 2, "circular `extends`: `a` -> `a`"),
        ("[actions]\na.extends = 'b'\nb.extends = 'c'\nc.extends = 'b'", 5, "`b` -> `c` -> `b`"),
        ("actions.slash.frames = 1\nactions.b.extends = 'slsh'", 3, "did you mean `slash`?"),
        ("units.a = {}\nactions.b.extends = 'a'", 3, "`actions` has no `a` to extend"),
        ("units.a.extends = ['b', 'c']", 2, "one name in quotes, not a list of 2"),
        ("units.a = 3\nunits.b.extends = 'a'", 3, "`a` cannot be extended: it is 3"),
        ("terrain.a.extends = 'b'\nterrain.b.symbol = '~'", 3, "each terrain needs its own"),
        ("world.extends = 'a'", 2, "unknown key `extends`"),
    ] {
        assert_error(load(body), FILE, Some(line), cause);
    }
}

#[test]
fn chains_and_their_copies_are_limited() {
    let chain = |bases: usize, root: &str| {
        let links: String = (0..bases).map(|n| format!("u{n}.extends = 'u{}'\n", n + 1)).collect();
        load(&format!("[units]\nu{bases} = {{ {root} }}\n{links}"))
    };
    assert!(chain(1_000, "radius = 2").is_ok());
    assert_error(chain(1_001, ""), FILE, Some(4), "at most 1000 bases");
    let error = chain(1_000, &format!("rarity = '{}'", "x".repeat(300_000))).unwrap_err();
    assert!(matches!(error.diagnostics(), [only] if only.message().contains("limit of 256 MiB")));
    assert_error(chain(20_000, "extends = 'u0'"), FILE, Some(3), "-> ... -> `u0`");
}

#[test]
fn a_replaced_value_of_an_incomplete_base_can_be_written_out() {
    let scenario =
        load("units.b.mass = 2020-01-01\nunits.h = { extends = 'b', mass = 2 }").unwrap();
    assert_means(&Scenario::from_toml(&scenario.to_toml()).unwrap(), "units.h.mass = 2");
}

#[test]
fn a_tree_of_another_kind_replaces_and_ready_made_brains_are_bases() {
    let base = "brains.b.tree = { sequence = ['aim'], recheck = true }\n";
    for (own, whole) in [
        ("{ selector = ['stop'] }", "{ selector = ['stop'] }"),
        ("{ sequence = ['stop'] }", "{ sequence = ['stop'], recheck = true }"),
    ] {
        let heir = load(&format!("{base}brains.h = {{ extends = 'b', tree = {own} }}")).unwrap();
        assert_means(&heir, &format!("{base}brains.h.tree = {whole}"));
    }
    let tree = "{ selector = [{ recheck = true, sequence = [{ find = 'nearest' }, \
        { optional = 'use_any' }, { approach = 'shortest_reach' }] }, 'stop'] }";
    for name in ["keen", "chase"] {
        let heir = load(&format!("brains.{name} = {{ extends = 'chase', sight = 50 }}")).unwrap();
        assert_means(&heir, &format!("brains.{name} = {{ sight = 50, tree = {tree} }}"));
    }
}

#[test]
fn an_override_reaches_heirs_and_leaves_bases() {
    let text = "attacks.b.boxes = [{ circle = 1 }]\nattacks.h.extends = 'b'";
    let with = |base, heir| {
        format!(
            "attacks.b.boxes = [{{ circle = {base} }}]\nattacks.h.boxes = [{{ circle = {heir} }}]"
        )
    };
    assert_means(&set(text, &["attacks.b.boxes.0.circle=2"]), &with(2, 2));
    assert_means(&set(text, &["attacks.h.boxes.0.circle=3"]), &with(1, 3));
    let units = set("units = { a.mass = 2, b = {} }", &["units.b.extends=a"]);
    assert_means(&units, "units = { a.mass = 2, b.mass = 2 }");
}

#[test]
fn bases_cross_files_and_are_kept_in_one_text() {
    let main = "format = 1\ninclude = ['lib.toml']\nactions.h = { extends = 'b', frames = 2 }";
    let files = [("main.toml", main), ("lib.toml", "format = 1\nactions.b.cooldown = 7")];
    let scenario = Files(&files).load().unwrap();
    assert_means(&scenario, "actions.h = { frames = 2, cooldown = 7 }");
    let text = scenario.to_toml();
    assert!(text.contains("extends"), "{text}");
    assert_eq!(Scenario::from_toml(&text).unwrap().fingerprint(), scenario.fingerprint());
}
