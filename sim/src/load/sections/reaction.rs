//! The `reactions` of an attack or a hurtbox.

use super::catalog::Catalog;
use crate::load::reader::{Field, Keys};
use crate::model::{Asks, Reaction, ReactionOn};

pub const KEYS: Keys =
    Keys { what: "a reaction", groups: &[&["on", "who", "action", "category", "priority"]] };

const OUTCOMES: [(&str, ReactionOn); 5] = [
    ("hit", ReactionOn::Hit),
    ("guarded", ReactionOn::Guarded),
    ("countered", ReactionOn::Countered),
    ("evaded", ReactionOn::Evaded),
    ("clashed", ReactionOn::Clashed),
];

pub fn list(list: Field, catalog: &mut Catalog) -> Vec<Reaction> {
    list.items().filter_map(|item| read(item, catalog)).collect()
}

fn read(field: Field, catalog: &mut Catalog) -> Option<Reaction> {
    let fields = field.table(&KEYS);
    let on = fields.get("on").choice(&OUTCOMES).unwrap_or(ReactionOn::Hit);
    let by_attacker = fields.get("who").choice(&[("target", false), ("attacker", true)]);
    let priority = fields.get("priority").priority();
    let asked = fields.one_of(&["action", "category"])?;
    let asks = match asked.key() {
        "action" => Asks::Action(catalog.actions.find(asked)?),
        _ => Asks::Category(catalog.categories.mention(asked)?),
    };
    Some(Reaction { on, by_attacker: by_attacker.unwrap_or(false), asks, priority })
}
