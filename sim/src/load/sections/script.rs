//! `[[script]]`.

use super::catalog::Catalog;
use super::effect::{self, Cause};
use crate::base::ids::Tick;
use crate::load::reader::{Field, Fields, Keys};
use crate::model::{Order, ScriptEntry, SpawnId};

const ORDERS: &[&str] = &["action", "keys", "hold", "release", "walk", "face", "aim", "do"];
pub const KEYS: Keys =
    Keys { what: "a script entry", groups: &[&["tick", "unit", "target"], ORDERS] };

pub fn read(list: Field, catalog: &mut Catalog) -> Vec<ScriptEntry> {
    let mut script: Vec<_> = list.items().filter_map(|item| entry(item, catalog)).collect();
    // Stable, so the key is the tick and then the place in the file.
    script.sort_by_key(|entry| entry.tick);
    script
}

fn entry(field: Field, catalog: &mut Catalog) -> Option<ScriptEntry> {
    let fields = field.table(&KEYS);
    let tick = fields.require("tick").time(0);
    let unit = catalog.spawn(fields.require("unit"));
    let order = order(&fields, unit, catalog);
    Some(ScriptEntry { tick: Tick(tick?), unit: unit?, order: order? })
}

fn order(fields: &Fields, unit: Option<SpawnId>, catalog: &mut Catalog) -> Option<Order> {
    let field = fields.one_of(ORDERS)?;
    Some(match field.key() {
        "action" => Order::Action(catalog.actions.find(field)?),
        "keys" => Order::Keys(catalog.keys.mention_all(field)),
        "hold" => Order::Hold(catalog.keys.mention_all(field)),
        "release" => Order::Release(catalog.keys.mention_all(field)),
        "walk" => Order::Walk(field.unless_word("stop", 0.0, Field::degrees)),
        "face" => Order::Face(field.degrees()?),
        "aim" => Order::Aim(field.point("[x, y]")?),
        _ => Order::Do {
            effects: effect::list(field, Cause::Other, catalog),
            target: catalog.spawn(fields.get("target")).or(unit)?,
        },
    })
}
