//! What a host has changed about one unit: its items, and which base values are its own.

use crate::model::{AttributeId, Gear, ItemId, KindId, Model};
use smallvec::SmallVec;

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Outfit {
    /// Their values follow those of the unit's variant. It only grows, so that a sheet which an
    /// instance has kept still finds each value in its place.
    pub attributes: SmallVec<[AttributeId; 4]>,
    /// Items beside those of its kind, in order.
    pub worn: SmallVec<[ItemId; 4]>,
    /// Those of its kind that it has taken off, in order.
    pub removed: SmallVec<[ItemId; 4]>,
}

impl Outfit {
    /// It takes the place of whatever is in the item's slot.
    pub fn equip(&mut self, model: &Model, kind: KindId, item: ItemId) {
        if let Some(slot) = &model.items[item].slot {
            let all = items_of(model, kind).chain(self.worn.clone());
            for rival in all.filter(|&other| model.items[other].slot.as_ref() == Some(slot)) {
                self.unequip(model, kind, rival);
            }
        }
        match items_of(model, kind).any(|own| own == item) {
            true => self.removed.retain(|other| *other != item),
            false => insert(&mut self.worn, item),
        }
    }

    pub fn unequip(&mut self, model: &Model, kind: KindId, item: ItemId) {
        match items_of(model, kind).any(|own| own == item) {
            true => insert(&mut self.removed, item),
            false => self.worn.retain(|other| *other != item),
        }
    }
}

/// The traits and items of a kind, as an outfit leaves them.
pub fn gear<'a>(
    model: &'a Model,
    kind: KindId,
    outfit: Option<&'a Outfit>,
) -> impl Iterator<Item = &'a Gear> {
    let (worn, removed) = outfit.map_or((&[][..], &[][..]), |it| (&it.worn, &it.removed));
    let stays = |gear: &&Gear| gear.item.is_none_or(|item| !removed.contains(&item));
    let worn = worn.iter().flat_map(|&item| &model.items[item].gear);
    model.units[kind].gear.iter().filter(stays).chain(worn)
}

fn items_of(model: &Model, kind: KindId) -> impl Iterator<Item = ItemId> {
    model.units[kind].gear.iter().filter_map(|gear| gear.item)
}

fn insert(items: &mut SmallVec<[ItemId; 4]>, item: ItemId) {
    if let Err(at) = items.binary_search(&item) {
        items.insert(at, item);
    }
}
