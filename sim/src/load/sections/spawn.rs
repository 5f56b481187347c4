//! `[[spawn]]`.

use super::action;
use super::catalog::Catalog;
use super::gear::GearTables;
use super::layout::{LayoutReader, SpawnCount};
use super::scale::SpawnScale;
use super::variant;
use crate::base::ids::Tick;
use crate::load::reader::{Field, TableReader, unread};
use crate::load::report::{Span, quoted};
use crate::model::{
    ActionDef, ActionId, FactionId, Id, KindId, Limits, Scaling, SpawnDef, SpawnFacing, SpawnId,
    Table, UnitDef, Waves,
};

pub fn listed_units(spawns: &Table<SpawnId, SpawnDef>) -> u64 {
    spawns.values().iter().map(|spawn| u64::from(spawn.count)).sum()
}

/// The entries, and where each is written.
pub fn read(
    list: Field,
    mut layouts: LayoutReader,
    (units, actions, gear): (&Table<KindId, UnitDef>, &Table<ActionId, ActionDef>, &GearTables),
    catalog: &mut Catalog,
) -> (Table<SpawnId, SpawnDef>, Table<SpawnId, Span>) {
    let (mut spawns, mut places) = (Table::default(), Table::default());
    let (mut listed, mut anchors) = (0, Vec::new());
    for item in list.items() {
        if spawns.len() == SpawnId::CAPACITY {
            item.error(format!("one spawn too many: the limit is {}", SpawnId::CAPACITY));
            break;
        }
        let fields = item.table();
        catalog.formulas.begin(item);
        let unit = catalog.units.find(fields.get("unit"));
        let idle_frames = unit.map_or(u32::MAX, |unit| actions[units[unit].idle].frames);
        let around = fields.get("around").given();
        anchors.extend(around.map(|field| (SpawnId::from_index(spawns.len()), field)));
        let usual = if around.is_some() { Scaling::Count } else { Scaling::Density };
        let scale = layouts.scale.of_spawn(fields.get("scaling").choice().unwrap_or(usual));
        let count = count(&fields, scale, &mut listed);
        let (at, layout, clusters) = layouts.read(&fields, count, catalog);
        let keep = fields.flag("keep");
        spawns.push(SpawnDef {
            unit: unit.unwrap_or(KindId(0)),
            variant: variant::of_spawn(&fields, gear, catalog),
            faction: (catalog.factions.intern(fields.get("faction"))).unwrap_or(FactionId::NEUTRAL),
            name: name(fields.get("name"), SpawnId::from_index(spawns.len()), catalog),
            at,
            around: None,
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
    // From the back, so that each knows whether a later one has an anchor of its own.
    for (id, field) in anchors.into_iter().rev() {
        spawns[id].around = anchor(field, id, &spawns, catalog);
    }
    (spawns, places)
}

/// The entry that `around` names.
fn anchor(
    field: Field,
    own: SpawnId,
    spawns: &Table<SpawnId, SpawnDef>,
    catalog: &mut Catalog,
) -> Option<SpawnId> {
    let id = catalog.spawn(field)?;
    let (name, ticks) = (quoted(field.name()?), [id, own].map(|it| spawns[it].tick));
    field.error(if id == own {
        "a unit cannot spawn around itself".to_owned()
    } else if ticks[0] > ticks[1] {
        format!("{name} spawns on tick {}, after this entry's tick {}", ticks[0], ticks[1])
    } else if id > own && spawns[id].around.is_some() {
        format!("{name} has an `around` itself, so it must be written before this entry")
    } else {
        return Some(id);
    });
    None
}

fn name(field: Field, spawn: SpawnId, catalog: &mut Catalog) -> Option<String> {
    let name = field.name()?;
    catalog.spawn_names.define(name, field.span(), field.report())?;
    catalog.named_spawns.push(spawn);
    Some(name.to_owned())
}

/// Adds the entry's units to those `listed` so far.
fn count(fields: &TableReader, scale: SpawnScale, listed: &mut u64) -> SpawnCount {
    const MOST: u64 = Limits::MOST_UNITS;
    let field = fields.get("count");
    let written = field.whole().unwrap_or_default();
    let count = if fields.has("name") { 1 } else { scale.units.count(written) };
    if fields.has("name") && written != 1 {
        field.error(format!("a spawn with a `name` is a single unit, but `count` is {written}"));
    }
    let total = listed.saturating_add(count);
    if *listed <= MOST && total > MOST {
        let note = scale.units.note();
        field.error(format!("the spawns come to {total} units{note}, past the limit of {MOST}"));
    }
    *listed = total;
    SpawnCount { written, scaled: count.min(MOST) as u32, scale }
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
