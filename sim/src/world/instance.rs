//! Attack instances. They come and go by the thousand each tick, too many to be entities.

use crate::base::ids::{MaybeUnit, Tick, UnitId};
use crate::model::{AttackDef, AttackId, Delivery};
use crate::rules::agent::Agent;
use crate::rules::dice::Dice;
use crate::rules::plan::Plan;
use crate::rules::record::HitRecord;
use glam::Vec2;
use rustc_hash::FxHashMap;

#[derive(Clone, Debug)]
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
    /// The unit that a shot is locked on, or that a homing one is coming round to.
    pub target: MaybeUnit,
    /// It has a `target`, and touches nobody else.
    pub locked: bool,
    /// Where this tick's step began.
    pub from: Vec2,
    /// How far it got on this tick, where a wall cut its path short.
    pub to_wall: Option<f32>,
    /// It is locked, and this tick's step ended on its target's center.
    pub has_arrived: bool,
    /// Its boxes are live on this tick.
    pub active: bool,
    /// It ends with this tick whatever happens, so it needs no record.
    pub brief: bool,
    /// False only for a shot that flies on after this tick, unless a target stops it.
    pub may_end: bool,
    /// Where its source was last seen.
    pub row_hint: u32,
}

/// Commit order: older first, then by source, attack name and creation. No two are equal.
pub type InstanceKey = (Tick, UnitId, AttackId, u32);

impl Instance {
    #[inline(always)]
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
            target: MaybeUnit::NONE,
            locked: false,
            from: position,
            to_wall: None,
            has_arrived: false,
            active: true,
            brief: false,
            may_end: true,
            row_hint: 0,
        }
    }

    #[inline(always)]
    pub fn is_charged_like(&self, other: &Self) -> bool {
        (self.attack == other.attack)
            & (self.by.cause == other.by.cause)
            & (self.by.depth == other.by.depth)
    }

    pub fn key(&self) -> InstanceKey {
        (self.born, self.by.unit, self.attack, self.number)
    }

    #[inline]
    pub fn dice(&self, plan: &Plan) -> Dice {
        let dice = plan.attacks[self.attack].dice.at(self.born, self.by.unit);
        if self.number == 0 { dice } else { dice.with(self.number.into()) }
    }

    #[inline(always)]
    pub fn locked_on(&self) -> Option<UnitId> {
        self.target.get().filter(|_| self.locked)
    }

    /// How many different targets it may strike.
    #[inline(always)]
    pub fn max_targets(&self, attack: &AttackDef) -> Option<u32> {
        if self.locked { Some(1) } else { attack.max_targets }
    }

    /// Whether it has struck as many as it may.
    #[inline(always)]
    pub fn is_spent(&self, attack: &AttackDef) -> bool {
        self.max_targets(attack).is_some_and(|most| self.record.0.len() >= most as usize)
    }

    /// How it moves: an action's instance stands where its owner does, whatever its attack says.
    #[inline(always)]
    pub fn delivery(&self, attack: &AttackDef) -> Delivery {
        match attack.delivery {
            Delivery::Ray { .. } => attack.delivery,
            _ if self.playing.is_some() => Delivery::Still,
            delivery => delivery,
        }
    }

    /// The end of the path that its boxes sweep on this tick, which begins at `from`.
    #[inline(always)]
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

/// How many of each attack each source has opened for the coming `query`.
pub type Opened = FxHashMap<(UnitId, AttackId), u32>;

/// The live instances, in no order that matters.
#[derive(Clone, Default)]
pub struct Instances {
    /// Each is one thread's task. Each block of rows has two, for the new instances of its actions
    /// and for its free ones, so a shard's instances are alike and lie near one another.
    pub shards: Vec<Vec<Instance>>,
    pub opened: Opened,
}

impl Instances {
    /// Any more would make too long a task.
    const LONGEST_SHARD: usize = 1024;

    /// The instances of a state in which `next` is played next.
    pub fn resumed(list: Vec<Instance>, next: Tick) -> Self {
        let mut opened = Opened::default();
        for instance in list.iter().filter(|instance| instance.born == next) {
            let count = opened.entry((instance.by.unit, instance.attack)).or_default();
            *count = (instance.number + 1).max(*count);
        }
        Self { shards: vec![list], opened }
    }

    pub fn len(&self) -> usize {
        self.shards.iter().map(Vec::len).sum()
    }

    pub fn iter(&self) -> impl Iterator<Item = &Instance> {
        self.shards.iter().flatten()
    }

    /// The shards of the first so many blocks.
    pub fn homes(&mut self, blocks: usize) -> &mut [[Vec<Instance>; 2]] {
        self.shards.resize_with(self.shards.len().max(2 * blocks), Vec::new);
        self.shards[..2 * blocks].as_chunks_mut().0
    }

    /// Moves what is too much for a shard to empty ones beyond those of the first `blocks`.
    pub fn even_out(&mut self, blocks: usize) {
        let mut spare = 2 * blocks;
        for nth in 0..self.shards.len() {
            while self.shards[nth].len() > Self::LONGEST_SHARD {
                while self.shards.get(spare).is_some_and(|shard| !shard.is_empty()) {
                    spare += 1;
                }
                self.shards.resize_with(self.shards.len().max(spare + 1), Vec::new);
                let mut moved = std::mem::take(&mut self.shards[spare]);
                let kept = self.shards[nth].len() - Self::LONGEST_SHARD / 2;
                moved.extend(self.shards[nth].drain(kept..));
                self.shards[spare] = moved;
            }
        }
    }
}
