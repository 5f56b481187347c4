//! One shard's instances, a batch at a time: the index first, and then the units that it found.

use super::narrow::{Nearby, OddBodies};
use super::output::{Lane, Run, Searched, Strike};
use super::screen::{CapBuffers, Screen};
use crate::base::prefetch::{NEAR, fetch};
use crate::base::scan::keep_if;
use crate::model::Targets;
use crate::rules::sheet::Listens;
use crate::spatial::{Answer, Batch, Index};
use crate::tick::shared::context::Context;
use crate::tick::shared::hitboxes::{Hitboxes, area_of};
use crate::tick::shared::limits::Allowance;
use crate::tick::shared::touch::Touch;
use crate::tick::shared::view::View;
use crate::world::StrikeId;
use crate::world::instance::Instance;

/// So many instances, and what they find, stay in the nearest cache from pass to pass.
const BATCH: usize = 64;
/// How many instances ahead the rows that they found are fetched.
const LEAD: usize = 3;

#[derive(Default)]
pub struct ThreadBuffers {
    batch: Batch,
    /// Those that found somebody.
    answers: Vec<Answer>,
    nearby: Nearby,
    cap_buffers: CapBuffers,
}

pub struct Searcher<'a> {
    pub cx: &'a Context<'a>,
    pub view: &'a View<'a>,
    pub odd_bodies: &'a OddBodies,
    pub number: u32,
    pub shard: &'a [Instance],
    pub strikes: &'a mut [Strike],
    pub first_strike: u32,
    pub lane: &'a mut Lane,
}

impl Searcher<'_> {
    pub fn run(
        mut self,
        index: &Index,
        buffers: &mut ThreadBuffers,
        [candidates, bystanders]: &[Allowance; 2],
    ) {
        self.lane.clear();
        let (mut reported, mut near) = (0, 0);
        for first in (0..self.shard.len()).step_by(BATCH) {
            // A batch in a pile takes megabytes, so no lane starts one that is of no use.
            if candidates.is_spent() || bystanders.is_spent() {
                return;
            }
            let end = self.shard.len().min(first + BATCH);
            let earlier = (self.lane.runs.len(), self.lane.touches.end());
            let is_alike = self.cx.counting && self.stays_alike(first..end);
            self.ask(first..end, buffers);
            index.find_each(&mut buffers.batch, &mut self.lane.touches);
            self.take_answers(buffers);
            near += buffers.answers.iter().map(|it| u64::from(it.count)).sum::<u64>();
            self.narrow(earlier.1, buffers);
            buffers.answers.iter().take(LEAD).for_each(|answer| self.fetch(answer));
            for (at, &answer) in buffers.answers.iter().enumerate() {
                buffers.answers.get(at + LEAD).inspect(|coming| self.fetch(coming));
                self.settle(answer, &mut buffers.cap_buffers);
            }
            self.lane.close_batch(earlier);
            if is_alike {
                self.lane.alike = (end, self.lane.total);
            }
            if near >= Allowance::BATCH || end == self.shard.len() {
                let found = self.lane.total.candidates - reported;
                if !(candidates.spend(found) & bystanders.spend(near - found)) {
                    return;
                }
                (reported, near) = (reported + found, 0);
            }
        }
        self.lane.touches.trim();
        self.lane.rests.sort_unstable_by_key(|rest| rest.0);
    }

    /// Whether the lane's totals still tell the census all it needs. If not, makes room to count each.
    fn stays_alike(&mut self, range: std::ops::Range<usize>) -> bool {
        let (first, each) = (&self.shard[0], &mut self.lane.each);
        let stays = each.is_empty() && self.shard[range].iter().all(|it| it.is_charged_like(first));
        if !stays {
            each.resize(self.shard.len(), Searched::default());
        }
        stays
    }

    /// Puts together the queries of some instances, and lists those that may end.
    #[inline(never)]
    fn ask(
        &mut self,
        range: std::ops::Range<usize>,
        ThreadBuffers { batch, answers, .. }: &mut ThreadBuffers,
    ) {
        let (view, lane) = (self.view, &mut *self.lane);
        batch.clear();
        answers.clear();
        for (nth, instance) in range.clone().zip(&self.shard[range]) {
            fetch(self.shard, nth + BATCH);
            if instance.may_end {
                lane.ending.push(nth as u16);
            }
            if !instance.active {
                continue;
            }
            lane.total.queries += 1;
            let plan = &view.plan.attacks[instance.attack];
            if plan.is_for_itself || instance.locked {
                fetch_locked_targets(view, &self.shard[nth..]);
                answers.push(find_sole_target(view, instance, nth, lane));
            } else {
                batch.push(nth as u32, area_of(view, instance), plan.groups(instance.by.faction));
            }
        }
    }

    /// Keeps those that found somebody.
    #[inline(never)]
    fn take_answers(&mut self, ThreadBuffers { batch, answers, .. }: &mut ThreadBuffers) {
        let lane = &mut *self.lane;
        answers.extend(batch.answers());
        if !lane.each.is_empty() {
            for answer in answers.iter() {
                let each = &mut lane.each[answer.tag as usize];
                (each.queries, each.tested) = (1, answer.tested.into());
            }
        }
        lane.total.tested += answers.iter().map(|it| u64::from(it.tested)).sum::<u64>();
        keep_if(answers, |answer| answer.count > 0);
    }

    /// Puts what each instance touches in place of what the index found, from `start` on.
    #[inline(never)]
    fn narrow(&mut self, start: usize, ThreadBuffers { answers, nearby, .. }: &mut ThreadBuffers) {
        let (view, touches) = (self.view, &mut self.lane.touches);
        let plan = |answer: &Answer| &view.plan.attacks[self.shard[answer.tag as usize].attack];
        let are_round = answers.iter().map(plan).all(|plan| plan.is_for_itself | plan.is_one_disc);
        if are_round && self.odd_bodies.are_absent_from(self.cx, view, &touches.rows()[start..]) {
            return;
        }
        let is_exact = |answer: &Answer| {
            let has_sole_target =
                plan(answer).is_for_itself | self.shard[answer.tag as usize].locked;
            has_sole_target | (plan(answer).is_one_disc & view.plan.all_discs)
        };
        nearby.reset(&touches.rows()[start..]);
        touches.end_at(start);
        for answer in answers.iter_mut() {
            let (from, first) = (answer.first as usize - start, touches.end());
            let range = from..from + answer.count as usize;
            if is_exact(answer) {
                touches.extend(nearby.rows(range));
            } else {
                let boxes = Hitboxes::new(view, &self.shard[answer.tag as usize]);
                nearby.sift(self.cx.level, &boxes, range, touches);
            }
            (answer.first, answer.count) = (first as u32, (touches.end() - first) as u32);
        }
        keep_if(answers, |answer| answer.count > 0);
    }

    /// Asks the CPU for what [`Self::settle`] will read.
    #[inline(always)]
    fn fetch(&self, answer: &Answer) {
        let (units, instance) = (&self.view.units, &self.shard[answer.tag as usize]);
        let plan = &self.view.plan.attacks[instance.attack];
        if plan.notes_hits {
            fetch(units.identity, instance.row_hint as usize);
            fetch(units.condition, instance.row_hint as usize);
        }
        if plan.finds_only_targets && instance.brief && !plan.is_capped {
            return;
        }
        fetch(&instance.record.0, 0);
        fetch(&instance.record.0, instance.record.0.len().saturating_sub(1));
        for &row in &self.lane.touches.rows()[answer.first as usize..][..answer.count as usize] {
            let row = Touch(row).row();
            fetch(units.identity, row);
            if plan.is_capped {
                fetch(units.position, row);
            }
            fetch(units.condition, row);
        }
    }

    /// Makes a run of those that the instance touches and may strike.
    #[inline(always)]
    fn settle(
        &mut self,
        Answer { tag, first, mut count, .. }: Answer,
        cap_buffers: &mut CapBuffers,
    ) {
        let (view, nth) = (self.view, tag as usize);
        let instance = &self.shard[nth];
        let (attack, plan) =
            (&view.model.attacks[instance.attack], &view.plan.attacks[instance.attack]);
        if !plan.finds_only_targets {
            count =
                keep_targets(view, instance, attack.targets, self.lane.touches.slice(first, count));
        }
        let mut searched = Searched { candidates: count.into(), ..Searched::default() };
        let is_screened = !instance.brief || plan.is_capped;
        if count > 0 && plan.reads_record && is_screened {
            count = self.screen(nth, (first, count), cap_buffers, &mut searched);
        }
        self.lane.total.candidates += searched.candidates;
        if let Some(each) = self.lane.each.get_mut(nth) {
            *each = Searched { queries: each.queries, tested: each.tested, ..searched };
        }
        if count > 0 {
            self.strikes[nth] = strike_of(view, instance, (self.number, nth as u16));
            let (strike, born, source) =
                (StrikeId(self.first_strike + tag), instance.born, instance.by.unit);
            self.lane.runs.push((Run { strike, born, source }, first, count));
        }
    }

    /// Applies the hit record and the cap, and returns how many touches are left.
    #[inline(never)]
    fn screen(
        &mut self,
        nth: usize,
        (first, count): (u32, u32),
        cap_buffers: &mut CapBuffers,
        searched: &mut Searched,
    ) -> u32 {
        let (instance, lane) = (&self.shard[nth], &mut *self.lane);
        let (screen, touches) =
            (Screen::new(self.view, instance), lane.touches.slice(first, count));
        let fresh = screen.drop_duplicates(touches);
        let (kept, rest) = screen.apply_cap(&mut touches[..fresh], cap_buffers);
        (searched.duplicate, searched.capped) =
            ((touches.len() - fresh) as u64, (fresh - kept) as u64);
        lane.total.duplicate += searched.duplicate;
        lane.total.capped += searched.capped;
        if !instance.brief && kept > 0 {
            let before = lane.struck.len();
            let recorded = touches[..kept]
                .iter()
                .map(|&word| Touch(word))
                .filter(|&it| screen.is_recorded(it));
            lane.struck.extend(recorded.map(|touch| screen.id(touch)));
            lane.records.push((nth as u16, (lane.struck.len() - before) as u32));
        }
        lane.rests.extend(rest.map(|rest| (nth as u16, rest)));
        kept as u32
    }
}

/// For an instance that may touch only the unit that it is locked on, or only its source.
#[inline(never)]
fn find_sole_target(view: &View, instance: &Instance, nth: usize, lane: &mut Lane) -> Answer {
    let targets = view.model.attacks[instance.attack].targets;
    let row = view.units.rows.of(instance.locked_on().unwrap_or(instance.by.unit));
    let row = row.filter(|&row| view.relation(&instance.by, row).is_in(targets));
    let touch = row.and_then(|row| Hitboxes::new(view, instance).touch(row));
    let first = lane.touches.end() as u32;
    touch.inspect(|(touch, _)| lane.touches.push_if(touch.0, true));
    Answer { tag: nth as u32, first, count: touch.is_some().into(), tested: row.is_some().into() }
}

/// Asks the CPU for what [`find_sole_target`] will read for the instances that follow the first.
#[inline(always)]
fn fetch_locked_targets(view: &View, instances: &[Instance]) {
    let target = |ahead: usize| instances.get(ahead).and_then(Instance::locked_on);
    target(2 * NEAR).inspect(|&id| view.units.rows.fetch(id));
    if let Some(row) = target(NEAR).and_then(|id| view.units.rows.of(id)) {
        fetch(view.units.identity, row);
        fetch(view.units.position, row);
        fetch(view.units.condition, row);
    }
}

#[inline(never)]
fn keep_targets(view: &View, instance: &Instance, targets: Targets, rows: &mut [u32]) -> u32 {
    let mut kept = 0;
    for at in 0..rows.len() {
        rows[kept] = rows[at];
        kept += usize::from(view.relation(&instance.by, Touch(rows[at]).row()).is_in(targets));
    }
    kept as u32
}

#[inline(always)]
pub fn strike_of(view: &View, instance: &Instance, (shard, index): (u32, u16)) -> Strike {
    let Instance { by, attack, from, .. } = *instance;
    let (mut source_row, mut source_listens) = (Strike::NO_ROW, Listens::default());
    let life_steal = view.size_and_life_steal(instance).1;
    let may_read_source = view.plan.formulas.has_individuals;
    if (view.plan.attacks[attack].notes_hits || life_steal > 0.0 || may_read_source)
        && let Some(row) = view.units.row_near(by.unit, instance.row_hint)
    {
        (source_row, source_listens) = (row as u32, view.defenses(row).listens);
    }
    Strike {
        by,
        dice: instance.dice(view.plan).on(view.now),
        attack,
        source_row,
        source_listens,
        is_held: instance.playing.is_some(),
        from,
        to: instance.path_end(&view.model.attacks[attack]).unwrap_or(from),
        life_steal,
        shard,
        index,
    }
}
