//! `[buffs.NAME]`.

use super::catalog::Catalog;
use super::effect::{self, EffectList};
use super::formula::Setting;
use super::traits;
use crate::load::reader::{Field, TableReader};
use crate::model::{BuffDef, Effects, Input, Quantity, Set, salt_of};

pub fn read(field: Field, catalog: &mut Catalog) -> BuffDef {
    let fields = field.table();
    let (first_formula, setting) =
        (catalog.formulas.table.len(), Setting::effect().with(Input::Magnitude));
    let [duration, period, absorb] =
        ["duration", "period", "absorb"].map(|key| catalog.quantity(fields.get(key), setting));
    let (period, on_pulse) = pulse(&fields, period, catalog).unzip();
    let expires_each = fields.get("expire").is("each");
    if expires_each {
        fields.refuse(
            "refresh",
            "does not go with `expire = \"each\"`: each stack keeps its own time",
        );
    }
    if duration.is_none() && fields.has("on_expire") {
        fields.get("on_expire").warn("`on_expire` does nothing without `duration`");
    }
    if !fields.has("group") && fields.has("replaces") {
        fields.get("replaces").warn("`replaces` does nothing without `group`");
    }
    BuffDef {
        name: field.key().to_owned(),
        salt: salt_of(field.key()),
        tags: catalog.tags.declare_set(fields.get("tags")),
        duration: duration.map(|ticks| ticks.fixed as u32),
        traits: traits::read(&fields, catalog),
        period: period.map(|ticks| ticks.fixed as u32),
        on_pulse: on_pulse.unwrap_or_default(),
        max_stacks: fields.whole("max_stacks"),
        stack_by_source: fields.get("stack_by").is("source"),
        refresh: fields.choice("refresh"),
        resets_pulse: fields.get("pulse_phase").is("reset"),
        group: fields.get("group").name().and_then(|name| catalog.groups.lookup(name)),
        strength: fields.number("strength"),
        replaces: fields.flag("replaces"),
        absorb: absorb.unwrap_or_default().fixed,
        absorb_types: (fields.get("absorb_types").given())
            .map_or(Set::ALL, |list| catalog.vocabulary.damage_types.find_all(list)),
        absorb_priority: fields.whole("absorb_priority"),
        formulas: [duration, period, absorb].map(|value| value?.formula),
        magnitudes: fields.choice("magnitudes"),
        expires_each: expires_each && duration.is_some(),
        on_apply: effect::list(fields.get("on_apply"), EffectList::Buff, catalog),
        on_expire: effect::list(fields.get("on_expire"), EffectList::Buff, catalog),
        keeps_magnitude: (catalog.formulas.table.values()[first_formula..].iter())
            .any(|formula| formula.reads(Input::Magnitude)),
    }
}

/// The period and the effects, where there are both.
fn pulse(
    fields: &TableReader,
    period: Option<Quantity>,
    catalog: &mut Catalog,
) -> Option<(Quantity, Effects)> {
    let effects = effect::list(fields.get("on_pulse"), EffectList::Buff, catalog);
    match (period, effects.is_empty()) {
        (Some(period), false) => return Some((period, effects)),
        (Some(_), true) => fields.get("period").warn("`period` does nothing without `on_pulse`"),
        (None, false) => fields.get("on_pulse").warn("`on_pulse` does nothing without `period`"),
        (None, true) => {}
    }
    None
}
