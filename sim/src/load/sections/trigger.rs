//! `[triggers.NAME]`.

use super::catalog::Catalog;
use super::effect::{self, Cause};
use crate::load::reader::{Field, Fields, Keys, SHARE};
use crate::model::{TriggerDef, TriggerOn, salt_of};

pub const KEYS: Keys = Keys {
    what: "a trigger",
    groups: &[&["on", "do", "chance", "cooldown", "chain", "tags", "below", "terrain"]],
};

const EVENTS: [(&str, TriggerOn); 11] = [
    ("hit", TriggerOn::Hit),
    ("crit", TriggerOn::Crit),
    ("kill", TriggerOn::Kill),
    ("stun", TriggerOn::Stun),
    ("hit_taken", TriggerOn::HitTaken),
    ("damaged", TriggerOn::Damaged),
    ("countered", TriggerOn::Countered),
    ("death", TriggerOn::Death),
    ("health_below", TriggerOn::HealthBelow),
    ("terrain_enter", TriggerOn::TerrainEnter),
    ("energy_full", TriggerOn::EnergyFull),
];

pub fn read(field: Field, catalog: &mut Catalog) -> TriggerDef {
    let fields = field.table(&KEYS);
    let on = fields.require("on").choice(&EVENTS);
    TriggerDef {
        name: field.key().to_owned(),
        salt: salt_of(field.key()),
        on: on.unwrap_or(TriggerOn::Hit),
        effects: effect::list(fields.require("do"), Cause::Trigger, catalog),
        chance: fields.get("chance").chance(),
        cooldown: fields.get("cooldown").time(0).unwrap_or(0),
        chain: fields.get("chain").whole(0..=60_000).unwrap_or(0),
        tags: catalog.tags.mention_all(fields.get("tags")),
        below: below(&fields, on).unwrap_or(0.0),
        terrain: terrain(&fields, on, catalog),
    }
}

fn terrain(fields: &Fields, on: Option<TriggerOn>, catalog: &mut Catalog) -> Option<u8> {
    if on? != TriggerOn::TerrainEnter {
        fields.refuse("terrain", "goes only with `on = \"terrain_enter\"`");
        return None;
    }
    catalog.terrain(fields.get("terrain"))
}

fn below(fields: &Fields, on: Option<TriggerOn>) -> Option<f64> {
    match on {
        Some(TriggerOn::HealthBelow) => return fields.require("below").fraction(SHARE),
        Some(_) => fields.refuse("below", "goes only with `on = \"health_below\"`"),
        None => fields.skip_rest(),
    }
    None
}
