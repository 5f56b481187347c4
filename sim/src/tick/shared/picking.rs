//! An effect's `pick`.

use super::filter::Filter;
use super::limits::Allowance;
use super::scope::{Scope, Side};
use super::seeking::Seeker;
use crate::base::ids::UnitId;
use crate::model::{self, Brain, FactionId, Pick, PickBy, Picking};
use crate::rules::dice::Purpose;
use crate::rules::formulas::Facts;
use crate::rules::outcome::Relation;
use crate::spatial::{Circle, Found};
use crate::world::access::Targets;
use smallvec::SmallVec;

/// For a source without a brain.
const SIGHT: f32 = 20.0;

#[derive(Clone, Copy)]
pub struct Picker<'a> {
    pub seeker: Seeker<'a>,
    pub targets: Targets<'a>,
    /// Of the units picked. Once it is spent picks find nobody, and the tick is lost.
    pub allowance: &'a Allowance,
    /// Those who die in the coming commit, in order.
    pub dying: &'a [UnitId],
}

impl Picker<'_> {
    /// Their rows, the best first. Ties go to the nearer center, then to the lower id.
    pub fn pick(&self, pick: &Picking, scope: &Scope, faction: FactionId) -> SmallVec<[u32; 8]> {
        if self.allowance.is_spent() {
            return SmallVec::new();
        }
        let picked = self.search(pick, scope, faction);
        self.allowance.spend(picked.len() as u64);
        picked
    }

    fn search(&self, pick: &Picking, scope: &Scope, faction: FactionId) -> SmallVec<[u32; 8]> {
        let (seeker, view, source) = (self.seeker, scope.view, scope.source);
        let count = scope.value_or(pick.count.formula, pick.count.fixed) as usize;
        let center = source.position(view);
        let accepts = |id: UnitId| {
            self.dying.binary_search(&id).is_err()
                && (pick.when.is_none() || scope.trying(Side::of(view, id)).holds(pick.when))
        };
        let best = match pick.by {
            _ if count == 0 => return SmallVec::new(),
            PickBy::Current => {
                let is_fit = |&row: &usize| {
                    let other = view.units.identity[row];
                    let relation =
                        Relation::between((source.id, faction), (other.id, other.faction));
                    let distance = center.distance_squared(view.units.position[row].0);
                    !view.units.condition[row].dead
                        && pick.of.is_none_or(|of| relation.is_in(of))
                        && pick.within.is_none_or(|within| distance <= within * within)
                        && accepts(other.id)
                };
                let target =
                    view.units.rows.of(source.id).and_then(|row| self.targets.mind[row].target);
                let row = target.and_then(|id| view.units.rows.of(id)).filter(is_fit);
                return row.map(|row| row as u32).into_iter().collect();
            }
            PickBy::Best(best) => Some(best),
            PickBy::Random => None,
        };
        let sight = match view.model.units[source.stats(view).sheet.key.kind].brain {
            Some(Brain::Tree(brain)) => view.model.brains[brain].sight,
            _ => SIGHT,
        };
        let reach = Circle { center, radius: pick.within.unwrap_or(sight) };
        let of = pick.of.unwrap_or(model::Targets { enemy: true, ..<_>::default() });
        let filter =
            &Filter { seeker: source.id, faction, of, unit: None, below: None, layers: None };
        let (mut found, mut candidates, mut around) = (Found::default(), Vec::new(), Vec::new());
        if matches!(best, Some(Pick::Nearest)) {
            seeker.nearest(reach, filter, count, accepts, &mut candidates);
            return candidates.iter().map(|it| it.row).collect();
        }
        seeker.all_within(reach, filter, &mut found, &mut candidates);
        let ranked = candidates.iter().filter(|it| accepts(UnitId(it.id))).map(|it| {
            let badness = match best {
                Some(best) => seeker.badness(best, it, filter, (&mut found, &mut around)),
                None => scope.dice().with(it.id.into()).roll(Purpose::Cell).to_bits(),
            };
            (badness, it.distance_squared.to_bits(), it.id, it.row)
        });
        let mut ranked: Vec<_> = ranked.collect();
        if count < ranked.len() {
            ranked.select_nth_unstable(count);
            ranked.truncate(count);
        }
        ranked.sort_unstable();
        ranked.into_iter().map(|it| it.3).collect()
    }
}
