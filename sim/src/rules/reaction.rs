//! Which action a reaction asks for.

use super::outcome::Outcome;
use crate::model::{ActionDef, ActionId, Asks, Model, Reaction, ReactionOn, Side, UnitDef};
use glam::Vec2;
use std::cmp::Reverse;

/// A contact as the reacting unit meets it.
#[derive(Clone, Copy)]
pub struct Stimulus {
    pub side: Side,
    pub impact: f64,
    pub broke_guard: bool,
}

pub fn answers(reaction: &Reaction, outcome: Outcome) -> bool {
    outcome
        == match reaction.on {
            ReactionOn::Hit => Outcome::Hit,
            ReactionOn::Guarded => Outcome::Guarded,
            ReactionOn::Countered => Outcome::Countered,
            ReactionOn::Evaded => Outcome::Evaded,
            ReactionOn::Clashed => Outcome::Clashed,
        }
}

/// The quarter around a unit in which `offset` lies. Its own center and the diagonals count as
/// front or back.
pub fn side_of(facing: Vec2, offset: Vec2) -> Side {
    let (ahead, left) = (facing.dot(offset), facing.perp_dot(offset));
    match ahead.abs() >= left.abs() {
        true if ahead >= 0.0 => Side::Front,
        true => Side::Back,
        false if left > 0.0 => Side::Left,
        false => Side::Right,
    }
}

pub fn pick(model: &Model, unit: &UnitDef, asks: Asks, stimulus: Stimulus) -> Option<ActionId> {
    let category = match asks {
        Asks::Action(action) => return Some(action),
        Asks::Category(category) => category,
    };
    let fits = |action: &ActionId| {
        let ActionDef { category: own, reacts, .. } = &model.actions[*action];
        *own == Some(category)
            && reacts.from.is_none_or(|side| side == stimulus.side)
            && reacts.min_impact <= stimulus.impact
            && (stimulus.broke_guard || !reacts.guard_break)
    };
    unit.actions.iter().copied().filter(fits).max_by(|&a, &b| {
        let (one, other) = (&model.actions[a].reacts, &model.actions[b].reacts);
        (one.guard_break.cmp(&other.guard_break))
            .then(one.min_impact.total_cmp(&other.min_impact))
            .then((one.from.is_some(), Reverse(a)).cmp(&(other.from.is_some(), Reverse(b))))
    })
}
