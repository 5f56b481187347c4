//! `explain` tells what a brain thought.

use super::{advance, load, start};
use fracas_sim::explain::{Thought, ThoughtNode};
use fracas_sim::{Options, Scenario, Simulation, UnitId};

fn thought(fight: &mut Simulation) -> Thought {
    fight.step_explained(&[UnitId(0)]).unwrap().remove(0).thought.unwrap()
}

#[test]
fn the_manual_shows_what_is_printed() {
    let page = include_str!("../../../docs/explain.md").replace('\r', "");
    let section = page.split_once("## What a brain thought").unwrap().1;
    let block = |fence| section.split_once(fence).unwrap().1.split_once("```").unwrap().0;
    let mut fight = start(&Scenario::from_toml(block("```toml\n")).unwrap());
    let text = fight.step_explained_by_name("wolf").unwrap().unwrap().to_string();
    assert!(text.contains(block("```text\n")), "{text}");
}

#[test]
fn each_unit_that_is_passed_over_has_its_reason() {
    let foes = ["prey", "other", "prey", "bat", "prey", "prey", "prey", "prey"];
    let (mut spawn, mut script) = (String::new(), String::new());
    for (nth, unit) in foes.into_iter().enumerate() {
        let (x, y) = (nth as f32 + 1.5, if nth == 4 { 2.5 } else { 0.5 });
        spawn +=
            &format!("{{ name = 'u{nth}', unit = '{unit}', faction = 'blue', at = [{x}, {y}] }},");
        let damage = if nth == 2 { 1 } else { 20 + nth };
        script += &format!("{{ tick = 0, unit = 'u{nth}', do = [{{ damage = {damage} }}] }},");
    }
    let whys = |find: &str, walk: &str| {
        let mut fight = start(&load(&format!(
            "rules.targeting = 'fit'
            spawn = [
              {{ unit = 'finder', faction = 'red', at = [0.5, 0.5] }}, {spawn}
              {{ unit = 'prey', faction = 'blue', at = [9.5, 0.5], tick = 1 }},
            ]
            script = [{script}]
            world.map = '''\n..........\n##########\n..........'''
            units.prey = {{}}
            units.other = {{}}
            units.bat.hurtboxes = [{{ circle = 0.5, layers = ['air'] }}]
            units.finder = {{ brain = 'b', actions = ['jab'], attributes.move_speed = 1e-3 }}
            brains.b = {{ think = 1, tree.sequence = [{{ {find} }}, 'use_any', {walk}] }}
            actions.jab = {{ frames = 9, windows = [{{ frames = [5, 5], attack = 'jab' }}] }}
            attacks.jab.boxes = [{{ circle = 0.1, mask = ['ground'] }}]"
        )));
        advance(&mut fight, 1);
        let thought = thought(&mut fight);
        let whys: Vec<_> = thought.nodes[1].passed_over.iter().map(|it| it.why).collect();
        (thought.target_name, whys.join(" "))
    };
    let chosen = |name: &str, whys: &str| (Some(name.to_owned()), whys.to_owned());
    assert_eq!(
        whys("find = 'weakest', unit = 'prey', below = 0.9, among = 3", "'wander'"),
        chosen(
            "u6",
            "outranked other_kind healthy other_kind sealed_off outranked not_among unseen"
        )
    );
    assert_eq!(
        whys("find = 'nearest', within = 5.5", ""),
        chosen("u0", "outranked outranked other_layer out_of_sight")
    );
    assert_eq!(whys("find = 'nearest', within = 0.5", ""), (None, "too_far".to_owned()));
}

#[test]
fn nodes_say_what_holds_them_up() {
    let mut fight = start(&load(
        "spawn = [{ unit = 'u', faction = 'red' }]
        units.u = { brain = 'b', actions = ['rest'] }
        actions.rest.frames = 99
        [brains.b]
        think = 2
        blackboard = { calm = 0, rounds = 5 }
        tree.selector = [
          { cooldown = 50, do = { use = 'rest' } },
          { chance = 0, do = 'stop' },
          { approach = 1 },
          { sequence = [{ set = 'rounds', add = 1 }, { wait = 3 }, { ready = 'rest' }] },
        ]",
    ));
    let mut lines = || {
        let nodes = thought(&mut fight).nodes.into_iter();
        let line = |it: ThoughtNode| {
            format!("{} {} {} {}", it.depth, it.node, it.status, it.reason.unwrap_or_default())
        };
        nodes.map(line).map(|line| line.trim_end().to_owned()).collect::<Vec<_>>()
    };
    let ticks: Vec<_> = (0..7).map(|_| lines()).collect();
    assert_eq!(ticks[0][2], "2 use `rest` success `rest` is ready");
    assert!(ticks[1].is_empty());
    let second = [
        "0 selector running",
        "1 cooldown 50 failure it is ready on tick 50",
        "1 chance 0% failure the roll fails",
        "1 approach 1 failure it has no target",
        "1 sequence running",
        "2 set `rounds` add 1 success it is 6",
        "2 wait 3 running until tick 5",
    ];
    assert_eq!(ticks[2], second);
    assert_eq!(ticks[6][4], "1 sequence failure it goes on from the child that was running");
    assert!(ticks[6][6].contains("`rest` is not ready (the unit is in `rest`"), "{:?}", ticks[6]);
}

/// On the tick after a thought, the target that is told is the one that the real thought left.
#[test]
fn the_thought_that_is_told_is_the_one_that_is_played() {
    let scenario = load(
        "units.u = { brain = 'b', attributes.move_speed = 9 }
        spawn = [
          { unit = 'u', faction = 'red', count = 30, area = [9, 9] },
          { unit = 'u', faction = 'blue', count = 30, area = [9, 9] },
        ]
        brains.b.think = 2
        brains.b.tree.sequence = [
          { selector = [{ chance = 0.5, do = { find = 'densest' } }, { find = 'nearest' }] },
          'wander',
        ]",
    );
    let mut options = Options::default();
    options.census = true;
    let (mut told, mut plain) = (Simulation::new(&scenario, options).unwrap(), start(&scenario));
    let mut targets = std::collections::BTreeSet::new();
    for _ in 0..30 {
        let (during, after) = (thought(&mut told), thought(&mut told));
        assert_eq!((during.target, during.next_thought), (after.target, after.next_thought));
        let find = during.nodes.iter().find(|it| it.node.starts_with("find")).unwrap();
        assert_eq!(find.passed_over.len() as u32 + find.more_passed_over, 29);
        targets.insert(during.target);
    }
    advance(&mut plain, 60);
    assert_eq!((told.hash(), told.work()), (plain.hash(), plain.work()));
    assert!(targets.len() > 3, "{targets:?}");
}
