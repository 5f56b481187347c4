//! Which definitions need formulas worked out, so that the others are spared the question.

use crate::formula::Operand;
use crate::model::{
    Basis, BuffDef, Effect, EffectId, Effects, FormulaId, Id, Input, Model, Route, Stat, VariantId,
};

#[derive(Debug)]
pub struct FormulaPlan {
    /// How many effects before each are computed; then how many in all.
    computed_before: Vec<u32>,
    pub has_computed: bool,
    pub has_picks: bool,
    /// Some trigger has a `when` or a computed effect.
    pub has_judged_triggers: bool,
    pub has_pools: bool,
    /// Some buff keeps values or has `on_expire`.
    pub buffs_mind_time: bool,
    /// Some attribute follows from a status.
    pub watches_statuses: bool,
    /// Some unit's sheet may follow from more than its kind and its stacks.
    pub has_individuals: bool,
}

impl FormulaPlan {
    pub fn new(model: &Model) -> Self {
        let modifiers = || model.all_traits().flat_map(|traits| &traits.modifiers);
        let operands = |id: FormulaId| model.formulas[id].program.operands();
        let of_blows = modifiers().flat_map(|it| it.formulas()).chain(model.rules.armor_formula);
        // Each effect then needs dice of its own.
        let blows_roll = of_blows.flat_map(operands).any(|it| matches!(it, Operand::Roll(_)));
        let mut computed_before = vec![0];
        for effect in model.effects.values() {
            let is_computed = is_computed(model, effect, blows_roll);
            computed_before
                .push(computed_before[computed_before.len() - 1] + u32::from(is_computed));
        }
        let steady = modifiers().filter(|it| !it.is_per_blow).flat_map(|it| it.formulas());
        let watches_statuses = (steady.flat_map(operands))
            .any(|it| matches!(it, Operand::Input(Input::Unit(_, Stat::Has(_)))));
        let mut plan = Self {
            has_computed: computed_before.last() > Some(&0),
            computed_before,
            has_picks: model.effects.values().iter().any(|effect| effect.pick.is_some()),
            has_judged_triggers: false,
            has_pools: model.units.values().iter().any(|unit| !unit.pools.is_empty()),
            buffs_mind_time: (model.buffs.values().iter())
                .any(|it| keeps_values(it) || !it.on_expire.is_empty()),
            watches_statuses,
            has_individuals: watches_statuses
                || model.variants.iter().any(|(id, _)| id != VariantId::PLAIN)
                || model.buffs.values().iter().any(keeps_values),
        };
        plan.has_judged_triggers = model
            .triggers
            .values()
            .iter()
            .any(|it| it.when.is_some() || plan.any_computed(it.effects));
        plan
    }

    #[inline(always)]
    pub fn any_computed(&self, effects: Effects) -> bool {
        self.has_computed
            && self.computed_before[effects.end as usize]
                > self.computed_before[effects.start as usize]
    }

    /// Something about it is known only once its parties are.
    #[inline(always)]
    pub fn is_computed(&self, effect: EffectId) -> bool {
        self.any_computed(Effects { start: effect.0, end: effect.index() as u32 + 1 })
    }
}

fn is_computed(model: &Model, effect: &Effect, blows_roll: bool) -> bool {
    let by_its_kind = match effect.route() {
        Route::Damage { of, .. } => blows_roll || of == Basis::Hit,
        Route::Heal { of, .. } => of == Basis::Hit,
        Route::Buff(buff) => keeps_values(&model.buffs[buff]),
        _ => false,
    };
    by_its_kind
        || effect.pick.is_some()
        || effect.formula.or(effect.chance_formula).or(effect.when).is_some()
}

/// See [`super::buff_values`].
pub fn keeps_values(buff: &BuffDef) -> bool {
    buff.keeps_magnitude || buff.expires_each || buff.formulas.iter().any(Option::is_some)
}
