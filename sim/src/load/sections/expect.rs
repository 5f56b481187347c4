//! `[[expect]]`.

use super::catalog::Catalog;
use crate::base::ids::Tick;
use crate::load::reader::{Field, unread};
use crate::load::report::alternatives;
use crate::model::{Expectation, Expected};

/// `own_ticks` is the run's length in the file, and `ticks` that after overrides.
pub fn read(list: Field, own_ticks: u32, ticks: u32, catalog: &mut Catalog) -> Vec<Expectation> {
    let mut expectations = Vec::new();
    for item in list.items() {
        let fields = item.table();
        let unit = catalog.spawn(fields.get("unit"));
        let tick = tick(fields.get("tick"), own_ticks, ticks);
        let keys = fields.alternatives();
        if !keys.iter().any(|key| fields.has(key)) {
            fields.lacks(&format!("at least one of {}", alternatives(keys.iter().copied())));
        }
        let mut add = |field: Field, expected: Option<Expected>| {
            let (Some(unit), Some(expected)) = (unit, expected) else { return };
            let origin = field.report().origin(field.span());
            let line = origin.line(field.span().range().start).unwrap_or(1);
            let file = origin.name.clone();
            expectations.push(Expectation { tick, unit, expected, file, line });
        };
        for field in keys.iter().filter_map(|key| fields.get(key).given()) {
            match field.key() {
                "attributes" => {
                    for (id, field) in catalog.vocabulary.attributes.keyed(field) {
                        add(field, field.number().map(|value| Expected::Attribute(id, value)));
                    }
                }
                "pools" => {
                    for (pool, field) in catalog.pools.keyed(field) {
                        add(field, field.number().map(|value| Expected::Pool(pool, value)));
                    }
                }
                "stacks" => {
                    for (buff, field) in catalog.buffs.keyed(field) {
                        add(field, field.whole().map(|stacks| Expected::Stacks(buff, stacks)));
                    }
                }
                _ => add(field, value(field, catalog)),
            }
        }
    }
    expectations
}

fn tick(field: Field, own_ticks: u32, ticks: u32) -> Tick {
    let tick = field.whole().unwrap_or(own_ticks.saturating_sub(1));
    if tick >= own_ticks.max(ticks) {
        field.error(format!(
            "tick {tick} is past the run's end: ticks count from 0, and `ticks` is {own_ticks}"
        ));
    }
    Tick(tick)
}

fn value(field: Field, catalog: &mut Catalog) -> Option<Expected> {
    let number = |expected: fn(f64) -> Expected| field.number().map(expected);
    match field.key() {
        "alive" => field.flag().map(Expected::Alive),
        "health" => number(Expected::Health),
        "position" => field.numbers().map(Expected::Position),
        "facing" => number(Expected::Facing),
        "action" => catalog.actions.find(field).map(Expected::Action),
        "frame" => field.whole().map(Expected::Frame),
        "kills" => field.whole().map(Expected::Kills),
        "state" => field.choice().map(Expected::Activity),
        "energy" => number(Expected::Energy),
        "experience" => number(Expected::Experience),
        "stamina" => number(Expected::Stamina),
        "shield" => number(Expected::Shield),
        key => unread(key),
    }
}
