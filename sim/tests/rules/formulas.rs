//! What the rule files cannot show of formulas: rolls, messages, events and explanations.

use fracas_sim::{EventKind, Options, Scenario, Simulation, UnitId};
use std::collections::BTreeMap;

fn start(body: &str) -> Simulation {
    let scenario = Scenario::from_toml(&format!("format = 2\n{body}")).unwrap();
    let mut options = Options::default();
    options.events = true;
    Simulation::new(&scenario, options).unwrap()
}

fn tally<K: Ord>(keys: impl Iterator<Item = K>) -> BTreeMap<K, u32> {
    let mut counts = BTreeMap::new();
    keys.for_each(|key| *counts.entry(key).or_default() += 1);
    counts
}

/// Four standard deviations each way, for 3,600 tries.
fn assert_even<K: std::fmt::Debug>(counts: &BTreeMap<K, u32>, outcomes: usize) {
    let (mean, share) = (3600.0 / outcomes as f64, 1.0 / outcomes as f64);
    let margin = 4.0 * (mean * (1.0 - share)).sqrt();
    let is_even = counts.values().all(|&count| (f64::from(count) - mean).abs() < margin);
    assert!(counts.len() == outcomes && is_even, "{counts:?}");
}

const CROWD: &str = "units.u = {}
[[spawn]]\nname = 'a'\nunit = 'u'\nfaction = 'red'
[[spawn]]\nunit = 'u'\nfaction = 'blue'\ncount = 3600\ndisc = 5\n";

#[test]
fn each_roll_of_each_hit_is_rolled_apart() {
    let mut simulation = start(&format!(
        "script = [{{ tick = 0, unit = 'a', do = [{{ launch = 'nova' }}] }}]
         attacks.nova.boxes = [{{ circle = 9 }}]
         attacks.nova.on_hit = [{{ damage = 'dice(1, 3) + 3 * dice(0, 1)' }}, {{ damage = '10 * dice(1, 3)' }}]
         {CROWD}"
    ));
    simulation.step().unwrap();
    assert_even(&tally(simulation.units().skip(1).map(|unit| unit.health as u32)), 18);
}

#[test]
fn each_unit_rolls_its_attributes_and_draws_different_affixes() {
    let affix = |name, armor| {
        format!("affixes.{name}.modifiers = [{{ attribute = 'armor', flat = {armor} }}]\n")
    };
    let simulation = start(&format!(
        "{}{}{}{CROWD}attributes = {{ poise = 'floor(roll(0, 4))' }}
         random_affixes = {{ from = ['x', 'y', 'z'], count = 2 }}",
        affix("x", 1),
        affix("y", 2),
        affix("z", 4)
    ));
    let own = |name| simulation.units().skip(1).map(move |unit| unit.attributes[name] as u32);
    assert_eq!(tally(own("armor")).into_keys().collect::<Vec<_>>(), [3, 5, 6]);
    assert_even(&tally(own("armor").zip(own("poise"))), 12);
}

#[test]
fn a_random_pick_favors_nobody() {
    let mut simulation = start(
        "spawn = [{ unit = 'tower', faction = 'red' }, { unit = 'u', faction = 'blue', count = 6, line = [9, 0] }]
         units = { u.attributes.max_health = 1e4, tower.idle = 'zap' }
         actions.zap = { frames = 1, windows = [{ frames = [0, 0], do = [{ damage = 1, pick = { find = 'random' } }] }] }",
    );
    (0..3600).for_each(|_| simulation.step().unwrap());
    let hits = simulation.units().skip(1).map(|unit| (unit.id, (1e4 - unit.health) as u32));
    assert_even(&hits.collect(), 6);
}

#[test]
fn a_result_that_is_not_finite_warns_once_with_its_line_and_tick() {
    let mut simulation = start(
        "spawn = [{ unit = 'u', faction = 'red', count = 3 }]
         units.u.buffs = ['rot']
         buffs.rot = { period = 1, on_pulse = [{ damage = '50 / floor(1 - time)' }] }",
    );
    (0..5).for_each(|_| simulation.step().unwrap());
    let warnings: Vec<_> = simulation.warnings().iter().map(ToString::to_string).collect();
    let expected = "scenario.toml:4: on tick 1, `50 / floor(1 - time)` is not a finite number, and counts as 0";
    assert_eq!(warnings, [expected]);
    assert!(simulation.units().all(|unit| unit.health == 50.0));
}

const MAGE: &str = "
spawn = [{ name = 'a', unit = 'mage', faction = 'red' }, { name = 'b', unit = 'orc', faction = 'blue', at = [2, 0] }]
script = [
  { tick = 0, unit = 'a', action = 'dear' },
  { tick = 0, unit = 'a', action = 'rage' },
  { tick = 0, unit = 'a', action = 'zap' },
]
attributes.power = 10
pools.mana.max = 25
rules.armor_formula = 'damage - target.armor'
units.orc = { attributes.armor = 3, triggers = ['thorns', 'mourn', 'melee'] }
units.mage = { pools = ['mana'], modifiers = [{ attribute = 'damage', more = 1, when = 'distance < 1' }] }
actions.dear = { frames = 1, cost.mana = '3 * power' }
actions.rage = { frames = 1, when = 'health < 50' }
actions.zap = { frames = 1, cost.mana = 5, windows = [{ frames = [0, 0], attack = 'zap' }] }
attacks.club = { tags = ['melee'], boxes = [{ circle = 1 }] }
attacks.zap.boxes = [{ circle = 3 }]
attacks.zap.on_hit = [
  { damage = '20 + power / 2' },
  { damage = 9, when = 'target.armor > 5' },
  { gain = 'mana', amount = 'event / 11', to = 'self' },
]
triggers.thorns = { on = 'hit_taken', when = 'event > 30', do = [{ damage = 1 }] }
triggers.mourn = { on = 'death', do = [{ damage = 1 }] }
triggers.melee = { on = 'damaged', tags = ['melee'], do = [{ damage = 1 }] }";

#[test]
fn explain_shows_the_values_that_went_in() {
    let explanations = start(MAGE).step_explained(&[UnitId(0), UnitId(1)]).unwrap();
    let text: String = explanations.iter().map(ToString::to_string).collect();
    for line in [
        "`dear`: refused: it costs 30 mana (`3 * power` is 30, with power = 10); the unit has 25",
        "`rage`: refused: `when` failed: `health < 50`, with health = 100",
        "`20 + power / 2` is 25, with power = 10",
        "unit mage: damage more does not count: `when` failed: `distance < 1`, with distance = 2",
        "`damage - target.armor` is 22, with damage = 25, target.armor = 3",
        "(dropped: `when` failed: `target.armor > 5`, with target.armor = 3)",
        "(`event / 11` is 2, with event = 22)",
        "`thorns`: `hit_taken` with a: `when` failed: `event > 30`, with event = 22",
        "`mourn`: it waits for `death`, and there was none",
        "`melee`: `damaged` with a: the event has none of the tags melee",
    ] {
        assert!(text.contains(line), "{line}\n{text}");
    }
}

#[test]
fn events_tell_of_costs_gains_and_refusals() {
    let brainy =
        MAGE.replace("pools = ['mana'],", "pools = ['mana'], brain = 'b', actions = ['dear'],");
    let mut simulation =
        start(&format!("{brainy}\nbrains.b = {{ think = 1, tree = {{ use = 'dear' }} }}"));
    simulation.step().unwrap();
    let told = simulation.events().filter_map(|event| match event.kind {
        EventKind::Refused { action, pool, .. } => Some(format!("no {pool} for {action}")),
        EventKind::Cost { action, pool, amount, .. } => {
            Some(format!("{amount} {pool} for {action}"))
        }
        EventKind::Gain { pool, amount, from, .. } => Some(format!("{amount} {pool} by {from}")),
        _ => None,
    });
    // The brain's, and the script's.
    let expected = ["no mana for dear", "no mana for dear", "5 mana for zap", "2 mana by hit"];
    assert_eq!(told.collect::<Vec<_>>(), expected);
}

#[test]
fn an_error_points_into_the_formula() {
    let text = "format = 2\nattributes.power = 1\nbuffs.a = { period = 1, on_pulse = [{ damage = \"2 * powr\" }] }";
    let error = Scenario::from_toml(text).unwrap_err();
    let shown = error.to_string();
    assert!(
        shown.contains("scenario.toml:3:53") && shown.contains("did you mean `power`?"),
        "{shown}"
    );
}

#[test]
fn an_attribute_that_nothing_reads_draws_a_warning() {
    let warnings = |rate| {
        let text = format!(
            "format = 2\nattributes.cast_speed = 1\nspawn = [{{ unit = 'u', faction = 'red' }}]
             units.u.modifiers = [{{ attribute = 'cast_speed', more = 1 }}]
             actions.idle = {{ frames = 9, rate = {rate} }}"
        );
        let scenario = Scenario::from_toml(&text).unwrap();
        scenario
            .warnings()
            .iter()
            .map(|it| (it.line(), it.message()[..40].to_owned()))
            .collect::<Vec<_>>()
    };
    assert_eq!(warnings("2"), [(Some(2), "nothing reads the attribute `cast_speed`".to_owned())]);
    assert_eq!(warnings("'cast_speed'"), []);
}
