//! `[[spawn]]`.

use super::action;
use super::catalog::Catalog;
use super::scale::Scale;
use crate::ids::Tick;
use crate::nav::Map;
use crate::scenario::model::{
    ActionDef, ActionId, FactionId, Id, KindId, Limits, SpawnDef, SpawnId, Table, UnitDef,
};
use crate::scenario::reader::{Field, Fields, Keys};
use crate::scenario::report::Span;
use glam::Vec2;

pub const KEYS: Keys = Keys {
    what: "a spawn",
    groups: &[&["unit", "faction", "name", "at", "facing", "tick", "count", "area", "frame"]],
};

pub fn listed_units(spawns: &Table<SpawnId, SpawnDef>) -> u64 {
    spawns.values().iter().map(|spawn| u64::from(spawn.count)).sum()
}

/// The entries, and where each is written.
pub fn read(
    list: Field,
    scale: Scale,
    map: Option<&Map>,
    units: &Table<KindId, UnitDef>,
    actions: &Table<ActionId, ActionDef>,
    catalog: &mut Catalog,
) -> (Table<SpawnId, SpawnDef>, Table<SpawnId, Span>) {
    let (mut spawns, mut places) = (Table::default(), Table::default());
    let mut listed = 0;
    for item in list.items() {
        if spawns.len() == SpawnId::CAPACITY {
            item.error(format!("one spawn too many: the limit is {}", SpawnId::CAPACITY));
            break;
        }
        let fields = item.table(&KEYS);
        let unit = catalog.units.find(fields.require("unit"));
        let idle_frames = unit.map_or(u32::MAX, |unit| actions[units[unit].idle].frames);
        let (at, area) = place(&fields, scale);
        if fields.has("name") && area.is_none() && map.is_some_and(|map| !map.is_open_at(at)) {
            fields.get("at").error(format!("this unit stands at {at}, in a wall or off the map"));
        }
        spawns.push(SpawnDef {
            unit: unit.unwrap_or(KindId(0)),
            faction: (catalog.factions.intern(fields.require("faction")))
                .unwrap_or(FactionId::NEUTRAL),
            name: name(fields.get("name"), SpawnId::from_index(spawns.len()), catalog),
            at,
            facing: fields.get("facing").unless_word("random", 0.0, Field::degrees),
            tick: Tick(fields.get("tick").time(0).unwrap_or(0)),
            count: count(&fields, scale, &mut listed),
            area,
            frame: (fields.get("frame"))
                .unless_word("random", 0, |frame| action::frame(frame, idle_frames)),
        });
        places.push(item.span());
    }
    (spawns, places)
}

fn name(field: Field, spawn: SpawnId, catalog: &mut Catalog) -> Option<String> {
    let name = field.name()?;
    catalog.spawn_names.define(name, field.span(), field.report())?;
    catalog.named_spawns.push(spawn);
    Some(name.to_owned())
}

/// Adds the entry's units to those `listed` so far.
fn count(fields: &Fields, scale: Scale, listed: &mut u64) -> u32 {
    const MOST: u64 = Limits::MOST_UNITS;
    let field = fields.get("count");
    let written = field.whole(0..=MOST as u32).unwrap_or(1);
    let count = if fields.has("name") { 1 } else { scale.count(written) };
    if fields.has("name") && written != 1 {
        field.error(format!("a spawn with a `name` is a single unit, but `count` is {written}"));
    }
    let total = listed.saturating_add(count);
    if *listed <= MOST && total > MOST {
        let note = scale.note();
        field.error(format!("the spawns come to {total} units{note}, past the limit of {MOST}"));
    }
    *listed = total;
    count.min(MOST) as u32
}

fn place(fields: &Fields, scale: Scale) -> (Vec2, Option<Vec2>) {
    let (at_field, area_field) = (fields.get("at"), fields.get("area"));
    let at = at_field.point("[x, y]").and_then(|at| scale.lengths(at, at_field));
    let at = at.unwrap_or(Vec2::ZERO);
    let area = area_field.pair("[width, height]", Field::length);
    let area = area.and_then(|area| scale.lengths(area.into(), area_field));
    if area.is_some_and(|area| (at.abs() + area / 2.0).max_element() > Limits::FARTHEST) {
        let (limit, note) = (Limits::FARTHEST, scale.note());
        area_field.error(format!("`area` reaches past the farthest coordinate, {limit}{note}"));
    }
    (at, area)
}
