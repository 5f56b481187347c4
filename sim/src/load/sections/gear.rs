//! `[items.NAME]`, `[affixes.NAME]` and a unit's `equipment`.

use super::catalog::{Catalog, Definitions};
use super::traits;
use crate::load::reader::{Field, NameId};
use crate::load::report::quoted;
use crate::model::{Gear, Id, ItemDef, ItemId, Table, Traits};
use std::collections::BTreeMap;

/// What a piece of gear weighs apart from its lists, counted in copied values.
const PIECE: usize = 16;

pub struct GearTables<'a> {
    items: Table<NameId, Item<'a>>,
    affixes: Table<NameId, Traits>,
}

struct Item<'a> {
    slot: Option<&'a str>,
    traits: Traits,
    affixes: Vec<NameId>,
    /// The values that a unit copies to equip it.
    size: usize,
}

impl<'a> GearTables<'a> {
    pub fn read(definitions: &Definitions<'a>, catalog: &mut Catalog) -> Self {
        let affix = |field: &Field| {
            catalog.formulas.begin(*field);
            traits::read(&field.table(), catalog)
        };
        let affixes = definitions.affixes.iter().map(affix).collect();
        let items = definitions.items.iter().map(|&field| item(field, &affixes, catalog)).collect();
        Self { items, affixes }
    }

    /// Affixes that are on no item.
    pub fn affixes(&self, list: Field, catalog: &mut Catalog) -> Vec<Gear> {
        let ids = catalog.affixes.find_distinct(list);
        if !catalog.may_copy(ids.iter().map(|&id| size(&self.affixes[id])).sum(), list) {
            return Vec::new();
        }
        let gear = |id| Gear {
            label: format!("affix {}", catalog.affixes.name(id)),
            traits: self.affixes[id].clone(),
            item: None,
        };
        ids.into_iter().map(gear).collect()
    }

    /// Each listed item, followed by its affixes.
    pub fn equip(&self, list: Field, catalog: &mut Catalog) -> Vec<Gear> {
        let mut gear = Vec::new();
        let mut slots = BTreeMap::new();
        for field in list.items() {
            let Some(id) = catalog.items.find(field) else { continue };
            let item = &self.items[id];
            if !catalog.may_copy(item.size, field) {
                continue;
            }
            let name = catalog.items.name(id);
            if let Some(slot) = item.slot
                && let Some(other) = slots.insert(slot, id)
            {
                let [name, other, slot] = [name, catalog.items.name(other), slot].map(quoted);
                field.error(format!("{other} and {name} both take the slot {slot}"));
            }
            gear.extend(self.pieces(id, catalog));
        }
        gear
    }

    /// Every item. Only the `listed` have their gear, since all gear has a say in the plan.
    pub fn definitions(&self, listed: Field, catalog: &mut Catalog) -> Table<ItemId, ItemDef> {
        let define = |(id, item): (NameId, &Item)| ItemDef {
            name: catalog.items.name(id).to_owned(),
            slot: item.slot.map(str::to_owned),
            gear: Vec::new(),
        };
        let mut all: Table<ItemId, _> = self.items.iter().map(define).collect();
        for id in catalog.items.find_distinct(listed) {
            if catalog.may_copy(self.items[id].size, listed) {
                all[ItemId::from_index(id.index())].gear = self.pieces(id, catalog);
            }
        }
        all
    }

    fn pieces(&self, id: NameId, catalog: &Catalog) -> Vec<Gear> {
        let (name, item) = (catalog.items.name(id), Some(ItemId::from_index(id.index())));
        let own =
            Gear { label: format!("item {name}"), traits: self.items[id].traits.clone(), item };
        let affixes = self.items[id].affixes.iter().map(|&affix| Gear {
            label: format!("affix {} on {name}", catalog.affixes.name(affix)),
            traits: self.affixes[affix].clone(),
            item,
        });
        [own].into_iter().chain(affixes).collect()
    }
}

fn item<'a>(field: Field<'a>, known: &Table<NameId, Traits>, catalog: &mut Catalog) -> Item<'a> {
    let fields = field.table();
    catalog.formulas.begin(field);
    let traits = traits::read(&fields, catalog);
    let affixes: Vec<_> = catalog.affixes.find_all(fields.get("affixes"));
    let size = size(&traits) + affixes.iter().map(|&affix| size(&known[affix])).sum::<usize>();
    Item { slot: fields.get("slot").name(), traits, affixes, size }
}

fn size(traits: &Traits) -> usize {
    let Traits { modifiers, grants: _, triggers, swaps, immune } = traits;
    PIECE + modifiers.len() + triggers.len() + swaps.len() + immune.len()
}
