//! The state of a simulation: units in a hecs world, and the few things that are not units.

pub mod causes;
pub mod components;
pub mod instance;
pub mod kept;
pub mod logical;
pub mod order;
pub mod sheets;
mod sweep;
pub mod units;

use crate::base::ids::{Tick, UnitId};
use crate::model::*;
use crate::rules::agent::{Agent, CauseId};
use crate::rules::plan::Plan;
use causes::{Causes, Link};
use components::{Identity, Score};
use glam::Vec2;
use instance::{Instance, Instances};
use kept::Kept;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use sheets::Sheets;
use units::{Columns, Units};

pub struct World {
    /// The tick that runs next.
    pub tick: Tick,
    pub units: Units,
    pub sheets: Sheets,
    pub instances: Instances,
    pub graves: Graves,
    /// The effects of triggers and of instances' ends, in order, to be committed on the next tick.
    pub deferred: Vec<Direct>,
    /// Units that spawn on the next tick, in order.
    pub summons: Vec<Summoned>,
    pub kept: Kept,
    /// The unit of each named spawn entry that has spawned.
    pub named: FxHashMap<SpawnId, UnitId>,
    /// The same, the other way round.
    pub names: FxHashMap<UnitId, SpawnId>,
    pub causes: Causes,
    pub work: Work,
}

/// Copies field by field, so that copying into an earlier copy reuses its memory.
macro_rules! clone_fields {
    ($($field:ident),*) => {
        impl Clone for World {
            fn clone(&self) -> Self {
                Self { $($field: Clone::clone(&self.$field),)* }
            }

            fn clone_from(&mut self, source: &Self) {
                $(Clone::clone_from(&mut self.$field, &source.$field);)*
            }
        }
    };
}

clone_fields!(
    tick, units, sheets, instances, graves, deferred, summons, kept, named, names, causes, work
);

/// Totals since the first tick. None depends on threads or on the CPU.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Work {
    /// Searches of the index by attack instances.
    pub queries: u64,
    /// Shapes that the index handed on for an overlap test. It differs between indexes.
    pub tested: u64,
    /// Overlaps that are not filtered by relation.
    pub candidates: u64,
    /// Candidates that landed.
    pub hits: u64,
    /// Units that died.
    pub deaths: u64,
    /// Pulses of buffs.
    pub pulses: u64,
    /// Amounts of damage above 0.
    pub blows: u64,
    /// Buff applications.
    pub buffs: u64,
    /// Trigger firings.
    pub triggers: u64,
    /// Runs of a behavior tree.
    pub thinks: u64,
    /// Times that a unit steered by a path or a flow field.
    pub path_steps: u64,
    /// Living units, summed over the ticks.
    pub unit_ticks: u64,
}

/// The dead who have a name, or whom an instance or a buff may still credit.
pub type Graves = FxHashMap<UnitId, Grave>;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Grave {
    pub identity: Identity,
    pub position: Vec2,
    pub facing: Vec2,
    pub action: ActionId,
    pub frame: u32,
    pub score: Score,
}

impl Grave {
    /// What would be left of the unit in `row`.
    pub fn of(model: &Model, units: &Columns, row: usize, now: Tick) -> Self {
        Self {
            identity: units.identity[row],
            position: units.position[row].0,
            facing: units.facing[row].0,
            action: units.playing[row].action,
            frame: units.playing[row].frame(model, now),
            score: units.score[row],
        }
    }
}

/// Whose effect something is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Origin {
    /// Of the instance at this place in the tick's list.
    Hit(u32),
    Pulse(BuffId),
    Script,
    Window(ActionId),
    Trigger(TriggerId),
    End(AttackId),
}

/// The parties of an effect.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Parties {
    pub by: Agent,
    /// The effect's target, also where it goes `to = "self"`.
    pub target: UnitId,
    pub origin: Origin,
}

/// An effect that needs no contact, and whose `chance` has passed.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Direct {
    pub effect: EffectId,
    pub parties: Parties,
    /// What `of = "event"` means.
    pub event: f64,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Summoned {
    pub summoner: UnitId,
    pub kind: KindId,
    pub faction: FactionId,
    pub position: Vec2,
    pub scatter: f32,
    pub facing: Vec2,
    pub lifetime: Option<u32>,
    #[serde(skip)]
    pub cause: CauseId,
}

impl World {
    pub fn new(model: &Model, plan: &Plan) -> Self {
        Self {
            tick: Tick(0),
            units: Units::new(plan.thinks),
            sheets: Sheets::new(model, plan),
            instances: Instances::default(),
            graves: Graves::default(),
            deferred: Vec::new(),
            summons: Vec::new(),
            kept: Kept::default(),
            named: FxHashMap::default(),
            names: FxHashMap::default(),
            causes: Causes::default(),
            work: Work::default(),
        }
    }

    /// The tick whose result the state is; before the first, that one.
    pub fn last_tick(&self) -> Tick {
        Tick(self.tick.0.saturating_sub(1))
    }
}

impl Origin {
    pub fn attack(self, instances: &[Instance]) -> Option<AttackId> {
        match self {
            Self::Hit(number) => Some(instances[number as usize].attack),
            Self::End(attack) => Some(attack),
            _ => None,
        }
    }

    /// Its kind in events, and the definition behind it. `attack` is [`Self::attack`].
    pub fn names(self, model: &Model, attack: Option<AttackId>) -> (&'static str, Option<&str>) {
        let attack = attack.map(|attack| &model.attacks[attack].name);
        let (from, name) = match self {
            Self::Hit(_) => ("hit", attack),
            Self::End(_) => ("end", attack),
            Self::Pulse(buff) => ("pulse", Some(&model.buffs[buff].name)),
            Self::Script => ("script", None),
            Self::Window(action) => ("window", Some(&model.actions[action].name)),
            Self::Trigger(trigger) => ("trigger", Some(&model.triggers[trigger].name)),
        };
        (from, name.map(String::as_str))
    }

    /// The attack or the buff that it adds to a chain of causes.
    pub fn link(self, instances: &[Instance]) -> Option<Link> {
        match self {
            Self::Hit(number) => Some(Link::Attack(instances[number as usize].attack)),
            Self::Pulse(buff) => Some(Link::Buff(buff)),
            // Those of a trigger and of an end were added as they were queued.
            _ => None,
        }
    }

    pub fn tags(self, model: &Model, instances: &[Instance]) -> Set<TagId> {
        match (self.attack(instances), self) {
            (Some(attack), _) => model.attacks[attack].tags,
            (_, Self::Pulse(buff)) => model.buffs[buff].tags,
            _ => Set::EMPTY,
        }
    }
}
