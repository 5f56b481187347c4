//! Who is behind an instance, a buff or an effect.

use crate::base::ids::UnitId;
use crate::model::{FactionId, KindId};

/// A place in the world's table of sheets. Which place is not part of the state.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SheetId(pub u32);

impl SheetId {
    /// The sheet of a unit without buffs.
    pub fn bare(kind: KindId) -> Self {
        Self(kind.0.into())
    }
}

/// A chain of causes, kept for messages. Not part of the state.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct CauseId(pub u32);

impl CauseId {
    /// The script or an action.
    pub const ROOT: Self = Self(0);
}

/// What an instance or a buff keeps of its source, whether or not the source lives.
#[derive(Clone, Copy, Debug)]
pub struct Agent {
    pub unit: UnitId,
    pub offense: SheetId,
    pub faction: FactionId,
    /// How many triggers lie behind it.
    pub depth: u16,
    pub cause: CauseId,
}

impl Agent {
    /// A unit that acts of itself, and not by a trigger.
    #[inline(always)]
    pub fn root(unit: UnitId, faction: FactionId, offense: SheetId) -> Self {
        Self { unit, offense, faction, depth: 0, cause: CauseId::ROOT }
    }
}
