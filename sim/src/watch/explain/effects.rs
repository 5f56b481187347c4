//! Effects that reach a unit without a contact, and why an effect was dropped.

use super::report::{DirectEffect, Effect};
use super::scene::{Explanations, Scene};
use super::words;
use crate::base::cold_sort;
use crate::base::ids::UnitId;
use crate::model::{EffectId, EffectKind};
use crate::rules::formulas::Facts;
use crate::tick::resolve::{Attempt, Fate};
use crate::tick::shared::log::Dropped;
use crate::tick::shared::scope::Scope;
use crate::world::{Direct, Origin};

impl Scene<'_> {
    pub fn explain_effects(&self, found: &mut Explanations) {
        let model = self.view.model;
        let recipient = |direct: &Direct| direct.parties.recipient(&model.effects[direct.effect]);
        let resolved = self.tick.resolved.iter().flat_map(|block| &block.attempts);
        let attempt =
            |it: &Dropped| Attempt { direct: it.direct, fate: Fate::Dropped(it.why.clone()) };
        let dropped: Vec<_> = self.tick.log.dropped.iter().map(attempt).collect();
        let mut attempts: Vec<(UnitId, &Direct, &Fate)> = resolved
            .chain(&dropped)
            .map(|Attempt { direct, fate }| (direct, fate))
            // What a hit drops is listed with its contact.
            .filter(|(direct, fate)| {
                matches!(fate, Fate::Dealt(_) | Fate::Warded)
                    || !matches!(direct.parties.origin, Origin::Hit(..))
            })
            .map(|(direct, fate)| (recipient(direct), direct, fate))
            .filter(|(id, ..)| found.contains_key(id))
            .collect();
        // Stable, and those with equal keys come from one list, in the rules' order.
        cold_sort::by_key(&mut attempts, |(_, Direct { parties, .. }, fate)| {
            let place = match parties.origin {
                Origin::Hit(_, number) => (0, Some(self.instance(number).key()), parties.target),
                Origin::Pulse(_) => (1, None, parties.target),
                _ => (2, None, UnitId(0)),
            };
            (place, matches!(fate, Fate::Dropped(_)))
        });
        for (id, direct, fate) in attempts {
            if let Some(explanation) = found.get_mut(&id) {
                explanation.effects.push(self.direct_effect(id, direct, fate));
            }
        }
        for direct in self.tick.directs {
            let id = recipient(direct);
            if let Some(explanation) = found.get_mut(&id).filter(|unit| unit.state.is_none()) {
                let mut effect = self.direct_effect(id, direct, &Fate::Warded);
                effect.effect.dropped = Some("the unit is dead".to_owned());
                explanation.effects.push(effect);
            }
        }
    }

    fn direct_effect(&self, id: UnitId, direct: &Direct, fate: &Fate) -> DirectEffect {
        let Direct { parties, .. } = *direct;
        let (from, name) = parties.origin.names(self.view.model);
        let blows = match (fate, self.view.units.rows.of(id)) {
            (Fate::Dealt(breakdowns), Some(row)) => {
                breakdowns.iter().map(|w| self.blow(w, row)).collect()
            }
            _ => Vec::new(),
        };
        let mut effect = self.effect(direct.effect, Some(fate));
        if matches!(fate, Fate::Dealt(_)) && blows.is_empty() {
            effect.effect += &self.values(direct);
        }
        DirectEffect {
            from,
            name: name.map(str::to_owned),
            source: parties.by.unit,
            source_name: self.name(parties.by.unit),
            effect,
            blows,
            chain: self.chain(parties.by.cause),
        }
    }

    /// What its formulas and those of its buff came to, in parentheses.
    fn values(&self, direct: &Direct) -> String {
        let (effect, mut scope) =
            (&self.view.model.effects[direct.effect], Scope::of(&self.view, direct));
        let mut readings: Vec<_> = effect.formula.iter().map(|&it| scope.reading(it)).collect();
        if let EffectKind::Buff(buff, fixed) = effect.kind {
            scope.moment.magnitude = scope.value_or(effect.formula, fixed);
            readings.extend(
                self.view.model.buffs[buff].formulas.iter().flatten().map(|&it| scope.reading(it)),
            );
        }
        readings.iter().map(|it| format!(" ({})", words::reading(self.cx.rules(), it))).collect()
    }

    pub fn effect(&self, id: EffectId, fate: Option<&Fate>) -> Effect {
        let effect = &self.view.model.effects[id];
        let dropped = match fate {
            None | Some(Fate::Dealt(_)) => None,
            Some(Fate::Dropped(why)) => Some(words::why_dropped(self.cx.rules(), effect, why)),
            Some(Fate::Guarded) => {
                Some("only damage to the target gets through a guard".to_owned())
            }
            Some(Fate::Warded) => Some("the unit is invulnerable to it".to_owned()),
        };
        Effect { effect: words::effect(self.view.model, effect), dropped }
    }
}
