//! `[rules]` and `[limits]`.

use super::catalog::Catalog;
use crate::load::reader::{ANY, Field, Keys, LARGEST, NON_NEGATIVE, SHARE};
use crate::model::{
    Clash, DamageTypeId, Defense, HealthOnMaxChange, LifeStealFrom, Limits, Mitigation,
    RuleChoices, Set,
};

pub const KEYS: Keys = Keys {
    what: "`[rules]`",
    groups: &[
        &["armor_factor", "armor_constant", "armor_cap", "armor_types", "armor_on_pulses"],
        &["resist_range", "mitigation_order", "evasion_cap", "life_steal_from", "defense_order"],
        &["invulnerable_uses_hit", "health_on_max_change", "clash", "guard_break_stun"],
        &["rarity_weights"],
    ],
};

pub const LIMIT_KEYS: Keys = Keys {
    what: "`[limits]`",
    groups: &[&["events", "instances", "candidates", "bystanders", "units"]],
};

const MITIGATIONS: [(&str, Mitigation); 2] =
    [("armor", Mitigation::Armor), ("resist", Mitigation::Resist)];
const DEFENSES: [(&str, Defense); 3] = [
    ("invulnerable", Defense::Invulnerable),
    ("counter", Defense::Counter),
    ("guard", Defense::Guard),
];
/// The first is a unit's default.
const RARITIES: [(&str, f64); 4] =
    [("normal", 1.0), ("magic", 2.0), ("rare", 5.0), ("unique", 20.0)];

pub fn read(field: Field, catalog: &mut Catalog) -> RuleChoices {
    let fields = field.table(&KEYS);
    rarities(fields.get("rarity_weights"), catalog);
    RuleChoices {
        armor_factor: fields.get("armor_factor").number(NON_NEGATIVE).unwrap_or(5.0),
        armor_constant: fields.get("armor_constant").number(NON_NEGATIVE).unwrap_or(0.0),
        armor_cap: fields.get("armor_cap").fraction(SHARE).unwrap_or(1.0),
        armor_types: (fields.get("armor_types").given())
            .map_or(Set::ALL, |list| catalog.vocabulary.damage_types.find_all(list))
            .without(Set::of(DamageTypeId::TRUE)),
        armor_on_pulses: fields.get("armor_on_pulses").flag().unwrap_or(true),
        resist_range: resist_range(fields.get("resist_range")).unwrap_or([0.0, 0.75]),
        mitigation_order: order(fields.get("mitigation_order"), MITIGATIONS),
        evasion_cap: fields.get("evasion_cap").fraction(SHARE).unwrap_or(0.75),
        life_steal_from: (fields.get("life_steal_from"))
            .choice(&[("dealt", LifeStealFrom::Dealt), ("raw", LifeStealFrom::Raw)])
            .unwrap_or(LifeStealFrom::Dealt),
        defense_order: order(fields.get("defense_order"), DEFENSES),
        invulnerable_uses_hit: fields.get("invulnerable_uses_hit").flag().unwrap_or(false),
        health_on_max_change: (fields.get("health_on_max_change"))
            .choice(&[("ratio", HealthOnMaxChange::Ratio), ("value", HealthOnMaxChange::Value)])
            .unwrap_or(HealthOnMaxChange::Ratio),
        clash: (fields.get("clash"))
            .choice(&[("trade", Clash::Trade), ("priority", Clash::Priority)])
            .unwrap_or(Clash::Trade),
        guard_break_stun: fields.get("guard_break_stun").time(0).unwrap_or(30),
    }
}

/// `listed` is the number of units in `[[spawn]]`.
pub fn limits(field: Field, listed: u64) -> Limits {
    let fields = field.table(&LIMIT_KEYS);
    let limit = |key, most: u64, base: u64, per_unit: u64| {
        fields.get(key).whole(1..=most).unwrap_or((base + per_unit * listed).min(most))
    };
    Limits {
        events: limit("events", LARGEST as u64, 4_000_000, 20),
        instances: limit("instances", LARGEST as u64, 1_000_000, 4),
        candidates: limit("candidates", LARGEST as u64, 6_000_000, 32),
        bystanders: limit("bystanders", LARGEST as u64, 100_000_000, 256),
        units: limit("units", Limits::MOST_UNITS, 1_000_000, 2),
    }
}

fn resist_range(field: Field) -> Option<[f64; 2]> {
    let [low, high] = field.pair("[lowest, highest]", |end| end.fraction(ANY))?;
    if low > high {
        field.error(format!("`resist_range` is [lowest, highest], but {low} is above {high}"));
    }
    Some([low, high])
}

/// Each of the choices once; by default, in the order given here.
fn order<T: Copy + PartialEq, const N: usize>(field: Field, choices: [(&str, T); N]) -> [T; N] {
    let default = choices.map(|(_, choice)| choice);
    let listed: Option<Vec<_>> = field.items().map(|item| item.choice(&choices)).collect();
    let Some(listed) = listed.filter(|_| field.is_list()) else { return default };
    match <[T; N]>::try_from(listed) {
        Ok(order) if default.iter().all(|choice| order.contains(choice)) => order,
        _ => {
            let words = choices.map(|(word, _)| word);
            field.error(format!("`{}` must list each of {words:?} once", field.key()));
            default
        }
    }
}

fn rarities(table: Field, catalog: &mut Catalog) {
    let Catalog { rarities, rarity_weights, .. } = catalog;
    for (name, weight) in RARITIES {
        rarities.add_built_in(name);
        rarity_weights.push(weight);
    }
    for entry in table.entries() {
        let weight = entry.number(NON_NEGATIVE).unwrap_or(0.0);
        if let Some(known) = rarities.lookup(entry.key()) {
            rarity_weights[known] = weight;
        } else if rarities.define(entry.key(), entry.key_span(), entry.report()).is_some() {
            rarity_weights.push(weight);
        }
    }
}
