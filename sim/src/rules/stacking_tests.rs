//! A [`Stacker`], with an index or without, equals the rule applied one buff at a time.

use super::agent::{Agent, SheetId};
use super::buffs::{ActiveBuff, Buffs, Lasting};
use super::plan::{Plan, Rules};
use super::stacking::{Stacker, StackerBuffers};
use crate::Scenario;
use crate::base::ids::{Tick, UnitId};
use crate::model::{BuffId, FactionId};
use xxhash_rust::xxh3::xxh3_64;

const BUFFS: usize = 8;

/// Returns what it replaced, unless it is refused.
fn apply_by_rule(
    (model, plan): Rules,
    list: &mut Vec<ActiveBuff>,
    (buff, by, first): (BuffId, Agent, Tick),
) -> Option<Vec<ActiveBuff>> {
    let def = &model.buffs[buff];
    let is_same =
        |it: &ActiveBuff| it.buff == buff && (!def.stack_by_source || it.by.unit == by.unit);
    let is_rival = |it: &ActiveBuff| def.replaces && model.buffs[it.buff].group == def.group;
    if list.iter().any(|it| is_rival(it) && model.buffs[it.buff].strength > def.strength) {
        return None;
    }
    let replaced = list.extract_if(.., |it| is_rival(it) && !is_same(it)).collect();
    let own = list.iter().position(is_same).unwrap_or(list.len());
    list.extend((own == list.len()).then(|| ActiveBuff::new(buff, by)));
    list[own].add_stack((def, Lasting::of(def)), by, first);
    if plan.buffs[buff].ordered {
        let mut order: Vec<_> =
            (0..list.len()).filter(|&at| plan.buffs[list[at].buff].ordered).collect();
        order.sort_by_key(|&at| (at == own, list[at].rank));
        (0..).zip(order).for_each(|(rank, at)| list[at].rank = rank);
    }
    Some(replaced)
}

fn any_scenario(below: &mut impl FnMut(usize) -> usize) -> Scenario {
    let keys: [&[&str]; 5] = [
        &["", "stack_by = 'source'", "stack_by = 'source'"],
        &["", "max_stacks = 3", "refresh = 'extend'"],
        &["", "modifiers = [{ attribute = 'armor', override = 1 }]"],
        &["group = 'g'", "group = 'h'", "group = 'g'\nstrength = 1"],
        &["", "", "", "replaces = true"],
    ];
    let buffs = (0..BUFFS).map(|nth| {
        let picked = keys[..3 + nth % 3].iter().map(|key| key[below(key.len())]);
        format!("[buffs.b{nth}]\nduration = 5\n{}\n", picked.collect::<Vec<_>>().join("\n"))
    });
    let start = "format = 1\nunits.u = {}\nspawn = [{ unit = 'u', faction = 'red' }]";
    Scenario::from_toml(&format!("{start}\n{}", buffs.collect::<String>())).unwrap()
}

#[test]
fn a_stacker_equals_one_application_at_a_time() {
    let mut rolls = (0u64..).map(|nth| xxh3_64(&nth.to_le_bytes()) as usize);
    let mut below = |bound: usize| rolls.next().unwrap() % bound;
    let (mut buffers, mut longest, mut replacements) = (StackerBuffers::default(), 0, 0);
    for _ in 0..60 {
        let scenario = any_scenario(&mut below);
        let rules = (scenario.model(), &Plan::new(scenario.model()));
        let (mut list, mut expected) = (Buffs::default(), Vec::new());
        for first in (1..30).map(Tick) {
            let stacker = Stacker::new(rules, &mut list, &mut buffers);
            let mut stacker = if below(2) == 0 { stacker } else { stacker.indexed() };
            for _ in 0..below(25) {
                let by = Agent::root(UnitId(below(20) as u32), FactionId::NEUTRAL, SheetId(0));
                let buff = BuffId(below(BUFFS) as u16);
                let replaced = apply_by_rule(rules, &mut expected, (buff, by, first));
                let own = stacker.apply((buff, by), first, None).map(|_| &stacker.buffers.replaced);
                let name = |it: &ActiveBuff| (it.buff, it.by.unit);
                let names = |list: &Vec<_>| list.iter().map(name).collect::<Vec<_>>();
                assert_eq!(own.map(names), replaced.as_ref().map(names));
                let held = expected.iter().filter(|it| it.buff == buff);
                assert_eq!(stacker.stacks(buff), held.map(|it| u32::from(it.stacks)).sum::<u32>());
                replacements += replaced.map_or(0, |it| it.len());
            }
            stacker.finish();
            assert_eq!(format!("{:?}", list.0), format!("{expected:?}"));
            longest = longest.max(expected.len());
            list.remove(&mut buffers.spare, |it| it.expires <= first);
            expected.retain(|it| it.expires > first);
        }
    }
    assert!(longest > 40 && replacements > 300, "{longest} at most, {replacements} replaced");
}
