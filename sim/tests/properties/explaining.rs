//! `explain` agrees with the event log, and gives the right reason with the right figures.

use crate::generator::{TICKS, for_each_fight};
use crate::{everyone, load, start};
use fracas_sim::explain::Explanation;
use fracas_sim::{EventKind, Options, Outcome, Simulation, UnitId};
use std::collections::BTreeSet;

fn assert_agrees_with_the_log(simulation: &Simulation, explanations: &[Explanation]) {
    let mut contacts = vec![Vec::new(); explanations.len()];
    let mut blows = vec![Vec::new(); explanations.len()];
    for event in simulation.events() {
        match event.kind {
            EventKind::Contact {
                attack, source, target, outcome, instance, part, crit, ..
            } => {
                contacts[target.0 as usize].push((attack, source, outcome, instance, part, crit));
            }
            EventKind::Damage { source, target, amount, damage_type, .. } => {
                blows[target.0 as usize].push((source, damage_type, amount.to_bits()));
            }
            _ => {}
        }
    }
    for ((unit, contacts), mut blows) in explanations.iter().zip(contacts).zip(blows) {
        let told =
            (unit.contacts.iter().filter(|it| it.outcome >= Outcome::Invulnerable)).map(|it| {
                (&*it.attack, it.source, it.outcome, it.instance, it.part.as_deref(), it.crit)
            });
        assert_eq!(told.collect::<Vec<_>>(), contacts, "{unit}");
        let of_contacts = unit.contacts.iter().map(|it| (it.source, &it.blows));
        let all = of_contacts.chain(unit.effects.iter().map(|it| (it.source, &it.blows)));
        let mut told = Vec::new();
        for (source, blow) in
            all.flat_map(|(source, blows)| blows.iter().map(move |it| (source, it)))
        {
            if blow.amount > 0.0 {
                assert_eq!(blow.steps.last().unwrap().value, blow.amount, "{unit}");
                told.push((source, &*blow.damage_type, blow.amount.to_bits()));
            }
        }
        told.sort();
        blows.sort();
        assert_eq!(told, blows, "{unit}");
    }
}

#[test]
fn explanations_agree_with_the_event_log() {
    let mut outcomes = BTreeSet::new();
    for_each_fight(64, |fight| {
        let mut simulation = start(&fight.scenario);
        for _ in 0..TICKS / 2 {
            let candidates_before = simulation.work().candidates;
            let Ok(explanations) = simulation.step_explained(&everyone(&simulation)) else { break };
            assert_eq!(explanations.len() as u64, simulation.spawned());
            assert_agrees_with_the_log(&simulation, &explanations);
            let contacts = || explanations.iter().flat_map(|unit| &unit.contacts);
            let candidates = contacts().filter(|it| it.outcome > Outcome::Filtered).count() as u64;
            assert_eq!(candidates, simulation.work().candidates - candidates_before);
            assert!(contacts().all(|it| !it.reason.is_empty() && it.distance.is_finite()));
            outcomes.extend(contacts().map(|contact| contact.outcome));
        }
    });
    assert_eq!(outcomes.len(), 11, "some outcome never came up: {outcomes:?}");
}

#[test]
fn explanations_do_not_depend_on_threads_or_storage() {
    let mut options = Options::default();
    (options.threads, options.split_finely) = (2, true);
    for_each_fight(16, |fight| {
        let mut both = [start(&fight.scenario), Simulation::new(&fight.scenario, options).unwrap()];
        both.iter_mut().for_each(Simulation::keep_chains_in_detail);
        for tick in 0..TICKS / 2 {
            both[1].shuffle_storage(tick.into());
            let some: Vec<UnitId> = everyone(&both[0]).into_iter().step_by(3).collect();
            let [Ok(one), Ok(other)] = both.each_mut().map(|it| it.step_explained(&some)) else {
                break;
            };
            one.iter().zip(&other).for_each(|(one, other)| assert!(one == other, "{one}\n{other}"));
        }
    });
}

/// Unit 1, `foe`, stands 2 from `mage` and faces it.
const PAIR: &str = r#"
    format = 1
    spawn = [
      { name = "mage", unit = "mage", faction = "red" },
      { name = "foe", unit = "foe", faction = "blue", at = [2, 0], facing = 180 },
      { name = "other", unit = "other", faction = "blue", at = [0, 1] },
    ]
    units.other = {}
"#;

fn explain(rules: &str, tick: u32) -> Explanation {
    let mut simulation = start(&load(&format!("{PAIR}{rules}")));
    simulation.keep_chains_in_detail();
    (0..tick).for_each(|_| simulation.step().unwrap());
    simulation.step_explained(&[UnitId(1)]).unwrap().remove(0)
}

fn assert_says(explanation: &Explanation, phrases: &[&str]) {
    let text = explanation.to_string();
    phrases.iter().for_each(|phrase| assert!(text.contains(phrase), "no {phrase:?} in\n{text}"));
}

#[test]
fn each_outcome_has_its_reason() {
    use Outcome::*;
    let wide = "boxes = [{ circle = 3 }]";
    let with = |keys: &str| format!("{wide}, {keys}");
    let flying = "boxes = [{ circle = 0.25, offset = [0, -1] }], speed = 600, range = 10";
    let high = "boxes = [{ circle = 3, mask = ['high'] }]";
    let cases = [
        ("boxes = [{ circle = 1 }]".into(), "", 0, Missed, "pass 0.5 from the hurtbox"),
        (flying.into(), "", 0, Missed, "pass 0.25 from"),
        (wide.into(), "hurtboxes = [{ circle = 1, enabled = false }]", 0, Missed, "switched off"),
        (high.into(), "grants = ['airborne']", 0, Missed, "layers [air], and the box on [high]"),
        (with("duration = 2, on_hit = [{ damage = 100 }]"), "", 1, Invalid, "died on an earlier"),
        (with("targets = ['ally']"), "", 0, Filtered, "is `enemy` to its source"),
        (with("duration = 3"), "", 2, Duplicate, "1 time, last on tick 0, and `max_hits` is 1"),
        (with("duration = 3, max_hits = 2, hit_interval = 5"), "", 2, Duplicate, "again on tick 5"),
        (with("max_targets = 1"), "", 0, Capped, "this unit (2 away): other (1 away)"),
        (wide.into(), "grants = ['invulnerable']", 0, Invulnerable, "from unit foe"),
        (with("tags = ['fire']"), "invulnerable_to = ['fire']", 0, Invulnerable, "tags [fire]"),
        (wide.into(), "grants = ['counter']", 0, Countered, "has `counter`"),
        (wide.into(), "grants = ['guard']", 0, Guarded, "0 degrees off its facing, within"),
        (wide.into(), "attributes = { evasion = 1 }", 0, Evaded, "evasion of 100% succeeded"),
        (high.into(), "grants = ['guard'], guard_layers = ['low']", 0, Hit, "the layers [low]"),
        (with("guardable = false"), "grants = ['guard']", 0, Hit, "not `guardable`"),
    ];
    for (attack, foe, tick, outcome, reason) in cases {
        let rules = format!(
            "rules.evasion_cap = 1\nunits.mage = {{}}\nunits.foe = {{ {foe} }}
            attacks.nova = {{ {attack} }}
            script = [{{ tick = 0, unit = 'mage', do = [{{ launch = 'nova' }}] }}]"
        );
        let explanation = explain(&rules, tick);
        assert_eq!(explanation.contacts[0].outcome, outcome, "{explanation}");
        assert_says(&explanation, &[reason]);
    }
}

#[test]
fn a_guard_that_faces_away_and_a_lost_clash_are_told() {
    let rules = "rules.clash = 'priority'
        units.mage = { idle = 'jab' }
        units.foe = { idle = 'smash', grants = ['guard'] }
        actions.jab = { frames = 5, windows = [{ frames = [0, 0], attack = 'jab' }] }
        actions.smash = { frames = 5, windows = [{ frames = [0, 0], attack = 'smash' }] }
        attacks.jab = { boxes = [{ circle = 3 }], priority = 1 }
        attacks.smash = { boxes = [{ circle = 3 }], priority = 4 }
        script = [{ tick = 0, unit = 'foe', face = 60 }]";
    let clash = "clashed: the unit's own `smash` touches its source with priority 4, against its 1";
    assert_says(&explain(rules, 0), &[clash, "120 degrees off its facing, outside"]);
}

#[test]
fn a_wall_in_the_way_is_told() {
    let behind_a_wall = |attack: &str| {
        let rules = format!(
            "world = {{ map = \".#.\\n...\", map_origin = [-0.5, -0.5] }}
            units.mage = {{}}\nunits.foe = {{}}\nattacks.nova = {{ {attack} }}
            script = [{{ tick = 0, unit = 'mage', do = [{{ launch = 'nova' }}] }}]"
        );
        explain(&rules, 0)
    };
    let blast = behind_a_wall("boxes = [{ circle = 3 }], stopped_by_walls = true");
    assert_says(&blast, &["missed: a wall stands between", "a box overlaps the hurtbox"]);
    let ray = behind_a_wall("boxes = [{ circle = 0 }], ray = 9");
    assert_says(&ray, &["missed: its boxes pass 1.0", "a wall ended its path after 0.49"]);
}

#[test]
fn the_arithmetic_is_shown_step_by_step_with_its_sources() {
    let rules = "units.mage = { equipment = ['wand'], attributes = { crit_chance = 1 } }
        items.wand = { modifiers = [{ attribute = 'damage_fire', increased = 0.5 }] }
        buffs.frail = { modifiers = [{ attribute = 'damage_taken', more = 1 }] }
        script = [{ tick = 0, unit = 'mage', do = [{ launch = 'nova' }] }]
        [units.foe]
        buffs = ['frail']
        attributes = { armor = 300, resist_fire = 0.25 }
        hurtboxes = [{ circle = 1, multiplier = 2 }]
        [attacks.nova]
        boxes = [{ circle = 4 }]
        falloff = 'linear'
        on_hit = [{ damage = 20, type = 'fire' }, { buff = 'frail', chance = 0 }]";
    let explanation = explain(rules, 0);
    let steps = &explanation.contacts[0].blows[0].steps;
    let values: Vec<_> = steps.iter().map(|step| (step.step, step.value)).collect();
    // Armor removes 300 / (300 + 5 × 60).
    let offense =
        [("base", 20.0), ("modifiers", 30.0), ("crit", 60.0), ("part", 120.0), ("falloff", 60.0)];
    let defense = [("armor", 30.0), ("resistance", 22.5), ("damage_taken", 45.0)];
    assert_eq!(values, [&offense[..], &defense].concat());
    assert_eq!(steps[1].modifiers[0].source, "item wand");
    assert_eq!(steps[7].modifiers[0].source, "buff frail");
    let attribute = "damage_taken = 2, from a base of 1";
    assert_says(&explanation, &["its chance of 0% failed", attribute, "Health 100 -> 55"]);
}

#[test]
fn pulses_direct_effects_and_what_was_dropped_are_told() {
    let rules = "units.mage = {}
        units.foe = { buffs = ['burn', 'sting'], immune = ['slow'], invulnerable_to = ['bee'] }
        buffs.burn = { period = 1, on_pulse = [{ damage = 3, type = 'fire' }] }
        buffs.sting = { period = 1, on_pulse = [{ damage = 9 }], tags = ['bee'] }
        buffs.slow = {}
        [[script]]
        tick = 0
        unit = 'mage'
        target = 'foe'
        do = [{ buff = 'slow' }, { heal = 1 }, { damage = 5, chance = 0 }]";
    let phrases = [
        "takes 3 fire damage from foe's pulse `burn`",
        "pulse `sting`: physical damage of 9 (dropped: the unit is invulnerable to it)",
        "mage's script: physical damage of 5 (dropped: its chance of 0% failed)",
        "buff `slow` does not take: the unit is immune",
        "gains 1 health from mage",
    ];
    assert_says(&explain(rules, 0), &phrases);
}

#[test]
fn the_chain_of_triggers_behind_a_hit_is_told() {
    let rules = "units.mage = { triggers = ['answer'] }
        units.foe = { triggers = ['answer'] }
        triggers.answer = { on = 'hit_taken', chain = 5, do = [{ launch = 'nova' }] }
        attacks.nova = { boxes = [{ circle = 3 }] }
        script = [{ tick = 0, unit = 'mage', do = [{ launch = 'nova' }] }]";
    let chain = explain(rules, 2).contacts.remove(0).chain;
    let links: Vec<_> =
        chain.iter().map(|it| (it.tick.unwrap().0, it.owner.unwrap().0, &*it.name)).collect();
    assert_eq!(links, [(0, 0, "nova"), (0, 1, "answer"), (1, 1, "nova"), (1, 0, "answer")]);
}

#[test]
fn each_request_is_told_with_why_it_won_lost_or_was_refused() {
    let rules = "units.mage = {}
        units.foe = {}
        actions.slash = { frames = 9, priority = 2, cooldown = 20, windows = [{ frames = [5, 8], cancel = ['x'] }] }
        actions.roll = { frames = 9, cancels = [{ tag = 'x' }] }
        script = [
          { tick = 0, unit = 'foe', action = 'slash' }, { tick = 0, unit = 'foe', action = 'roll' },
          { tick = 3, unit = 'foe', action = 'slash' }, { tick = 3, unit = 'foe', action = 'roll' },
        ]";
    let lost = "`roll`: lost: `slash` has priority 2 against its 0";
    assert_says(&explain(rules, 0), &["`slash`: started", lost]);
    let busy =
        "in `slash` at frame 3, and none of these tags is open: `x` (opened by frames 5 to 8)";
    assert_says(&explain(rules, 3), &["ready on tick 20", busy]);
}
