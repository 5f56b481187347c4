//! A blow's arithmetic, step by step, from the values that `resolve` kept.

use super::report::{Blow, Modifier, Step};
use super::scene::Scene;
use super::words::{figure, percent};
use crate::model::{AttributeId, Change, Mitigation, Set};
use crate::rules::modifiers::positive;
use crate::rules::sheet::Sheet;
use crate::tick::resolve::Breakdown;
use crate::world::Origin;

impl Scene<'_> {
    /// `row` is the recipient's.
    pub fn blow(&self, breakdown: &Breakdown, row: usize) -> Blow {
        let target = self.view.sheet(row);
        let mut steps = self.offense_steps(breakdown);
        steps.extend(self.factor_steps(breakdown, target));
        steps.extend(self.mitigation_steps(breakdown, target));
        let damage_type = self.view.model.damage_types[breakdown.damage_type].name.clone();
        Blow { damage_type, amount: breakdown.mitigated.taken, steps }
    }

    fn source_modifiers(
        &self,
        breakdown: &Breakdown,
        wanted: impl Fn(Change) -> bool,
    ) -> Vec<Modifier> {
        let tags = breakdown.parties.origin.tags(self.view.model);
        self.modifiers(&self.view.sheets[breakdown.parties.by.offense], tags, wanted)
    }

    fn offense_steps(&self, breakdown: &Breakdown) -> Vec<Step> {
        let (own, value) = (breakdown.damage_type, breakdown.base);
        let Some(modified) = breakdown.modified else {
            let detail = "a fraction, so the source's modifiers do not apply".to_owned();
            return vec![Step { step: "base", value, detail, modifiers: Vec::new() }];
        };
        let is_hit = matches!(breakdown.parties.origin, Origin::Hit(..));
        let modifiers = self.source_modifiers(breakdown, |change| match change {
            Change::Add { damage_type, .. } => is_hit && damage_type == own,
            Change::Convert { from, into, .. } => from == own || into == own,
            _ => false,
        });
        let mut steps = vec![Step { step: "base", value, detail: String::new(), modifiers }];
        let modifiers = self.source_modifiers(breakdown, |change| {
            matches!(change, Change::Damage(only, _) if only.is_none_or(|only| only == own))
        });
        if !modifiers.is_empty() {
            let detail = "(base + flat) × (1 + increased) × each (1 + more)".to_owned();
            steps.push(Step { step: "modifiers", value: modified, detail, modifiers });
        }
        steps
    }

    fn factor_steps(&self, breakdown: &Breakdown, target: &Sheet) -> Vec<Step> {
        let Breakdown { factors, parties, .. } = breakdown;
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
                "crit" => self.source_modifiers(breakdown, |change| {
                    matches!(change, Change::Attribute(AttributeId::CRIT_MULTIPLIER, _))
                }),
                "guard" => self.modifiers_of(AttributeId::GUARD_REDUCTION, target, Set::EMPTY),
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

    fn mitigation_steps(&self, breakdown: &Breakdown, target: &Sheet) -> Vec<Step> {
        let model = self.view.model;
        let step = |step, id: AttributeId, value, does: String| Step {
            step,
            value,
            detail: format!(
                "{} of {} {does}",
                model.attributes[id].name,
                figure(target.attributes[id])
            ),
            modifiers: self.modifiers_of(id, target, Set::EMPTY),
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
            if let Some(id) = attribute.filter(|_| value != before) {
                let verb = if value < before { "removes" } else { "adds" };
                let share = percent((1.0 - value / before).abs());
                steps.push(step(name, id, value, format!("{verb} {share}")));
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
