//! A unit's buffs: stacking, refreshing, groups, shields and expiry.

use super::agent::Agent;
use super::formula::at_most;
use super::plan::Plan;
use super::sheet::SheetKey;
use crate::base::ids::Tick;
use crate::model::*;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct ActiveBuff {
    pub buff: BuffId,
    pub stacks: u16,
    pub by: Agent,
    /// The last tick on which it is in force.
    pub expires: Tick,
    pub next_pulse: Tick,
    /// What it can still absorb.
    pub shield: f64,
    /// Among buffs whose order matters, a higher rank was applied later.
    pub rank: u16,
    /// The statuses it no longer grants, as bits of [`SPENDABLE`].
    pub spent: u8,
    /// A stronger or older buff of its group is in force.
    pub waiting: bool,
}

/// The statuses that are used up when they work.
pub const SPENDABLE: [StatusId; 2] = [StatusId::COUNTER, StatusId::UNDYING];

/// Oldest first.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Buffs(pub SmallVec<[ActiveBuff; 2]>);

/// What an application did.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Applied {
    Refused,
    /// Only timers changed, so the unit's sheet stays.
    Refreshed,
    Changed,
}

impl Buffs {
    /// Applies a buff that is in force from the tick `first` on.
    #[inline(always)]
    pub fn apply(
        &mut self,
        (model, plan): (&Model, &Plan),
        buff: BuffId,
        by: Agent,
        first: Tick,
    ) -> Applied {
        let def = &model.buffs[buff];
        let is_same = |held: &ActiveBuff| {
            held.buff == buff && (!def.stack_by_source || held.by.unit == by.unit)
        };
        let mut changed = false;
        if def.replaces && def.group.is_some() {
            let is_rival = |held: &ActiveBuff| model.buffs[held.buff].group == def.group;
            if self.0.iter().any(|b| is_rival(b) && model.buffs[b.buff].strength > def.strength) {
                return Applied::Refused;
            }
            changed = self.remove(|held| is_rival(held) && !is_same(held));
        }
        let at = self.0.iter().position(is_same).unwrap_or_else(|| {
            self.0.push(ActiveBuff::new(def, buff, by, first));
            self.0.len() - 1
        });
        changed |= self.0[at].add_stack(def, by, first);
        if plan.buffs[buff].ordered {
            self.rank_last(plan, at);
            changed = true;
        }
        if changed { Applied::Changed } else { Applied::Refreshed }
    }

    fn rank_last(&mut self, plan: &Plan, last: usize) {
        let mut order: SmallVec<[usize; 8]> =
            (0..self.0.len()).filter(|&at| plan.buffs[self.0[at].buff].ordered).collect();
        order.sort_by_key(|&at| (at == last, self.0[at].rank, at));
        for (rank, at) in order.into_iter().enumerate() {
            self.0[at].rank = u16::try_from(rank).unwrap_or(u16::MAX);
        }
    }

    /// Whether any was removed.
    pub fn remove(&mut self, mut goes: impl FnMut(&ActiveBuff) -> bool) -> bool {
        let before = self.0.len();
        self.0.retain(|held| !goes(held));
        self.0.len() < before
    }

    /// Moves on the pulses of `now` and removes what ends with it. Whether any was removed.
    pub fn end_tick(&mut self, model: &Model, now: Tick) -> bool {
        for held in self.0.iter_mut().filter(|held| held.next_pulse <= now) {
            held.next_pulse = now.after(model.buffs[held.buff].period.unwrap_or(u32::MAX));
        }
        self.remove(|held| {
            held.expires <= now || (held.shield <= 0.0 && model.buffs[held.buff].absorb > 0.0)
        })
    }

    /// The next tick on which one pulses or ends.
    #[inline]
    pub fn due(&self) -> Tick {
        let due = |held: &ActiveBuff| held.expires.min(held.next_pulse);
        // The loop is unrolled for long lists, and slow to set up for the usual short ones.
        match &self.0[..] {
            [only] => due(only),
            [first, second] => due(first).min(due(second)),
            all => all.iter().map(due).min().unwrap_or(Tick::NEVER),
        }
    }

    /// Settles which of each group is in force, and names the sheet that follows.
    pub fn settle(&mut self, (model, plan): (&Model, &Plan), kind: KindId) -> SheetKey {
        if !plan.has_rival_buffs {
            let mut buffs: SmallVec<_> =
                self.0.iter().map(|held| (held.buff, held.stacks.into())).collect();
            buffs.sort_unstable();
            return SheetKey { kind, buffs };
        }
        let mut leaders: SmallVec<[(GroupId, usize); 4]> = SmallVec::new();
        for (at, held) in self.0.iter().enumerate() {
            let def = &model.buffs[held.buff];
            let Some(group) = def.group else { continue };
            match leaders.iter_mut().find(|leader| leader.0 == group) {
                Some(leader) if def.strength > model.buffs[self.0[leader.1].buff].strength => {
                    leader.1 = at;
                }
                Some(_) => {}
                None => leaders.push((group, at)),
            }
        }
        let mut in_force: SmallVec<[(Option<u16>, BuffId, u32); 8]> = SmallVec::new();
        for (at, held) in self.0.iter_mut().enumerate() {
            held.waiting =
                model.buffs[held.buff].group.is_some_and(|g| !leaders.contains(&(g, at)));
            if held.waiting {
                continue;
            }
            let rank = plan.buffs[held.buff].ordered.then_some(held.rank);
            match in_force.iter_mut().find(|entry| entry.1 == held.buff) {
                Some(entry) => {
                    *entry =
                        (entry.0.max(rank), held.buff, entry.2.saturating_add(held.stacks.into()));
                }
                None => in_force.push((rank, held.buff, held.stacks.into())),
            }
        }
        in_force.sort_unstable();
        SheetKey { kind, buffs: in_force.iter().map(|&(_, buff, stacks)| (buff, stacks)).collect() }
    }

    pub fn in_force(&self) -> impl Iterator<Item = &ActiveBuff> {
        self.0.iter().filter(|held| !held.waiting)
    }

    pub fn stacks(&self, buff: BuffId) -> u32 {
        let held = self.0.iter().filter(|held| held.buff == buff);
        held.fold(0, |sum: u32, held| sum.saturating_add(held.stacks.into()))
    }

    /// Lets shields take what they can of a blow, and returns what is left of it.
    pub fn absorb(&mut self, model: &Model, damage_type: DamageTypeId, mut damage: f64) -> f64 {
        for held in self.0.iter_mut().filter(|held| !held.waiting) {
            if model.buffs[held.buff].absorb_types.contains(damage_type) {
                let absorbed = at_most(held.shield, damage);
                held.shield -= absorbed;
                damage -= absorbed;
            }
        }
        damage
    }
}

/// The last of `ticks` ticks that begin with `first`.
fn last_of(first: Tick, ticks: Option<u32>) -> Tick {
    ticks.map_or(Tick::NEVER, |ticks| first.after(ticks.saturating_sub(1)))
}

impl ActiveBuff {
    fn new(def: &BuffDef, buff: BuffId, by: Agent, first: Tick) -> Self {
        Self {
            buff,
            stacks: 0,
            by,
            expires: last_of(first, def.duration),
            next_pulse: last_of(first, def.period),
            shield: 0.0,
            rank: 0,
            spent: 0,
            waiting: false,
        }
    }

    /// Whether more than its timers changed.
    fn add_stack(&mut self, def: &BuffDef, by: Agent, first: Tick) -> bool {
        if let Some(duration) = def.duration.filter(|_| self.stacks > 0) {
            let left = self.expires.next().since(first);
            let anew = last_of(first, def.duration);
            self.expires = match def.refresh {
                Refresh::Reset => anew,
                Refresh::Keep => self.expires,
                Refresh::Extend => anew.after(left),
                Refresh::Carry => anew.after(left.min(((u64::from(duration) * 3 + 5) / 10) as u32)),
            };
        }
        if def.resets_pulse {
            self.next_pulse = last_of(first, def.period);
        }
        let grows = self.stacks < def.max_stacks;
        self.stacks += u16::from(grows);
        self.by = by;
        self.shield = def.absorb * f64::from(self.stacks);
        std::mem::take(&mut self.spent) != 0 || grows
    }
}
