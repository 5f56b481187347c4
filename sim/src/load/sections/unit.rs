//! `[units.NAME]`.

use super::catalog::{Catalog, IDLE};
use super::gear::Armory;
use super::{brain, reaction, shape, traits};
use crate::load::reader::{ANY, COORDINATE, Field, Keys, NON_NEGATIVE, POSITIVE, Serial};
use crate::load::report::quoted;
use crate::model::{
    ActionId, AttributeId, BrainDef, BrainId, Gear, Hurtbox, Id, LayerId, Set, Table, UnitDef,
};
use crate::spatial::{Form, Shape};
use glam::Vec2;

pub const KEYS: Keys = Keys {
    what: "a unit",
    groups: &[
        &["radius", "attributes", "hurtboxes", "idle", "actions", "buffs", "brain", "equipment"],
        &["skill_levels", "rarity", "experience", "invulnerable_after_hit", "mass", "pushable"],
        traits::KEYS,
        traits::GRANT_KEYS,
    ],
};

pub const HURTBOX_KEYS: Keys = Keys {
    what: "a hurtbox",
    groups: &[shape::KEYS, &["part", "multiplier", "priority", "layers", "enabled", "reactions"]],
};

pub fn read(
    field: Field,
    armory: &Armory,
    brains: &Table<BrainId, BrainDef>,
    catalog: &mut Catalog,
) -> UnitDef {
    let fields = field.table(&KEYS);
    let name = field.key().to_owned();
    let radius = fields.get("radius").length().unwrap_or(0.5);
    let own = Gear { label: format!("unit {name}"), traits: traits::read(&fields, catalog) };
    let rarity = catalog.rarities.find(fields.get("rarity")).unwrap_or(Serial::from_index(0));
    let actions: Vec<_> = catalog.actions.find_all(fields.get("actions"));
    UnitDef {
        name,
        radius,
        mass: fields.get("mass").single(POSITIVE).unwrap_or(1.0),
        pushable: fields.get("pushable").flag().unwrap_or(true),
        attributes: attributes(fields.get("attributes"), catalog),
        hurtboxes: hurtboxes(fields.get("hurtboxes"), radius, catalog),
        idle: idle(fields.get("idle"), catalog).unwrap_or(ActionId(0)),
        buffs: catalog.buffs.find_all(fields.get("buffs")),
        gear: [own].into_iter().chain(armory.equip(fields.get("equipment"), catalog)).collect(),
        brain: brain::of_unit(fields.get("brain"), &actions, brains, catalog),
        actions,
        skill_levels: (catalog.attacks.keyed(fields.get("skill_levels")).into_iter())
            .filter_map(|(attack, level)| Some((attack, level.whole(1..=1_000_000)?)))
            .collect(),
        rarity_weight: catalog.rarity_weights[rarity],
        experience: fields.get("experience").number(NON_NEGATIVE).unwrap_or(0.0),
        invulnerable_after_hit: fields.get("invulnerable_after_hit").time(0).unwrap_or(0),
    }
}

fn idle(field: Field, catalog: &mut Catalog) -> Option<ActionId> {
    if field.is_given() {
        return catalog.actions.find(field);
    }
    catalog.actions.lookup(IDLE).inspect(|&idle| catalog.actions.mark_used(idle))
}

fn attributes(table: Field, catalog: &mut Catalog) -> Table<AttributeId, f64> {
    if !catalog.may_copy(catalog.vocabulary.defaults.len(), table) {
        return Table::default();
    }
    let mut values = catalog.vocabulary.defaults.clone();
    for (attribute, field) in catalog.vocabulary.base_values(table) {
        let value = match attribute {
            AttributeId::MAX_HEALTH | AttributeId::MAX_ENERGY => field.number(POSITIVE),
            AttributeId::MOVE_SPEED => field.number(COORDINATE),
            _ => field.fraction(ANY),
        };
        let value = value.unwrap_or(0.0);
        if catalog.vocabulary.is_share(attribute) && value > 1.0 && !field.is_text() {
            let (key, percent) = (quoted(field.key()), value * 100.0);
            field.warn(format!(
                "{key} is a fraction, so this is {percent}%; did you mean \"{value}%\"?"
            ));
        } else if attribute == AttributeId::MOVE_SPEED && value < 0.0 {
            field.warn("a `move_speed` below 0 counts as 0");
        }
        values[attribute] = value;
    }
    values
}

fn hurtboxes(list: Field, radius: f32, catalog: &mut Catalog) -> Vec<Hurtbox> {
    if list.is_given() {
        let items = list.some_items(shape::MOST_BOXES);
        return items.filter_map(|item| hurtbox(item, None, catalog)).collect();
    }
    let body = Shape { form: Form::Circle { radius }, offset: Vec2::ZERO };
    hurtbox(list, Some(body), catalog).into_iter().collect()
}

/// With a `body`, the field is absent and gives every default.
fn hurtbox(field: Field, body: Option<Shape>, catalog: &mut Catalog) -> Option<Hurtbox> {
    let fields = field.table(&HURTBOX_KEYS);
    let grounded = Set::ALL.without(Set::of(LayerId::AIR));
    Some(Hurtbox {
        part: catalog.parts.declare(fields.get("part")),
        multiplier: fields.get("multiplier").fraction(NON_NEGATIVE).unwrap_or(1.0),
        priority: fields.get("priority").priority(),
        layers: (fields.get("layers").given())
            .map_or(grounded, |list| catalog.vocabulary.layers.find_all(list)),
        enabled: fields.get("enabled").flag().unwrap_or(true),
        reactions: reaction::list(fields.get("reactions"), catalog),
        shape: body.or_else(|| shape::read(&fields))?,
    })
}
