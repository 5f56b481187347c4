//! A blow's arithmetic, step by step, from the values that `resolve` kept.

use super::report::{Blow, Modifier, Step};
use super::scene::Scene;
use super::words::{self, figure, percent};
use crate::model::{AttributeId, Change, Mitigation};
use crate::rules::formulas::Facts;
use crate::rules::modifiers::positive;
use crate::tick::resolve::Breakdown;
use crate::tick::shared::scope::{Scope, Side};
use crate::world::Origin;

impl Scene<'_> {
    /// `row` is the recipient's.
    pub fn blow(&self, breakdown: &Breakdown, row: usize) -> Blow {
        let scope = &Scope::on(&self.view, &breakdown.direct, Side::at(&self.view, row));
        let mut steps = self.offense_steps(breakdown, scope);
        steps.extend(self.factor_steps(breakdown, scope));
        steps.extend(self.mitigation_steps(breakdown, scope));
        let damage_type = self.view.model.damage_types[breakdown.damage_type].name.clone();
        Blow { damage_type, amount: breakdown.mitigated.taken, steps }
    }

    fn source_modifiers(
        &self,
        (breakdown, scope): (&Breakdown, &Scope),
        wanted: impl Fn(Change) -> bool,
    ) -> Vec<Modifier> {
        let tags = breakdown.direct.parties.origin.tags(self.view.model);
        self.modifiers((scope.source.stats(&self.view), Some(scope)), tags, wanted)
    }

    fn offense_steps(&self, breakdown: &Breakdown, scope: &Scope) -> Vec<Step> {
        let (own, value, direct) = (breakdown.damage_type, breakdown.base, &breakdown.direct);
        let formula =
            self.view.model.effects[direct.effect].formula.filter(|_| !breakdown.is_added);
        let reading = formula.map(|formula| Scope::of(&self.view, direct).reading(formula));
        let detail = reading.map(|reading| words::reading(self.cx.rules(), &reading));
        let Some(modified) = breakdown.modified else {
            let before = detail.map_or(String::new(), |detail| detail + "; ");
            let detail = before + "a fraction, so the source's modifiers do not apply";
            return vec![Step { step: "base", value, detail, modifiers: Vec::new() }];
        };
        let is_hit = matches!(breakdown.direct.parties.origin, Origin::Hit(..));
        let modifiers = self.source_modifiers((breakdown, scope), |change| match change {
            Change::Add { damage_type, .. } => is_hit && damage_type == own,
            Change::Convert { from, into, .. } => from == own || into == own,
            _ => false,
        });
        let mut steps =
            vec![Step { step: "base", value, detail: detail.unwrap_or_default(), modifiers }];
        let modifiers = self.source_modifiers((breakdown, scope), |change| {
            matches!(change, Change::Damage(only, _) if only.is_none_or(|only| only == own))
        });
        if !modifiers.is_empty() {
            let detail = "(base + flat) × (1 + increased) × each (1 + more)".to_owned();
            steps.push(Step { step: "modifiers", value: modified, detail, modifiers });
        }
        steps
    }

    fn factor_steps(&self, breakdown: &Breakdown, scope: &Scope) -> Vec<Step> {
        let (factors, parties) = (breakdown.factors, breakdown.direct.parties);
        let target = (scope.target.stats(&self.view), Some(scope));
        let repeat = if matches!(parties.origin, Origin::Pulse(_)) { "stacks" } else { "jumps" };
        let all = [
            ("crit", factors.crit),
            ("part", factors.part),
            ("falloff", factors.falloff),
            (repeat, factors.repeat),
            ("guard", factors.guard),
        ];
        let mut value = positive(breakdown.modified.unwrap_or(breakdown.base));
        let steps = all.into_iter().filter(|(_, factor)| *factor != 1.0).map(|(step, factor)| {
            value *= factor;
            let modifiers = match step {
                "crit" => self.source_modifiers((breakdown, scope), |change| {
                    matches!(change, Change::Attribute(AttributeId::CRIT_MULTIPLIER, _))
                }),
                "guard" => self.modifiers_of(AttributeId::GUARD_REDUCTION, target),
                _ => Vec::new(),
            };
            Step { step, value, detail: format!("× {}", figure(factor)), modifiers }
        });
        let mut steps: Vec<Step> = steps.collect();
        // The tick multiplies in another order, which may round otherwise.
        if let Some(last) = steps.last_mut() {
            last.value = breakdown.raw;
        }
        steps
    }

    fn mitigation_steps(&self, breakdown: &Breakdown, scope: &Scope) -> Vec<Step> {
        let (model, target) = (self.view.model, (scope.target.stats(&self.view), Some(scope)));
        let step = |step, id: AttributeId, value, does: String| Step {
            step,
            value,
            detail: format!(
                "{} of {} {does}",
                model.attributes[id].name,
                figure(scope.defense(id))
            ),
            modifiers: self.modifiers_of(id, target),
        };
        let (mut steps, mut before) = (Vec::new(), breakdown.raw);
        for (kind, value) in model.rules.mitigation_order.into_iter().zip(breakdown.mitigated.after)
        {
            let (name, attribute) = match kind {
                Mitigation::Armor => ("armor", Some(AttributeId::ARMOR)),
                Mitigation::Resist => {
                    ("resistance", model.damage_types[breakdown.damage_type].resistance)
                }
            };
            let is_armor = kind == Mitigation::Armor;
            let formula = model
                .rules
                .armor_formula
                .filter(|_| is_armor && breakdown.is_armored && before > 0.0);
            let penetration = self.source_modifiers((breakdown, scope), |change| {
                matches!(change, Change::Penetrate { damage_type, .. } if !is_armor && damage_type == breakdown.damage_type)
            });
            if let Some(formula) = formula {
                let detail =
                    words::reading(self.cx.rules(), &scope.in_rules(before).reading(formula));
                steps.push(Step { detail, ..step(name, AttributeId::ARMOR, value, String::new()) });
            } else if let Some(id) =
                attribute.filter(|_| value != before || (before > 0.0 && !penetration.is_empty()))
            {
                let verb = if value < before { "removes" } else { "adds" };
                let share = percent((1.0 - value / before).abs());
                let mut step = step(name, id, value, format!("{verb} {share}"));
                step.modifiers.extend(penetration);
                steps.push(step);
            }
            before = value;
        }
        let taken = breakdown.mitigated.taken;
        if taken != before {
            steps.push(step(
                "damage_taken",
                AttributeId::DAMAGE_TAKEN,
                taken,
                "multiplies it".into(),
            ));
        }
        steps
    }
}
