//! `--set`, `--seed`, `--ticks` and `--scale`.

use crate::{EVERY_KEY, assert_error, overrides};
use fracas_sim::{LoadError, Overrides, Scenario};

fn with(change: impl FnOnce(&mut Overrides)) -> Result<Scenario, LoadError> {
    Scenario::from_toml(EVERY_KEY).unwrap().with(&overrides(change))
}

fn set(set: &str) -> Result<Scenario, LoadError> {
    with(|overrides| overrides.sets.push(set.to_owned()))
}

#[test]
fn a_set_is_the_same_as_an_edit() {
    for (text, old, new) in [
        ("attacks.bolt.boxes.0.circle=5", "circle = 0.2", "circle = 5"),
        ("spawn.1.area = [3, 4]", "area = [20, 10]", "area = [3, 4]"),
        ("buffs.mud.duration=0.5s", "duration = 30", "duration = '0.5s'"),
        ("units.\"imp\".radius=2", "[units.imp]", "[units.imp]\nradius = 2"),
        ("units.imp.skill_levels.cut=2", "[units.imp]", "[units.imp]\nskill_levels.cut = 2"),
    ] {
        let edited = Scenario::from_toml(&EVERY_KEY.replace(old, new)).unwrap();
        assert_eq!(set(text).unwrap().fingerprint(), edited.fingerprint(), "{text}");
    }
    let rule = overrides(|overrides| overrides.sets.push("rules.armor_cap=50%".to_owned()));
    let added = crate::load("").unwrap().with(&rule).unwrap();
    assert_eq!(added.fingerprint(), crate::load("rules.armor_cap = '50%'").unwrap().fingerprint());
}

#[test]
fn a_bad_set_is_named() {
    for (text, cause) in [
        ("seed", "KEY=VALUE"),
        ("units..radius=1", "KEY=VALUE"),
        ("units.knigth.radius=1", "`units` has no `knigth`; did you mean `knight`?"),
        ("units.ogre={}", "`units` has no `ogre`"),
        ("units.imp.raduis=1", "did you mean `radius`?"),
        ("units.imp.radius=1,5", "a number such as 1.5"),
        ("units.imp.radius=nan", "a finite number"),
        ("spawn.7.count=1", "a list of 7, numbered from 0"),
        ("seed.x=1", "`seed` has no `x`: it is 7"),
        ("include=['a']", "cannot be overridden"),
    ] {
        assert_error(set(text), &format!("--set {text}"), None, cause);
    }
}

#[test]
fn bad_scales_and_lengths_of_run_are_named() {
    for scale in [0.0, -1.0, f64::NAN, f64::INFINITY] {
        let result = with(|overrides| overrides.scale = Some(scale));
        assert_error(result, &format!("--scale {scale:?}"), None, "must be above 0");
    }
    let crowded = with(|overrides| overrides.scale = Some(1e7)).unwrap_err().to_string();
    assert!(crowded.contains("100000001 units at scale 10000000"), "{crowded}");
    let wide = with(|overrides| overrides.scale = Some(1e9)).unwrap_err().to_string();
    assert!(wide.contains("`bounds` reaches"), "{wide}");
    let endless = with(|overrides| overrides.ticks = Some(u32::MAX));
    assert_error(endless, "--ticks 4294967295", None, "at most 1000000000 ticks");
}

#[test]
fn a_shorter_run_keeps_later_expectations_loadable() {
    for scenario in [with(|overrides| overrides.ticks = Some(3)), set("ticks=3")] {
        let scenario = scenario.unwrap();
        assert_eq!((scenario.ticks(), scenario.expectation_count()), (3, 16));
    }
}

#[test]
fn later_overrides_go_on_top_and_scales_replace() {
    let first = with(|first| {
        (first.seed, first.ticks, first.scale) = (Some(1), Some(2), Some(3.0));
        first.sets.push("spawn.1.count=100".to_owned());
    });
    let second = overrides(|second| {
        second.scale = Some(2.0);
        second.sets.push(format!("seed={}", u64::MAX));
    });
    let both = first.unwrap().with(&second).unwrap();
    assert_eq!((both.seed(), both.ticks(), both.unit_count()), (u64::MAX, 2, 201));
}
