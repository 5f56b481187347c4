//! `[pools.NAME]`, and an action's `cost`.

use super::catalog::Catalog;
use super::formula::Setting;
use crate::load::reader::Field;
use crate::load::report::quoted;
use crate::model::{Cost, PoolDef, Set};

pub fn read(field: Field, catalog: &mut Catalog) -> PoolDef {
    let (fields, name) = (field.table(), field.key());
    if is_health(field) || catalog.vocabulary.attributes.lookup(name).is_some() {
        let message = format!("no pool can be called {}: formulas know that name", quoted(name));
        field.report().error(field.key_span(), message);
    }
    let absorbs = fields.get("absorbs");
    PoolDef {
        name: name.to_owned(),
        max: catalog.quantity(fields.get("max"), Setting::OWNER).unwrap_or_default(),
        regen: catalog.quantity(fields.get("regen"), Setting::OWNER).unwrap_or_default(),
        start: fields.number("start"),
        delay: fields.whole("delay"),
        absorbs: match absorbs.is_list() {
            true => catalog.vocabulary.damage_types.find_all(absorbs),
            false if absorbs.flag() == Some(true) => Set::ALL,
            false => Set::EMPTY,
        },
    }
}

pub fn costs(table: Field, setting: Setting, catalog: &mut Catalog) -> Vec<Cost> {
    let (of_health, of_pools): (Vec<_>, Vec<_>) = table.entries().partition(|it| is_health(*it));
    if let [first, second, ..] = of_health[..] {
        table.report().defined_twice("`health`", first.key_span(), second.key_span());
    }
    let of_pools = catalog.pools.keyed_entries(of_pools.into_iter()).into_iter();
    let all = of_pools.map(|(pool, field)| (Some(pool), field));
    all.chain(of_health.into_iter().map(|field| (None, field)))
        .filter_map(|(pool, field)| Some(Cost { pool, amount: catalog.quantity(field, setting)? }))
        .collect()
}

fn is_health(entry: Field) -> bool {
    entry.key().eq_ignore_ascii_case("health")
}
