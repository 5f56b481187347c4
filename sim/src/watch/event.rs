//! Events: the facts of a tick, for logs and for a presentation layer.

use crate::base::ids::{Tick, UnitId};
use crate::model::Model;
use crate::rules::outcome::Outcome;
use crate::spatial::degrees;
use crate::tick::shared::log::{ContactRecord, DamageRecord, Record};
use serde::Serialize;

/// One fact of a tick. It serializes to a line of `fracas run --events`.
///
/// ```
/// # use fracas_sim::{EventKind, Options, Scenario, Simulation};
/// let scenario = Scenario::from_toml(
///     r#"
///     format = 1
///     units.dummy = {}
///     spawn = [{ name = "a", unit = "dummy", faction = "red" }]
///     script = [{ tick = 0, unit = "a", target = "a", do = [{ damage = 30 }] }]
///     "#,
/// )?;
/// let mut options = Options::default();
/// options.events = true;
/// let mut simulation = Simulation::new(&scenario, options)?;
/// simulation.step()?;
/// let blows = simulation.events().filter_map(|event| match event.kind {
///     EventKind::Damage { amount, .. } => Some(amount),
///     _ => None,
/// });
/// assert_eq!(blows.sum::<f64>(), 30.0);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Event<'a> {
    /// When it happened.
    pub tick: Tick,
    /// What happened.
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
    /// A unit entered the world.
    #[non_exhaustive]
    Spawn {
        /// The new unit.
        target: UnitId,
        /// The name of its `[units.NAME]`.
        unit: &'a str,
        /// Its side.
        faction: &'a str,
        /// Where it stands.
        position: [f32; 2],
        /// Who summoned it, if anyone.
        source: Option<UnitId>,
    },
    /// A unit started an action. An idle action that merely loops is no event.
    #[non_exhaustive]
    Action {
        /// The unit.
        source: UnitId,
        /// The action's name.
        action: &'a str,
        /// The frame that it starts at.
        frame: u32,
    },
    /// An instance met a unit.
    #[non_exhaustive]
    Contact {
        /// The attack's name.
        attack: &'a str,
        /// Whose attack it is.
        source: UnitId,
        /// The unit that it met.
        target: UnitId,
        /// [`Outcome::Invulnerable`] or one after it.
        outcome: Outcome,
        /// Which instance of the attack.
        instance: InstanceId,
        /// The `part` of the hurtbox that counts.
        part: Option<&'a str>,
        /// Whether it was a critical hit.
        crit: bool,
        /// Where they met.
        point: [f32; 2],
        /// A unit vector from the instance to the unit.
        direction: [f32; 2],
    },
    /// A blow. Of `amount`, what is neither `absorbed` nor `overkill` is health lost.
    #[non_exhaustive]
    Damage {
        /// Who dealt it.
        source: UnitId,
        /// Who took it.
        target: UnitId,
        /// After armor and resistance, before shields.
        amount: f64,
        /// Such as `physical` or `fire`.
        #[serde(rename = "type")]
        damage_type: &'a str,
        /// What shields took of it.
        absorbed: f64,
        /// What went beyond the last of the health.
        overkill: f64,
        /// `hit`, `pulse`, `host`, `script`, `window`, `trigger`, `end`, `apply` or `expire`.
        from: &'static str,
        /// The attack, buff, action or trigger behind it.
        name: Option<&'a str>,
    },
    /// A unit died.
    #[non_exhaustive]
    Death {
        /// Who got the kill. A summoned unit that dies by no blow is its own source.
        source: UnitId,
        /// Who died.
        target: UnitId,
        /// As for the killing blow; `lifetime` where there was none.
        from: &'static str,
        /// The attack, buff, action or trigger behind it.
        name: Option<&'a str>,
    },
    /// Health really gained.
    #[non_exhaustive]
    Heal {
        /// Who healed.
        source: UnitId,
        /// Who gained.
        target: UnitId,
        /// The gain, without what went beyond `max_health`.
        amount: f64,
        /// Whether it came from damage dealt.
        life_steal: bool,
        /// As for a blow, or else `life_steal`.
        from: &'static str,
        /// The attack, buff, action or trigger behind it.
        name: Option<&'a str>,
    },
    /// A unit was thrown back into its idle action.
    #[non_exhaustive]
    Stagger {
        /// Who struck it.
        source: UnitId,
        /// The unit.
        target: UnitId,
        /// The ticks for which it is stunned.
        stun: u32,
        /// Whether its guard ran out of stamina.
        guard_break: bool,
    },
    /// A contact asked an action of a unit, for the next tick.
    #[non_exhaustive]
    Reaction {
        /// The unit.
        target: UnitId,
        /// The action's name.
        action: &'a str,
    },
    /// A buff was applied or went.
    #[non_exhaustive]
    Buff {
        /// Whose buff it is.
        source: UnitId,
        /// Who has or had it.
        target: UnitId,
        /// The buff's name.
        buff: &'a str,
        /// What the unit now has of it.
        stacks: u32,
    },
    /// A trigger fired.
    #[non_exhaustive]
    Trigger {
        /// The trigger's name.
        trigger: &'a str,
        /// Its owner.
        source: UnitId,
        /// The other party of the event that it answers.
        target: UnitId,
        /// The depth of its effects in a chain of triggers.
        depth: u32,
    },
    /// A free instance was made.
    #[non_exhaustive]
    Launch {
        /// The attack's name.
        attack: &'a str,
        /// Whose attack it is.
        source: UnitId,
        /// As its contacts will name it.
        instance: InstanceId,
        /// Where it starts.
        position: [f32; 2],
        /// Degrees: 0 is +x, 90 is +y.
        facing: f32,
        /// The unit that it is locked on. Without one, the JSON has no such field.
        #[serde(skip_serializing_if = "Option::is_none")]
        lock: Option<UnitId>,
    },
    /// A unit was taunted.
    #[non_exhaustive]
    Taunt {
        /// Whom it will find.
        source: UnitId,
        /// The unit.
        target: UnitId,
        /// For how many ticks after this one.
        ticks: u32,
    },
    /// A unit was put somewhere else, in this tick's `move`.
    #[non_exhaustive]
    Teleport {
        /// Whose effect it was.
        source: UnitId,
        /// The unit.
        target: UnitId,
        /// Where it stood.
        from: [f32; 2],
        /// Where it stands.
        position: [f32; 2],
    },
    /// A unit went without an action that only a cost stood against.
    #[non_exhaustive]
    Refused {
        /// The unit.
        source: UnitId,
        /// The action's name.
        action: &'a str,
        /// The pool that held too little, or `health`.
        pool: &'a str,
    },
    /// A unit paid for an action.
    #[non_exhaustive]
    Cost {
        /// The unit.
        source: UnitId,
        /// The action's name.
        action: &'a str,
        /// The pool that paid, or `health`.
        pool: &'a str,
        /// What was taken from it.
        amount: f64,
    },
    /// An effect filled or drained a pool. Regeneration is no event.
    #[non_exhaustive]
    Gain {
        /// Whose effect it was.
        source: UnitId,
        /// The unit with the pool.
        target: UnitId,
        /// The pool's name.
        pool: &'a str,
        /// What it really gained; below 0 for a drain.
        amount: f64,
        /// As in [`EventKind::Damage`].
        from: &'static str,
        /// The attack, buff, action or trigger behind it.
        name: Option<&'a str>,
    },
    /// The host took a unit out of the world, as this tick began. That is no death.
    #[non_exhaustive]
    Despawn {
        /// The unit.
        target: UnitId,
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
            Record::Death { source, target, origin } => {
                let (from, name) = origin.map_or(("lifetime", None), |it| it.names(model));
                EventKind::Death { source, target, from, name }
            }
            Record::Heal { source, target, amount, origin } => {
                let (from, name) = origin.map_or(("life_steal", None), |it| it.names(model));
                EventKind::Heal { source, target, amount, life_steal: origin.is_none(), from, name }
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
            Record::Launch { attack, source, instance: (born, number), position, facing, lock } => {
                EventKind::Launch {
                    attack: &model.attacks[attack].name,
                    source,
                    instance: InstanceId { born, number },
                    position: position.into(),
                    facing: degrees(facing),
                    lock,
                }
            }
            Record::Refusal { unit, action, pool } => {
                let (action, pool) = (&model.actions[action].name, model.pool_name(pool));
                EventKind::Refused { source: unit, action, pool }
            }
            Record::Cost { unit, action, pool, amount } => {
                let (action, pool) = (&model.actions[action].name, model.pool_name(pool));
                EventKind::Cost { source: unit, action, pool, amount }
            }
            Record::Gain { source, target, pool, amount, origin } => {
                let ((from, name), pool) = (origin.names(model), &model.pools[pool].name);
                EventKind::Gain { source, target, pool, amount, from, name }
            }
            Record::Taunt { source, target, ticks } => EventKind::Taunt { source, target, ticks },
            Record::Despawn { unit } => EventKind::Despawn { target: unit },
            Record::Teleport { source, target, from, to } => {
                EventKind::Teleport { source, target, from: from.into(), position: to.into() }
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
    let (from, name) = damage.origin.names(model);
    let damage_type = &model.damage_types[damage.damage_type].name;
    EventKind::Damage { source, target, amount, damage_type, absorbed, overkill, from, name }
}
