//! `[buffs.NAME]`.

use super::catalog::Catalog;
use super::effect::{self, Cause};
use super::traits;
use crate::load::reader::{ANY, Field, Fields, Keys, NON_NEGATIVE};
use crate::model::{BuffDef, Effects, Refresh, Set, salt_of};

pub const KEYS: Keys = Keys {
    what: "a buff",
    groups: &[
        &["tags", "duration", "period", "on_pulse", "max_stacks", "stack_by", "refresh"],
        &["pulse_phase", "group", "strength", "replaces", "absorb", "absorb_types"],
        traits::KEYS,
        traits::GRANT_KEYS,
    ],
};

const REFRESHES: [(&str, Refresh); 4] = [
    ("reset", Refresh::Reset),
    ("keep", Refresh::Keep),
    ("extend", Refresh::Extend),
    ("carry", Refresh::Carry),
];

pub fn read(field: Field, catalog: &mut Catalog) -> BuffDef {
    let fields = field.table(&KEYS);
    let (period, on_pulse) = pulse(&fields, catalog).unzip();
    if !fields.has("absorb") {
        fields.refuse("absorb_types", "needs `absorb`");
    }
    if !fields.has("group") && fields.has("replaces") {
        fields.get("replaces").warn("`replaces` does nothing without `group`");
    }
    BuffDef {
        name: field.key().to_owned(),
        salt: salt_of(field.key()),
        tags: catalog.tags.declare_set(fields.get("tags")),
        duration: fields.get("duration").time(1),
        traits: traits::read(&fields, catalog),
        period,
        on_pulse: on_pulse.unwrap_or_default(),
        max_stacks: fields.get("max_stacks").whole(1..=u16::MAX).unwrap_or(1),
        stack_by_source: (fields.get("stack_by").choice(&[("target", false), ("source", true)]))
            .unwrap_or(false),
        refresh: fields.get("refresh").choice(&REFRESHES).unwrap_or(Refresh::Reset),
        resets_pulse: (fields.get("pulse_phase").choice(&[("keep", false), ("reset", true)]))
            .unwrap_or(false),
        group: fields.get("group").name().and_then(|name| catalog.groups.lookup(name)),
        strength: fields.get("strength").fraction(ANY).unwrap_or(0.0),
        replaces: fields.get("replaces").flag().unwrap_or(false),
        absorb: fields.get("absorb").number(NON_NEGATIVE).unwrap_or(0.0),
        absorb_types: (fields.get("absorb_types").given())
            .map_or(Set::ALL, |list| catalog.vocabulary.damage_types.find_all(list)),
    }
}

/// The period and the effects, where there are both.
fn pulse(fields: &Fields, catalog: &mut Catalog) -> Option<(u32, Effects)> {
    let period = fields.get("period").time(1);
    let effects = effect::list(fields.get("on_pulse"), Cause::Other, catalog);
    match (period, effects.is_empty()) {
        (Some(period), false) => return Some((period, effects)),
        (Some(_), true) => fields.get("period").warn("`period` does nothing without `on_pulse`"),
        (None, false) => fields.get("on_pulse").warn("`on_pulse` does nothing without `period`"),
        (None, true) => {}
    }
    None
}
