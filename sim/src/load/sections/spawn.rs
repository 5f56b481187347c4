//! `[[spawn]]`.

use super::action;
use super::catalog::Catalog;
use super::layout::{LayoutReader, SpawnCount};
use super::scale::Scale;
use crate::base::ids::Tick;
use crate::load::reader::{Field, TableReader, unread};
use crate::load::report::Span;
use crate::model::{
    ActionDef, ActionId, FactionId, Id, KindId, Limits, SpawnDef, SpawnFacing, SpawnId, Table,
    UnitDef, Waves,
};

pub fn listed_units(spawns: &Table<SpawnId, SpawnDef>) -> u64 {
    spawns.values().iter().map(|spawn| u64::from(spawn.count)).sum()
}

/// The entries, and where each is written.
pub fn read(
    list: Field,
    mut layouts: LayoutReader,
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
        let fields = item.table();
        let unit = catalog.units.find(fields.get("unit"));
        let idle_frames = unit.map_or(u32::MAX, |unit| actions[units[unit].idle].frames);
        let count = count(&fields, layouts.scale, &mut listed);
        let (at, layout, clusters) = layouts.read(&fields, count, catalog);
        let keep = fields.flag("keep");
        spawns.push(SpawnDef {
            unit: unit.unwrap_or(KindId(0)),
            faction: (catalog.factions.intern(fields.get("faction"))).unwrap_or(FactionId::NEUTRAL),
            name: name(fields.get("name"), SpawnId::from_index(spawns.len()), catalog),
            at,
            facing: facing(fields.get("facing")),
            tick: Tick(fields.whole("tick")),
            count: count.scaled,
            layout,
            clusters,
            waves: waves(&fields, keep),
            keep,
            frame: action::frame(fields.get("frame"), idle_frames),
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
fn count(fields: &TableReader, scale: Scale, listed: &mut u64) -> SpawnCount {
    const MOST: u64 = Limits::MOST_UNITS;
    let field = fields.get("count");
    let written = field.whole().unwrap_or_default();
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
    SpawnCount { written, scaled: count.min(MOST) as u32 }
}

fn facing(field: Field) -> SpawnFacing {
    match field.word() {
        None => SpawnFacing::Degrees(field.single().unwrap_or_default()),
        Some("random") => SpawnFacing::Random,
        Some("inward") => SpawnFacing::Inward,
        Some("outward") => SpawnFacing::Outward,
        Some(word) => unread(word),
    }
}

fn waves(fields: &TableReader, keep: bool) -> Option<Waves> {
    if fields.has("name") {
        fields.refuse("every", "does not go with `name`, which is for a single unit");
        if keep {
            fields.refuse("keep", "does not go with `name`, which is for a single unit");
        }
    }
    let count = fields.get("waves").whole();
    Some(Waves { every: fields.get("every").whole().or(keep.then_some(1))?, count })
}
