//! The `reactions` of an attack or a hurtbox.

use super::catalog::Catalog;
use crate::load::reader::{Field, unread};
use crate::model::{Asks, Reaction};

pub fn list(list: Field, catalog: &mut Catalog) -> Vec<Reaction> {
    list.items().filter_map(|item| read(item, catalog)).collect()
}

fn read(field: Field, catalog: &mut Catalog) -> Option<Reaction> {
    let fields = field.table();
    let on = fields.choice("on");
    let by_attacker = fields.get("who").is("attacker");
    let priority = fields.whole("priority");
    let asked = fields.one_of(&["action", "category"])?;
    let asks = match asked.key() {
        "action" => Asks::Action(catalog.actions.find(asked)?),
        "category" => Asks::Category(catalog.categories.mention(asked)?),
        key => unread(key),
    };
    Some(Reaction { on, by_attacker, asks, priority })
}
