//! Whom a unit's actions can strike, and from how far: what a brain knows of them.

use super::outcome::Relation;
use crate::model::{ActionId, AttackBox, AttackDef, Delivery, Model, Place, UnitDef, Window};
use crate::spatial::Form;

/// How many actions of a chain of `next` are looked through for an attack.
const LONGEST_WIND_UP: usize = 8;

/// The actions of one kind of unit that suit targets of one relation.
#[derive(Debug)]
pub struct Arsenal {
    /// Each with its reach.
    pub actions: Vec<(ActionId, f32)>,
    /// Without any action, both are the unit's radius.
    pub shortest: f32,
    pub longest: f32,
}

#[derive(Debug)]
pub struct Arsenals([Arsenal; 3]);

impl Arsenals {
    pub fn new(model: &Model, unit: &UnitDef, sight: f32) -> Self {
        Self([Relation::Enemy, Relation::Ally, Relation::Neutral].map(|relation| {
            let suits = |&action| Some((action, reach_of(model, action, relation)?.min(sight)));
            let actions: Vec<_> = unit.actions.iter().filter_map(suits).collect();
            let extreme = |pick: fn(f32, f32) -> f32| {
                actions.iter().map(|action| action.1).reduce(pick).unwrap_or(unit.radius)
            };
            Arsenal { shortest: extreme(f32::min), longest: extreme(f32::max), actions }
        }))
    }

    pub fn against(&self, relation: Relation) -> &Arsenal {
        match relation {
            Relation::Enemy => &self.0[0],
            Relation::Ally | Relation::Own => &self.0[1],
            Relation::Neutral => &self.0[2],
        }
    }
}

/// Absent where neither the action nor those that follow it attack that relation.
fn reach_of(model: &Model, action: ActionId, relation: Relation) -> Option<f32> {
    let chain = std::iter::successors(Some(action), |&action| model.actions[action].next);
    chain.take(LONGEST_WIND_UP).find_map(|action| {
        (model.actions[action].windows.iter())
            .flat_map(|window| attacks_of(model, window))
            .filter(|(attack, _)| relation.is_in(attack.targets))
            .map(|(attack, carried)| carried + ahead(attack))
            .reduce(f32::max)
    })
}

/// Each with how far from the unit its boxes are carried.
fn attacks_of<'a>(
    model: &'a Model,
    window: &Window,
) -> impl Iterator<Item = (&'a AttackDef, f32)> + use<'a> {
    let held = window.attack.map(|attack| &model.attacks[attack]).map(|attack| {
        (attack, if let Delivery::Ray { length } = attack.delivery { length } else { 0.0 })
    });
    let launched = window.effects.ids().filter_map(|effect| {
        let launch = model.effects[effect].launch()?;
        let attack = &model.attacks[launch.attack];
        Some(match (launch.placement.at, attack.delivery) {
            (Place::Aim | Place::Point(_), _) => (attack, f32::INFINITY),
            (_, Delivery::Flight { range: length, .. } | Delivery::Ray { length }) => {
                (attack, length)
            }
            (_, Delivery::Orbit { radius, .. }) => (attack, radius),
            _ => (attack, 0.0),
        })
    });
    held.into_iter().chain(launched)
}

/// How far its boxes extend along its facing.
fn ahead(attack: &AttackDef) -> f32 {
    let tip = |each: &AttackBox| match each.shape.form {
        Form::Rect { length, .. } => each.shape.offset.x + length / 2.0,
        round => each.shape.offset.x + round.radius().unwrap_or(0.0),
    };
    attack.boxes.iter().map(tip).fold(0.0, f32::max)
}
