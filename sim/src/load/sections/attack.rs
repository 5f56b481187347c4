//! `[attacks.NAME]`.

use super::catalog::Catalog;
use super::effect::{self, EffectList};
use super::{reaction, shape};
use crate::load::reader::{Field, TableReader, unread};
use crate::load::report::{Report, quoted};
use crate::model::{
    AttackBox, AttackDef, AttackId, Delivery, Falloff, Homing, Set, Table, Targets, salt_of,
};
use crate::spatial::Form;

pub fn read(field: Field, catalog: &mut Catalog) -> AttackDef {
    let fields = field.table();
    let boxes: Vec<_> = fields.get("boxes").items().map(|item| attack_box(item, catalog)).collect();
    let attack = AttackDef {
        name: field.key().to_owned(),
        salt: salt_of(field.key()),
        tags: catalog.tags.declare_set(fields.get("tags")),
        on_hit: effect::list(fields.get("on_hit"), EffectList::OnHit, catalog),
        on_end: effect::list(fields.get("on_end"), EffectList::OnEnd, catalog),
        targets: targets(fields.get("targets")),
        delivery: delivery(&fields).unwrap_or(Delivery::Still),
        through_walls: fields.flag("through_walls"),
        stopped_by_walls: fields.flag("stopped_by_walls"),
        duration: fields.get("duration").whole().unwrap_or(u32::MAX),
        max_hits: fields.get("max_hits").whole().unwrap_or(u32::MAX),
        // A target is one candidate a tick, so 0 means what 1 does.
        hit_interval: fields.whole::<u32>("hit_interval").max(1),
        max_targets: fields.get("max_targets").whole(),
        falloff: falloff(fields.get("falloff"), boxes.first().and_then(Option::as_ref)),
        falloff_to_edge: fields.get("falloff_to").is("edge"),
        guardable: fields.flag("guardable"),
        counterable: fields.flag("counterable"),
        poise_damage: fields.number("poise_damage"),
        stun: fields.whole("stun"),
        hit_stop: fields.whole("hit_stop"),
        victim_hit_stop: fields.whole("victim_hit_stop"),
        guard_damage: fields.number("guard_damage"),
        priority: fields.whole("priority"),
        impact: fields.number("impact"),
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
    for &(attack, span) in &catalog.locks {
        if !matches!(attacks[attack].delivery, Delivery::Flight { .. }) {
            let name = quoted(&attacks[attack].name);
            report
                .error(span, format!("`lock` needs a shot, but the attack {name} has no `speed`"));
        }
    }
}

fn check_together(attack: &AttackDef, fields: &TableReader) {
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
    let fields = field.table();
    let mask = fields.get("mask").given();
    Some(AttackBox {
        mask: mask.map_or(Set::ALL, |list| catalog.vocabulary.layers.find_all(list)),
        shape: shape::read(&fields)?,
    })
}

fn targets(list: Field) -> Targets {
    let listed: Vec<_> = list.items().filter_map(Field::word).collect();
    Targets::named(&listed)
}

fn falloff(field: Field, first_box: Option<&AttackBox>) -> Falloff {
    let falloff = field.choice().unwrap_or(Falloff::None);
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

fn delivery(fields: &TableReader) -> Option<Delivery> {
    const WAYS: [&str; 9] =
        ["follow", "orbit", "speed", "range", "homing", "ray", "jumps", "jump_range", "jump_scale"];
    let ways = if fields.flag("follow") { &WAYS[..1] } else { &WAYS[1..] };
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
        "orbit" => {
            let orbit = first.table();
            Delivery::Orbit { radius: orbit.single("radius"), speed: orbit.single("speed") }
        }
        "speed" | "range" | "homing" => Delivery::Flight {
            speed: needed("speed").single().unwrap_or(1.0),
            range: needed("range").single().unwrap_or(1.0),
            homing: homing(fields),
        },
        "ray" => Delivery::Ray { length: first.single()? },
        "jumps" | "jump_range" | "jump_scale" => Delivery::Jumps {
            jumps: needed("jumps").whole().unwrap_or(1),
            range: needed("jump_range").single().unwrap_or(1.0),
            scale: fields.number("jump_scale"),
        },
        key => unread(key),
    })
}

fn homing(fields: &TableReader) -> Option<Homing> {
    let range = fields.single("homing_range");
    Some(Homing { turn_rate: fields.get("homing").single()?, range })
}
