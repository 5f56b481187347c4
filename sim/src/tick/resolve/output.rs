//! What `resolve` hands on, for one block of targets. Each list is in commit order for any one target.

use super::ledger::Ledger;
use crate::base::ids::UnitId;
use crate::model::{ActionId, BuffId, DamageTypeId, EffectId};
use crate::rules::agent::Agent;
use crate::rules::buff_values::Application;
use crate::rules::damage::{Factors, Mitigated};
use crate::rules::damage_sum::DamageSum;
use crate::rules::outcome::Outcome;
use crate::tick::act::Payment;
use crate::tick::query::{Found, Strike, Strikes};
use crate::tick::shared::conditions::Ready;
use crate::tick::shared::cues::Cues;
use crate::tick::shared::log::{Record, Why};
use crate::tick::sort::Candidate;
use crate::world::instance::InstanceKey;
use crate::world::sheets::Sheets;
use crate::world::{Direct, Parties, StrikeId};
use std::cmp::Reverse;
use std::ops::Range;

#[derive(Clone, Copy)]
pub struct Verdicts<'a> {
    pub found: Found<'a>,
    pub blocks: &'a [Resolved],
    /// How much of `limits.events` all but the triggers have used.
    pub events: u64,
}

/// Declares a struct of lists and counts, with a `clear` that keeps the lists' memory.
macro_rules! lists {
    ($(#[$meta:meta])* $name:ident { $($(#[$doc:meta])* $vis:vis $field:ident: $type:ty,)* }) => {
        $(#[$meta])*
        #[derive(Default)]
        pub struct $name { $($(#[$doc])* $vis $field: $type,)* }

        impl $name {
            pub(super) fn clear(&mut self) {
                $(self.$field.clear();)*
            }
        }
    };
}

lists! {
    #[repr(align(128))]
    Resolved {
        /// The script's, windows' and triggers' effects on these rows.
        pub(super) inbox: Vec<(u16, Direct)>,
        /// Summoned units whose last tick this is.
        pub(super) expiring: Vec<u16>,
        pub(super) payments: Vec<(u16, Payment)>,
        /// What hits and pulses on these rows do to others, and those that came to these rows.
        pub(super) outgoing: Vec<Crossing>,
        pub(super) incoming: Vec<(u16, Crossing)>,
        /// All, where events are kept; for the census, those that are no hits.
        pub contacts: Vec<Contact>,
        pub aftermath: Aftermath,
        /// Kept for the census, unless their sum tells it enough.
        pub blows: Vec<Pending<Blow>>,
        pub wounds: Wounds,
        pub heals: Vec<Pending<f64>>,
        /// From blows on these rows, where life is stolen from the raw damage.
        pub(super) raw_steals: Vec<Steal>,
        /// By these rows, from anybody.
        pub stolen: Vec<Steal>,
        pub buffs: Vec<Pending<BuffId>>,
        pub dispels: Vec<Pending<BuffId>>,
        pub alterations: Vec<Pending<EffectId>>,
        /// What formulas gave for some of those, in the order of their sources.
        pub(super) amounts: Vec<(Source, f64)>,
        pub(super) applications: Vec<(Source, Application)>,
        pub(super) life_steals: LifeSteals,
        /// Launches and summonses.
        pub creations: Vec<Crossing>,
        /// Rows with a buff that pulses or ends.
        pub due: Vec<u16>,
        /// Those of them with a buff that ever pulses.
        pub(super) pulsing: Vec<u16>,
        pub parties: Vec<Parties>,
        pub counts: Counted,
        /// Each pulse, kept for the census.
        pub pulsed: Vec<Parties>,
        /// Kept while explaining.
        pub breakdowns: Vec<Breakdown>,
        pub attempts: Vec<Attempt>,
    }
}

lists! {
    /// What contacts do besides their effects.
    Aftermath {
        /// Those who note a hit taken, and the rows of those who note a hit of their action.
        pub struck: Vec<u16>,
        pub strikers: Vec<u32>,
        /// The rows of those whose action was guarded.
        pub guarded: Vec<u32>,
        /// Rows whose frame is to hold, and for how long: the attackers', and the victims'.
        pub hit_stops: Vec<(u32, u32)>,
        pub victim_stops: Vec<(u32, u32)>,
        /// Those who are invulnerable after a hit, and for how long.
        pub respites: Vec<(u16, u32)>,
        pub countered: Vec<u16>,
        /// The guard stamina that each now lacks.
        pub fatigue: rustc_hash::FxHashMap<u16, f64>,
        pub staggers: Vec<Stagger>,
        pub reactions: Vec<AskedReaction>,
        pub cues: Cues,
        pub records: Vec<Record>,
    }
}

lists! {
    /// What the blows come to, taken in order.
    Wounds {
        /// That of every row where many are wounded, and otherwise that of the few.
        pub health: Vec<f64>,
        pub few_health: Vec<(u16, f64)>,
        pub shielded: Vec<Shielded>,
        pub shields: Vec<Shield>,
        /// For each of `shielded` and each type of damage, the first shield that may still take it.
        pub(super) next_shields: Vec<usize>,
        pub pools: Ledger,
        /// Those whom `undying` saved.
        pub saved: Vec<u16>,
        pub deaths: Vec<Death>,
        pub(super) steals: Vec<Steal>,
        pub cues: Cues,
        pub records: Vec<Record>,
    }
}

#[derive(Default)]
pub struct Counted {
    pub hits: u64,
    /// Those that are no longer listed.
    pub folded_blows: u64,
    /// Theirs, kept for the census.
    pub folded_damage: DamageSum,
    pub pulses: u64,
}

impl Counted {
    fn clear(&mut self) {
        *self = Self::default();
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Contact {
    pub candidate: Candidate,
    pub outcome: Outcome,
    pub crit: bool,
    /// The damage that it does to its target; known only where some rule or event needs it.
    pub damage: f64,
}

/// Something to be done to the unit at `offset`.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Pending<What> {
    pub source: Source,
    pub offset: u16,
    pub what: What,
}

#[derive(Clone, Copy, Debug)]
#[repr(C, packed(2))]
pub struct Blow {
    pub damage_type: DamageTypeId,
    pub notes: BlowNotes,
    pub amount: f64,
}

/// What there is to a blow besides the health that it takes, as bits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct BlowNotes(u8);

impl BlowNotes {
    #[inline(always)]
    pub fn new(steals: bool, is_watched: bool) -> Self {
        Self(u8::from(steals) | u8::from(is_watched) << 1)
    }

    /// The source steals life from the health that it takes.
    #[inline(always)]
    pub fn steals(self) -> bool {
        self.0 & 1 != 0
    }

    /// A shield or a trigger looks at it.
    #[inline(always)]
    pub fn is_watched(self) -> bool {
        self.0 & 2 != 0
    }
}

/// Names an effect's parties in four bytes: an instance that hit this very unit, or a listed entry.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Source(u32);

impl Source {
    const LISTED: u32 = 1 << 31;

    #[inline(always)]
    pub fn hit(strike: StrikeId) -> Self {
        Self(strike.0)
    }

    #[inline(always)]
    pub fn strike(self) -> Option<StrikeId> {
        (self.0 < Self::LISTED).then_some(StrikeId(self.0))
    }

    /// For one that has no [`Self::strike`].
    #[inline(always)]
    pub fn listed(self, listed: &[Parties]) -> &Parties {
        &listed[(self.0 - Self::LISTED) as usize]
    }

    #[inline(always)]
    pub fn agent(self, listed: &[Parties], strikes: Strikes) -> Agent {
        self.strike().map_or_else(|| self.listed(listed).by, |id| strikes[id].by)
    }

    /// `unit` is the one that the effect is for.
    #[inline(always)]
    pub fn parties(self, listed: &[Parties], strikes: Strikes, unit: UnitId) -> Parties {
        self.strike().map_or_else(|| *self.listed(listed), |id| strikes[id].parties(id, unit))
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Steal {
    pub thief_row: u32,
    pub victim: UnitId,
    pub amount: f64,
}

/// The share of each hit that has its own, by instance and target.
#[derive(Default)]
pub(super) struct LifeSteals(rustc_hash::FxHashMap<(StrikeId, u16), f64>);

impl LifeSteals {
    fn clear(&mut self) {
        self.0.clear();
    }

    pub fn insert(&mut self, hit: (StrikeId, u16), share: f64) {
        self.0.insert(hit, share);
    }

    #[inline(always)]
    pub fn of(&self, strike: &Strike, hit: (StrikeId, u16)) -> f64 {
        if strike.life_steal == Sheets::OWN_LIFE_STEAL { self.0[&hit] } else { strike.life_steal }
    }
}

/// An effect of a hit or a pulse that does not stay with the unit that was struck.
#[derive(Clone, Copy)]
pub struct Crossing {
    pub ready: Ready,
    pub struck: UnitId,
    pub stacks: u16,
}

#[derive(Clone, Copy)]
pub struct Stagger {
    pub offset: u16,
    pub parties: Parties,
    pub stun: u32,
    pub damage: f64,
    pub guard_break: bool,
}

/// The least of one unit's wins.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct AskedReaction {
    pub unit: UnitId,
    pub priority: Reverse<i32>,
    pub contact: (UnitId, InstanceKey),
    pub listed: usize,
    pub action: ActionId,
}

/// A unit whose shields met a blow.
#[derive(Default)]
pub struct Shielded {
    pub offset: u16,
    /// Its entries of `shields`.
    pub shields: Range<usize>,
}

pub struct Shield {
    /// Its place among the unit's buffs.
    pub place: u32,
    pub buff: BuffId,
    pub left: f64,
}

#[derive(Clone, Copy)]
pub struct Death {
    pub row: u32,
    /// Its `target` is the one who died.
    pub parties: Parties,
    /// Absent where a summoned unit's time ran out.
    pub blow: Option<f64>,
}

/// The arithmetic of one blow.
#[derive(Clone, Copy, Debug)]
pub struct Breakdown {
    pub direct: Direct,
    pub recipient: UnitId,
    pub damage_type: DamageTypeId,
    pub is_added: bool,
    pub base: f64,
    /// Absent where the source's modifiers do not apply.
    pub modified: Option<f64>,
    pub factors: Factors,
    pub raw: f64,
    pub is_armored: bool,
    pub mitigated: Mitigated,
}

/// An effect that was dropped, or that was dealt apart from a hit's own target.
pub struct Attempt {
    pub direct: Direct,
    pub fate: Fate,
}

pub enum Fate {
    Dealt(Vec<Breakdown>),
    Dropped(Why),
    /// A guard let only damage through.
    Guarded,
    /// Its recipient is invulnerable to it.
    Warded,
}

impl Resolved {
    #[inline(always)]
    pub(super) fn list(&mut self, parties: Parties) -> Source {
        self.parties.push(parties);
        Source(Source::LISTED + self.parties.len() as u32 - 1)
    }

    /// What an alteration's formula gave, if it has one.
    #[inline(always)]
    pub fn amount(&self, source: Source) -> Option<f64> {
        find(&self.amounts, source).copied()
    }

    /// That of a buff that keeps values.
    pub fn application(&self, source: Source) -> Option<&Application> {
        find(&self.applications, source)
    }

    pub fn event_count(&self) -> u64 {
        let changes = self.buffs.len() + self.dispels.len() + self.alterations.len();
        let elsewhere = self.creations.len() + self.outgoing.len();
        self.blow_count() + (self.heals.len() + changes + elsewhere) as u64
    }

    pub fn blow_count(&self) -> u64 {
        self.counts.folded_blows + self.blows.len() as u64
    }
}

#[inline(always)]
fn find<T>(list: &[(Source, T)], source: Source) -> Option<&T> {
    list.binary_search_by_key(&source, |entry| entry.0).ok().map(|at| &list[at].1)
}
