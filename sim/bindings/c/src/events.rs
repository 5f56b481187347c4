//! Events, as one flat struct.

use crate::pointers::Array;
use crate::simulation::{FracasSimulation, Texts, change};
use crate::status::{Failure, FracasStatus};
use crate::values::{FRACAS_NOBODY, FracasVec2};
use fracas_sim::{Event, EventKind, EventSet, UnitId};
use std::ffi::c_char;

/// What happened, and which fields of a `FracasEvent` tell of it. Each is a bit, so `|` joins them.
#[repr(C)]
pub enum FracasEventKind {
    /// `target` entered the world at `position`. `name` is its kind, `detail` its faction, and
    /// `source` its summoner.
    Spawn = 1 << 0,
    /// `source` started the action `name`, at the frame `amount`.
    Action = 1 << 1,
    /// The attack `name` of `source` met `target` at `position`, from `direction`. `detail` is the
    /// outcome, and `flag` a critical hit.
    Contact = 1 << 2,
    /// `target` took `amount` of the type `detail` from `source`, by the attack, buff or list
    /// `name`.
    Damage = 1 << 3,
    /// `source` killed `target`, by `name`.
    Death = 1 << 4,
    /// `target` gained `amount` from `source`, by `name`. `flag` is life steal.
    Heal = 1 << 5,
    /// `source` staggered `target`, and stunned it for `amount` ticks. `flag` is a broken guard.
    Stagger = 1 << 6,
    /// `target` was asked for the action `name`.
    Reaction = 1 << 7,
    /// `target` now has `amount` stacks of the buff `name`, by `source`.
    Buff = 1 << 8,
    /// The trigger `name` of `source` fired at `target`, at the depth `amount`.
    Trigger = 1 << 9,
    /// `source` launched the attack `name` at `position`, facing `amount` degrees, and locked on
    /// `target`.
    Launch = 1 << 10,
    /// `source` taunted `target` for `amount` ticks.
    Taunt = 1 << 11,
    /// `source` put `target` at `position`, a step of `direction` from where it stood.
    Teleport = 1 << 12,
    /// `source` lacked the pool `detail` for the action `name`.
    Refused = 1 << 13,
    /// `source` paid `amount` of the pool `detail` for the action `name`.
    Cost = 1 << 14,
    /// `target` gained `amount` of the pool `detail` from `source`, by `name`.
    Gain = 1 << 15,
    /// The host took `target` out of the world.
    Despawn = 1 << 16,
}

/// In the order of the bits.
const KINDS: [EventSet; 17] = [
    EventSet::SPAWN,
    EventSet::ACTION,
    EventSet::CONTACT,
    EventSet::DAMAGE,
    EventSet::DEATH,
    EventSet::HEAL,
    EventSet::STAGGER,
    EventSet::REACTION,
    EventSet::BUFF,
    EventSet::TRIGGER,
    EventSet::LAUNCH,
    EventSet::TAUNT,
    EventSet::TELEPORT,
    EventSet::REFUSED,
    EventSet::COST,
    EventSet::GAIN,
    EventSet::DESPAWN,
];

/// One fact of a tick. A field that does not apply is 0, empty or `FRACAS_NOBODY`.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct FracasEvent {
    pub name: *const c_char,
    pub detail: *const c_char,
    pub amount: f64,
    pub position: FracasVec2,
    pub direction: FracasVec2,
    /// A `FracasEventKind`.
    pub kind: u32,
    pub tick: u32,
    pub source: u32,
    pub target: u32,
    /// 0 or 1.
    pub flag: u32,
}

/// Keeps only these kinds of event: any `FracasEventKind`s joined by `|`. At first it keeps none.
#[unsafe(no_mangle)]
pub extern "C" fn fracas_keep_events(
    simulation: Option<&mut FracasSimulation>,
    kinds: u32,
) -> FracasStatus {
    change(simulation, |it| {
        if kinds >> KINDS.len() != 0 {
            return Err(Failure::new(
                FracasStatus::BadArgument,
                format!("{kinds:#x} has a bit of no kind"),
            ));
        }
        let wanted = (0..).zip(KINDS).filter(|(bit, _)| kinds >> bit & 1 == 1);
        it.inner.keep_events(wanted.fold(EventSet::NONE, |all, (_, kind)| all | kind));
        Ok(())
    })
}

/// Reads the last tick's events, in order.
#[unsafe(no_mangle)]
pub extern "C" fn fracas_read_events(
    simulation: Option<&mut FracasSimulation>,
    mut buffer: Array<FracasEvent>,
    capacity: usize,
    count: Option<&mut usize>,
) -> FracasStatus {
    change(simulation, |FracasSimulation { inner, texts, .. }| {
        let room = buffer.room(capacity, inner.owned_events().len(), count)?;
        room.iter_mut().zip(inner.events()).for_each(|(out, event)| *out = flatten(&event, texts));
        Ok(())
    })
}

#[derive(Default)]
struct Fields<'a> {
    name: Option<&'a str>,
    detail: &'a str,
    amount: f64,
    position: [f32; 2],
    direction: [f32; 2],
    flag: bool,
}

fn flatten(event: &Event, texts: &mut Texts) -> FracasEvent {
    let (kind, [source, target], fields) = parts(&event.kind);
    FracasEvent {
        name: texts.keep(fields.name.unwrap_or_default()),
        detail: texts.keep(fields.detail),
        amount: fields.amount,
        position: fields.position.into(),
        direction: fields.direction.into(),
        kind: kind as u32,
        tick: event.tick.0,
        source: source.map_or(FRACAS_NOBODY, |id| id.0),
        target: target.map_or(FRACAS_NOBODY, |id| id.0),
        flag: fields.flag.into(),
    }
}

fn parts<'a>(event: &EventKind<'a>) -> (FracasEventKind, [Option<UnitId>; 2], Fields<'a>) {
    use FracasEventKind as Kind;
    let (blank, both) = (Fields::default(), |source, target| [Some(source), Some(target)]);
    let named = |name| Fields { name: Some(name), ..Fields::default() };
    match *event {
        EventKind::Spawn { target, unit, faction, position, source, .. } => (
            Kind::Spawn,
            [source, Some(target)],
            Fields { detail: faction, position, ..named(unit) },
        ),
        EventKind::Action { source, action, frame, .. } => {
            (Kind::Action, [Some(source), None], Fields { amount: frame.into(), ..named(action) })
        }
        EventKind::Contact { attack, source, target, outcome, crit, point, direction, .. } => {
            let (detail, position) = (outcome.name(), point);
            (
                Kind::Contact,
                both(source, target),
                Fields { detail, position, direction, flag: crit, ..named(attack) },
            )
        }
        EventKind::Damage { source, target, amount, damage_type, name, .. } => (
            Kind::Damage,
            both(source, target),
            Fields { name, detail: damage_type, amount, ..blank },
        ),
        EventKind::Death { source, target, name, .. } => {
            (Kind::Death, both(source, target), Fields { name, ..blank })
        }
        EventKind::Heal { source, target, amount, life_steal, name, .. } => {
            (Kind::Heal, both(source, target), Fields { name, amount, flag: life_steal, ..blank })
        }
        EventKind::Stagger { source, target, stun, guard_break, .. } => (
            Kind::Stagger,
            both(source, target),
            Fields { amount: stun.into(), flag: guard_break, ..blank },
        ),
        EventKind::Reaction { target, action, .. } => {
            (Kind::Reaction, [None, Some(target)], named(action))
        }
        EventKind::Buff { source, target, buff, stacks, .. } => {
            (Kind::Buff, both(source, target), Fields { amount: stacks.into(), ..named(buff) })
        }
        EventKind::Trigger { trigger, source, target, depth, .. } => {
            (Kind::Trigger, both(source, target), Fields { amount: depth.into(), ..named(trigger) })
        }
        EventKind::Launch { attack, source, position, facing, lock, .. } => (
            Kind::Launch,
            [Some(source), lock],
            Fields { position, amount: facing.into(), ..named(attack) },
        ),
        EventKind::Taunt { source, target, ticks, .. } => {
            (Kind::Taunt, both(source, target), Fields { amount: ticks.into(), ..blank })
        }
        EventKind::Teleport { source, target, from, position, .. } => {
            let direction = [position[0] - from[0], position[1] - from[1]];
            (Kind::Teleport, both(source, target), Fields { position, direction, ..blank })
        }
        EventKind::Refused { source, action, pool, .. } => {
            (Kind::Refused, [Some(source), None], Fields { detail: pool, ..named(action) })
        }
        EventKind::Cost { source, action, pool, amount, .. } => {
            (Kind::Cost, [Some(source), None], Fields { detail: pool, amount, ..named(action) })
        }
        EventKind::Gain { source, target, pool, amount, name, .. } => {
            (Kind::Gain, both(source, target), Fields { name, detail: pool, amount, ..blank })
        }
        EventKind::Despawn { target, .. } => (Kind::Despawn, [None, Some(target)], blank),
        _ => unreachable!("only `KINDS` can be kept"),
    }
}
