//! Lists of effects.

use super::catalog::Catalog;
use crate::load::reader::{ANY, COORDINATE, Field, Fields, Keys, NON_NEGATIVE};
use crate::model::{
    Amount, Basis, DamageTypeId, Effect, EffectId, EffectKind, Effects, Id, Launch, Place,
    Placement, Summon, Toward,
};

const KINDS: &[&str] = &[
    "damage",
    "heal",
    "buff",
    "dispel",
    "knockback",
    "knockup",
    "launch",
    "summon",
    "action",
    "open_cancel",
    "energy",
];

pub const KEYS: Keys = Keys {
    what: "an effect",
    groups: &[
        KINDS,
        &["to", "chance", "type", "of", "per_level", "scale", "over", "duration"],
        &["at", "count", "scatter", "spread", "angle", "toward", "lifetime"],
    ],
};

/// Whose effects they are, where that decides what they may say.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Cause {
    Hit,
    End,
    Trigger,
    Other,
}

pub fn list(list: Field, cause: Cause, catalog: &mut Catalog) -> Effects {
    let start = catalog.effects.len() as u32;
    for item in list.items() {
        if catalog.effects.len() == EffectId::CAPACITY {
            item.error(format!("one effect too many: the limit is {}", EffectId::CAPACITY));
            break;
        }
        if let Some(effect) = read(item, cause, catalog) {
            catalog.effects.push(effect);
        }
    }
    Effects { start, end: catalog.effects.len() as u32 }
}

fn read(field: Field, cause: Cause, catalog: &mut Catalog) -> Option<Effect> {
    let fields = field.table(&KEYS);
    let chance = fields.get("chance").chance();
    let main = fields.one_of(KINDS)?;
    let to_self = main.key() != "energy"
        && fields.get("to").choice(&[("target", false), ("self", true)]).unwrap_or(false);
    Some(Effect { kind: kind(main, &fields, cause, catalog)?, to_self, chance })
}

/// Each arm asks for its other keys before it gives up on the main one.
fn kind(main: Field, fields: &Fields, cause: Cause, catalog: &mut Catalog) -> Option<EffectKind> {
    Some(match main.key() {
        "damage" => {
            let damage_type = catalog.vocabulary.damage_types.find(fields.get("type"));
            let damage_type = damage_type.unwrap_or(DamageTypeId::PHYSICAL);
            let (amount, of) = amount(main, fields, cause, catalog);
            EffectKind::Damage { amount, damage_type, of }
        }
        "heal" => {
            let (amount, of) = amount(main, fields, cause, catalog);
            EffectKind::Heal { amount, of }
        }
        "buff" => EffectKind::Buff(catalog.buffs.find(main)?),
        "dispel" => EffectKind::Dispel(catalog.buffs.find(main)?),
        "knockback" => EffectKind::Knockback {
            over: fields.get("over").time(1).unwrap_or(1),
            distance: main.single(COORDINATE)?,
        },
        "knockup" => EffectKind::Knockup(main.time(1)?),
        "launch" => EffectKind::Launch(launch(main, fields, cause, catalog)?),
        "summon" => EffectKind::Summon(Summon {
            placement: placement(fields, cause),
            lifetime: fields.get("lifetime").time(1),
            unit: catalog.units.find(main)?,
        }),
        "action" => EffectKind::Action(catalog.actions.find(main)?),
        "open_cancel" => EffectKind::OpenCancel {
            duration: fields.require("duration").time(0).unwrap_or(0),
            tag: catalog.cancel_tags.declare(main)?,
        },
        _ => EffectKind::Energy(main.number(NON_NEGATIVE)?),
    })
}

fn amount(main: Field, fields: &Fields, cause: Cause, catalog: &mut Catalog) -> (Amount, Basis) {
    let of = fields.get("of");
    if of.is_given() {
        let basis = of.choice(&[("max_health", Basis::MaxHealth), ("event", Basis::Event)]);
        if basis == Some(Basis::Event) && cause != Cause::Trigger {
            of.error("`of = \"event\"` works only in a trigger's `do`");
        }
        fields.refuse("per_level", "does not go with `of`");
        fields.refuse("scale", "does not go with `of`");
        let base = main.fraction(NON_NEGATIVE).unwrap_or(0.0);
        return (Amount { base, ..Amount::default() }, basis.unwrap_or(Basis::MaxHealth));
    }
    let factors = catalog.vocabulary.attributes.keyed(fields.get("scale")).into_iter();
    let scale: Vec<_> = factors.filter_map(|(id, by)| Some((id, by.fraction(ANY)?))).collect();
    let amount = Amount {
        base: main.number(if scale.is_empty() { NON_NEGATIVE } else { ANY }).unwrap_or(0.0),
        per_level: fields.get("per_level").number(ANY).unwrap_or(0.0),
        scale,
    };
    (amount, Basis::Absolute)
}

fn launch(main: Field, fields: &Fields, cause: Cause, catalog: &mut Catalog) -> Option<Launch> {
    const TOWARD: [(&str, Toward); 3] =
        [("facing", Toward::Facing), ("aim", Toward::Aim), ("target", Toward::Target)];
    let launch = Launch {
        placement: placement(fields, cause),
        spread: fields.get("spread").single(0.0..=360.0).unwrap_or(0.0),
        angle: fields.get("angle").degrees().unwrap_or(0.0),
        toward: fields.get("toward").choice(&TOWARD).unwrap_or(Toward::Facing),
        attack: catalog.attacks.find(main)?,
    };
    catalog.launches.push((launch.attack, main.span()));
    Some(launch)
}

fn placement(fields: &Fields, cause: Cause) -> Placement {
    let default = if cause == Cause::End { Place::Here } else { Place::Source };
    Placement {
        at: place(fields.get("at"), cause).unwrap_or(default),
        count: fields.get("count").whole(1..=10_000).unwrap_or(1),
        scatter: fields.get("scatter").length().unwrap_or(0.0),
    }
}

fn place(field: Field, cause: Cause) -> Option<Place> {
    if field.is_list() {
        return field.point("[x, y]").map(Place::Point);
    }
    let place = field.choice(&[
        ("self", Place::Source),
        ("target", Place::Target),
        ("aim", Place::Aim),
        ("here", Place::Here),
    ])?;
    if place == Place::Here && !matches!(cause, Cause::Hit | Cause::End) {
        field.error("`at = \"here\"` works only in an attack's `on_hit` and `on_end`");
    }
    Some(place)
}
