//! `[[spawn]]`.

use super::action;
use super::catalog::Catalog;
use super::layout::{self, Headcount, Surveyor};
use super::scale::Scale;
use crate::base::ids::Tick;
use crate::load::reader::{Field, Fields, Keys};
use crate::load::report::Span;
use crate::model::{
    ActionDef, ActionId, FactionId, Id, KindId, Limits, SpawnDef, SpawnFacing, SpawnId, Table,
    UnitDef, Waves,
};

pub const KEYS: Keys = Keys {
    what: "a spawn",
    groups: &[
        &["unit", "faction", "name", "at", "facing", "tick", "count", "frame"],
        layout::SHAPES,
        &["columns", "clusters", "every", "waves", "keep"],
    ],
};

pub fn listed_units(spawns: &Table<SpawnId, SpawnDef>) -> u64 {
    spawns.values().iter().map(|spawn| u64::from(spawn.count)).sum()
}

/// The entries, and where each is written.
pub fn read(
    list: Field,
    mut surveyor: Surveyor,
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
        let count = count(&fields, surveyor.scale, &mut listed);
        let (at, layout, clusters) = surveyor.read(&fields, count, catalog);
        let keep = fields.get("keep").flag().unwrap_or(false);
        spawns.push(SpawnDef {
            unit: unit.unwrap_or(KindId(0)),
            faction: (catalog.factions.intern(fields.require("faction")))
                .unwrap_or(FactionId::NEUTRAL),
            name: name(fields.get("name"), SpawnId::from_index(spawns.len()), catalog),
            at,
            facing: facing(fields.get("facing")),
            tick: Tick(fields.get("tick").time(0).unwrap_or(0)),
            count: count.scaled,
            layout,
            clusters,
            waves: waves(&fields, keep),
            keep,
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
fn count(fields: &Fields, scale: Scale, listed: &mut u64) -> Headcount {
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
    Headcount { written, scaled: count.min(MOST) as u32 }
}

fn facing(field: Field) -> SpawnFacing {
    use SpawnFacing::{Degrees, Inward, Outward, Random};
    let words = [("random", Random), ("inward", Inward), ("outward", Outward)];
    let word = words.iter().find(|(word, _)| field.is_word(word)).map(|&(_, facing)| facing);
    let degrees = || match field.is_text() {
        true => field.expected("a number or \"random\", \"inward\" or \"outward\""),
        false => field.degrees().map(Degrees),
    };
    word.or_else(degrees).unwrap_or(Degrees(0.0))
}

fn waves(fields: &Fields, keep: bool) -> Option<Waves> {
    if fields.has("name") {
        fields.refuse("every", "does not go with `name`, which is for a single unit");
        if keep {
            fields.refuse("keep", "does not go with `name`, which is for a single unit");
        }
    }
    if !fields.has("every") {
        fields.refuse("waves", "needs `every`");
    }
    let count = fields.get("waves").whole(1..=Limits::LONGEST);
    Some(Waves { every: fields.get("every").time(1).or(keep.then_some(1))?, count })
}
