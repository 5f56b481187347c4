//! Small indexes that stand for names, tables of them, and sets of them.

use std::marker::PhantomData;
use std::ops::{BitOr, BitOrAssign, Index, IndexMut};

pub trait Id: Copy {
    /// How many there may be in one scenario.
    const CAPACITY: usize;
    fn from_index(index: usize) -> Self;
    fn index(self) -> usize;
}

macro_rules! ids {
    ($($(#[$doc:meta])* $name:ident($repr:ty) up to $capacity:expr;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(pub $repr);

        impl Id for $name {
            const CAPACITY: usize = $capacity;

            fn from_index(index: usize) -> Self {
                debug_assert!(index < Self::CAPACITY);
                Self(index as $repr)
            }

            fn index(self) -> usize {
                self.0 as usize
            }
        }
    )*};
}

ids! {
    /// A `[units.NAME]`.
    KindId(u16) up to 65_535;
    ActionId(u16) up to 65_535;
    AttackId(u16) up to 65_535;
    BuffId(u16) up to 65_535;
    TriggerId(u16) up to 65_535;
    BrainId(u16) up to 65_535;
    FactionId(u16) up to 65_535;
    GroupId(u16) up to 65_535;
    CancelTagId(u16) up to 65_535;
    PartId(u16) up to 65_535;
    AttributeId(u16) up to 1_024;
    EffectId(u32) up to 16_000_000;
    /// A `[[spawn]]` entry.
    SpawnId(u32) up to 16_000_000;
    FormulaId(u32) up to 16_000_000;
    VariantId(u32) up to 16_000_000;
    ItemId(u32) up to 16_000_000;
    /// An entry of `[host.effects]`.
    HostEffectsId(u16) up to 65_535;
    PoolId(u8) up to 64;
    /// One of a unit's `tags`.
    UnitTagId(u8) up to 64;
    DamageTypeId(u8) up to 64;
    StatusId(u8) up to 64;
    TagId(u8) up to 64;
    CategoryId(u8) up to 64;
    LayerId(u8) up to 64;
    KeyId(u8) up to 64;
}

impl FactionId {
    pub const NEUTRAL: Self = Self(0);
}

impl VariantId {
    /// A unit just as its kind is.
    pub const PLAIN: Self = Self(0);
}

impl Default for VariantId {
    fn default() -> Self {
        Self::PLAIN
    }
}

impl AttributeId {
    /// Names and defaults, in id order.
    pub const BUILT_IN: [(&str, f64); 16] = [
        ("max_health", 100.0),
        ("move_speed", 0.0),
        ("armor", 0.0),
        ("evasion", 0.0),
        ("poise", 0.0),
        ("crit_chance", 0.0),
        ("crit_multiplier", 2.0),
        ("life_steal", 0.0),
        ("damage_taken", 1.0),
        ("guard_arc", 180.0),
        ("guard_reduction", 1.0),
        ("guard_stamina", 0.0),
        ("guard_regen", 0.0),
        ("area", 1.0),
        ("bonus_levels", 0.0),
        ("max_energy", 100.0),
    ];
    pub const MAX_HEALTH: Self = Self(0);
    pub const MOVE_SPEED: Self = Self(1);
    pub const ARMOR: Self = Self(2);
    pub const EVASION: Self = Self(3);
    pub const POISE: Self = Self(4);
    pub const CRIT_CHANCE: Self = Self(5);
    pub const CRIT_MULTIPLIER: Self = Self(6);
    pub const LIFE_STEAL: Self = Self(7);
    pub const DAMAGE_TAKEN: Self = Self(8);
    pub const GUARD_ARC: Self = Self(9);
    pub const GUARD_REDUCTION: Self = Self(10);
    /// What guarded blows' `guard_damage` uses up; 0 is a guard that never breaks.
    pub const GUARD_STAMINA: Self = Self(11);
    /// Stamina that comes back in a second.
    pub const GUARD_REGEN: Self = Self(12);
    /// Multiplies the area of the unit's attack boxes, so their lengths and offsets by its root.
    pub const AREA: Self = Self(13);
    /// Added to every skill level.
    pub const BONUS_LEVELS: Self = Self(14);
    pub const MAX_ENERGY: Self = Self(15);

    /// The attributes whose modifiers may be limited to tags, as those of damage may.
    pub const OFFENSE: [Self; 5] = [
        Self::CRIT_CHANCE,
        Self::CRIT_MULTIPLIER,
        Self::LIFE_STEAL,
        Self::AREA,
        Self::BONUS_LEVELS,
    ];
}

impl DamageTypeId {
    pub const BUILT_IN: [&str; 5] = ["true", "physical", "fire", "ice", "lightning"];
    pub const TRUE: Self = Self(0);
}

impl StatusId {
    pub const BUILT_IN: [&str; 7] =
        ["invulnerable", "guard", "counter", "super_armor", "stunned", "airborne", "undying"];
    pub const INVULNERABLE: Self = Self(0);
    pub const GUARD: Self = Self(1);
    pub const COUNTER: Self = Self(2);
    pub const SUPER_ARMOR: Self = Self(3);
    pub const STUNNED: Self = Self(4);
    /// The unit's hurtboxes are on the layer `air` alone.
    pub const AIRBORNE: Self = Self(5);
    /// One lethal blow leaves 1 health (or what there was, if less), and spends the status as a
    /// counter is spent.
    pub const UNDYING: Self = Self(6);
}

impl LayerId {
    pub const BUILT_IN: [&str; 4] = ["air", "ground", "high", "low"];
    pub const AIR: Self = Self(0);
}

impl KeyId {
    /// The first four point along +x, +y, -x and -y. A press of the one nearest the unit's facing
    /// is also a press of `forward`, and one of its opposite a press of `back`.
    pub const BUILT_IN: [&str; 6] = ["right", "up", "left", "down", "forward", "back"];
    pub const FORWARD: Self = Self(4);
    pub const BACK: Self = Self(5);
}

/// A list that one kind of id indexes.
#[derive(Clone, Debug)]
pub struct Table<I, T>(Vec<T>, PhantomData<I>);

impl<I: Id, T> Table<I, T> {
    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn push(&mut self, value: T) -> I {
        self.0.push(value);
        I::from_index(self.0.len() - 1)
    }

    pub fn values(&self) -> &[T] {
        &self.0
    }

    pub fn iter(&self) -> impl Iterator<Item = (I, &T)> {
        self.0.iter().enumerate().map(|(index, value)| (I::from_index(index), value))
    }
}

impl<I, T> Default for Table<I, T> {
    fn default() -> Self {
        Self(Vec::new(), PhantomData)
    }
}

impl<I, T> FromIterator<T> for Table<I, T> {
    fn from_iter<V: IntoIterator<Item = T>>(values: V) -> Self {
        Self(values.into_iter().collect(), PhantomData)
    }
}

impl<I: Id, T> Index<I> for Table<I, T> {
    type Output = T;

    fn index(&self, id: I) -> &T {
        &self.0[id.index()]
    }
}

impl<I: Id, T> IndexMut<I> for Table<I, T> {
    fn index_mut(&mut self, id: I) -> &mut T {
        &mut self.0[id.index()]
    }
}

/// A set of ids of which there are at most 64.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Set<I>(pub u64, PhantomData<I>);

impl<I: Id> Set<I> {
    pub const EMPTY: Self = Self::from_bits(0);
    pub const ALL: Self = Self::from_bits(u64::MAX);

    pub const fn from_bits(bits: u64) -> Self {
        Self(bits, PhantomData)
    }

    pub fn of(id: I) -> Self {
        const { assert!(I::CAPACITY <= 64) };
        Self::from_bits(1 << id.index())
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub fn contains(self, id: I) -> bool {
        self.meets(Self::of(id))
    }

    pub fn meets(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    pub fn without(self, other: Self) -> Self {
        Self::from_bits(self.0 & !other.0)
    }

    pub fn within(self, other: Self) -> Self {
        Self::from_bits(self.0 & other.0)
    }

    pub fn iter(self) -> impl Iterator<Item = I> {
        (0..64).filter(move |bit| self.0 >> bit & 1 == 1).map(I::from_index)
    }
}

impl<I: Id> Default for Set<I> {
    fn default() -> Self {
        Self::EMPTY
    }
}

impl<I: Id> BitOr for Set<I> {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self::from_bits(self.0 | other.0)
    }
}

impl<I: Id> BitOrAssign for Set<I> {
    fn bitor_assign(&mut self, other: Self) {
        self.0 |= other.0;
    }
}

impl<I: Id> FromIterator<I> for Set<I> {
    fn from_iter<V: IntoIterator<Item = I>>(ids: V) -> Self {
        ids.into_iter().fold(Self::EMPTY, |set, id| set | Self::of(id))
    }
}
