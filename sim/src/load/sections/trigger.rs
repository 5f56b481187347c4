//! `[triggers.NAME]`.

use super::catalog::Catalog;
use super::effect::{self, EffectList};
use super::formula::Setting;
use crate::load::reader::{Field, TableReader};
use crate::model::{Input, TriggerDef, TriggerOn, salt_of};

pub fn read(field: Field, catalog: &mut Catalog) -> TriggerDef {
    let fields = field.table();
    let on = fields.get("on").choice();
    let knows_crit =
        matches!(on, Some(TriggerOn::Hit | TriggerOn::Crit | TriggerOn::HitTaken) | None);
    let list = EffectList::Trigger { knows_crit };
    let setting = Setting::parties().with(Input::Event).only_if(Input::Crit, knows_crit);
    TriggerDef {
        name: field.key().to_owned(),
        salt: salt_of(field.key()),
        on: on.unwrap_or(TriggerOn::Hit),
        effects: effect::list(fields.get("do"), list, catalog),
        when: catalog.formula(fields.get("when"), setting),
        chance: fields.number("chance"),
        cooldown: fields.whole("cooldown"),
        chain: fields.whole("chain"),
        tags: catalog.tags.mention_all(fields.get("tags")),
        below: below(&fields, on).unwrap_or(0.0),
        terrain: terrain(&fields, on, catalog),
    }
}

fn terrain(fields: &TableReader, on: Option<TriggerOn>, catalog: &mut Catalog) -> Option<u8> {
    if on? != TriggerOn::TerrainEnter {
        fields.refuse("terrain", "goes only with `on = \"terrain_enter\"`");
        return None;
    }
    catalog.terrain(fields.get("terrain"))
}

fn below(fields: &TableReader, on: Option<TriggerOn>) -> Option<f64> {
    match on {
        Some(TriggerOn::HealthBelow) if !fields.has("below") => fields.lacks("`below`"),
        Some(TriggerOn::HealthBelow) => return fields.get("below").number(),
        Some(_) => fields.refuse("below", "goes only with `on = \"health_below\"`"),
        None => fields.skip_rest(),
    }
    None
}
