//! The nodes of a behavior tree, in about the words of a scenario.

use super::words::{figure, percent, point};
use crate::brain::{Comparison, Node, Slot};
use crate::model::{BrainDef, Distance, Find, Leaf, Model, Pick, Predicate, Walk, Whose};

pub fn node(model: &Model, brain: &BrainDef, node: &Node<Leaf>) -> String {
    let name = |slot: Slot| &brain.blackboard[slot.index()];
    match *node {
        Node::Sequence { .. } => "sequence".to_owned(),
        Node::Selector => "selector".to_owned(),
        Node::Invert => "invert".to_owned(),
        Node::Optional => "optional".to_owned(),
        Node::Cooldown { ticks, .. } => format!("cooldown {ticks}"),
        Node::Repeat { times: Some(times), .. } => format!("repeat {times}"),
        Node::Repeat { times: None, .. } => "repeat forever".to_owned(),
        Node::Chance(chance) => format!("chance {}", percent(chance)),
        Node::Wait { ticks, .. } => format!("wait {ticks}"),
        Node::Set(slot, value) => format!("set `{}` to {}", name(slot), figure(value)),
        Node::Add(slot, amount) => format!("set `{}` add {}", name(slot), figure(amount)),
        Node::Test(slot, comparison, value) => {
            let comparison = match comparison {
                Comparison::Equals => "equals",
                Comparison::Below => "below",
                Comparison::Above => "above",
            };
            format!("test `{}` {comparison} {}", name(slot), figure(value))
        }
        Node::Leaf(ref own) => leaf(model, own),
    }
}

fn leaf(model: &Model, leaf: &Leaf) -> String {
    match *leaf {
        Leaf::Predicate(check) => predicate(model, check),
        Leaf::Find(Find { pick, of, .. }) => {
            let pick = match pick {
                Pick::Nearest => "nearest",
                Pick::Weakest => "weakest",
                Pick::Densest { .. } => "densest",
            };
            let of = if of.enemy {
                "enemy"
            } else if of.ally {
                "ally"
            } else {
                "neutral"
            };
            format!("find {pick} {of}")
        }
        Leaf::Walk(Walk::Approach(to), _) => format!("approach {}", distance(to)),
        Leaf::Walk(Walk::Retreat(to), _) => format!("retreat {}", distance(to)),
        Leaf::Walk(Walk::GoTo { point: to, .. }, _) => format!("go_to {}", point(to.into())),
        Leaf::Walk(Walk::Wander, _) => "wander".to_owned(),
        Leaf::Stop => "stop".to_owned(),
        Leaf::Aim => "aim".to_owned(),
        Leaf::Use(action) => format!("use `{}`", model.actions[action].name),
        Leaf::UseAny => "use_any".to_owned(),
    }
}

fn predicate(model: &Model, check: Predicate) -> String {
    let of = |whose| if whose == Whose::Target { " of target" } else { "" };
    match check {
        Predicate::HasTarget => "has_target".to_owned(),
        Predicate::TargetWithin(to) => format!("target_within {}", distance(to)),
        Predicate::LineOfSight => "line_of_sight".to_owned(),
        Predicate::Idle => "idle".to_owned(),
        Predicate::Ready(action) => format!("ready `{}`", model.actions[action].name),
        Predicate::When(when) => format!("when `{}`", model.formulas[when].text),
        Predicate::HealthBelow(whose, share) => {
            format!("health_below {}{}", percent(share), of(whose))
        }
        Predicate::HasBuff(whose, buff, stacks) => {
            let stacks = if stacks > 1 { format!(" stacks {stacks}") } else { String::new() };
            format!("has_buff `{}`{stacks}{}", model.buffs[buff].name, of(whose))
        }
        Predicate::HasStatus(whose, status) => {
            format!("has_status `{}`{}", model.statuses[status].name, of(whose))
        }
    }
}

fn distance(distance: Distance) -> String {
    match distance {
        Distance::Length(length) => figure(length),
        Distance::OfReach(1.0) => "reach".to_owned(),
        Distance::OfReach(share) => percent(share.into()),
        Distance::ShortestReach => "shortest_reach".to_owned(),
    }
}
