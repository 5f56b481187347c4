//! Choosing a target. Ties go to the nearer center, then to the lower id.

use super::fitness::Fitness;
use crate::model::{Brain, Find, FormulaId, Leaf, Pick};
use crate::rules::dice::Dice;
use crate::rules::formulas::Facts;
use crate::rules::outcome::Relation;
use crate::rules::plan::Rules;
use crate::spatial::{Circle, Found, Neighbor};
use crate::tick::shared::filter::Filter;
use crate::tick::shared::log::Record;
use crate::tick::shared::scope::{Scope, Side};
use crate::tick::shared::seeking::Seeker;
use crate::tick::shared::shortlists::Shortlists;
use crate::tick::shared::view::View;

#[derive(Default)]
pub struct SearchBuffers {
    found: Found,
    candidates: Vec<Neighbor>,
    around: Vec<Neighbor>,
    /// The actions that brains went without for their cost, where events are kept.
    pub refusals: Vec<Record>,
}

/// Why a `find` passes over a unit of the relation that it seeks.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Objection {
    OtherKind,
    /// Its health is not `below` the share.
    Healthy,
    OtherLayer,
    SealedOff,
    OutOfSight,
    /// Its `when` fails.
    Unmet,
}

/// What one `find` of one unit asks of a target.
pub struct Criteria<'a> {
    view: &'a View<'a>,
    /// The tests that are the same for many finders, so that a shortlist can serve them all.
    pub filter: Filter,
    fitness: Option<Fitness<'a>>,
    /// With the finder as its source.
    when: Option<(FormulaId, Scope<'a>)>,
}

impl<'a> Criteria<'a> {
    #[inline]
    pub fn new(view: &'a View<'a>, row: usize, find: &Find) -> Self {
        let (own, &Find { of, unit, below, .. }) = (view.units.identity[row], find);
        let layers =
            view.plan.kinds[own.kind].arsenals.as_ref().and_then(|it| it.layers_sought(of));
        let filter = Filter { seeker: own.id, faction: own.faction, of, unit, below, layers };
        let when = find.when.map(|when| {
            let (finder, dice) =
                (Side::at(view, row), Dice::new(view.model.seed, 0).at(view.now, own.id));
            (when, Scope::between(view, finder, finder, dice))
        });
        Self { view, filter, fitness: Fitness::new(view, row, of), when }
    }

    /// The tests beyond the filter's, which depend on the finder. A new one goes here.
    #[inline]
    fn own_objection(&self, row: usize) -> Option<Objection> {
        if self.condition(row).is_some_and(|(when, scope)| !scope.holds(Some(when))) {
            return Some(Objection::Unmet);
        }
        match self.fitness.as_ref()? {
            fitness if fitness.can_strike(row) => None,
            fitness if fitness.walks() => Some(Objection::SealedOff),
            _ => Some(Objection::OutOfSight),
        }
    }

    /// Its `when`, as it is put to this unit.
    #[inline]
    pub fn condition(&self, row: usize) -> Option<(FormulaId, Scope<'a>)> {
        self.when.as_ref().map(|(when, scope)| (*when, scope.trying(Side::at(self.view, row))))
    }

    /// The first test that a living unit fails.
    pub fn objection(&self, row: usize) -> Option<Objection> {
        let (view, filter) = (self.view, self.filter);
        if !filter.has_kind(view, row) {
            Some(Objection::OtherKind)
        } else if !filter.has_health(view, row) {
            Some(Objection::Healthy)
        } else if !filter.has_layer(view, row) {
            Some(Objection::OtherLayer)
        } else {
            self.own_objection(row)
        }
    }
}

/// For every `find` of every kind of unit.
pub fn shortlists_for((model, plan): Rules) -> Shortlists {
    let thinkers = model.units.iter().filter_map(|(kind, unit)| match unit.brain? {
        Brain::Tree(id) => Some((&model.brains[id].tree, plan.kinds[kind].arsenals.as_ref()?)),
        Brain::Drift => None,
    });
    Shortlists::with_layers(thinkers.flat_map(|(tree, arsenals)| {
        tree.leaves().filter_map(|leaf| match leaf {
            Leaf::Find(find) => Some((find.unit, find.below, arsenals.layers_sought(find.of))),
            _ => None,
        })
    }))
}

/// The row of the living unit that a host has named, if it is of the relation that `find` seeks.
pub fn ordered_target(view: &View, row: usize, find: &Find) -> Option<usize> {
    let target = view.units.rows.of(view.units.extras[row].as_ref()?.target?)?;
    let [own, other] = [row, target].map(|row| view.units.identity[row]);
    let relation = Relation::between((own.id, own.faction), (other.id, other.faction));
    relation.is_in(find.of).then_some(target)
}

/// The best target for the unit in `row`.
pub fn find_target(
    seeker: Seeker,
    row: usize,
    find @ &Find { pick, within, among, .. }: &Find,
    SearchBuffers { found, candidates, around, .. }: &mut SearchBuffers,
) -> Option<Neighbor> {
    let criteria = Criteria::new(seeker.view, row, find);
    let accepts = |row: u32| criteria.own_objection(row as usize).is_none();
    let filter = &criteria.filter;
    let reach = Circle { center: seeker.view.units.position[row].0, radius: within };
    if let Some(most) = if matches!(pick, Pick::Nearest) { Some(1) } else { among } {
        seeker.nearest_where(reach, filter, most as usize, |row, _| accepts(row), candidates);
    } else {
        seeker.all_within(reach, filter, found, candidates);
        candidates.retain(|candidate| accepts(candidate.row));
    }
    let mut badness = |it: &Neighbor| seeker.badness(pick, it, filter, (found, around));
    let key = |it: &&Neighbor| (badness(it), it.distance_squared.to_bits(), it.id);
    candidates.iter().min_by_key(key).copied()
}
