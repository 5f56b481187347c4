//! What a spawn entry or a summon changes about its kind of unit: `attributes` and `random_affixes`.

use super::catalog::Catalog;
use super::formula::Setting;
use super::gear::GearTables;
use super::{attribute, modifier};
use crate::base::cold_sort;
use crate::load::reader::{Field, TableReader};
use crate::model::{AttributeId, Id, Quantity, Variant, VariantId};

pub fn of_spawn(fields: &TableReader, gear: &GearTables, catalog: &mut Catalog) -> VariantId {
    let mut setting = Setting::OWNER;
    setting.is_alive = false;
    let table = fields.get("attributes");
    let mut attributes = attributes(table, setting, catalog);
    // An attribute's own name is its kind's value.
    let formulas = attributes.iter().filter_map(|(id, value)| Some((*id, value.formula?)));
    let order =
        modifier::in_working_order(formulas, |own, read| own.0 != read, catalog, table.report());
    cold_sort::by_key(&mut attributes, |entry| order.iter().position(|&id| id == entry.0));

    let draw = fields.get("random_affixes").table();
    let (affixes, count) = (gear.affixes(draw.get("from"), catalog), draw.get("count"));
    let draws = if draw.has("from") { count.whole().unwrap_or(0) } else { 0 };
    if draws as usize > draw.get("from").items().len() {
        count.error(format!(
            "each unit is to draw {draws} different affixes, but `from` lists fewer"
        ));
    }
    add(Variant { attributes, affixes, draws }, table, catalog)
}

/// Its formulas read the summoner.
pub fn of_summon(table: Field, catalog: &mut Catalog) -> VariantId {
    let attributes = attributes(table, Setting::OWNER, catalog);
    add(Variant { attributes, ..Variant::default() }, table, catalog)
}

fn attributes(
    table: Field,
    setting: Setting,
    catalog: &mut Catalog,
) -> Vec<(AttributeId, Quantity)> {
    let entries = catalog.vocabulary.base_values(table).into_iter();
    let read = |(attribute, field): (_, Field)| {
        let value = match field.is_formula() {
            true => catalog.quantity(attribute::ranged(attribute, field), setting)?,
            false => {
                Quantity { fixed: attribute::base_value(attribute, field, catalog), formula: None }
            }
        };
        Some((attribute, value))
    };
    entries.filter_map(read).collect()
}

fn add(variant: Variant, field: Field, catalog: &mut Catalog) -> VariantId {
    if variant.attributes.is_empty() && variant.draws == 0 {
        return VariantId::PLAIN;
    }
    if catalog.variants.len() == VariantId::CAPACITY {
        field.error(format!(
            "at most {} spawns and summons can differ from their kind",
            VariantId::CAPACITY
        ));
        return VariantId::PLAIN;
    }
    catalog.variants.push(variant)
}
