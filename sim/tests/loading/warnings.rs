//! What loads, but may not be meant.

use crate::{is_only, load};
use fracas_sim::Diagnostic;

/// Those that every command shows.
fn warnings(body: &str) -> Vec<Diagnostic> {
    load(body).unwrap().warnings().iter().filter(|each| !each.is_unused()).cloned().collect()
}

#[track_caller]
fn assert_warns(body: &str, line: usize, cause: &str) {
    let warnings = warnings(body);
    assert!(is_only(&warnings, Some(line), cause), "wanted {cause:?}: {warnings:?}");
}

#[track_caller]
fn assert_quiet(body: &str) {
    assert!(warnings(body).is_empty(), "{:?}", warnings(body));
}

#[test]
fn times_round_half_up_and_say_so() {
    for (time, ticks) in [("0.025s", 2), ("175ms", 11), ("1.025 s", 62), ("0.11s", 7)] {
        let body = format!("ticks = '{time}'");
        assert_eq!(load(&body).unwrap().ticks(), ticks);
        assert_warns(&body, 2, &format!("rounded to {ticks}"));
    }
    assert_quiet("tick_rate = 100\nticks = '0.07s'");
}

#[test]
fn keys_that_do_nothing_are_pointed_out() {
    assert_warns("attacks.a = { boxes = [{ circle = 1 }], stun = 5 }", 2, "without `poise_damage`");
    assert_warns("buffs.a.period = 5", 2, "without `on_pulse`");
    assert_warns("buffs.a.on_pulse = [{ heal = 1 }]", 2, "without `period`");
    assert_warns("actions.a = { frames = 1, cancels = [{ tag = 'x' }] }", 2, "cancel tag `x`");
    let press = "units.a = {}\nspawn = [{ name = 'a', unit = 'a', faction = 'red' }]\n\
                 script = [{ tick = 0, unit = 'a', keys = ['up', 'dwon'] }]";
    assert_warns(press, 4, "did you mean `down`?");
}

#[test]
fn likely_slips_are_pointed_out() {
    for key in ["crit_chance", "evasion", "life_steal", "guard_reduction", "resist_fire"] {
        assert_warns(&format!("units.a.attributes.{key} = 25"), 2, "2500%; did you mean \"25%\"?");
        assert_quiet(&format!("units.a.attributes.{key} = '150%'"));
        assert_quiet(&format!("units.a.attributes.{key} = 1"));
    }
    assert_warns("units.a.attributes.move_speed = -6", 2, "below 0 counts as 0");
    assert_warns("buffs.a.replaces = true", 2, "without `group`");
    assert_warns("triggers.a = { on = 'hit', do = [{ damage = '30%' }] }", 2, "without `of`");
    let spawn = |keys: &str| {
        format!(
            "units.a = {{}}\nworld.bounds = [[0, 0], [9, 9]]\n\
             spawn = [{{ unit = 'a', faction = 'red' }},\n{{ unit = 'a', {keys} }}]"
        )
    };
    assert_warns(&spawn("faction = 'Red'"), 5, "the faction `Red` is not `red`");
    assert_warns(&spawn("faction = 'red', at = [9, 10]"), 5, "outside `world.bounds`");
    assert_quiet(&spawn("faction = 'blue', at = [9, 9]"));
}

#[test]
fn unused_definitions_are_marked() {
    let body = "units.a = {}\nbuffs.spare = {}\nactions.idle.frames = 2\n\
                spawn = [{ unit = 'a', faction = 'red' }]";
    let scenario = load(body).unwrap();
    assert!(is_only(scenario.warnings(), Some(3), "the buff `spare` is never used"));
    assert!(scenario.warnings()[0].is_unused());
}

#[test]
fn a_world_too_wide_for_a_step_is_pointed_out() {
    let world = |half: u32, speed: u32| {
        format!(
            "world.bounds = [[-{half}, -1], [{half}, 1]]\nunits.a.attributes.move_speed = {speed}\n\
             spawn = [{{ unit = 'a', faction = 'red' }}]"
        )
    };
    // From 2^14 on, f32 rounds by up to 2^-10, which is 1.17% of 5/60.
    assert_warns(&world(16_385, 5), 2, "bends a step of `a` by up to 1.2%");
    assert_quiet(&world(16_384, 5));
    assert_quiet(&world(1_000_000, 0));
    let far = "units.a.attributes.move_speed = 5\n\
               spawn = [{ unit = 'a', faction = 'red', at = [0, -1e5] }]";
    assert_warns(far, 3, "bends a step");
}

#[test]
fn cycles_of_launches_and_buffs_are_named() {
    let attack =
        |effect| format!("attacks.a = {{ boxes = [{{ circle = 1 }}], on_hit = [{effect}] }}");
    assert_warns(&attack("{ launch = 'a' }"), 2, "attack `a` -> attack `a`");
    assert_quiet(&attack("{ launch = 'a', chance = 0 }"));
    let buff = "\nbuffs.b = { period = 5, on_pulse = [{ launch = 'a' }] }";
    assert_warns(&(attack("{ buff = 'b' }") + buff), 2, "attack `a` -> buff `b` -> attack `a`");
}

#[test]
fn a_cycle_of_triggers_counts_only_where_chain_and_tags_let_it_close() {
    let answer = |keys: &str| {
        format!(
            "triggers.t = {{ on = 'damaged', do = [{{ launch = 'a' }}], {keys} }}\n\
             attacks.a = {{ boxes = [{{ circle = 1 }}], on_hit = [{{ damage = 1 }}], tags = ['x'] }}\n\
             units.u.triggers = ['t']\nbuffs.b.tags = ['y']"
        )
    };
    for keys in ["chain = 1", "chain = 100, tags = ['x']"] {
        assert_warns(&answer(keys), 2, "trigger `t` -> attack `a` -> trigger `t`");
    }
    assert_quiet(&answer("chain = 0"));
    assert_quiet(&answer("chain = 100, tags = ['y']"));

    let pair = |chain: u32| {
        format!(
            "triggers.s = {{ on = 'hit', do = [{{ damage = 1 }}], chain = {chain} }}\n\
             triggers.t = {{ on = 'kill', do = [{{ launch = 'a' }}], chain = 1 }}\n\
             attacks.a.boxes = [{{ circle = 1 }}]\nunits.u.triggers = ['s', 't']"
        )
    };
    assert_quiet(&pair(1));
    assert_warns(&pair(2), 2, "trigger `s` -> trigger `t` -> attack `a` -> trigger `s`");
}

#[test]
fn a_comment_silences_the_warnings_of_its_line_and_no_error() {
    assert_quiet("buffs.a.period = 5 # no warning \r\n");
    assert_warns("buffs.a.period = 5\n# no warning", 2, "without `on_pulse`");
    assert!(load("buffs.a.period = -5 # no warning").is_err());
}

#[test]
fn a_hit_that_teleports_its_target_to_itself_is_pointed_out() {
    let attack = |to| {
        format!(
            "attacks.a = {{ boxes = [{{ circle = 1 }}], on_hit = [{{ teleport = 'behind_target', {to} }}] }}"
        )
    };
    assert_warns(&attack(""), 2, "moves the unit that is hit");
    assert_quiet(&attack("to = 'self'"));
}
