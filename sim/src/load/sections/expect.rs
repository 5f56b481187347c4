//! `[[expect]]`.

use super::catalog::Catalog;
use crate::base::ids::Tick;
use crate::load::reader::{ANY, Field, Keys};
use crate::load::report::alternatives;
use crate::model::{Activity, Expectation, Expected, Word};

const VALUES: &[&str] = &[
    "alive",
    "health",
    "position",
    "facing",
    "action",
    "frame",
    "kills",
    "state",
    "energy",
    "experience",
    "stamina",
    "shield",
];
const TABLES: &[&str] = &["attributes", "stacks"];
pub const KEYS: Keys =
    Keys { what: "an expectation", groups: &[&["unit", "tick"], VALUES, TABLES] };

/// `own_ticks` is the run's length in the file, and `ticks` that after overrides.
pub fn read(list: Field, own_ticks: u32, ticks: u32, catalog: &mut Catalog) -> Vec<Expectation> {
    let mut expectations = Vec::new();
    for item in list.items() {
        let fields = item.table(&KEYS);
        let unit = catalog.spawn(fields.require("unit"));
        let tick = tick(fields.get("tick"), own_ticks, ticks);
        let keys = || VALUES.iter().chain(TABLES).copied();
        if !keys().any(|key| fields.has(key)) {
            fields.lacks(&format!("at least one of {}", alternatives(keys())));
        }
        let mut add = |field: Field, expected: Option<Expected>| {
            let (Some(unit), Some(expected)) = (unit, expected) else { return };
            let origin = field.report().origin(field.span());
            let line = origin.line(field.span().range().start).unwrap_or(1);
            let file = origin.name.clone();
            expectations.push(Expectation { tick, unit, expected, file, line });
        };
        for field in VALUES.iter().filter_map(|key| fields.get(key).given()) {
            add(field, value(field, catalog));
        }
        for (attribute, field) in catalog.vocabulary.attributes.keyed(fields.get("attributes")) {
            add(field, field.fraction(ANY).map(|value| Expected::Attribute(attribute, value)));
        }
        for (buff, field) in catalog.buffs.keyed(fields.get("stacks")) {
            add(field, field.whole(0..=u32::MAX).map(|stacks| Expected::Stacks(buff, stacks)));
        }
    }
    expectations
}

fn tick(field: Field, own_ticks: u32, ticks: u32) -> Tick {
    let tick = field.time(0).unwrap_or(own_ticks.saturating_sub(1));
    if tick >= own_ticks.max(ticks) {
        field.error(format!(
            "tick {tick} is past the run's end: ticks count from 0, and `ticks` is {own_ticks}"
        ));
    }
    Tick(tick)
}

fn value(field: Field, catalog: &mut Catalog) -> Option<Expected> {
    let number = |expected: fn(f64) -> Expected| field.number(ANY).map(expected);
    match field.key() {
        "alive" => field.flag().map(Expected::Alive),
        "health" => number(Expected::Health),
        "position" => field.pair("[x, y]", |each| each.number(ANY)).map(Expected::Position),
        "facing" => number(Expected::Facing),
        "action" => catalog.actions.find(field).map(Expected::Action),
        "frame" => field.time(0).map(Expected::Frame),
        "kills" => field.whole(0..=u32::MAX).map(Expected::Kills),
        "state" => field
            .choice(&Activity::ALL.iter().map(|&state| (state.name(), state)).collect::<Vec<_>>())
            .map(Expected::Activity),
        "energy" => number(Expected::Energy),
        "experience" => number(Expected::Experience),
        "stamina" => number(Expected::Stamina),
        _ => number(Expected::Shield),
    }
}
