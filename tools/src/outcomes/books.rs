//! One fight's sums. A sweep stores them, so that shards add up to the whole.

use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

pub type ByName<T> = BTreeMap<String, T>;

/// As `entry(name).or_default()`, without a new string each time.
pub fn entry<'a, T: Default>(map: &'a mut ByName<T>, name: &str) -> &'a mut T {
    if !map.contains_key(name) {
        map.insert(name.to_owned(), T::default());
    }
    map.get_mut(name).expect("it was just put there")
}

pub trait Additive {
    fn add(&mut self, other: &Self);
}

impl Additive for u64 {
    fn add(&mut self, other: &Self) {
        *self = self.saturating_add(*other);
    }
}

impl Additive for f64 {
    fn add(&mut self, other: &Self) {
        // JSON has no infinity.
        *self = (*self + other).min(f64::MAX);
    }
}

impl<T: Additive + Default> Additive for ByName<T> {
    fn add(&mut self, other: &Self) {
        other.iter().for_each(|(name, more)| entry(self, name).add(more));
    }
}

/// Declares a struct that is added up field by field.
macro_rules! sums {
    ($(#[$meta:meta])* $name:ident { $($(#[$doc:meta])* $field:ident: $type:ty,)* }) => {
        $(#[$meta])*
        #[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
        pub struct $name { $($(#[$doc])* pub $field: $type,)* }

        impl Additive for $name {
            fn add(&mut self, other: &Self) {
                $(self.$field.add(&other.$field);)*
            }
        }
    };
}

sums! {
    Books {
        ticks: u64,
        factions: ByName<Faction>,
    }
}

sums! {
    Faction {
        dealt: Dealt,
        units: ByName<Kind>,
        /// By the sort of definition, and then by its name.
        skills: ByName<ByName<Dealt>>,
    }
}

sums! {
    /// One faction's units of one kind.
    Kind {
        spawned: u64,
        deaths: u64,
        /// Those alive after each tick, summed over the ticks.
        unit_ticks: u64,
        dealt: Dealt,
        /// Those who were killed, and the ticks from the first blow that each took to the last.
        killed: u64,
        ticks_to_kill: u64,
        /// Of `unit_ticks`, those with each buff.
        buffs: ByName<u64>,
        /// By action, and then by the pool that it lacked.
        refused: ByName<ByName<u64>>,
    }
}

sums! {
    /// What somebody did to others.
    Dealt {
        /// What health and shields lost.
        damage: f64,
        overkill: f64,
        healing: f64,
        kills: f64,
    }
}

impl Dealt {
    pub const NAMES: [&str; 4] = ["damage", "overkill", "healing", "kills"];

    pub fn figures(&self) -> [f64; 4] {
        [self.damage, self.overkill, self.healing, self.kills]
    }
}

impl Kind {
    pub fn alive(&self) -> u64 {
        self.spawned.saturating_sub(self.deaths)
    }
}

impl Faction {
    pub fn alive(&self) -> u64 {
        self.units.values().map(Kind::alive).fold(0, u64::saturating_add)
    }
}

/// How one fight came out.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Score {
    pub tick_rate: u32,
    /// The ticks played until no two enemies were left alive. Absent where two still are at the
    /// end, or never were.
    pub ticks_to_clear: Option<u32>,
    /// The faction that is left, of a fight that cleared.
    pub winner: Option<String>,
    pub whole: Books,
    /// The books as they stood when the fight cleared, where ticks came after that.
    pub at_clear: Option<Books>,
}

impl Score {
    /// Without the quiet ticks after it cleared.
    pub fn fight(&self) -> &Books {
        self.at_clear.as_ref().unwrap_or(&self.whole)
    }

    pub fn dealt(&self) -> Dealt {
        let mut all = Dealt::default();
        self.whole.factions.values().for_each(|faction| all.add(&faction.dealt));
        all
    }
}
