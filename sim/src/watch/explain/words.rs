//! Figures, lists and effects in words.

use crate::model::{Amount, Basis, Destination, Effect, EffectKind, Id, Model, Place, Set, Table};

/// Short, and never 0 for a value that is not.
pub fn figure(value: impl Into<f64>) -> String {
    let value = value.into() + 0.0;
    if value != 0.0 && !(1e-3..1e12).contains(&value.abs()) {
        return format!("{value:.3e}");
    }
    format!("{value:.4}").trim_end_matches('0').trim_end_matches('.').to_owned()
}

pub fn percent(fraction: f64) -> String {
    format!("{}%", figure(fraction * 100.0))
}

pub fn point([x, y]: [f32; 2]) -> String {
    format!("[{}, {}]", figure(x), figure(y))
}

pub fn count(number: u32, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

pub fn list(items: impl IntoIterator<Item = impl ToString>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(", ")
}

/// A set may hold bits beyond its table, since "every one" is all bits.
pub fn names<I: Id>(set: Set<I>, table: &Table<I, String>) -> Vec<String> {
    table.iter().filter(|(id, _)| set.contains(*id)).map(|(_, name)| name.clone()).collect()
}

pub fn effect(model: &Model, effect: &Effect) -> String {
    let what = match &effect.kind {
        EffectKind::Damage { amount, damage_type, of } => {
            format!(
                "{} damage of {}",
                model.damage_types[*damage_type].name,
                sum(model, amount, *of)
            )
        }
        EffectKind::Heal { amount, of } => format!("heal {}", sum(model, amount, *of)),
        EffectKind::Buff(buff) => format!("buff `{}`", model.buffs[*buff].name),
        EffectKind::Dispel(buff) => format!("dispel `{}`", model.buffs[*buff].name),
        EffectKind::Knockback { distance, over } => {
            format!("knockback {} over {}", figure(*distance), count(*over, "tick"))
        }
        EffectKind::Knockup(ticks) => format!("knockup for {}", count(*ticks, "tick")),
        EffectKind::Launch(launch) => format!("launch `{}`", model.attacks[launch.attack].name),
        EffectKind::Summon(summon) => format!("summon `{}`", model.units[summon.unit].name),
        EffectKind::Action(action) => format!("force the action `{}`", model.actions[*action].name),
        EffectKind::OpenCancel { tag, duration } => {
            format!("open `{}` for {}", model.cancel_tags[*tag], count(*duration, "tick"))
        }
        EffectKind::Energy(amount) => format!("energy {}", figure(*amount)),
        EffectKind::Teleport(to) => format!("teleport {}", destination(*to)),
        EffectKind::Taunt(ticks) => format!("taunt for {}", count(*ticks, "tick")),
    };
    if effect.to_self { format!("{what}, to its source") } else { what }
}

fn destination(destination: Destination) -> String {
    match destination {
        Destination::At(Place::Source) => "to the source".to_owned(),
        Destination::At(Place::Target) => "to the target".to_owned(),
        Destination::At(Place::Aim) => "to the source's aim".to_owned(),
        Destination::At(Place::Here) => "to the instance".to_owned(),
        Destination::At(Place::Point(place)) => format!("to {}", point(place.into())),
        Destination::BehindTarget => "behind the target".to_owned(),
    }
}

fn sum(model: &Model, amount: &Amount, of: Basis) -> String {
    let mut text = match of {
        Basis::Absolute => figure(amount.base),
        Basis::MaxHealth => format!("{} of max_health", percent(amount.base)),
        Basis::Event => format!("{} of the event's damage", percent(amount.base)),
    };
    if amount.per_level != 0.0 {
        text += &format!(" + {} a level above the first", figure(amount.per_level));
    }
    for &(attribute, factor) in &amount.scale {
        text += &format!(" + {} × {}", figure(factor), model.attributes[attribute].name);
    }
    text
}
