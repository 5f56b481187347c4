//! Figures, lists and effects in words.

use crate::formula::Operand;
use crate::model::{
    Amount, Basis, Destination, Effect, EffectKind, FormulaId, Id, Model, Pick, PickBy, Place, Set,
    Table,
};
use crate::rules::formulas::Reading;
use crate::rules::plan::Rules;
use crate::tick::shared::log::Why;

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

/// Such as "`2 * power` is 20, with power = 10".
pub fn reading(rules @ (model, _): Rules, reading: &Reading) -> String {
    let (text, value) = (&model.formulas[reading.formula].text, figure(reading.value(rules, None)));
    format!("`{text}` is {value}{}", inputs(model, reading))
}

pub fn unmet((model, _): Rules, when: &Reading) -> String {
    format!("`when` failed: `{}`{}", model.formulas[when.formula].text, inputs(model, when))
}

fn inputs(model: &Model, reading: &Reading) -> String {
    let (def, mut shown) = (&model.formulas[reading.formula], Vec::new());
    let mut names = def.names.iter();
    for (operand, &value) in def.program.operands().zip(&reading.operands) {
        let text = match operand {
            Operand::Input(_) => format!("{} = {}", list(names.next()), figure(value)),
            Operand::Roll(_) => format!("a roll at {} of its range", percent(value)),
        };
        if !shown.contains(&text) {
            shown.push(text);
        }
    }
    if shown.is_empty() { String::new() } else { format!(", with {}", list(shown)) }
}

pub fn why_dropped(rules: Rules, effect: &Effect, why: &Why) -> String {
    match why {
        Why::Unlucky(None) => format!("its chance of {} failed", percent(effect.chance)),
        Why::Unlucky(Some(chance)) => format!("its chance failed: {}", reading(rules, chance)),
        Why::Unmet(when) => list(when.iter().map(|when| unmet(rules, when))),
        Why::NobodyPicked => "`pick` found nobody".to_owned(),
    }
}

pub fn effect(model: &Model, effect: &Effect) -> String {
    let text = |formula: FormulaId| format!("`{}`", model.formulas[formula].text);
    let number = |fixed: f64| effect.formula.map_or_else(|| figure(fixed), text);
    let sum = |model, amount, of| sum(model, amount, effect.formula.map(text), of);
    let times = effect.formula.map_or(String::new(), |count| format!(", {} times", text(count)));
    let what = match &effect.kind {
        EffectKind::Damage { amount, damage_type, of } => {
            format!(
                "{} damage of {}",
                model.damage_types[*damage_type].name,
                sum(model, amount, *of)
            )
        }
        EffectKind::Heal { amount, of } => format!("heal {}", sum(model, amount, *of)),
        EffectKind::Buff(buff, magnitude) if model.buffs[*buff].keeps_magnitude => {
            format!("buff `{}` of magnitude {}", model.buffs[*buff].name, number(*magnitude))
        }
        EffectKind::Buff(buff, _) => format!("buff `{}`", model.buffs[*buff].name),
        EffectKind::DispelTag(tag, u32::MAX) => format!("dispel the tag `{}`", model.tags[*tag]),
        EffectKind::DispelTag(tag, most) => {
            format!("dispel {} with the tag `{}`", number((*most).into()), model.tags[*tag])
        }
        EffectKind::Gain(pool, amount) => {
            format!("gain {} of `{}`", number(*amount), model.pools[*pool].name)
        }
        EffectKind::Dispel(buff) => format!("dispel `{}`", model.buffs[*buff].name),
        EffectKind::Knockback { distance, over } => {
            format!("knockback {} over {}", number((*distance).into()), count(*over, "tick"))
        }
        EffectKind::Knockup(ticks) => format!("knockup for {}", count(*ticks, "tick")),
        EffectKind::Launch(launch) => {
            format!("launch `{}`{times}", model.attacks[launch.attack].name)
        }
        EffectKind::Summon(summon) => format!("summon `{}`{times}", model.units[summon.unit].name),
        EffectKind::Action(action) => format!("force the action `{}`", model.actions[*action].name),
        EffectKind::OpenCancel { tag, duration } => {
            format!("open `{}` for {}", model.cancel_tags[*tag], count(*duration, "tick"))
        }
        EffectKind::Energy(amount) => format!("energy {}", figure(*amount)),
        EffectKind::Teleport(to) => format!("teleport {}", destination(*to)),
        EffectKind::Taunt(ticks) => format!("taunt for {}", count(*ticks, "tick")),
    };
    let picked = effect.pick.as_ref().map_or("", |pick| match pick.by {
        PickBy::Best(Pick::Nearest) => ", for the nearest",
        PickBy::Best(Pick::Weakest) => ", for the weakest",
        PickBy::Best(Pick::Densest { .. }) => ", for the densest",
        PickBy::Random => ", for those picked at random",
        PickBy::Current => ", for the brain's target",
    });
    let when = effect.when.map_or(String::new(), |when| format!(", when {}", text(when)));
    let what = format!("{what}{picked}{when}");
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

fn sum(model: &Model, amount: &Amount, formula: Option<String>, of: Basis) -> String {
    let own = formula.unwrap_or_else(|| {
        if of == Basis::Absolute { figure(amount.base) } else { percent(amount.base) }
    });
    let mut text = match of {
        Basis::Absolute => own,
        Basis::MaxHealth => format!("{own} of max_health"),
        Basis::Event | Basis::Hit => format!("{own} of the event's damage"),
    };
    if amount.per_level != 0.0 {
        text += &format!(" + {} a level above the first", figure(amount.per_level));
    }
    for &(attribute, factor) in &amount.scale {
        text += &format!(" + {} × {}", figure(factor), model.attributes[attribute].name);
    }
    text
}
