//! `[units.NAME]`.

use super::catalog::Catalog;
use super::gear::GearTables;
use super::{attribute, brain, reaction, shape, traits};
use crate::load::reader::{Field, NameId};
use crate::model::{
    ActionId, AttributeId, BrainDef, BrainId, Gear, Hurtbox, Id, LayerId, Set, Table, UnitDef,
};
use crate::spatial::{Form, Shape};
use glam::Vec2;

pub fn read(
    field: Field,
    gear: &GearTables,
    brains: &Table<BrainId, BrainDef>,
    catalog: &mut Catalog,
) -> UnitDef {
    let fields = field.table();
    let name = field.key().to_owned();
    let radius = fields.single("radius");
    let own =
        Gear { label: format!("unit {name}"), traits: traits::read(&fields, catalog), item: None };
    let rarity = catalog.rarities.find(fields.get("rarity")).unwrap_or(NameId::from_index(0));
    let actions: Vec<_> = catalog.actions.find_all(fields.get("actions"));
    UnitDef {
        name,
        radius,
        mass: fields.single("mass"),
        pushable: fields.flag("pushable"),
        attributes: attributes(fields.get("attributes"), catalog),
        hurtboxes: hurtboxes(fields.get("hurtboxes"), radius, catalog),
        idle: catalog.actions.find(fields.get("idle")).unwrap_or(ActionId(0)),
        buffs: catalog.buffs.find_all(fields.get("buffs")),
        gear: [own].into_iter().chain(gear.equip(fields.get("equipment"), catalog)).collect(),
        brain: brain::of_unit(fields.get("brain"), &actions, brains, catalog),
        actions,
        skill_levels: (catalog.attacks.keyed(fields.get("skill_levels")).into_iter())
            .filter_map(|(attack, level)| Some((attack, level.whole()?)))
            .collect(),
        rarity_weight: catalog.rarity_weights[rarity],
        experience: fields.number("experience"),
        invulnerable_after_hit: fields.whole("invulnerable_after_hit"),
        tags: catalog.unit_tags.declare_set(fields.get("tags")),
        pools: catalog.pools.find_distinct(fields.get("pools")),
    }
}

fn attributes(table: Field, catalog: &mut Catalog) -> Table<AttributeId, f64> {
    if !catalog.may_copy(catalog.vocabulary.defaults.len(), table) {
        return Table::default();
    }
    let mut values = catalog.vocabulary.defaults.clone();
    for (attribute, field) in catalog.vocabulary.base_values(table) {
        values[attribute] = attribute::base_value(attribute, field, catalog);
    }
    values
}

fn hurtboxes(list: Field, radius: f32, catalog: &mut Catalog) -> Vec<Hurtbox> {
    if list.is_given() {
        return list.items().filter_map(|item| hurtbox(item, None, catalog)).collect();
    }
    let body = Shape { form: Form::Circle { radius }, offset: Vec2::ZERO };
    hurtbox(list.child(list.key(), None), Some(body), catalog).into_iter().collect()
}

/// With a `body`, the field is absent and gives every default.
fn hurtbox(field: Field, body: Option<Shape>, catalog: &mut Catalog) -> Option<Hurtbox> {
    let fields = field.table();
    let grounded = Set::ALL.without(Set::of(LayerId::AIR));
    Some(Hurtbox {
        part: catalog.parts.declare(fields.get("part")),
        multiplier: fields.number("multiplier"),
        priority: fields.whole("priority"),
        layers: (fields.get("layers").given())
            .map_or(grounded, |list| catalog.vocabulary.layers.find_all(list)),
        enabled: fields.flag("enabled"),
        reactions: reaction::list(fields.get("reactions"), catalog),
        shape: body.or_else(|| shape::read(&fields))?,
    })
}
