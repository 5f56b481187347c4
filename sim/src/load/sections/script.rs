//! `[[script]]`.

use super::catalog::Catalog;
use super::effect::{self, EffectList};
use crate::base::cold_sort;
use crate::base::ids::Tick;
use crate::load::reader::{Field, TableReader, unread};
use crate::model::{Order, ScriptEntry, SpawnId};

pub fn read(list: Field, catalog: &mut Catalog) -> Vec<ScriptEntry> {
    let mut script: Vec<_> = list.items().filter_map(|item| entry(item, catalog)).collect();
    // Stable, so the key is the tick and then the place in the file.
    cold_sort::by_key(&mut script, |entry| entry.tick);
    script
}

fn entry(field: Field, catalog: &mut Catalog) -> Option<ScriptEntry> {
    let fields = field.table();
    catalog.formulas.begin(field);
    let tick = fields.get("tick").whole();
    let unit = catalog.spawn(fields.get("unit"));
    let order = order(&fields, unit, catalog);
    Some(ScriptEntry { tick: Tick(tick?), unit: unit?, order: order? })
}

fn order(fields: &TableReader, unit: Option<SpawnId>, catalog: &mut Catalog) -> Option<Order> {
    let field = fields.alternative()?;
    Some(match field.key() {
        "action" => Order::Action(catalog.actions.find(field)?),
        "keys" => Order::Keys(catalog.keys.mention_all(field)),
        "hold" => Order::Hold(catalog.keys.mention_all(field)),
        "release" => Order::Release(catalog.keys.mention_all(field)),
        "walk" => Order::Walk(field.single()),
        "face" => Order::Face(field.single()?),
        "aim" => Order::Aim(field.point()?),
        "do" => Order::Do {
            effects: effect::list(field, EffectList::Other, catalog),
            target: catalog.spawn(fields.get("target")).or(unit)?,
        },
        key => unread(key),
    })
}
