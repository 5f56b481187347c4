//! Which kinds of event are kept.

use std::ops::BitOr;

/// A set of kinds of event. `|` joins two.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct EventSet(u32);

macro_rules! kinds {
    ($($bit:literal $name:ident $variant:ident,)*) => {
        impl EventSet {
            $(
                #[doc = concat!("[`EventKind::", stringify!($variant), "`](crate::EventKind::", stringify!($variant), ").")]
                pub const $name: Self = Self(1 << $bit);
            )*
            /// Every kind.
            pub const ALL: Self = Self($(1 << $bit)|*);
        }
    };
}

kinds! {
    0 SPAWN Spawn,
    1 ACTION Action,
    2 CONTACT Contact,
    3 DAMAGE Damage,
    4 DEATH Death,
    5 HEAL Heal,
    6 STAGGER Stagger,
    7 REACTION Reaction,
    8 BUFF Buff,
    9 TRIGGER Trigger,
    10 LAUNCH Launch,
    11 TAUNT Taunt,
    12 TELEPORT Teleport,
    13 REFUSED Refused,
    14 COST Cost,
    15 GAIN Gain,
    16 DESPAWN Despawn,
}

impl EventSet {
    /// No kind.
    pub const NONE: Self = Self(0);

    /// Whether it holds every kind of `other`.
    #[inline(always)]
    pub fn contains(self, other: Self) -> bool {
        self.0 & other.0 == other.0
    }
}

impl BitOr for EventSet {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}
