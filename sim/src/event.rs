//! Events: the facts of a tick, for logs and for a presentation layer.

use crate::ids::{Tick, UnitId};
use crate::rules::outcome::Outcome;
use crate::scenario::model::Model;
use crate::spatial::degrees;
use crate::stages::log::{ContactRecord, DamageRecord, Record};
use serde::Serialize;

/// One fact of a tick. It serializes to a line of `fracas run --events`.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Event<'a> {
    pub tick: Tick,
    #[serde(flatten)]
    pub kind: EventKind<'a>,
}

/// With its attack and its source, this names one attack instance.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[non_exhaustive]
pub struct InstanceId {
    /// The first tick on which it can hit.
    pub born: Tick,
    /// Counts those of one attack, source and tick.
    pub number: u32,
}

/// What happened. Within a tick, events come in the order of these variants; then by the id of the
/// unit they happened to, except that triggers come in firing order.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "event", rename_all = "snake_case")]
#[non_exhaustive]
pub enum EventKind<'a> {
    /// A unit entered the world; `source` summoned it.
    #[non_exhaustive]
    Spawn {
        target: UnitId,
        unit: &'a str,
        faction: &'a str,
        position: [f32; 2],
        source: Option<UnitId>,
    },
    /// A unit started an action. An idle action that merely loops is no event.
    #[non_exhaustive]
    Action { source: UnitId, action: &'a str, frame: u32 },
    /// An instance met a unit. `direction` is a unit vector from the instance to the unit.
    #[non_exhaustive]
    Contact {
        attack: &'a str,
        source: UnitId,
        target: UnitId,
        outcome: Outcome,
        instance: InstanceId,
        part: Option<&'a str>,
        crit: bool,
        point: [f32; 2],
        direction: [f32; 2],
    },
    /// A blow. Of `amount`, what is neither `absorbed` nor `overkill` is health lost. `from` is
    /// `hit`, `pulse`, `script`, `window`, `trigger` or `end`, and `name` the definition behind it.
    #[non_exhaustive]
    Damage {
        source: UnitId,
        target: UnitId,
        amount: f64,
        #[serde(rename = "type")]
        damage_type: &'a str,
        absorbed: f64,
        overkill: f64,
        from: &'static str,
        name: Option<&'a str>,
    },
    /// `source` got the kill. A summoned unit whose time is up is its own source.
    #[non_exhaustive]
    Death { source: UnitId, target: UnitId },
    /// Health really gained.
    #[non_exhaustive]
    Heal { source: UnitId, target: UnitId, amount: f64, life_steal: bool },
    /// A unit was thrown back into its idle action.
    #[non_exhaustive]
    Stagger { source: UnitId, target: UnitId, stun: u32, guard_break: bool },
    /// A contact asked an action of a unit, for the next tick.
    #[non_exhaustive]
    Reaction { target: UnitId, action: &'a str },
    /// A buff was applied or went; `stacks` is what the unit now has of it.
    #[non_exhaustive]
    Buff { source: UnitId, target: UnitId, buff: &'a str, stacks: u32 },
    /// A trigger of `source` fired; its effects have `depth`.
    #[non_exhaustive]
    Trigger { trigger: &'a str, source: UnitId, target: UnitId, depth: u32 },
    /// A free instance was made.
    #[non_exhaustive]
    Launch {
        attack: &'a str,
        source: UnitId,
        instance: InstanceId,
        position: [f32; 2],
        facing: f32,
    },
}

impl<'a> Event<'a> {
    pub(crate) fn new(model: &'a Model, tick: Tick, record: &Record) -> Self {
        let kind = match *record {
            Record::Spawn { unit, kind, faction, position, by } => EventKind::Spawn {
                target: unit,
                unit: &model.units[kind].name,
                faction: &model.factions[faction],
                position: position.into(),
                source: by,
            },
            Record::Action { unit, action, frame } => {
                EventKind::Action { source: unit, action: &model.actions[action].name, frame }
            }
            Record::Contact(contact) => contact_event(model, contact),
            Record::Damage(damage) => damage_event(model, damage),
            Record::Death { source, target } => EventKind::Death { source, target },
            Record::Heal { source, target, amount, stolen } => {
                EventKind::Heal { source, target, amount, life_steal: stolen }
            }
            Record::Stagger { source, target, stun, guard_break } => {
                EventKind::Stagger { source, target, stun, guard_break }
            }
            Record::Reaction { unit, action } => {
                EventKind::Reaction { target: unit, action: &model.actions[action].name }
            }
            Record::Buff { source, target, buff, stacks } => {
                EventKind::Buff { source, target, buff: &model.buffs[buff].name, stacks }
            }
            Record::Trigger { trigger, source, target, depth } => EventKind::Trigger {
                trigger: &model.triggers[trigger].name,
                source,
                target,
                depth: depth.into(),
            },
            Record::Launch { attack, source, instance: (born, number), position, facing } => {
                EventKind::Launch {
                    attack: &model.attacks[attack].name,
                    source,
                    instance: InstanceId { born, number },
                    position: position.into(),
                    facing: degrees(facing),
                }
            }
        };
        Self { tick, kind }
    }
}

fn contact_event(model: &Model, contact: ContactRecord) -> EventKind<'_> {
    let ContactRecord { source, target, outcome, crit, instance: (born, number), .. } = contact;
    EventKind::Contact {
        attack: &model.attacks[contact.attack].name,
        source,
        target,
        outcome,
        instance: InstanceId { born, number },
        part: contact.part.map(|part| model.parts[part].as_str()),
        crit,
        point: contact.point.into(),
        direction: contact.direction.into(),
    }
}

fn damage_event(model: &Model, damage: DamageRecord) -> EventKind<'_> {
    let DamageRecord { source, target, amount, absorbed, overkill, .. } = damage;
    let (from, name) = damage.origin.names(model, damage.attack);
    let damage_type = &model.damage_types[damage.damage_type].name;
    EventKind::Damage { source, target, amount, damage_type, absorbed, overkill, from, name }
}
