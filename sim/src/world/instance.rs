//! Attack instances. They come and go by the thousand each tick, so they live in one list.

use crate::base::ids::{Tick, UnitId};
use crate::model::{AttackDef, AttackId, Delivery};
use crate::rules::agent::Agent;
use crate::rules::dice::Dice;
use crate::rules::outcome::HitRecord;
use crate::rules::plan::Plan;
use glam::Vec2;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Instance {
    pub attack: AttackId,
    pub by: Agent,
    /// The first tick on which it can hit.
    pub born: Tick,
    /// Counts the instances of one attack, source and `born`.
    pub number: u32,
    /// The playing that it belongs to; absent for a free instance.
    pub playing: Option<u32>,
    pub position: Vec2,
    pub facing: Vec2,
    pub record: HitRecord,
    /// Where this tick's step began.
    #[serde(skip)]
    pub from: Vec2,
    /// Where a target stopped it on this tick.
    #[serde(skip)]
    pub rest: Option<Vec2>,
    /// How far it got on this tick, where a wall cut its path short.
    #[serde(skip)]
    pub to_wall: Option<f32>,
    /// Its boxes are live on this tick.
    #[serde(skip)]
    pub active: bool,
    /// It ends with this tick whatever happens, so it needs no record.
    #[serde(skip)]
    pub brief: bool,
    /// Where its source was last seen.
    #[serde(skip)]
    pub row_hint: u32,
}

/// Commit order: older first, then by source, attack name and creation. No two are equal.
pub type InstanceKey = (Tick, UnitId, AttackId, u32);

impl Instance {
    pub fn new(attack: AttackId, by: Agent, born: Tick, position: Vec2, facing: Vec2) -> Self {
        Self {
            attack,
            by,
            born,
            number: 0,
            playing: None,
            position,
            facing,
            record: HitRecord::default(),
            from: position,
            rest: None,
            to_wall: None,
            active: true,
            brief: false,
            row_hint: 0,
        }
    }

    pub fn key(&self) -> InstanceKey {
        (self.born, self.by.unit, self.attack, self.number)
    }

    #[inline]
    pub fn dice(&self, plan: &Plan) -> Dice {
        let dice = plan.attacks[self.attack].dice.at(self.born, self.by.unit);
        if self.number == 0 { dice } else { dice.with(self.number.into()) }
    }

    /// How it moves: an action's instance stands where its owner does, whatever its attack says.
    pub fn delivery(&self, attack: &AttackDef) -> Delivery {
        match attack.delivery {
            Delivery::Ray { .. } => attack.delivery,
            _ if self.playing.is_some() => Delivery::Still,
            delivery => delivery,
        }
    }

    /// The end of the path that its boxes sweep on this tick, which begins at `from`.
    pub fn path_end(&self, attack: &AttackDef) -> Option<Vec2> {
        match self.delivery(attack) {
            Delivery::Flight { .. } => Some(self.position),
            Delivery::Ray { length } => {
                Some(self.position + self.facing * self.to_wall.unwrap_or(length))
            }
            _ => None,
        }
    }
}

#[derive(Clone, Default)]
pub struct Instances {
    /// In no order that matters.
    pub list: Vec<Instance>,
    /// How many of each attack each source has opened for the coming `query`.
    opened: FxHashMap<(UnitId, AttackId), u32>,
}

impl Instances {
    /// The instances of a state in which `next` is played next.
    pub fn resumed(list: Vec<Instance>, next: Tick) -> Self {
        let mut opened = FxHashMap::default();
        for instance in list.iter().filter(|instance| instance.born == next) {
            let count = opened.entry((instance.by.unit, instance.attack)).or_default();
            *count = (instance.number + 1).max(*count);
        }
        Self { list, opened }
    }

    /// Adds an instance, and gives it its number.
    pub fn open(&mut self, mut instance: Instance) -> &mut Instance {
        let count = self.opened.entry((instance.by.unit, instance.attack)).or_default();
        instance.number = *count;
        *count += 1;
        self.list.push(instance);
        let last = self.list.len() - 1;
        &mut self.list[last]
    }

    /// Called once all of a tick's instances are open.
    pub fn restart_numbers(&mut self) {
        self.opened.clear();
    }
}
