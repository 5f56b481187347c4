//! `[buffs.NAME]`.

use super::catalog::Catalog;
use super::effect::{self, EffectList};
use super::traits;
use crate::load::reader::{Field, TableReader};
use crate::model::{BuffDef, Effects, Set, salt_of};

pub fn read(field: Field, catalog: &mut Catalog) -> BuffDef {
    let fields = field.table();
    let (period, on_pulse) = pulse(&fields, catalog).unzip();
    if !fields.has("group") && fields.has("replaces") {
        fields.get("replaces").warn("`replaces` does nothing without `group`");
    }
    BuffDef {
        name: field.key().to_owned(),
        salt: salt_of(field.key()),
        tags: catalog.tags.declare_set(fields.get("tags")),
        duration: fields.get("duration").whole(),
        traits: traits::read(&fields, catalog),
        period,
        on_pulse: on_pulse.unwrap_or_default(),
        max_stacks: fields.whole("max_stacks"),
        stack_by_source: fields.get("stack_by").is("source"),
        refresh: fields.choice("refresh"),
        resets_pulse: fields.get("pulse_phase").is("reset"),
        group: fields.get("group").name().and_then(|name| catalog.groups.lookup(name)),
        strength: fields.number("strength"),
        replaces: fields.flag("replaces"),
        absorb: fields.number("absorb"),
        absorb_types: (fields.get("absorb_types").given())
            .map_or(Set::ALL, |list| catalog.vocabulary.damage_types.find_all(list)),
    }
}

/// The period and the effects, where there are both.
fn pulse(fields: &TableReader, catalog: &mut Catalog) -> Option<(u32, Effects)> {
    let period = fields.get("period").whole();
    let effects = effect::list(fields.get("on_pulse"), EffectList::Other, catalog);
    match (period, effects.is_empty()) {
        (Some(period), false) => return Some((period, effects)),
        (Some(_), true) => fields.get("period").warn("`period` does nothing without `on_pulse`"),
        (None, false) => fields.get("on_pulse").warn("`on_pulse` does nothing without `period`"),
        (None, true) => {}
    }
    None
}
