//! Each stated limit admits what is at it, and refuses what is past it.

use crate::{Files, assert_error, load};
use fracas_sim::{Overrides, Scenario, Source};
use std::io;

fn lines(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(|index| line(index) + "\n").collect()
}

#[test]
fn a_file_past_64_mib_is_refused() {
    let large = Files(&[("a.toml", vec![0; (64 << 20) + 1])]).load();
    assert_error(large, "a.toml", None, "larger than the limit of 64 MiB");
}

#[test]
fn deep_nesting_is_refused() {
    let dotted = ["a"; 70].join(".");
    for body in [
        format!("a = {}{}", "[".repeat(40), "]".repeat(40)),
        format!("a = {}", "[".repeat(100_000)),
        format!("{} = 1", ["a"; 10_000].join(".")),
        format!("a = {}1{}", format!("{{ {dotted} = ").repeat(70), "}".repeat(70)),
    ] {
        let error = load(&body).unwrap_err();
        assert!(error.to_string().contains("nested more than 32 deep"), "{error}");
    }
}

#[test]
fn endless_includes_are_refused() {
    struct Endless;
    impl Source for Endless {
        fn read(&self, _: &str) -> io::Result<Vec<u8>> {
            Ok(b"format = 1\ninclude = ['a/next', 'b/next']".to_vec())
        }
    }
    let error = Scenario::load("first", &Endless, &Overrides::default()).unwrap_err();
    for cause in ["nested more than 64 deep", "limit of 10000 files"] {
        assert!(error.diagnostics().iter().any(|each| each.message().contains(cause)), "{cause}");
    }
}

#[test]
fn includes_past_256_mib_in_all_are_refused() {
    struct Padded;
    impl Source for Padded {
        fn read(&self, path: &str) -> io::Result<Vec<u8>> {
            let mut bytes = format!("format = 1\ninclude = ['{path}+']\n#").into_bytes();
            bytes.resize(32 << 20, b'x');
            Ok(bytes)
        }
    }
    let past = Scenario::load("a", &Padded, &Overrides::default());
    assert_error(past, "a++++++++", Some(1), "256 MiB");
}

#[test]
fn tables_of_names_hold_what_their_ids_can() {
    let tagged = |count| load(&lines(count, |n| format!("buffs.b{n:02}.tags = ['t{n}']")));
    tagged(64).unwrap();
    assert_error(tagged(70), "scenario.toml", Some(66), "one tag too many: the limit is 64");
    let buffs = load(&lines(65_537, |n| format!("buffs.b{n:05} = {{}}")));
    assert_error(buffs, "scenario.toml", Some(65_537), "one buff too many: the limit is 65535");
}

#[test]
fn gear_cannot_multiply_past_all_memory() {
    let item = format!("affixes.a = {{}}\nitems.a.affixes = [{}]\n", "'a',".repeat(2_000));
    let body = format!("{item}units.a.equipment = [{}]", "'a',".repeat(2_000));
    assert_error(load(&body), "scenario.toml", Some(4), "pass the limit of 16000000 values");
}

#[test]
fn twenty_million_units_and_the_farthest_bounds_load() {
    let body = "units.a = {}\nworld.bounds = [[-1e6, -1e6], [1e6, 1e6]]\n\
                spawn = [{ unit = 'a', faction = 'red', count = 2e7 }]";
    assert_eq!(load(body).unwrap().unit_count(), 20_000_000);
}
