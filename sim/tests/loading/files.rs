//! Includes and encodings.

use crate::{EVERY_KEY, Files, assert_error, load, overrides};
use fracas_sim::{Overrides, Scenario};

#[test]
fn includes_merge_into_what_one_file_would_say() {
    let split = Files(&[
        (
            "./my fights/main.toml",
            "format = 1\ninclude = ['../lib/a.toml', '..\\lib\\./b.toml']\nseed = 3\n\
             spawn = [{ unit = 'a', faction = 'root' }]",
        ),
        (
            "lib/a.toml",
            "format = 1\ninclude = ['b.toml']\nname = 'a'\nseed = 1\nticks = 9\nunits.a = {}\n\
             rules.armor_cap = 0.5\nspawn = [{ unit = 'b', faction = 'a' }]",
        ),
        (
            "lib/b.toml",
            "format = 1\nname = 'b'\nseed = 2\nunits.b = {}\nunits.spare = {}\n\
             rules.evasion_cap = 1\nspawn = [{ unit = 'a', faction = 'b' }]",
        ),
    ]);
    let split = split.load().unwrap();
    let whole = load(
        "seed = 3\nunits = { a = {}, b = {}, spare = {} }\n\
         rules = { armor_cap = 0.5, evasion_cap = 1.0 }\nspawn = [{ unit = 'a', faction = 'b' },\
         { unit = 'b', faction = 'a' }, { unit = 'a', faction = 'root' }]",
    );
    assert_eq!(split.fingerprint(), whole.unwrap().fingerprint());
    assert_eq!((split.name(), split.seed(), split.ticks(), split.unit_count()), ("main", 3, 9, 3));
    assert!(split.warnings().is_empty(), "a library may have spare definitions");
    let paths: Vec<_> = split.files().map(|(path, _)| path).collect();
    assert_eq!(paths, ["./my fights/main.toml", "lib/a.toml", "lib/b.toml"]);
    assert_eq!(split.with(&Overrides::default()).unwrap().fingerprint(), split.fingerprint());
}

#[test]
fn faults_of_includes_name_their_file() {
    let with = |other: &str| {
        let root = "format = 1\ninclude = ['b.toml']\ntick_rate = 30\nunits.a = {}";
        Files(&[("a.toml", root), ("b.toml", other)]).load()
    };
    assert_error(with("format = 1\ninclude = ['c']"), "b.toml", Some(2), "cannot read `c`");
    let circle = "circular include: a.toml -> b.toml -> a.toml";
    assert_error(with("format = 1\ninclude = ['./a.toml']"), "b.toml", Some(2), circle);
    assert_error(with("seed = 1"), "b.toml", Some(1), "`format` is missing");
    assert_error(with("format = 1\n\nseed = 'x'"), "b.toml", Some(3), "a whole number");
    assert_error(with("format = 1\ntick_rate = 30"), "a.toml", Some(3), "defined twice");
    let twice = with("format = 1\n[units.a]");
    assert!(twice.as_ref().unwrap_err().to_string().contains("b.toml:2"), "{twice:?}");
    assert_error(twice, "a.toml", Some(4), "`units.a` is defined twice");
}

#[test]
fn a_file_that_cannot_be_read_is_named() {
    let missing = Scenario::load("gone.toml", &Files::<&str>(&[]), &Overrides::default());
    assert_error(missing, "gone.toml", None, "cannot read `gone.toml`");
    let latin = Files(&[("a.toml", b"format = 1\n\nname = 'caf\xE9'")]).load();
    assert_error(latin, "a.toml", Some(3), "not valid UTF-8");
}

#[test]
fn encodings_spacing_and_comments_leave_the_fingerprint_alone() {
    let clean = EVERY_KEY.replace("knight", "\"骑士\"").replace("\"\"", "\"");
    let expected = Scenario::from_toml(&clean).unwrap().fingerprint();
    let untidy = clean.replace('\n', "  # é\t \r\n\r\n");
    for text in [untidy.clone(), format!("\u{FEFF}{untidy}")] {
        let little: Vec<_> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
        let big = text.encode_utf16().flat_map(u16::to_be_bytes).collect();
        for bytes in [little, big, text.into_bytes()] {
            assert_eq!(Files(&[("战斗 1.toml", bytes)]).load().unwrap().fingerprint(), expected);
        }
    }
}

#[test]
fn the_fingerprint_follows_only_what_decides_the_fight() {
    let scenario = Scenario::from_toml(EVERY_KEY).unwrap();
    let same =
        |overrides| scenario.with(&overrides).unwrap().fingerprint() == scenario.fingerprint();
    let set = |set: &str| overrides(|overrides| overrides.sets.push(set.to_owned()));
    for each in ["ticks=7", "name=x", "description=x", "expect=[]", "rules.armor_factor=4.0"] {
        assert!(same(set(each)), "{each}");
    }
    for each in ["seed=8", "tick_rate=100", "rules.armor_factor=4.5", "spawn.1.faction=blue"] {
        assert!(!same(set(each)), "{each}");
    }
    assert!(same(overrides(|each| (each.seed, each.scale) = (Some(7), Some(1.0)))));
    assert!(!same(overrides(|each| each.seed = Some(8))));
    assert!(!same(overrides(|each| each.scale = Some(2.0))));
}
