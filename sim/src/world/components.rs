//! The components of a unit that are not the rules' own types.

use super::sparse::Blank;
use crate::base::ids::{MaybeUnit, Tick, UnitId};
use crate::brain::Memory;
use crate::model::{FactionId, KindId, StatusId};
use crate::rules::actor::{Extras, Intent, Timers};
use crate::rules::agent::SheetId;
use crate::rules::buff_values::BuffValues;
use crate::rules::detour::Detour;
use crate::rules::pools::Pools;
use crate::rules::sheet_key::Individual;
use crate::rules::steering::{Gait, Goal, Leg, Walker};
use bytemuck::{Pod, TransparentWrapper, Zeroable};
use glam::Vec2;
use smallvec::SmallVec;

#[derive(Clone, Copy, Debug)]
pub struct Identity {
    pub id: UnitId,
    pub kind: KindId,
    pub faction: FactionId,
}

#[derive(Clone, Copy, Debug, TransparentWrapper)]
#[repr(transparent)]
pub struct Position(pub Vec2);

/// A unit vector.
#[derive(Clone, Copy, Debug)]
pub struct Facing(pub Vec2);

#[derive(Clone, Copy, Debug, TransparentWrapper)]
#[repr(transparent)]
pub struct Health(pub f64);

#[derive(Clone, Copy, Debug, Default)]
pub struct Score {
    pub kills: u32,
    pub experience: f64,
    /// Who gets its kills in its place.
    pub credit: MaybeUnit,
}

/// Each with its step and the ticks that it has left, oldest first.
#[derive(Clone, Debug)]
pub struct Knockbacks {
    pub active: SmallVec<[(Vec2, u32); 4]>,
    /// The unit has had one. The hash tells that from never having had any.
    pub ever: bool,
    /// A cache: its extras hold pulls.
    pub is_pulled: bool,
}

/// What a brain keeps from thought to thought.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Mind {
    /// It may have died since.
    pub target: Option<UnitId>,
    pub memory: Memory,
}

impl Blank for Score {
    const BLANK: &'static Self = &Self { kills: 0, experience: 0.0, credit: MaybeUnit::NONE };
}

impl Blank for Knockbacks {
    const BLANK: &'static Self =
        &Self { active: SmallVec::new_const(), ever: false, is_pulled: false };
}

impl Blank for Mind {
    const BLANK: &'static Self =
        &Self { target: None, memory: Memory { running: None, slots: SmallVec::new_const() } };
}

impl Blank for Walker {
    const BLANK: &'static Self = &Self {
        goal: Goal::None,
        pace: 0.0,
        leg: Leg::Straight,
        detour: Detour::NONE,
        gait: Gait { stride: 0.0, root_motion: Vec2::ZERO, turns: false },
    };
}

impl Blank for Intent {
    const BLANK: &'static Self =
        &Self { heading: Vec2::ZERO, aim: None, requests: SmallVec::new_const() };
}

impl Blank for Timers {
    const BLANK: &'static Self = &Self {
        cooldowns: SmallVec::new_const(),
        frozen_until: Tick(0),
        staggered_until: Tick(0),
        stunned_until: Tick(0),
        airborne_until: Tick(0),
        invulnerable_until: Tick(0),
        last_tick: None,
    };
}

impl Blank for Individual {
    const BLANK: &'static Self = &Self::PLAIN;
}

impl Blank for Pools {
    const BLANK: &'static Self = &Self(SmallVec::new_const());
}

impl Blank for BuffValues {
    const BLANK: &'static Self = &Self(Vec::new());
}

impl Blank for Option<Box<Extras>> {
    const BLANK: &'static Self = &None;
}

// The components below are caches: they follow from those above and from the rules' own.

/// What the tick reads of nearly every target.
#[derive(Clone, Copy, Debug)]
pub struct Condition {
    pub sheet: SheetId,
    /// Its built-in statuses as `act` left them, as bits.
    pub statuses: u8,
    /// It has a status or a ward that may stop an attack.
    pub defends: bool,
    /// No timer or key is pending: until it is woken, only its action's frames pass.
    pub calm: bool,
    /// Its row stays until the next `index` stage.
    pub dead: bool,
}

impl Condition {
    /// For a built-in status.
    #[inline(always)]
    pub fn has(self, status: StatusId) -> bool {
        const { assert!(StatusId::BUILT_IN.len() <= u8::BITS as usize) };
        self.statuses >> status.0 & 1 == 1
    }
}

/// What walking and root motion add to the position on each tick.
#[derive(Clone, Copy, Debug, TransparentWrapper)]
#[repr(transparent)]
pub struct Step(pub Vec2);

/// It has an active knockback, and so gives way to nobody.
#[derive(Clone, Copy, Debug, TransparentWrapper)]
#[repr(transparent)]
pub struct Shoved(pub bool);

/// The next tick on which `act` must look at the unit. Looking earlier changes nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub struct Wake(u32);

impl Wake {
    /// Set by each way of changing what `act` reads; see `access`.
    pub const AT_ONCE: Self = Self(0);
}

/// The next tick on which a buff of the unit pulses or ends.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(transparent)]
pub struct BuffsDue(u32);

/// No thought of the unit comes before this tick. An earlier one, such as 0, changes nothing.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(transparent)]
pub struct NextThought(u32);

impl NextThought {
    pub fn is_after(self, tick: Tick) -> bool {
        self.0 > tick.0
    }
}

/// These hold a tick as a plain number, so that a column of them can be scanned as vectors.
macro_rules! from_tick {
    ($($name:ident)*) => {$(
        impl From<Tick> for $name {
            #[inline(always)]
            fn from(tick: Tick) -> Self {
                Self(tick.0)
            }
        }
    )*};
}

from_tick!(Wake BuffsDue NextThought);
