//! A tick's events, with names still as ids.

use super::event_set::EventSet;
use crate::base::ids::{Tick, UnitId};
use crate::model::{
    ActionId, AttackId, BuffId, DamageTypeId, FactionId, KindId, PartId, PoolId, TriggerId,
};
use crate::rules::formulas::Reading;
use crate::rules::outcome::Outcome;
use crate::world::command::Command;
use crate::world::{Direct, Origin, Parties};
use glam::Vec2;

/// A death without a blow has no `origin`, nor has stolen life.
#[derive(Clone, Copy, Debug)]
pub enum Record {
    Spawn {
        unit: UnitId,
        kind: KindId,
        faction: FactionId,
        position: Vec2,
        by: Option<UnitId>,
    },
    Action {
        unit: UnitId,
        action: ActionId,
        frame: u32,
    },
    Contact(ContactRecord),
    Damage(DamageRecord),
    Death {
        source: UnitId,
        target: UnitId,
        origin: Option<Origin>,
    },
    Heal {
        source: UnitId,
        target: UnitId,
        amount: f64,
        origin: Option<Origin>,
    },
    Stagger {
        source: UnitId,
        target: UnitId,
        stun: u32,
        guard_break: bool,
    },
    Reaction {
        unit: UnitId,
        action: ActionId,
    },
    Buff {
        source: UnitId,
        target: UnitId,
        buff: BuffId,
        stacks: u32,
    },
    Trigger {
        trigger: TriggerId,
        source: UnitId,
        target: UnitId,
        depth: u16,
    },
    Launch {
        attack: AttackId,
        source: UnitId,
        instance: (Tick, u32),
        position: Vec2,
        facing: Vec2,
        lock: Option<UnitId>,
    },
    /// A request that only its cost stood against. Without a pool, that was health.
    Refusal {
        unit: UnitId,
        action: ActionId,
        pool: Option<PoolId>,
    },
    Cost {
        unit: UnitId,
        action: ActionId,
        pool: Option<PoolId>,
        amount: f64,
    },
    Gain {
        source: UnitId,
        target: UnitId,
        pool: PoolId,
        amount: f64,
        origin: Origin,
    },
    Taunt {
        source: UnitId,
        target: UnitId,
        ticks: u32,
    },
    Teleport {
        source: UnitId,
        target: UnitId,
        from: Vec2,
        to: Vec2,
    },
    Despawn {
        unit: UnitId,
    },
}

impl Record {
    pub fn kind(&self) -> EventSet {
        match self {
            Self::Spawn { .. } => EventSet::SPAWN,
            Self::Action { .. } => EventSet::ACTION,
            Self::Contact(_) => EventSet::CONTACT,
            Self::Damage(_) => EventSet::DAMAGE,
            Self::Death { .. } => EventSet::DEATH,
            Self::Heal { .. } => EventSet::HEAL,
            Self::Stagger { .. } => EventSet::STAGGER,
            Self::Reaction { .. } => EventSet::REACTION,
            Self::Buff { .. } => EventSet::BUFF,
            Self::Trigger { .. } => EventSet::TRIGGER,
            Self::Launch { .. } => EventSet::LAUNCH,
            Self::Refusal { .. } => EventSet::REFUSED,
            Self::Cost { .. } => EventSet::COST,
            Self::Gain { .. } => EventSet::GAIN,
            Self::Taunt { .. } => EventSet::TAUNT,
            Self::Teleport { .. } => EventSet::TELEPORT,
            Self::Despawn { .. } => EventSet::DESPAWN,
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct ContactRecord {
    pub attack: AttackId,
    pub source: UnitId,
    pub target: UnitId,
    pub outcome: Outcome,
    pub instance: (Tick, u32),
    pub part: Option<PartId>,
    pub crit: bool,
    pub point: Vec2,
    pub direction: Vec2,
}

#[derive(Clone, Copy, Debug)]
pub struct DamageRecord {
    pub source: UnitId,
    pub target: UnitId,
    pub amount: f64,
    pub damage_type: DamageTypeId,
    pub absorbed: f64,
    pub overkill: f64,
    pub origin: Origin,
}

#[derive(Clone)]
pub struct Dropped {
    pub direct: Direct,
    pub why: Why,
}

/// Each with the formula that decided, if there is one and `explain` asks.
#[derive(Clone)]
pub enum Why {
    /// Its `chance` failed.
    Unlucky(Option<Reading>),
    /// Its `when` failed.
    Unmet(Option<Reading>),
    NobodyPicked,
}

/// An event that a trigger waits for, and that did not fire it.
#[derive(Clone)]
pub struct Miss {
    pub owner: UnitId,
    pub trigger: TriggerId,
    pub other: UnitId,
    pub why: Hindrance,
}

#[derive(Clone)]
pub enum Hindrance {
    /// The event's depth is past its `chain`.
    Depth(u16),
    Terrain,
    Tags,
    /// The shares of health before and after, which do not cross `below`.
    Health([f64; 2]),
    Chance,
    CoolingUntil(Tick),
    Unmet(Reading),
}

#[derive(Default)]
pub struct Log {
    pub records: Vec<Record>,
    /// Effects that needed no contact and did not happen, and triggers that did not fire. Kept while
    /// explaining.
    pub dropped: Vec<Dropped>,
    pub misses: Vec<Miss>,
    /// Each firing of a trigger, kept for the census.
    pub fired: Vec<Parties>,
    /// The kind of each unit that died with its summoner, kept for the census.
    pub orphans: Vec<KindId>,
    /// The same for each that the host despawned.
    pub despawned: Vec<KindId>,
    /// The host's commands that this tick took.
    pub commands: Vec<Command>,
}

impl Log {
    pub fn push(&mut self, record: Record) {
        self.records.push(record);
    }

    pub fn clear(&mut self) {
        self.records.clear();
        self.dropped.clear();
        self.misses.clear();
        self.fired.clear();
        self.orphans.clear();
        self.despawned.clear();
        self.commands.clear();
    }

    pub fn keep_only(&mut self, kinds: EventSet) {
        self.records.retain(|record| kinds.contains(record.kind()));
    }

    /// Puts the records in commit order: by kind, then by unit. One unit's records of a kind are
    /// pushed in an order that the rules fix, and keep it.
    pub fn publish(&mut self) {
        self.records.sort_by_key(|record| match *record {
            Record::Spawn { unit, .. } => (0, unit),
            Record::Action { unit, .. } => (1, unit),
            Record::Contact(contact) => (2, contact.target),
            Record::Damage(damage) => (3, damage.target),
            Record::Death { target, .. } => (4, target),
            Record::Heal { target, .. } => (5, target),
            Record::Stagger { target, .. } => (6, target),
            Record::Reaction { unit, .. } => (7, unit),
            Record::Buff { target, .. } => (8, target),
            // They are pushed in firing order.
            Record::Trigger { .. } => (9, UnitId(0)),
            Record::Launch { source, .. } => (10, source),
            Record::Taunt { target, .. } => (11, target),
            Record::Teleport { target, .. } => (12, target),
            Record::Refusal { unit, .. } => (13, unit),
            Record::Cost { unit, .. } => (14, unit),
            Record::Gain { target, .. } => (15, target),
            Record::Despawn { unit } => (16, unit),
        });
    }
}
