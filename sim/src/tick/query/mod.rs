//! `query`: in parallel over instances, and read-only, attack boxes against hurtboxes give candidates.
//!
//! It settles `filtered`, `duplicate` and `capped`, and hands on the rest as runs of touches.

mod narrow;
mod output;

pub use output::{Found, Lane, Run, Searched, Strike, Strikes};

use super::shared::context::Context;
use super::shared::hitboxes::{Hitboxes, Screening};
use super::shared::limits::{Allowance, Overrun};
use super::shared::touch::Touch;
use super::shared::view::View;
use crate::base::few::order_of;
use crate::base::ids::UnitId;
use crate::base::prefetch::fetch;
use crate::model::Targets;
use crate::rules::outcome::Outcome;
use crate::rules::sheet::Listens;
use crate::spatial::Index;
use crate::world::access::Combatants;
use crate::world::instance::Instance;
use crate::world::{StrikeId, World};

const INSTANCES_PER_THREAD: usize = 1024;

#[derive(Default)]
pub struct Buffers {
    lanes: Vec<Lane>,
    strikes: Vec<Strike>,
    /// One for each thread.
    screenings: Vec<Screening>,
}

pub fn run<'a>(
    cx: &Context,
    world: &World,
    index: &Index,
    Buffers { lanes, strikes, screenings }: &'a mut Buffers,
) -> Result<Found<'a>, Overrun> {
    let units = Combatants::lock(&world.units);
    let view = &View::new(cx, units.columns(), &world.sheets);
    let (shards, count) = (&world.instances.shards, world.instances.len());
    // A few wide instances can be as much work as many small ones.
    let last_found: u64 = lanes.iter().map(|lane| lane.total.candidates).sum();
    let workers = cx.workers.for_work(count.max(last_found as usize / 8), INSTANCES_PER_THREAD);
    lanes.resize_with(shards.len(), Lane::default);
    screenings.resize_with(screenings.len().max(workers.threads()), Screening::default);
    if let Some(any) = world.instances.iter().next().filter(|_| strikes.len() < count) {
        strikes.resize(count, strike_of(&Hitboxes::new(view, any), (0, 0)));
    }

    let limits = [cx.model.limits.candidates, cx.model.limits.bystanders].map(Allowance::new);
    let (mut rest, mut next) = (&mut strikes[..], 0);
    let tasks = (0..).zip(shards.iter().zip(&mut *lanes)).map(|(number, (shard, lane))| {
        let strikes = rest.split_off_mut(..shard.len()).expect("one for each instance");
        next += shard.len() as u32;
        (number, shard, lane, strikes, next - shard.len() as u32)
    });
    workers.each_with(screenings, tasks, |screening, (number, shard, lane, strikes, first)| {
        lane.clear();
        let searcher = Searcher { cx, view, index, number, lane, screening, bystanders: 0 };
        searcher.search_shard(shard, strikes, first, &limits);
    });
    let [candidates, bystanders] = limits;
    candidates.total(Overrun::Candidates)?;
    bystanders.total(Overrun::Bystanders)?;
    Ok(Found { lanes, strikes: Strikes(&strikes[..count]) })
}

struct Searcher<'a> {
    cx: &'a Context<'a>,
    view: &'a View<'a>,
    index: &'a Index,
    number: u32,
    lane: &'a mut Lane,
    screening: &'a mut Screening,
    bystanders: u64,
}

impl Searcher<'_> {
    fn search_shard(
        mut self,
        shard: &[Instance],
        strikes: &mut [Strike],
        first_strike: u32,
        [candidates, bystanders]: &[Allowance; 2],
    ) {
        let mut reported = 0;
        let mut has_room = |own: &mut Self| {
            let found = own.lane.total.candidates;
            candidates.spend(found - std::mem::replace(&mut reported, found))
                & bystanders.spend(std::mem::take(&mut own.bystanders))
        };
        let mut report_at = Allowance::BATCH;
        for (nth, (instance, strike)) in shard.iter().zip(strikes).enumerate() {
            fetch(shard, nth + 8);
            if let Some(coming) = shard.get(nth + 4) {
                fetch(&coming.record.0, 0);
            }
            if instance.active {
                let boxes = Hitboxes::new(self.view, instance);
                if self.search(&boxes, nth as u16) {
                    *strike = strike_of(&boxes, (self.number, nth as u16));
                    let touches = self.lane.touches.hold();
                    self.lane.runs.push(Run {
                        strike: StrikeId(first_strike + nth as u32),
                        born: instance.born,
                        source: instance.by.unit,
                        first: touches.start as u32,
                        count: touches.len() as u32,
                        lane: self.number,
                    });
                }
            }
            if self.cx.counting {
                self.lane.totals.push(self.lane.total);
            }
            if self.lane.total.candidates + self.bystanders >= report_at {
                if !has_room(&mut self) {
                    return;
                }
                report_at = self.lane.total.candidates + Allowance::BATCH;
            }
        }
        has_room(&mut self);
    }

    /// Leaves the instance's candidates as the lane's last touches. Whether there are any.
    #[inline(always)]
    fn search(&mut self, boxes: &Hitboxes, nth: u16) -> bool {
        let Hitboxes { view, instance, attack, .. } = *boxes;
        let Lane { touches, total, .. } = &mut *self.lane;
        total.queries += 1;
        if attack.targets == (Targets { own: true, ..Targets::default() }) {
            let own_row = view.units.rows.of(instance.by.unit);
            total.tested += u64::from(own_row.is_some());
            touches.clear();
            own_row.and_then(|row| boxes.touch(row)).inspect(|it| touches.push_if(it.0.0, true));
        } else {
            let (groups, only_targets) = view.plan.groups(attack.targets, instance.by.faction);
            total.tested += u64::from(boxes.search(self.index, groups, touches));
            let near = touches.rows().len();
            if near == 0 {
                return false;
            }
            if !only_targets {
                touches.retain(|_, row| {
                    view.relation(&instance.by, row as usize).is_in(attack.targets)
                });
            }
            let touched = narrow::keep_touched(self.cx.level, boxes, touches.rows_mut());
            touches.truncate(touched);
            self.bystanders += (near - touched) as u64;
        }
        let touched = touches.rows().len();
        total.candidates += touched as u64;
        let keeps_record = !instance.brief && view.plan.attacks[instance.attack].reads_record;
        if touched > 0 && (keeps_record || boxes.cap().is_some_and(|cap| touched >= cap)) {
            self.screen(boxes, nth, keeps_record);
        }
        !self.lane.touches.rows().is_empty()
    }

    #[inline(never)]
    fn screen(&mut self, boxes: &Hitboxes, nth: u16, keeps_record: bool) {
        let (lane, screening) = (&mut *self.lane, &mut *self.screening);
        lane.rests.extend(boxes.screen(lane.touches.rows(), screening).map(|rest| (nth, rest)));
        let Screening { all, keys, order, .. } = screening;
        lane.touches.retain(|at, _| {
            lane.total.duplicate += u64::from(all[at].refused == Some(Outcome::Duplicate));
            lane.total.capped += u64::from(all[at].refused == Some(Outcome::Capped));
            all[at].refused.is_none()
        });
        if keeps_record && !lane.touches.rows().is_empty() {
            let touches = lane.touches.rows().iter().map(|&word| Touch(word));
            let id = |touch: Touch| u64::from(boxes.view.units.identity[touch.row()].id.0);
            keys.clear();
            keys.extend(touches.filter(|&touch| boxes.is_recorded(touch)).map(id));
            order_of(keys, order);
            lane.struck.extend(order.iter().map(|&at| UnitId(keys[at as usize] as u32)));
            lane.records.push((nth, keys.len() as u32));
        }
    }
}

#[inline(always)]
fn strike_of(boxes: &Hitboxes, (shard, index): (u32, u16)) -> Strike {
    let Hitboxes { view, instance, .. } = *boxes;
    let Instance { by, attack, from, .. } = *instance;
    let (mut source_row, mut source_listens) = (Strike::NO_ROW, Listens::default());
    let life_steal = view.offense(instance).life_steal;
    if (view.plan.attacks[attack].notes_hits || life_steal > 0.0)
        && let Some(row) = view.units.row_near(by.unit, instance.row_hint)
    {
        (source_row, source_listens) = (row as u32, view.defenses(row).listens);
    }
    Strike {
        by,
        dice: instance.dice(view.plan),
        attack,
        source_row,
        source_listens,
        is_held: instance.playing.is_some(),
        from,
        to: instance.path_end(boxes.attack).unwrap_or(from),
        life_steal,
        shard,
        index,
    }
}
