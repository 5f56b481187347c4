//! A unit's buffs: their timers, their groups, and the sheet that follows from them.

use super::agent::Agent;
use super::plan::Rules;
use super::sheet_key::SheetKey;
use crate::base::ids::Tick;
use crate::base::prefetch::fetch;
use crate::model::{BuffDef, BuffId, KindId, Model, Refresh};
use smallvec::{SmallVec, smallvec};

#[derive(Clone, Copy, Debug)]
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
    /// The statuses it no longer grants, as bits of `SPENDABLE`.
    pub spent: u8,
    /// A stronger or older buff of its group is in force.
    pub waiting: bool,
}

/// Oldest first.
#[derive(Clone, Debug, Default)]
pub struct Buffs(pub SmallVec<[ActiveBuff; 2]>);

/// The memory of lists that have become short again, for the next that grows long.
#[derive(Default)]
pub struct SpareLists(Vec<Vec<ActiveBuff>>);

impl SpareLists {
    const MOST: usize = 512;
    const USUAL_LENGTH: usize = 8;
}

impl Buffs {
    /// Returns its place.
    #[inline]
    pub fn push(&mut self, new: ActiveBuff, spare: &mut SpareLists) -> usize {
        if self.0.len() == self.0.inline_size() && !self.0.spilled() {
            let mut list =
                spare.0.pop().unwrap_or_else(|| Vec::with_capacity(SpareLists::USUAL_LENGTH));
            list.extend_from_slice(&self.0);
            self.0 = SmallVec::from_vec(list);
        }
        self.0.push(new);
        self.0.len() - 1
    }

    /// Whether any was removed.
    #[inline(always)]
    pub fn remove(
        &mut self,
        spare: &mut SpareLists,
        mut goes: impl FnMut(&ActiveBuff) -> bool,
    ) -> bool {
        let (list, mut kept) = (&mut self.0[..], 0);
        for at in 0..list.len() {
            let held = list[at];
            list[kept] = held;
            kept += usize::from(!goes(&held));
        }
        let any = kept < list.len();
        self.0.truncate(kept);
        if self.0.spilled() && kept < self.0.inline_size() {
            let inline = SmallVec::from_slice(&self.0);
            let mut list = std::mem::replace(&mut self.0, inline).into_vec();
            if spare.0.len() < SpareLists::MOST && list.capacity() <= 2 * SpareLists::USUAL_LENGTH {
                list.clear();
                spare.0.push(list);
            }
        }
        any
    }

    /// Asks the CPU for a list that has outgrown its row.
    #[inline(always)]
    pub fn fetch(&self) {
        if self.0.spilled() {
            [0, 1, 3].into_iter().for_each(|place| fetch(&self.0, place));
        }
    }

    /// Moves on the pulses of `now`.
    #[inline(always)]
    pub fn pass_pulses(&mut self, model: &Model, now: Tick) {
        for held in self.0.iter_mut().filter(|held| held.next_pulse <= now) {
            held.next_pulse = now.after(model.buffs[held.buff].period.unwrap_or(u32::MAX));
        }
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
    #[inline]
    pub fn settle(&mut self, (model, plan): Rules, kind: KindId) -> SheetKey {
        let mut key = SheetKey::of(kind, totals(&self.0));
        let has_rivals = |&(buff, _): &(BuffId, u32)| {
            model.buffs[buff].group.is_some() || plan.buffs[buff].ordered
        };
        if !key.buffs.iter().any(has_rivals) {
            return key;
        }
        self.elect_leaders(model);
        key.buffs = totals(self.in_force());
        // Each counts from its latest application.
        let mut ranks: SmallVec<[Option<u16>; 8]> = smallvec![None; key.buffs.len()];
        for held in self.in_force().filter(|held| plan.buffs[held.buff].ordered) {
            let at = key.buffs.partition_point(|total| total.0 < held.buff);
            ranks[at] = ranks[at].max(Some(held.rank));
        }
        let mut ranked: SmallVec<[_; 8]> = ranks.into_iter().zip(key.buffs).collect();
        ranked.sort_unstable();
        SheetKey::of(kind, ranked.into_iter().map(|(_, total)| total).collect())
    }

    /// Of each group the strongest is in force, and of equals the oldest.
    fn elect_leaders(&mut self, model: &Model) {
        let member = |(at, held): (usize, &ActiveBuff)| {
            let def = &model.buffs[held.buff];
            Some((def.group?, at, def.strength))
        };
        let mut members: SmallVec<[_; 8]> = self.0.iter().enumerate().filter_map(member).collect();
        members.sort_unstable_by_key(|&(group, at, _)| (group, at));
        for group in members.chunk_by(|a, b| a.0 == b.0) {
            let leader = group.iter().reduce(|best, it| if it.2 > best.2 { it } else { best });
            group
                .iter()
                .for_each(|it| self.0[it.1].waiting = leader.is_some_and(|own| own.1 != it.1));
        }
    }

    pub fn in_force(&self) -> impl Iterator<Item = &ActiveBuff> {
        self.0.iter().filter(|held| !held.waiting)
    }

    pub fn stacks(&self, buff: BuffId) -> u32 {
        let held = self.0.iter().filter(|held| held.buff == buff);
        held.fold(0, |sum: u32, held| sum.saturating_add(held.stacks.into()))
    }
}

/// Each buff with its stacks from all sources, by id.
#[inline(always)]
pub fn totals<'a>(buffs: impl IntoIterator<Item = &'a ActiveBuff>) -> SmallVec<[(BuffId, u32); 6]> {
    let mut totals: SmallVec<[(BuffId, u32); 6]> = SmallVec::new();
    let mut all = buffs.into_iter().map(|held| (held.buff, u32::from(held.stacks)));
    let (Some(mut run), mut is_sorted) = (all.next(), true) else { return totals };
    for next in all {
        if next.0 == run.0 {
            run.1 = run.1.saturating_add(next.1);
        } else {
            is_sorted &= run.0 < next.0;
            totals.push(std::mem::replace(&mut run, next));
        }
    }
    totals.push(run);
    if !is_sorted {
        totals.sort_unstable_by_key(|total| total.0);
        totals.dedup_by(|later, first| {
            first.1 = first.1.saturating_add(if first.0 == later.0 { later.1 } else { 0 });
            first.0 == later.0
        });
    }
    totals
}

/// The last of `ticks` ticks that begin with `first`.
pub(super) fn last_of(first: Tick, ticks: Option<u32>) -> Tick {
    ticks.map_or(Tick::NEVER, |ticks| first.after(ticks.saturating_sub(1)))
}

/// What one application brings.
#[derive(Clone, Copy)]
pub struct Lasting {
    pub duration: Option<u32>,
    pub period: Option<u32>,
    pub absorb: f64,
}

impl Lasting {
    /// For a buff without formulas.
    #[inline(always)]
    pub fn of(def: &BuffDef) -> Self {
        Self { duration: def.duration, period: def.period, absorb: def.absorb }
    }
}

impl ActiveBuff {
    /// It has no stacks and no timers yet.
    #[inline(always)]
    pub(super) fn new(buff: BuffId, by: Agent) -> Self {
        Self {
            buff,
            stacks: 0,
            by,
            expires: Tick::NEVER,
            next_pulse: Tick::NEVER,
            shield: 0.0,
            rank: 0,
            spent: 0,
            waiting: false,
        }
    }

    /// Its time is up with the tick `now`, or it is a shield and empty.
    #[inline(always)]
    pub fn is_over(&self, model: &Model, now: Tick) -> bool {
        (self.expires <= now) | ((self.shield <= 0.0) & (model.buffs[self.buff].absorb > 0.0))
    }

    /// Whether more than its timers changed.
    #[inline(always)]
    pub(super) fn add_stack(
        &mut self,
        (def, lasting): (&BuffDef, Lasting),
        by: Agent,
        first: Tick,
    ) -> bool {
        if let Some(duration) = lasting.duration {
            let left = self.expires.next().since(first);
            let anew = last_of(first, lasting.duration);
            self.expires = match def.refresh {
                _ if self.stacks == 0 => anew,
                Refresh::Reset => anew,
                Refresh::Keep => self.expires,
                Refresh::Extend => anew.after(left),
                Refresh::Carry => anew.after(left.min(((u64::from(duration) * 3 + 5) / 10) as u32)),
            };
        }
        if def.resets_pulse | (self.stacks == 0) {
            self.next_pulse = last_of(first, lasting.period);
        }
        let grows = self.stacks < def.max_stacks;
        self.stacks += u16::from(grows);
        self.by = by;
        self.shield = lasting.absorb * f64::from(self.stacks);
        std::mem::take(&mut self.spent) != 0 || grows
    }
}
