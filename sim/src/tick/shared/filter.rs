//! Whom a search for a target looks for.

use super::view::View;
use crate::base::ids::UnitId;
use crate::model::{FactionId, KindId, LayerId, Set, StatusId, Targets};
use crate::rules::outcome::Relation;
use std::ops::RangeInclusive;

#[derive(Clone, Copy)]
pub struct Filter {
    pub seeker: UnitId,
    /// The seeker's.
    pub faction: FactionId,
    pub of: Targets,
    pub unit: Option<KindId>,
    /// A share of health.
    pub below: Option<f64>,
    /// The unit must be on one of these.
    pub layers: Option<Set<LayerId>>,
}

#[inline(always)]
pub fn health_share(view: &View, row: usize) -> f64 {
    view.units.health[row].0 / view.max_health(row)
}

impl Filter {
    /// Whether the unit lives and passes `unit`, `below` and `layers`, whoever seeks it.
    #[inline(always)]
    pub fn fits(&self, view: &View, row: usize) -> bool {
        self.has_kind(view, row)
            && !view.units.condition[row].dead
            && self.has_health(view, row)
            && self.has_layer(view, row)
    }

    #[inline(always)]
    pub fn has_kind(&self, view: &View, row: usize) -> bool {
        self.unit.is_none_or(|kind| kind == view.units.identity[row].kind)
    }

    #[inline(always)]
    pub fn has_health(&self, view: &View, row: usize) -> bool {
        self.below.is_none_or(|share| health_share(view, row) < share)
    }

    /// A hurtbox counts while it is switched off, so that a dodge loses no pursuer.
    #[inline(always)]
    pub fn has_layer(&self, view: &View, row: usize) -> bool {
        self.layers.is_none_or(|layers| match view.units.condition[row].has(StatusId::AIRBORNE) {
            true => layers.contains(LayerId::AIR),
            false => layers.meets(view.plan.kinds[view.units.identity[row].kind].layers),
        })
    }

    /// Of a unit in a faction that is sought: only the seeker's own has more than one relation.
    #[inline(always)]
    pub fn is_related(&self, id: UnitId, faction: FactionId) -> bool {
        Relation::between((self.seeker, self.faction), (id, faction)).is_in(self.of)
    }

    #[inline(always)]
    pub fn seeks(&self, faction: FactionId) -> bool {
        if faction == self.faction {
            self.of.ally || self.of.own
        } else if faction == FactionId::NEUTRAL {
            self.of.neutral
        } else {
            self.seeks_strangers()
        }
    }

    /// Whether it seeks the factions that are neither its own nor the neutral one.
    #[inline(always)]
    pub fn seeks_strangers(&self) -> bool {
        if self.faction == FactionId::NEUTRAL { self.of.neutral } else { self.of.enemy }
    }

    /// False only if it seeks none of the factions with these numbers.
    pub fn may_seek(&self, factions: RangeInclusive<u16>) -> bool {
        let has = |faction: FactionId| factions.contains(&faction.0) && self.seeks(faction);
        if self.seeks_strangers() {
            factions.start() != factions.end() || self.seeks(FactionId(*factions.start()))
        } else {
            has(self.faction) || has(FactionId::NEUTRAL)
        }
    }
}
