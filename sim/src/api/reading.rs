//! Turns a row or a grave into a [`UnitState`].

use crate::api::unit_state::{Activity, UnitState};
use crate::base::ids::{Tick, UnitId};
use crate::model::{AttributeId, Brain, BuffId, Model, Set, StatusId};
use crate::rules::actor::Actor;
use crate::rules::buffs::totals;
use crate::rules::modifiers::positive;
use crate::rules::plan::Plan;
use crate::rules::stats::Tally;
use crate::spatial::degrees;
use crate::world::World;
use crate::world::graves::Grave;
use crate::world::units::{Columns, ReadGuard};
use glam::Vec2;
use std::collections::BTreeMap;

pub struct UnitReader<'a> {
    model: &'a Model,
    plan: &'a Plan,
    world: &'a World,
    guard: ReadGuard<'a>,
    pub now: Tick,
}

impl<'a> UnitReader<'a> {
    pub fn new(model: &'a Model, plan: &'a Plan, world: &'a World) -> Self {
        Self { model, plan, world, guard: Columns::lock(&world.units), now: world.last_tick() }
    }

    pub fn unit(&self, id: UnitId) -> Option<UnitState<'a>> {
        match self.guard.columns().rows.of(id) {
            Some(row) => Some(self.living(row)),
            None => {
                self.world.graves.get(id).map(|grave| self.dead(grave)).filter(|u| u.name.is_some())
            }
        }
    }

    fn attributes(&self, value: impl Fn(AttributeId) -> f64) -> BTreeMap<&'a str, f64> {
        self.model.attributes.iter().map(|(id, def)| (def.name.as_str(), value(id))).collect()
    }

    fn dead(&self, grave: &Grave) -> UnitState<'a> {
        let (model, identity) = (self.model, grave.identity);
        let name = self
            .world
            .names
            .get(&identity.id)
            .and_then(|&entry| model.spawns[entry].name.as_deref());
        let key = grave.individual().bare_key(identity.kind);
        UnitState {
            id: identity.id,
            name,
            unit: &model.units[identity.kind].name,
            faction: &model.factions[identity.faction],
            alive: false,
            health: 0.0,
            position: grave.position.into(),
            facing: degrees(grave.facing),
            action: &model.actions[grave.action].name,
            frame: grave.frame,
            kills: grave.score.kills,
            attributes: self
                .attributes(|id| Tally::of(model, &key, id).base(&grave.individual().values)),
            stacks: BTreeMap::new(),
            state: Activity::Dead,
            statuses: Vec::new(),
            energy: 0.0,
            experience: grave.score.experience,
            stamina: 0.0,
            shield: 0.0,
            pools: BTreeMap::new(),
            summoner: None,
            taunted_by: None,
        }
    }

    fn living(&self, row: usize) -> UnitState<'a> {
        let (model, units) = (self.model, self.guard.columns());
        let sheet = &self.world.sheets[units.condition[row].sheet];
        let (playing, timers, buffs) = (&units.playing[row], &units.timers[row], &units.buffs[row]);
        let extras = units.extras[row].as_deref();
        let (id, health) = (&units.identity[row].id, &units.health[row].0);
        let (pools, individual, plan, now) =
            (&units.pools[row], &units.individual[row], self.plan, self.now);
        let actor = Actor {
            model,
            plan,
            now,
            sheet,
            playing,
            timers,
            buffs,
            extras,
            id,
            health,
            pools,
            individual,
        };
        let statuses = actor.grants().statuses;
        let named = |(buff, stacks): (BuffId, u32)| (model.buffs[buff].name.as_str(), stacks);
        UnitState {
            alive: true,
            health: units.health[row].0,
            attributes: self.attributes(|id| actor.stats().get(id)),
            pools: (actor.def().pools.iter().zip(&pools.0))
                .map(|(&id, pool)| (model.pools[id].name.as_str(), pool.amount))
                .collect(),
            stacks: totals(&buffs.0).into_iter().map(named).collect(),
            state: activity(&actor, statuses, units.intent[row].heading, units.shoved[row].0),
            statuses: statuses.iter().map(|status| model.statuses[status].name.as_str()).collect(),
            energy: extras.map_or(0.0, |extras| extras.energy),
            stamina: positive(actor.stats().get(AttributeId::GUARD_STAMINA) - actor.fatigue()),
            shield: actor.buffs.in_force().fold(0.0, |sum, held| sum + held.shield),
            summoner: self.world.minions.get(units.identity[row].id).map(|it| it.summoner),
            taunted_by: (Actor { now: self.world.tick, ..actor }.taunter())
                .filter(|&id| units.rows.of(id).is_some()),
            ..self.dead(&Grave::of(model, &units, row, self.now))
        }
    }
}

fn activity(actor: &Actor, statuses: Set<StatusId>, heading: Vec2, is_shoved: bool) -> Activity {
    let wants_to_walk = heading != Vec2::ZERO || actor.def().brain == Some(Brain::Drift);
    if statuses.contains(StatusId::AIRBORNE) {
        Activity::Airborne
    } else if is_shoved {
        Activity::KnockedBack
    } else if statuses.contains(StatusId::STUNNED) || actor.timers.staggered_until > actor.now {
        Activity::Staggered
    } else if !actor.is_idle() {
        Activity::Acting
    } else if wants_to_walk && actor.pace(statuses) > 0.0 {
        Activity::Moving
    } else {
        Activity::Idle
    }
}
