//! The components of a unit that are not the rules' own types.

use crate::base::ids::{Tick, UnitId};
use crate::brain::Memory;
use crate::model::{FactionId, KindId, Set, StatusId};
use crate::rules::actor::Seldom;
use crate::rules::agent::SheetId;
use bytemuck::TransparentWrapper;
use glam::Vec2;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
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

#[derive(Clone, Copy, Debug)]
pub struct Health(pub f64);

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Score {
    pub kills: u32,
    pub experience: f64,
}

#[derive(Clone, Debug, Default)]
pub struct Extra(pub Option<Box<Seldom>>);

impl Extra {
    pub fn get(&self) -> Option<&Seldom> {
        self.0.as_deref()
    }

    pub fn get_mut(&mut self) -> &mut Seldom {
        self.0.get_or_insert_default()
    }
}

/// What a brain keeps from thought to thought.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Mind {
    /// It may have died since.
    pub target: Option<UnitId>,
    pub memory: Memory,
}

// The components below are caches: they follow from those above and from the rules' own.

/// What `resolve` reads of nearly every target.
#[derive(Clone, Copy, Debug)]
pub struct Condition {
    /// As `act` left them.
    pub statuses: Set<StatusId>,
    pub sheet: SheetId,
    /// It has a status or a ward that may stop an attack.
    pub defends: bool,
    /// No timer, key or push is pending: until it is roused, only its action's frames pass.
    pub calm: bool,
    /// Its step holds a knockback, which gives way to nobody.
    pub shoved: bool,
    /// Its row stays until the next `index` stage.
    pub dead: bool,
}

impl Condition {
    /// Of a living unit that `act` has yet to see.
    pub fn new(sheet: SheetId) -> Self {
        Self {
            statuses: Set::EMPTY,
            sheet,
            defends: false,
            calm: false,
            shoved: false,
            dead: false,
        }
    }
}

/// What `move` adds to the position.
#[derive(Clone, Copy, Debug, TransparentWrapper)]
#[repr(transparent)]
pub struct Step(pub Vec2);

/// The next tick on which `act` must look at the unit. Looking earlier changes nothing.
#[derive(Clone, Copy, Debug)]
pub struct Wake(pub Tick);

impl Wake {
    /// Whoever changes what `act` reads sets this.
    pub const AT_ONCE: Self = Self(Tick(0));
}

/// The next tick on which a buff of the unit pulses or ends.
#[derive(Clone, Copy, Debug)]
pub struct BuffsDue(pub Tick);

/// No thought of the unit comes before this tick. An earlier one, such as 0, changes nothing.
#[derive(Clone, Copy, Debug, Default)]
pub struct NextThought(pub Tick);
