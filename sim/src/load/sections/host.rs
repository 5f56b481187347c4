//! `[host]`.

use super::catalog::Catalog;
use super::effect::{self, EffectList};
use super::gear::GearTables;
use crate::load::reader::Field;
use crate::model::{HostEffects, HostEffectsId, Id, ItemDef, ItemId, Table, salt_of};

pub fn read(
    field: Field,
    gear: &GearTables,
    catalog: &mut Catalog,
) -> (Table<ItemId, ItemDef>, Table<HostEffectsId, HostEffects>) {
    let fields = field.table();
    for faction in fields.get("factions").items() {
        catalog.factions.intern(faction);
    }
    let mut lists = Table::default();
    for entry in fields.get("effects").entries() {
        if lists.len() == HostEffectsId::CAPACITY {
            entry.error(format!("one list too many: the limit is {}", HostEffectsId::CAPACITY));
            break;
        }
        catalog.formulas.begin(entry);
        let effects = effect::list(entry, EffectList::Trigger { knows_crit: false }, catalog);
        lists.push(HostEffects {
            name: entry.key().to_owned(),
            salt: salt_of(entry.key()),
            effects,
        });
    }
    (gear.definitions(fields.get("items"), catalog), lists)
}
