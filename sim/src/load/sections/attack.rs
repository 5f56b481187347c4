//! `[attacks.NAME]`.

use super::catalog::Catalog;
use super::effect::{self, Cause};
use super::{reaction, shape};
use crate::load::reader::{Field, Fields, Keys, NON_NEGATIVE};
use crate::load::report::{Report, quoted};
use crate::model::{
    AttackBox, AttackDef, AttackId, Delivery, Falloff, Homing, Limits, Set, Table, Targets, salt_of,
};
use crate::spatial::Form;

pub const KEYS: Keys = Keys {
    what: "an attack",
    groups: &[
        &["tags", "boxes", "on_hit", "on_end", "targets", "duration", "reactions"],
        &["follow", "speed", "range", "homing", "homing_range", "ray"],
        &["jumps", "jump_range", "jump_scale", "through_walls", "stopped_by_walls"],
        &["max_hits", "hit_interval", "max_targets", "falloff", "falloff_to"],
        &["guardable", "counterable", "poise_damage", "stun", "hit_stop", "victim_hit_stop"],
        &["guard_damage", "priority", "impact"],
    ],
};

pub const BOX_KEYS: Keys = Keys { what: "a box", groups: &[shape::KEYS, &["mask"]] };

pub fn read(field: Field, catalog: &mut Catalog) -> AttackDef {
    let fields = field.table(&KEYS);
    let boxes = fields.require("boxes").some_items(shape::MOST_BOXES);
    let boxes: Vec<_> = boxes.map(|item| attack_box(item, catalog)).collect();
    let count = |field: Field| field.whole(1..=Limits::LONGEST);
    let attack = AttackDef {
        name: field.key().to_owned(),
        salt: salt_of(field.key()),
        tags: catalog.tags.declare_set(fields.get("tags")),
        on_hit: effect::list(fields.get("on_hit"), Cause::Hit, catalog),
        on_end: effect::list(fields.get("on_end"), Cause::End, catalog),
        targets: targets(fields.get("targets")),
        delivery: delivery(&fields).unwrap_or(Delivery::Still),
        through_walls: fields.get("through_walls").flag().unwrap_or(false),
        stopped_by_walls: fields.get("stopped_by_walls").flag().unwrap_or(false),
        duration: (fields.get("duration").unless_word("forever", 1, |time| time.time(1)))
            .unwrap_or(u32::MAX),
        max_hits: fields.get("max_hits").unless_word("unlimited", 1, count).unwrap_or(u32::MAX),
        // A target is one candidate a tick, so 0 means what 1 does.
        hit_interval: fields.get("hit_interval").time(0).unwrap_or(1).max(1),
        max_targets: count(fields.get("max_targets")),
        falloff: falloff(fields.get("falloff"), boxes.first().and_then(Option::as_ref)),
        falloff_to_edge: (fields.get("falloff_to").choice(&[("center", false), ("edge", true)]))
            .unwrap_or(false),
        guardable: fields.get("guardable").flag().unwrap_or(true),
        counterable: fields.get("counterable").flag().unwrap_or(true),
        poise_damage: fields.get("poise_damage").number(NON_NEGATIVE).unwrap_or(0.0),
        stun: fields.get("stun").time(0).unwrap_or(0),
        hit_stop: fields.get("hit_stop").time(0).unwrap_or(0),
        victim_hit_stop: fields.get("victim_hit_stop").time(0).unwrap_or(0),
        guard_damage: fields.get("guard_damage").number(NON_NEGATIVE).unwrap_or(0.0),
        priority: fields.get("priority").priority(),
        impact: fields.get("impact").number(NON_NEGATIVE).unwrap_or(0.0),
        reactions: reaction::list(fields.get("reactions"), catalog),
        boxes: boxes.into_iter().flatten().collect(),
    };
    check_together(&attack, &fields);
    attack
}

/// An action's instance ignores `speed`, so only a launch needs a flying attack to be circles.
pub fn check_launches(attacks: &Table<AttackId, AttackDef>, catalog: &Catalog, report: &Report) {
    let cannot_fly = |attack: &AttackDef| {
        matches!(attack.delivery, Delivery::Flight { .. }) && !is_all_circles(attack)
    };
    let grounded: Table<AttackId, _> = attacks.values().iter().map(cannot_fly).collect();
    for &(attack, span) in catalog.launches.iter().filter(|(attack, _)| grounded[*attack]) {
        let name = quoted(&attacks[attack].name);
        report.error(span, format!("the attack {name} flies, so its boxes must be circles"));
    }
}

fn check_together(attack: &AttackDef, fields: &Fields) {
    if attack.stun > 0 && attack.poise_damage == 0.0 {
        fields.get("stun").warn("`stun` does nothing without `poise_damage`");
    }
    if attack.through_walls && attack.stopped_by_walls {
        fields.refuse("through_walls", "does not go with `stopped_by_walls`");
    } else if attack.through_walls && !fields.has("speed") && !fields.has("ray") {
        fields.refuse("through_walls", "needs `speed` or `ray`; walls stop no other attack");
    }
    match attack.delivery {
        Delivery::Ray { .. } if !is_all_circles(attack) => {
            fields.get("boxes").error("the boxes of a `ray` must be circles");
        }
        Delivery::Jumps { .. } => {
            fields.refuse("max_targets", "does not go with `jumps`");
            if attack.falloff != Falloff::None {
                fields.refuse("falloff", "does not go with `jumps`; see `jump_scale`");
            }
        }
        _ => {}
    }
}

fn is_all_circles(attack: &AttackDef) -> bool {
    attack.boxes.iter().all(|each| matches!(each.shape.form, Form::Circle { .. }))
}

fn attack_box(field: Field, catalog: &mut Catalog) -> Option<AttackBox> {
    let fields = field.table(&BOX_KEYS);
    let mask = fields.get("mask").given();
    Some(AttackBox {
        mask: mask.map_or(Set::ALL, |list| catalog.vocabulary.layers.find_all(list)),
        shape: shape::read(&fields)?,
    })
}

fn targets(list: Field) -> Targets {
    let relations = [("enemy", 0), ("ally", 1), ("neutral", 2), ("self", 3)];
    let mut listed = [!list.is_given(), false, false, false];
    for relation in list.items().filter_map(|item| item.choice(&relations)) {
        listed[relation] = true;
    }
    let [enemy, ally, neutral, own] = listed;
    Targets { enemy, ally, neutral, own }
}

fn falloff(field: Field, first_box: Option<&AttackBox>) -> Falloff {
    let choices =
        [("none", Falloff::None), ("linear", Falloff::Linear), ("quadratic", Falloff::Quadratic)];
    let falloff = field.choice(&choices).unwrap_or(Falloff::None);
    let fault = match first_box.map(|first| first.shape.form.radius()) {
        Some(None) => "that box cannot be a rect",
        Some(Some(0.0)) => "that must be above 0",
        _ => return falloff,
    };
    if falloff != Falloff::None {
        field.error(format!("`falloff` is measured by the first box's radius, so {fault}"));
    }
    falloff
}

fn delivery(fields: &Fields) -> Option<Delivery> {
    const WAYS: [&str; 8] =
        ["follow", "speed", "range", "homing", "ray", "jumps", "jump_range", "jump_scale"];
    let ways = if fields.get("follow").flag() == Some(true) { &WAYS[..1] } else { &WAYS[1..] };
    if !fields.has("homing") {
        fields.refuse("homing_range", "needs `homing`");
    }
    let first = fields.at_most_one_of(ways)?;
    let needed = |key| {
        let field = fields.get(key);
        if !field.is_given() {
            first.error(format!("`{}` needs `{key}`", first.key()));
        }
        field
    };
    Some(match first.key() {
        "follow" => Delivery::Follow,
        "speed" | "range" | "homing" => Delivery::Flight {
            speed: needed("speed").positive_length().unwrap_or(1.0),
            range: needed("range").positive_length().unwrap_or(1.0),
            homing: homing(fields),
        },
        "ray" => Delivery::Ray { length: first.positive_length()? },
        _ => Delivery::Jumps {
            jumps: needed("jumps").whole(1..=Limits::LONGEST).unwrap_or(1),
            range: needed("jump_range").positive_length().unwrap_or(1.0),
            scale: fields.get("jump_scale").fraction(NON_NEGATIVE).unwrap_or(1.0),
        },
    })
}

fn homing(fields: &Fields) -> Option<Homing> {
    let range = fields.get("homing_range").positive_length().unwrap_or(10.0);
    Some(Homing { turn_rate: fields.get("homing").length()?, range })
}
