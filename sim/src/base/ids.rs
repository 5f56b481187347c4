//! Units and ticks, as the whole crate and its users name them.

use serde::{Deserialize, Serialize};
use std::fmt;
use std::num::NonZeroU32;

/// A unit's number: from 0, in order of spawning, and never reused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
#[repr(transparent)]
pub struct UnitId(pub u32);

/// An `Option<UnitId>` in four bytes, for records whose size matters.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct MaybeUnit(Option<NonZeroU32>);

impl MaybeUnit {
    pub const NONE: Self = Self(None);

    #[inline(always)]
    pub fn get(self) -> Option<UnitId> {
        self.0.map(|number| UnitId(number.get() - 1))
    }
}

impl From<Option<UnitId>> for MaybeUnit {
    #[inline(always)]
    fn from(id: Option<UnitId>) -> Self {
        Self(id.and_then(|id| NonZeroU32::new(id.0 + 1)))
    }
}

impl fmt::Debug for MaybeUnit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.get().fmt(f)
    }
}

/// A tick's number, from 0.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
#[serde(transparent)]
pub struct Tick(pub u32);

impl Tick {
    /// Later than every tick of any run.
    pub(crate) const NEVER: Self = Self(u32::MAX);

    pub(crate) fn after(self, ticks: u32) -> Self {
        Self(self.0.saturating_add(ticks))
    }

    pub(crate) fn next(self) -> Self {
        self.after(1)
    }

    /// The ticks from `earlier` to this one; 0 if it is not earlier.
    pub(crate) fn since(self, earlier: Self) -> u32 {
        self.0.saturating_sub(earlier.0)
    }
}

impl fmt::Display for UnitId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl fmt::Display for Tick {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
