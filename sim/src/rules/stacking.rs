//! Applying buffs to one unit: stacking, refreshing, replacing, and the order of application.

use super::agent::Agent;
use super::buff_values::{Application, BuffValues};
use super::buffs::{ActiveBuff, Buffs, Lasting, SpareLists};
use super::plan::Rules;
use crate::base::ids::{Tick, UnitId};
use crate::model::{BuffDef, BuffId, GroupId, Model};
use rustc_hash::FxHashMap;

/// A list of more buffs than this is worth a [`BuffIndex`].
pub const LONG_LIST: usize = 24;

/// Where the buffs of a long list are, so that an application need not look through it.
#[derive(Default)]
pub struct BuffIndex {
    places: FxHashMap<(BuffId, Option<UnitId>), usize>,
    stacks: FxHashMap<BuffId, u64>,
    /// The greatest strength, and the members.
    groups: FxHashMap<GroupId, (f64, Vec<usize>)>,
}

impl BuffIndex {
    fn add(&mut self, def: &BuffDef, held: &ActiveBuff, at: usize) {
        self.places.entry(key(def, held.buff, held.by.unit)).or_insert(at);
        *self.stacks.entry(held.buff).or_default() += u64::from(held.stacks);
        if let Some(group) = def.group {
            let (strongest, members) = self.groups.entry(group).or_insert((def.strength, vec![]));
            *strongest = strongest.max(def.strength);
            members.push(at);
        }
    }
}

/// What makes two applications the same buff.
#[inline(always)]
fn key(def: &BuffDef, buff: BuffId, source: UnitId) -> (BuffId, Option<UnitId>) {
    (buff, def.stack_by_source.then_some(source))
}

#[inline(always)]
fn position(list: &Buffs, def: &BuffDef, buff: BuffId, source: UnitId) -> Option<usize> {
    let is_own = |held: &ActiveBuff| !def.stack_by_source || held.by.unit == source;
    list.0.iter().position(|held| held.buff == buff && is_own(held) && held.stacks > 0)
}

/// Applies a buff that has no say over the others of a short list, and so needs no [`Stacker`].
/// Whether more than timers changed.
#[inline(always)]
pub fn apply_alone(
    list: &mut Buffs,
    (buff, def): (BuffId, &BuffDef),
    by: Agent,
    first: Tick,
    spare: &mut SpareLists,
) -> bool {
    let at = position(list, def, buff, by.unit)
        .unwrap_or_else(|| list.push(ActiveBuff::new(buff, by), spare));
    list.0[at].add_stack((def, Lasting::of(def)), by, first)
}

/// Working memory for [`Stacker`].
#[derive(Default)]
pub struct StackerBuffers {
    pub spare: SpareLists,
    /// What the last application replaced, oldest first.
    pub replaced: Vec<ActiveBuff>,
    /// The places of the applications whose order matters.
    applied: Vec<usize>,
    /// Those replaced since the last of them. They leave gaps in the ranks.
    gaps: Vec<usize>,
}

/// Applies buffs to one list. Until [`Self::finish`], a replaced buff keeps its place, with no stacks.
pub struct Stacker<'a> {
    rules: Rules<'a>,
    list: &'a mut Buffs,
    index: Option<BuffIndex>,
    pub buffers: &'a mut StackerBuffers,
    changed: bool,
    has_replaced: bool,
}

impl<'a> Stacker<'a> {
    #[inline(always)]
    pub fn new(rules: Rules<'a>, list: &'a mut Buffs, buffers: &'a mut StackerBuffers) -> Self {
        Self { rules, list, index: None, buffers, changed: false, has_replaced: false }
    }

    /// For many applications to a long list. It changes no result.
    pub fn indexed(mut self) -> Self {
        let (model, index) = (self.rules.0, self.index.insert(BuffIndex::default()));
        for (at, held) in self.list.0.iter().enumerate() {
            index.add(&model.buffs[held.buff], held, at);
        }
        self
    }

    /// Applies a buff that is in force from the tick `first` on. `kept` is for one that keeps values.
    /// Returns it as it now is, unless its group refuses it.
    pub fn apply(
        &mut self,
        (buff, by): (BuffId, Agent),
        first: Tick,
        kept: Option<(&mut BuffValues, &Application)>,
    ) -> Option<ActiveBuff> {
        let (model, plan) = self.rules;
        let def = &model.buffs[buff];
        let found = match &self.index {
            Some(index) => index.places.get(&key(def, buff, by.unit)).copied(),
            None => position(self.list, def, buff, by.unit),
        };
        self.buffers.replaced.clear();
        if let Some(group) = def.group.filter(|_| def.replaces)
            && !self.replace(model, group, def.strength, found)
        {
            return None;
        }
        let at = found.unwrap_or_else(|| {
            let (new, at) = (ActiveBuff::new(buff, by), self.list.0.len());
            self.index.iter_mut().for_each(|index| index.add(def, &new, at));
            self.list.push(new, &mut self.buffers.spare)
        });
        let held = &mut self.list.0[at];
        let before = held.stacks;
        let (lasting, first_end) = match kept {
            Some((values, it)) => values.apply(self.rules, (held, by.unit), it, first),
            None => (Lasting::of(def), None),
        };
        self.changed |= held.add_stack((def, lasting), by, first);
        self.changed |= plan.buffs[buff].modifies_by_magnitude;
        held.expires = first_end.unwrap_or(held.expires);
        if let Some(index) = &mut self.index {
            *index.stacks.entry(buff).or_default() += u64::from(held.stacks - before);
        }
        if plan.buffs[buff].ordered {
            self.buffers.applied.push(at);
            self.buffers.gaps.clear();
            self.changed = true;
        }
        Some(self.list.0[at])
    }

    /// Removes all of a group but `own`, unless one is stronger.
    #[inline(never)]
    fn replace(
        &mut self,
        model: &Model,
        group: GroupId,
        strength: f64,
        own: Option<usize>,
    ) -> bool {
        let list = &mut self.list.0;
        let mut remove = |at: usize, list: &mut [ActiveBuff]| {
            self.buffers.replaced.push(list[at]);
            self.buffers.gaps.push(at);
            (self.changed, self.has_replaced) = (true, true);
            std::mem::take(&mut list[at].stacks)
        };
        let Some(index) = &mut self.index else {
            let is_member =
                |it: &ActiveBuff| it.stacks > 0 && model.buffs[it.buff].group == Some(group);
            if list.iter().any(|it| is_member(it) && model.buffs[it.buff].strength > strength) {
                return false;
            }
            for at in (0..list.len()).filter(|&at| Some(at) != own) {
                if is_member(&list[at]) {
                    remove(at, list);
                }
            }
            return true;
        };
        let Some((strongest, members)) = index.groups.get_mut(&group) else { return true };
        if *strongest > strength {
            return false;
        }
        for at in members.extract_if(.., |at| Some(*at) != own) {
            let ActiveBuff { buff, by, .. } = list[at];
            index.places.remove(&key(&model.buffs[buff], buff, by.unit));
            *index.stacks.entry(buff).or_default() -= u64::from(remove(at, list));
        }
        true
    }

    /// From all sources.
    pub fn stacks(&self, buff: BuffId) -> u32 {
        let Some(index) = &self.index else { return self.list.stacks(buff) };
        index.stacks.get(&buff).map_or(0, |&stacks| u32::try_from(stacks).unwrap_or(u32::MAX))
    }

    /// Whether more than timers changed, so that the unit may need another sheet.
    #[inline(always)]
    pub fn finish(mut self) -> bool {
        if !self.buffers.applied.is_empty() {
            self.rank();
        }
        if self.has_replaced {
            self.list.remove(&mut self.buffers.spare, |held| held.stacks == 0);
            self.buffers.gaps.clear();
        }
        self.changed
    }

    /// Numbers the buffs whose order matters, as they stood after the last of them was applied.
    #[inline(never)]
    fn rank(&mut self) {
        let (plan, list, buffers) = (self.rules.1, &mut self.list.0, &mut *self.buffers);
        let mut latest: smallvec::SmallVec<[usize; 8]> = smallvec::smallvec![0; list.len()];
        (1..).zip(buffers.applied.drain(..)).for_each(|(nth, at)| latest[at] = nth);
        buffers.applied.extend((0..list.len()).filter(|&at| list[at].stacks > 0));
        buffers.applied.append(&mut buffers.gaps);
        buffers.applied.retain(|&at| plan.buffs[list[at].buff].ordered);
        buffers.applied.sort_unstable_by_key(|&at| (latest[at], list[at].rank, at));
        for (rank, at) in buffers.applied.drain(..).enumerate() {
            list[at].rank = u16::try_from(rank).unwrap_or(u16::MAX);
        }
    }
}
