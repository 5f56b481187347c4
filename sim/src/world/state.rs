//! The whole state, and sweeping out of it what nothing refers to any more.

use super::access::Combatants;
use super::causes::Causes;
use super::extents::FieldExtent;
use super::graves::{Grave, Graves};
use super::host::Host;
use super::instance::Instances;
use super::kept::Kept;
use super::minions::Minions;
use super::queued::{Direct, Summoned, Teleport};
use super::sheets::Sheets;
use super::units::{Columns, Units};
use crate::base::ids::{Tick, UnitId};
use crate::model::{Model, SpawnId};
use crate::rules::agent::Agent;
use crate::rules::plan::Rules;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

/// Graves are state, so when they are swept may depend on the state alone.
const GRAVE_SWEEP_INTERVAL: u32 = 256;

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
    /// In order for any one unit.
    pub teleports: Vec<Teleport>,
    pub minions: Minions,
    /// The scenario can have teleports or minions. Only then are they hashed and stored.
    pub has_teleports_or_minions: bool,
    pub kept: Kept,
    pub host: Host,
    /// The unit of each named spawn entry that has spawned.
    pub named: FxHashMap<SpawnId, UnitId>,
    /// The same, the other way round.
    pub names: FxHashMap<UnitId, SpawnId>,
    pub causes: Causes,
    pub work: Work,
    /// The flow field that was used last comes last.
    pub extents: Vec<FieldExtent>,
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
    tick,
    units,
    sheets,
    instances,
    graves,
    deferred,
    summons,
    teleports,
    minions,
    has_teleports_or_minions,
    kept,
    host,
    named,
    names,
    causes,
    work,
    extents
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
    /// Map cells that the ways of those steps took to find.
    #[serde(default)]
    pub cells_searched: u64,
    /// Bodies that units looked at, to keep apart from them or to go round them.
    #[serde(default)]
    pub neighbors: u64,
    /// Living units, summed over the ticks.
    pub unit_ticks: u64,
}

impl World {
    pub fn new(rules: Rules) -> Self {
        Self {
            tick: Tick(0),
            units: Units::default(),
            sheets: Sheets::new(rules),
            instances: Instances::default(),
            graves: Graves::default(),
            deferred: Vec::new(),
            summons: Vec::new(),
            teleports: Vec::new(),
            minions: Minions::default(),
            has_teleports_or_minions: rules.1.has_teleports || !rules.1.minion_kinds.is_empty(),
            kept: Kept::default(),
            host: Host::default(),
            named: FxHashMap::default(),
            names: FxHashMap::default(),
            causes: Causes::default(),
            work: Work::default(),
            extents: Vec::new(),
        }
    }

    /// The tick whose result the state is; before the first, that one.
    pub fn last_tick(&self) -> Tick {
        Tick(self.tick.0.saturating_sub(1))
    }

    /// Gives units that are dead their graves, and frees the places that they held.
    pub fn bury(&mut self, model: &Model, dead: impl Iterator<Item = UnitId> + Clone) {
        let guard = Columns::lock(&self.units);
        let columns = guard.columns();
        for row in dead.clone().filter_map(|id| columns.rows.of(id)) {
            self.graves.insert(Grave::of(model, &columns, row, self.tick));
        }
        drop(guard);
        self.units.bury(dead.clone());
        dead.clone().for_each(|id| self.minions.remove(id));
        self.kept.vacate(dead);
    }

    pub fn sweep(&mut self) {
        if self.sheets.is_crowded() {
            self.sweep_sheets();
        }
        let many_graves = self.graves.len() > 1024 + self.units.alive() / 4;
        if many_graves && self.tick.0.is_multiple_of(GRAVE_SWEEP_INTERVAL) {
            self.sweep_graves();
        }
    }

    pub fn for_each_agent(&self, visit: impl FnMut(&Agent)) {
        let guard = Combatants::lock(&self.units);
        let columns = guard.columns();
        let living = columns.buffs.iter().zip(columns.condition).filter(|unit| !unit.1.dead);
        let buffs = living.flat_map(|(buffs, _)| &buffs.0).map(|held| &held.by);
        let instances = self.instances.iter().map(|instance| &instance.by);
        let deferred = self.deferred.iter().map(|direct| &direct.parties.by);
        let summoners = self.summons.iter().flat_map(|summoned| &summoned.by);
        buffs.chain(instances).chain(deferred).chain(summoners).for_each(visit);
    }

    fn sweep_sheets(&mut self) {
        let mut used = vec![false; self.sheets.capacity()];
        self.for_each_agent(|agent| used[agent.offense.0 as usize] = true);
        for condition in Combatants::lock(&self.units).columns().condition {
            used[condition.sheet.0 as usize] = true;
        }
        self.sheets.keep_only(&used);
    }

    fn sweep_graves(&mut self) {
        let mut remembered: FxHashSet<_> = self.named.values().copied().collect();
        remembered.extend(self.deferred.iter().map(|direct| direct.parties.target));
        remembered.extend(self.instances.iter().filter_map(|instance| instance.locked_on()));
        let guard = Combatants::lock(&self.units);
        let columns = guard.columns();
        self.for_each_agent(|agent| {
            if columns.rows.of(agent.unit).is_none() {
                remembered.insert(agent.unit);
            }
        });
        self.graves.retain(|id| remembered.contains(&id));
    }
}
