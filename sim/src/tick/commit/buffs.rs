//! Buffs are applied, dispelled and expire; then the sheets of those who changed are looked up anew.

use super::Committer;
use crate::base::prefetch::{ahead, fetch};
use crate::model::BuffId;
use crate::rules::buffs::{Applied, Buffs};
use crate::rules::damage::health_after_max_change;
use crate::tick::log::Record;
use crate::tick::resolve::Resolved;
use crate::world::components::BuffsDue;

impl Committer<'_> {
    pub(super) fn apply_buffs(&mut self, first_row: usize, block: &Resolved) {
        let cx = self.cx;
        self.work.buffs += block.buffs.len() as u64;
        let may_be_refused = cx.plan.has_immunities || !self.ledger.deaths.is_empty();
        for (coming, deed) in ahead(&block.buffs) {
            if let Some(coming) = coming {
                let row = first_row + usize::from(coming.offset);
                fetch(self.units.buffs, row);
                fetch(self.units.due, row);
                coming.blame.fetch(self.strikes);
                if may_be_refused {
                    fetch(self.units.condition, row);
                }
            }
            let Some(deed) = deed else { continue };
            let (row, buff) = (first_row + usize::from(deed.offset), deed.what);
            let condition = &self.units.condition[row];
            if may_be_refused
                && (condition.dead || self.sheets[condition.sheet].immune.contains(&buff))
            {
                continue;
            }
            let by = deed.blame.agent(&block.parties, self.strikes);
            let before = cx.logging.then(|| self.units.buffs[row].clone());
            let buffs = &mut self.units.buffs[row];
            let applied = buffs.apply(cx.rules(), buff, by, cx.now.next());
            self.units.due[row] = BuffsDue(buffs.due());
            if applied == Applied::Changed {
                fetch(self.units.condition, row);
                fetch(self.units.identity, row);
                self.ledger.changed.push(row);
            }
            if let Some(before) = before.filter(|_| applied != Applied::Refused) {
                self.log_removals(row, &before);
                let (target, stacks) =
                    (self.units.identity[row].id, self.units.buffs[row].stacks(buff));
                self.log.push(Record::Buff { source: by.unit, target, buff, stacks });
            }
        }
    }

    pub(super) fn dispel(&mut self, row: usize, buff: BuffId) {
        self.take_buffs(row, |buffs| buffs.remove(|held| held.buff == buff));
    }

    pub(super) fn expire_buffs(&mut self, first_row: usize, block: &Resolved) {
        let (model, now) = (self.cx.model, self.cx.now);
        for (coming, offset) in ahead(&block.due) {
            if let Some(&coming) = coming {
                fetch(self.units.buffs, first_row + usize::from(coming));
            }
            let Some(&offset) = offset else { continue };
            self.take_buffs(first_row + usize::from(offset), |buffs| buffs.end_tick(model, now));
        }
        // The blocks' blows were committed in this same order, so this block's come first.
        let end = first_row + self.cx.blocks.size();
        while let Some(row) = self.ledger.drained.pop_front_if(|row| *row < end) {
            self.take_buffs(row, |buffs| buffs.end_tick(model, now));
        }
    }

    /// `take` says whether it removed any.
    #[inline]
    fn take_buffs(&mut self, row: usize, take: impl FnOnce(&mut Buffs) -> bool) {
        let before = self.cx.logging.then(|| self.units.buffs[row].clone());
        if take(&mut self.units.buffs[row]) {
            self.ledger.changed.push(row);
        }
        self.units.due[row] = BuffsDue(self.units.buffs[row].due());
        if let Some(before) = before {
            self.log_removals(row, &before);
        }
    }

    fn log_removals(&mut self, row: usize, before: &Buffs) {
        let (target, buffs) = (self.units.identity[row].id, &self.units.buffs[row]);
        for old in &before.0 {
            let by_source = self.cx.model.buffs[old.buff].stack_by_source;
            let remains = (buffs.0.iter())
                .any(|held| held.buff == old.buff && (!by_source || held.by.unit == old.by.unit));
            if !remains {
                let (source, buff) = (old.by.unit, old.buff);
                self.log.push(Record::Buff { source, target, buff, stacks: buffs.stacks(buff) });
            }
        }
    }

    pub(super) fn recompute(&mut self) {
        let cx = self.cx;
        while let Some(row) = self.ledger.changed.pop() {
            let unit = self.units.unit(row);
            let sheet =
                self.sheets.intern(cx.rules(), unit.buffs.settle(cx.rules(), unit.identity.kind));
            let old = self.sheets[std::mem::replace(&mut unit.condition.sheet, sheet)].max_health();
            let new = self.sheets[sheet].max_health();
            if new != old {
                unit.health.0 = health_after_max_change(
                    cx.model.rules.health_on_max_change,
                    unit.health.0,
                    old,
                    new,
                );
            }
            self.rouse(row);
        }
    }
}
