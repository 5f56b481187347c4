//! Names to ids, for commands, and indexes to names, for columns.

use super::error::HostError;
use crate::load::Scenario;
use crate::model::{
    ActionId, AttributeId, BuffId, FactionId, HostEffectsId, Id, ItemId, KeyId, KindId, Model,
    PoolId, Table,
};

macro_rules! indexes {
    ($($name:ident $lookup:literal,)*) => {$(
        #[doc = concat!("Stands for a name, which [`Scenario::", $lookup, "`] gives. New tuning may change it.")]
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[repr(transparent)]
        pub struct $name(pub u16);
    )*};
}

indexes! {
    KindIndex "kind_name",
    FactionIndex "faction_name",
    ActionIndex "action_name",
}

impl Scenario {
    /// The name of a `[units.NAME]`. They count from 0, without gaps.
    pub fn kind_name(&self, kind: KindIndex) -> Option<&str> {
        self.model().units.values().get(usize::from(kind.0)).map(|def| def.name.as_str())
    }

    /// The name of a faction. They count from 0, without gaps.
    pub fn faction_name(&self, faction: FactionIndex) -> Option<&str> {
        self.model().factions.values().get(usize::from(faction.0)).map(String::as_str)
    }

    /// The name of an action. They count from 0, without gaps.
    pub fn action_name(&self, action: ActionIndex) -> Option<&str> {
        self.model().actions.values().get(usize::from(action.0)).map(|def| def.name.as_str())
    }
}

#[derive(Clone, Copy)]
pub(super) struct Names<'a>(pub &'a Model);

type Found<I> = Result<I, HostError>;

impl Names<'_> {
    pub fn kind(self, name: &str) -> Found<KindId> {
        known("unit", name, in_sorted(&self.0.units, name, |def| &def.name))
    }

    pub fn action(self, name: &str) -> Found<ActionId> {
        known("action", name, in_sorted(&self.0.actions, name, |def| &def.name))
    }

    pub fn buff(self, name: &str) -> Found<BuffId> {
        known("buff", name, in_sorted(&self.0.buffs, name, |def| &def.name))
    }

    pub fn pool(self, name: &str) -> Found<PoolId> {
        known("pool", name, in_sorted(&self.0.pools, name, |def| &def.name))
    }

    pub fn effects(self, name: &str) -> Found<HostEffectsId> {
        known("list of effects", name, in_sorted(&self.0.host_effects, name, |def| &def.name))
    }

    pub fn item(self, name: &str) -> Found<ItemId> {
        known("item", name, in_sorted(&self.0.items, name, |def| &def.name))
    }

    pub fn item_to_equip(self, name: &str) -> Found<ItemId> {
        let listed = Some(self.item(name)?).filter(|&id| !self.0.items[id].gear.is_empty());
        known("item for a host", name, listed)
    }

    pub fn faction(self, name: &str) -> Found<FactionId> {
        known("faction", name, self.0.factions.iter().find(|it| it.1 == name).map(|it| it.0))
    }

    pub fn attribute(self, name: &str) -> Found<AttributeId> {
        known(
            "attribute",
            name,
            self.0.attributes.iter().find(|it| it.1.name == name).map(|it| it.0),
        )
    }

    pub fn key(self, name: &str) -> Found<KeyId> {
        known("key", name, self.0.keys.iter().find(|it| it.1 == name).map(|it| it.0))
    }
}

fn in_sorted<I: Id, T>(table: &Table<I, T>, name: &str, of: impl Fn(&T) -> &str) -> Option<I> {
    table.values().binary_search_by(|def| of(def).cmp(name)).ok().map(I::from_index)
}

fn known<I>(what: &'static str, name: &str, id: Option<I>) -> Found<I> {
    id.ok_or_else(|| HostError::UnknownName { what, name: name.to_owned() })
}
