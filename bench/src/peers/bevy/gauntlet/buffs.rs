//! What stays on a unit for a while. Each is in force from the tick after it is applied.

use super::health::{Cause, Damage, Defense, Element};
use super::hits::Origin;
use crate::peers::bevy::field::{Arena, MoveSpeed, Position, Tick};
use bevy_ecs::prelude::*;
use parry2d::math::Vec2;
use smallvec::SmallVec;

const BLEED: PulseKind =
    PulseKind { element: Element::Physical, damage: 3.0, period: 30, duration: 90, max_stacks: 1 };
const BURN: PulseKind =
    PulseKind { element: Element::Fire, damage: 2.0, period: 15, duration: 60, max_stacks: 3 };
const CHILL_TICKS: u32 = 45;
const CHILL_MAX_STACKS: u32 = 3;
const CHILL_SLOW: f32 = 0.15;
const INSPIRED_TICKS: u32 = 90;
const INSPIRED_DAMAGE: f64 = 1.2;
const STUN_TICKS: u32 = 4;
const KNOCKBACK_DISTANCE: f32 = 0.8;
const KNOCKBACK_TICKS: u32 = 4;

/// The first tick on which a buff is no longer in force.
#[derive(Clone, Copy, Default)]
struct Expiry(u32);

impl Expiry {
    fn after(ticks: u32, now: &Tick) -> Self {
        Self(now.0 + ticks + 1)
    }

    fn holds_on(self, tick: u32) -> bool {
        tick < self.0
    }
}

struct PulseKind {
    element: Element,
    damage: f64,
    period: u32,
    duration: u32,
    max_stacks: u32,
}

/// Damage over time.
#[derive(Default)]
struct Pulses {
    expiry: Expiry,
    next_tick: u32,
    stacks: u32,
    raw: f64,
}

impl Pulses {
    fn apply(&mut self, kind: &PulseKind, origin: &Origin, tick: &Tick) {
        if !self.expiry.holds_on(tick.0) {
            (self.stacks, self.next_tick) = (0, tick.0 + kind.period);
        }
        self.expiry = Expiry::after(kind.duration, tick);
        self.stacks = (self.stacks + 1).min(kind.max_stacks);
        self.raw = kind.damage * origin.offense.damage * f64::from(self.stacks);
    }

    /// The damage taken, if a pulse is due.
    fn pulse(&mut self, kind: &PulseKind, defense: &Defense, tick: &Tick) -> Option<f64> {
        (self.next_tick == tick.0 && self.expiry.holds_on(tick.0)).then(|| {
            self.next_tick += kind.period;
            defense.reduce(kind.element, self.raw)
        })
    }
}

#[derive(Component, Default)]
pub struct Burning(Pulses);

impl Burning {
    pub fn apply(&mut self, origin: &Origin, tick: &Tick) {
        self.0.apply(&BURN, origin, tick);
    }
}

/// One wound for each source.
#[derive(Component, Default)]
pub struct Bleeding(SmallVec<[(Entity, Pulses); 2]>);

impl Bleeding {
    pub fn apply(&mut self, origin: &Origin, tick: &Tick) {
        let known = self.0.iter().position(|&(source, _)| source == origin.source);
        let at = known.unwrap_or_else(|| {
            self.0.push((origin.source, Pulses::default()));
            self.0.len() - 1
        });
        self.0[at].1.apply(&BLEED, origin, tick);
    }
}

#[derive(Component, Default)]
pub struct Chilled {
    expiry: Expiry,
    stacks: u32,
}

impl Chilled {
    pub fn apply(&mut self, tick: &Tick) {
        let stacks = (self.stacks_on(tick.0) + 1).min(CHILL_MAX_STACKS);
        *self = Self { expiry: Expiry::after(CHILL_TICKS, tick), stacks };
    }

    fn stacks_on(&self, tick: u32) -> u32 {
        if self.expiry.holds_on(tick) { self.stacks } else { 0 }
    }
}

#[derive(Component, Default)]
pub struct Inspired(Expiry);

impl Inspired {
    pub fn apply(&mut self, tick: &Tick) {
        self.0 = Expiry::after(INSPIRED_TICKS, tick);
    }

    /// What multiplies the unit's damage.
    pub fn damage(&self, tick: &Tick) -> f64 {
        if self.0.holds_on(tick.0) { INSPIRED_DAMAGE } else { 1.0 }
    }
}

#[derive(Component, Default)]
pub struct Stunned(Expiry);

impl Stunned {
    pub fn apply(&mut self, tick: &Tick) {
        self.0 = Expiry::after(STUN_TICKS, tick);
    }
}

/// The step of each.
#[derive(Component, Default)]
pub struct Knockbacks(SmallVec<[(Vec2, Expiry); 1]>);

impl Knockbacks {
    pub fn apply(&mut self, direction: Vec2, tick: &Tick) {
        let step = direction * (KNOCKBACK_DISTANCE / KNOCKBACK_TICKS as f32);
        self.0.push((step, Expiry::after(KNOCKBACK_TICKS, tick)));
    }
}

pub fn push(
    arena: Res<Arena>,
    tick: Res<Tick>,
    mut units: Query<(&mut Position, &mut Knockbacks)>,
) {
    let corner = Vec2::splat(arena.half_side);
    for (mut position, mut knockbacks) in &mut units {
        if !knockbacks.0.is_empty() {
            let step: Vec2 = knockbacks.0.iter().map(|&(step, _)| step).sum();
            position.0 = (position.0 + step).clamp(-corner, corner);
            knockbacks.0.retain(|(_, expiry)| expiry.holds_on(tick.0 + 1));
        }
    }
}

pub fn burn(
    tick: Res<Tick>,
    mut units: Query<(Entity, &mut Burning, &Defense)>,
    mut damage: MessageWriter<Damage>,
) {
    for (target, mut burning, defense) in &mut units {
        if let Some(amount) = burning.0.pulse(&BURN, defense, &tick) {
            damage.write(Damage { target, amount, cause: Cause::Pulse });
        }
    }
}

pub fn bleed(
    tick: Res<Tick>,
    mut units: Query<(Entity, &mut Bleeding, &Defense)>,
    mut damage: MessageWriter<Damage>,
) {
    for (target, mut bleeding, defense) in &mut units {
        bleeding.0.retain(|(_, wound)| {
            if let Some(amount) = wound.pulse(&BLEED, defense, &tick) {
                damage.write(Damage { target, amount, cause: Cause::Pulse });
            }
            wound.expiry.holds_on(tick.0)
        });
    }
}

/// For the next tick.
pub fn set_speed(tick: Res<Tick>, mut units: Query<(&mut MoveSpeed, &Chilled, &Stunned)>) {
    let next = tick.0 + 1;
    for (mut speed, chilled, stunned) in &mut units {
        let share = 1.0 - CHILL_SLOW * chilled.stacks_on(next) as f32;
        speed.current = if stunned.0.holds_on(next) { 0.0 } else { speed.base * share };
    }
}
