//! From a document to a model, one file a section.

mod action;
mod attack;
mod attribute;
mod brain;
mod buff;
mod catalog;
pub mod effect;
mod expect;
mod formula;
mod gear;
mod host;
mod layout;
mod leaf;
mod modifier;
mod pool;
mod reaction;
pub mod ready_made;
mod rules;
mod scale;
mod script;
mod shape;
mod spawn;
mod traits;
mod trigger;
mod unit;
mod variant;
mod vocabulary;
mod world;

pub use spawn::listed_units;

use super::document::Document;
use super::lint::LintNotes;
use super::overrides::Overrides;
use super::reader::key::KeyTable;
use super::reader::{Field, ReadContext, TableReader};
use super::report::Report;
use crate::model::{Id, Limits, Model, Table};
use catalog::{Catalog, Definitions};
use scale::Scale;
use std::collections::HashSet;

/// The model is sound only where the report has no errors.
pub fn compile(
    document: &Document,
    keys: &'static [KeyTable],
    overrides: &Overrides,
    report: &Report,
) -> (Model, LintNotes) {
    let ready_made = ready_made::table(report);
    let context = ReadContext::new(keys, report);
    let root = Field::root(&document.root, &context);
    let top = root.table();
    let tick_rate = top.whole("tick_rate");
    context.tick_rate.set(tick_rate);
    let ticks = run_length(&top, overrides, report);
    let own_ticks = root.child("ticks", document.own_ticks.as_ref()).whole().unwrap_or_default();
    let own_scale = top.number("scale");
    let scale = Scale::new(overrides.scale_or_one() * own_scale, report);

    let ready_made = root.child("brains", Some(&ready_made));
    let mut definitions = Definitions::gather(&top, ready_made);
    let catalog = &mut Catalog::new(&top, &mut definitions);
    let map_text = document.map.as_ref();
    let mut world = world::read(top.get("world"), map_text, &definitions.terrains, scale, catalog);
    let rules = rules::read(top.get("rules"), document.format, catalog);
    let statuses = traits::statuses(&definitions.statuses, catalog);
    let actions = read_all(&definitions.actions, catalog, action::read);
    let attacks = read_all(&definitions.attacks, catalog, attack::read);
    let buffs = read_all(&definitions.buffs, catalog, buff::read);
    let triggers = read_all(&definitions.triggers, catalog, trigger::read);
    let pools = read_all(&definitions.pools, catalog, pool::read);
    let gear = gear::GearTables::read(&definitions, catalog);
    let brains = read_all(&definitions.brains, catalog, |brain, catalog| {
        brain::read(brain, ready_made, scale, catalog)
    });
    let units = read_all(&definitions.units, catalog, |unit, catalog| {
        unit::read(unit, &gear, &brains, catalog)
    });
    world::apply_rules(&mut world, &rules, &units, top.get("world").peek("map"));
    let has_map = top.get("world").peek("map").is_given();
    let layouts = layout::LayoutReader::new(scale, world.map.as_ref(), has_map);
    let (spawns, spawn_places) =
        spawn::read(top.get("spawn"), layouts, (&units, &actions, &gear), catalog);
    let script = script::read(top.get("script"), catalog);
    let (items, host_effects) = host::read(top.get("host"), &gear, catalog);
    let expectations = expect::read(top.get("expect"), own_ticks, ticks, catalog);
    attack::check_launches(&attacks, catalog, report);
    catalog.warn_of_unused(top.has("host"), report);
    catalog.factions.warn_of_twins(report);

    let error = |span, message, misspelling| report.unknown(span, message, misspelling);
    let warn = |span, message, misspelling| report.warn_unknown(span, message, misspelling);
    catalog.unit_tags.finish("no unit has it in its `tags`", error);
    let attribute_ranks = modifier::attribute_ranks(catalog, report);
    let model = Model {
        format: document.format,
        name: top.get("name").text().unwrap_or(&document.stem).to_owned(),
        description: top.get("description").text().unwrap_or_default().to_owned(),
        seed: overrides.seed.unwrap_or(top.whole("seed")),
        ticks,
        tick_rate,
        world,
        rules,
        limits: rules::limits(top.get("limits"), listed_units(&spawns)),
        units,
        actions,
        attacks,
        buffs,
        triggers,
        pools,
        items,
        host_effects,
        brains,
        effects: std::mem::take(&mut catalog.effects),
        formulas: std::mem::take(&mut catalog.formulas.table),
        variants: std::mem::take(&mut catalog.variants),
        attribute_ranks,
        attributes: catalog.vocabulary.attribute_table(),
        damage_types: catalog.vocabulary.damage_type_table(),
        statuses,
        factions: catalog.factions.to_table(),
        tags: catalog.tags.finish("no attack or buff has it in its `tags`", error),
        cancel_tags: catalog.cancel_tags.finish("no window or `open_cancel` opens it", warn),
        categories: catalog.categories.finish("no action has it as its `category`", error),
        layers: catalog.vocabulary.layers.to_table(),
        parts: catalog.parts.finish("no hurtbox has it as its `part`", error),
        keys: catalog.keys.finish("no command or `hold` has it", warn),
        spawns,
        script,
        expectations,
    };
    catalog.may_copy(tagged_offense(&model), top.get("units"));
    let notes = LintNotes {
        consequences: std::mem::take(&mut catalog.consequences),
        effects: std::mem::take(&mut catalog.effect_places),
        bounds: top.get("world").peek("bounds").span(),
        spawns: spawn_places,
        attributes: catalog.vocabulary.attributes.places(),
        attacks: catalog.attacks.places_of_used(),
        buffs: catalog.buffs.places_of_used(),
        triggers: catalog.triggers.places_of_used(),
    };
    (model, notes)
}

/// The values that a run works out at its start: each kind of unit's offense, for each set of tags
/// that modifiers tell apart.
fn tagged_offense(model: &Model) -> usize {
    let attacks = model.attacks.values().iter().map(|attack| attack.tags);
    let all = attacks.chain(model.buffs.values().iter().map(|buff| buff.tags));
    let limiting = model.limiting_tags();
    let sets: HashSet<_> = all.map(|tags| tags.within(limiting)).collect();
    (model.units.len() * model.damage_types.len()).saturating_mul(sets.len())
}

fn run_length(top: &TableReader, overrides: &Overrides, report: &Report) -> u32 {
    if let Some(ticks) = overrides.ticks.filter(|&ticks| ticks > Limits::LONGEST) {
        let message = format!("a run lasts at most {} ticks", Limits::LONGEST);
        report.error_in(format!("--ticks {ticks}"), message);
    }
    overrides.ticks.unwrap_or(top.whole("ticks"))
}

fn read_all<I: Id, T>(
    definitions: &[Field],
    catalog: &mut Catalog,
    read: impl Fn(Field, &mut Catalog) -> T,
) -> Table<I, T> {
    let read_one = |&field| {
        catalog.formulas.begin(field);
        read(field, catalog)
    };
    definitions.iter().map(read_one).collect()
}
