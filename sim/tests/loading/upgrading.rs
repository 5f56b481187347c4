//! Format 1's faults are told at their line, and only where a file would meet them.

use crate::overrides;
use fracas_sim::Scenario;

/// It meets no fault, and comes close to each.
const CALM: &str = include_str!("calm.toml");

/// Changes to it; then the rule at fault, and how the line that is pointed at starts.
#[rustfmt::skip]
const FAULTS: &[(&[&str], &str, &str)] = &[
    (&["units.squire.attributes.evasion=0.1"], "friendly_hits", "mend"),
    (&["units.squire.grants=['guard']"], "friendly_hits", "mend"),
    (&["triggers.thorns.tags=[]"], "friendly_hits", "mend"),
    (&["spawn.2.at=[2.3, 1.5]"], "pulls", "hook"),
    (&["attacks.hook.max_hits=5"], "pulls", "hook"),
    (&["spawn.0.facing=90", "attacks.missile.speed=30"], "homing", "missile"),
    (&["attacks.missile.boxes.0.offset=[1, 0]"], "walls", "missile"),
    (&["units.wolf.radius=1.1"], "walls", "--set"),
    (&["actions.cast.windows.0.do.3.scatter=3"], "walls", "  { summon"),
    (&["actions.cast.windows.0.do.3.at='aim'"], "walls", "  { summon"),
    (&["spawn.3.count=4"], "steering", "wolf"),
    (&["spawn.2.at=[1.5, 3.5]"], "steering", "wolf"),
    (&["units.wolf.attributes.move_speed=13"], "steering", "wolf"),
    (&["units.squire.brain='drift'"], "steering", "wolf"),
    (&["terrain.grass.speed=0.5"], "steering", "wolf"),
    (&["units.squire.hurtboxes=[{ circle = 0.5, layers = ['air'] }]"], "targeting", "wolf"),
    (&["spawn.1.at=[11.5, 0.5]"], "targeting", "wolf"),
    (&["spawn.1.at=[7.5, 4.5]", "units.wolf.attributes.move_speed=0"], "targeting", "wolf"),
];

/// Changes that come close, and meet none.
const HARMLESS: &[&[&str]] = &[
    &[],
    &["units.squire.grants=['guard']", "attacks.mend.guardable=false"],
    &["units.squire.attributes.evasion=0.1", "attacks.mend.poise_damage=1"],
    &["units.orc.attributes.evasion=0.5"],
    &["spawn.0.facing=90", "attacks.missile.speed=30", "attacks.missile.range=10"],
    &["attacks.missile.boxes.0.offset=[1, 0]", "attacks.missile.through_walls=true"],
    &["units.orc.radius=1.1"],
    &["spawn.3.count=4", "world.separation=false"],
    &["units.wolf.radius=1.1", "spawn.3.count=0"],
];

fn calm_with(text: &str, sets: &[&str]) -> Scenario {
    let overrides = overrides(|it| it.sets = sets.iter().map(|&set| set.to_owned()).collect());
    Scenario::from_toml(text).unwrap().with(&overrides).unwrap()
}

/// Each one's rule, and its line or its override.
fn faults(scenario: &Scenario) -> Vec<(&'static str, String)> {
    let place = |warning: &fracas_sim::Diagnostic| match warning.line() {
        Some(line) => CALM.lines().nth(line - 1).unwrap().to_owned(),
        None => warning.file().to_owned(),
    };
    scenario.old_faults().iter().map(|fault| (fault.rule, place(&fault.warning))).collect()
}

#[test]
fn each_fault_is_told_at_its_line() {
    for &(sets, rule, line) in FAULTS {
        let found = faults(&calm_with(CALM, sets));
        let is_told = matches!(&found[..], [only] if only.0 == rule && only.1.starts_with(line));
        assert!(is_told, "{sets:?}: {found:?}");
    }
}

#[test]
fn what_only_comes_close_is_not_told() {
    for sets in HARMLESS {
        assert_eq!(faults(&calm_with(CALM, sets)), [], "{sets:?}");
    }
}

#[test]
fn a_file_that_has_chosen_is_told_nothing() {
    for &(sets, rule, _) in FAULTS {
        let old_value = calm_with(CALM, sets).old_faults()[0].old_value;
        let choice = format!("rules.{rule}={old_value}");
        assert_eq!(faults(&calm_with(CALM, &[sets, &[&choice]].concat())), [], "{sets:?}");
        assert_eq!(faults(&calm_with(&CALM.replace("format = 1", "format = 2"), sets)), []);
    }
}
