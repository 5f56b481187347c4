//! `[rules]` and `[limits]`.

use super::catalog::Catalog;
use super::formula::Setting;
use crate::load::reader::Field;
use crate::load::reader::key::{Absent, KeyRow, Type};
use crate::model::{DamageTypeId, Input, Limits, RuleChoices, Set, Word};

pub fn read(field: Field, format: u32, catalog: &mut Catalog) -> RuleChoices {
    let fields = field.table();
    rarities(fields.get("rarity_weights"), catalog);
    let mut in_a_blow = Setting::effect().with(Input::Crit);
    in_a_blow.owner = None;
    for (formula, replaced) in [
        ("armor_formula", &["armor_factor", "armor_constant", "armor_cap"][..]),
        ("evasion_formula", &["evasion_cap"]),
    ] {
        for key in replaced.iter().filter(|key| fields.has(formula) && fields.has(key)) {
            fields.get(key).warn(format!("`{key}` does nothing beside `{formula}`"));
        }
    }
    RuleChoices {
        armor_formula: catalog.formula(fields.get("armor_formula"), in_a_blow.with(Input::Damage)),
        evasion_formula: catalog.formula(fields.get("evasion_formula"), in_a_blow),
        armor_factor: fields.number("armor_factor"),
        armor_constant: fields.number("armor_constant"),
        armor_cap: fields.number("armor_cap"),
        armor_types: (fields.get("armor_types").given())
            .map_or(Set::ALL, |list| catalog.vocabulary.damage_types.find_all(list))
            .without(Set::of(DamageTypeId::TRUE)),
        armor_on_pulses: fields.flag("armor_on_pulses"),
        resist_range: resist_range(fields.get("resist_range")).unwrap_or_default(),
        mitigation_order: order(fields.get("mitigation_order")),
        evasion_cap: fields.number("evasion_cap"),
        life_steal_from: fields.choice("life_steal_from"),
        defense_order: order(fields.get("defense_order")),
        invulnerable_uses_hit: fields.flag("invulnerable_uses_hit"),
        health_on_max_change: fields.choice("health_on_max_change"),
        clash: fields.choice("clash"),
        guard_break_stun: fields.whole("guard_break_stun"),
        friendly_hits: by_format(fields.get("friendly_hits"), format),
        pulls: by_format(fields.get("pulls"), format),
        homing: by_format(fields.get("homing"), format),
        walls: by_format(fields.get("walls"), format),
        steering: by_format(fields.get("steering"), format),
        targeting: by_format(fields.get("targeting"), format),
    }
}

fn by_format<T: Word>(field: Field, format: u32) -> T {
    field.choice().unwrap_or(T::ALL[format as usize - 1])
}

/// `listed` is the number of units in `[[spawn]]`.
pub fn limits(field: Field, listed: u64) -> Limits {
    let fields = field.table();
    let limit = |key| match *fields.row(key) {
        KeyRow { takes: Type::Whole(_, most), absent: Absent::Growing(base, each), .. } => {
            fields.get(key).whole().unwrap_or((base + each * listed).min(most))
        }
        _ => fields.whole(key),
    };
    Limits {
        events: limit("events"),
        instances: limit("instances"),
        candidates: limit("candidates"),
        bystanders: limit("bystanders"),
        records: limit("records"),
        units: limit("units"),
    }
}

fn resist_range(field: Field) -> Option<[f64; 2]> {
    let [low, high] = field.numbers()?;
    if low > high {
        field.error(format!("`resist_range` is [lowest, highest], but {low} is above {high}"));
    }
    Some([low, high])
}

/// Each of the choices once.
fn order<T: Word + PartialEq, const N: usize>(field: Field) -> [T; N] {
    let listed: Option<Vec<T>> = field.items().map(Field::choice).collect();
    if let Some(listed) = listed.filter(|_| field.is_list()) {
        match <[T; N]>::try_from(listed) {
            Ok(order) if T::ALL.iter().all(|choice| order.contains(choice)) => return order,
            _ => field.error(format!("`{}` must list each of {:?} once", field.key(), T::WORDS)),
        }
    }
    [T::ALL[0]; N]
}

fn rarities(table: Field, catalog: &mut Catalog) {
    let Catalog { rarities, rarity_weights, .. } = catalog;
    for entry in table.at_default().entries() {
        rarities.add_built_in(entry.key());
        rarity_weights.push(entry.number().unwrap_or_default());
    }
    for entry in table.entries() {
        let weight = entry.number().unwrap_or(0.0);
        if let Some(known) = rarities.lookup(entry.key()) {
            rarity_weights[known] = weight;
        } else if rarities.define(entry.key(), entry.key_span(), entry.report()).is_some() {
            rarity_weights.push(weight);
        }
    }
}
