//! Whom a unit's actions can strike, and from how far: what a brain knows of them.

use super::outcome::Relation;
use crate::model::{
    ActionId, AttackBox, AttackDef, BrainDef, Delivery, LayerId, Leaf, Model, Place, Set,
    Targeting, Targets, UnitDef, Window,
};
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
    /// The longest reach of those that go through walls or over them, and that the brain uses by
    /// name: `use_any` waits for a line of sight.
    pub past_walls: Option<f32>,
    /// The layers that they strike. Absent where `find` passes over nobody for its layer.
    layers: Option<Set<LayerId>>,
}

#[derive(Debug)]
pub struct Arsenals {
    by_relation: [Arsenal; 3],
    /// Some node of the brain walks.
    pub brain_walks: bool,
}

impl Arsenal {
    fn new(model: &Model, unit: &UnitDef, brain: &BrainDef, relation: Relation) -> Self {
        let attacks = |action| attacks_against(model, action, relation);
        let reach = |attacks: &[Carried]| {
            let each = attacks.iter().map(|(attack, carried)| carried + ahead(attack));
            each.reduce(f32::max).map(|reach| reach.min(brain.sight))
        };
        let suits = |&action| Some((action, reach(&attacks(action))?));
        let actions: Vec<_> = unit.actions.iter().filter_map(suits).collect();
        let extreme = |pick: fn(f32, f32) -> f32| {
            actions.iter().map(|action| action.1).reduce(pick).unwrap_or(unit.radius)
        };

        let named = brain.tree.leaves().filter_map(|leaf| match leaf {
            Leaf::Use(action) => Some(*action),
            _ => None,
        });
        let mut used: Vec<_> = named.flat_map(attacks).collect();
        let passes_walls = |(attack, carried): &Carried| {
            attack.through_walls || carried.is_infinite() && !attack.stopped_by_walls
        };
        let past_walls = reach(&used.iter().copied().filter(passes_walls).collect::<Vec<_>>());
        if brain.tree.leaves().any(|leaf| matches!(leaf, Leaf::UseAny)) {
            used.extend(unit.actions.iter().copied().flat_map(attacks));
        }
        let layers = (used.iter().map(|(attack, _)| layers_struck(model, attack, relation)))
            .reduce(|all, more| all | more)
            .filter(|&layers| model.rules.targeting == Targeting::Fit && layers != Set::ALL);
        Self {
            shortest: extreme(f32::min),
            longest: extreme(f32::max),
            actions,
            past_walls,
            layers,
        }
    }
}

impl Arsenals {
    pub fn new(model: &Model, unit: &UnitDef, brain: &BrainDef) -> Self {
        let relations = [Relation::Enemy, Relation::Ally, Relation::Neutral];
        Self {
            by_relation: relations.map(|relation| Arsenal::new(model, unit, brain, relation)),
            brain_walks: brain.tree.leaves().any(|leaf| matches!(leaf, Leaf::Walk(..))),
        }
    }

    /// For the one relation that a `find` seeks.
    #[inline]
    pub fn against_sought(&self, of: Targets) -> &Arsenal {
        &self.by_relation[usize::from(of.ally) + 2 * usize::from(of.neutral)]
    }

    /// The layers of which a `find`'s target must be on one. Absent where any will do.
    #[inline]
    pub fn layers_sought(&self, of: Targets) -> Option<Set<LayerId>> {
        self.against_sought(of).layers
    }

    pub fn against(&self, relation: Relation) -> &Arsenal {
        match relation {
            Relation::Enemy => &self.by_relation[0],
            Relation::Ally | Relation::Own => &self.by_relation[1],
            Relation::Neutral => &self.by_relation[2],
        }
    }
}

/// An attack, and how far from the unit its boxes are carried.
type Carried<'a> = (&'a AttackDef, f32);

/// Those of the action, or else of the first that follows it and attacks that relation.
fn attacks_against(model: &Model, action: ActionId, relation: Relation) -> Vec<Carried<'_>> {
    let chain = std::iter::successors(Some(action), |&action| model.actions[action].next);
    let mut each = chain.take(LONGEST_WIND_UP).map(|action| {
        (model.actions[action].windows.iter())
            .flat_map(|window| attacks_of(model, window))
            .filter(|(attack, _)| relation.is_in(attack.targets))
            .collect::<Vec<_>>()
    });
    each.find(|attacks| !attacks.is_empty()).unwrap_or_default()
}

/// By its own boxes, and by what it leaves where it ends, such as a grenade's burst.
fn layers_struck(model: &Model, attack: &AttackDef, relation: Relation) -> Set<LayerId> {
    let left = attack.on_end.ids().filter_map(|effect| model.effects[effect].launch());
    let left = left.map(|launch| &model.attacks[launch.attack]);
    let attacks = left.filter(|it| relation.is_in(it.targets)).chain([attack]);
    attacks.flat_map(|it| &it.boxes).fold(Set::EMPTY, |layers, each| layers | each.mask)
}

fn attacks_of<'a>(
    model: &'a Model,
    window: &Window,
) -> impl Iterator<Item = Carried<'a>> + use<'a> {
    let held = window.attack.map(|attack| &model.attacks[attack]).map(|attack| {
        (attack, if let Delivery::Ray { length } = attack.delivery { length } else { 0.0 })
    });
    let launched = window.effects.ids().filter_map(|effect| {
        let launch = model.effects[effect].launch()?;
        let attack = &model.attacks[launch.attack];
        let pick = model.effects[effect].pick.as_ref();
        let picked_within = pick.map(|pick| pick.within.unwrap_or(f32::INFINITY));
        Some(match (launch.placement.at, attack.delivery) {
            (Place::Target, _) if pick.is_some() => (attack, picked_within? - ahead(attack)),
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
