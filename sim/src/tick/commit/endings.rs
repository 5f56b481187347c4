//! What hits and pulses launch, and the instances that end with this tick.

use crate::base::ids::Tick;
use crate::base::prefetch::{far_ahead, fetch};
use crate::model::{AttackDef, AttackId, Delivery, Window};
use crate::rules::agent::Agent;
use crate::rules::record::{HitRecord, Struck};
use crate::tick::movement::has_flown;
use crate::tick::query::{Found, Lane};
use crate::tick::resolve::{Crossing, Verdicts};
use crate::tick::shared::conditions::{Docket, Occasion};
use crate::tick::shared::context::Context;
use crate::tick::shared::dispatch::{Anywhere, Dispatcher};
use crate::tick::shared::limits::Overrun;
use crate::world::access::Combatants;
use crate::world::causes::{Causes, Link};
use crate::world::instance::{Instance, Instances};
use crate::world::{Exclusive, Moment, Origin, Parties};
use glam::Vec2;

const INSTANCES_PER_THREAD: usize = 2048;

#[derive(Default)]
pub struct Buffers {
    creations: Vec<Crossing>,
    shards: Vec<ShardBuffers>,
    /// Instances change shards, so the memory of their records must go round.
    spare: Vec<Vec<Struck>>,
    ended: Vec<Ended>,
}

#[derive(Default)]
#[repr(align(128))]
struct ShardBuffers {
    ended: Vec<Ended>,
    /// The memory of ended instances' hit records, for the next.
    spare: Vec<Vec<Struck>>,
    /// How many of those this tick had no use for.
    unused: usize,
    ending: Vec<u16>,
    /// By instance.
    rests: Vec<Option<Vec2>>,
}

/// A free instance with `on_end`, and where it ended.
type Ended = (Instance, Vec2);

impl Buffers {
    /// Carries out the launches and summonses of hits and pulses, in the order of their targets.
    pub fn create(
        &mut self,
        mut dispatcher: Dispatcher<Anywhere>,
        Verdicts { found, blocks, .. }: Verdicts,
        causes: &mut Causes,
    ) -> Result<(), Overrun> {
        let cx = dispatcher.cx;
        self.creations.extend(blocks.iter().flat_map(|block| &block.creations));
        self.creations.sort_by_key(|creation| creation.struck);
        for Crossing { mut ready, .. } in self.creations.drain(..) {
            let parties = &mut ready.direct.parties;
            parties.by.cause = parties.cause(causes, cx.now);
            let mut here = None;
            if let Origin::Hit(_, id) = parties.origin {
                let instance = found.strikes[id].instance(dispatcher.site.instances);
                here = found.rest(&found.strikes[id]).or(Some(instance.position));
            }
            dispatcher.create(ready, here);
            dispatcher.check()?;
        }
        Ok(())
    }

    /// Stores this tick's hit records, and removes the instances that can hit no more.
    pub fn end_instances(
        &mut self,
        cx: &Context,
        units: Exclusive,
        instances: &mut Instances,
        found: Found,
    ) {
        let guard = Combatants::lock(&units);
        let (units, workers) =
            (guard.columns(), cx.workers.for_work(instances.len(), INSTANCES_PER_THREAD));
        self.shards.resize_with(found.lanes.len(), ShardBuffers::default);
        let tasks = instances.shards.iter_mut().zip(found.lanes).zip(&mut self.shards);
        workers.each(tasks, |((shard, lane), buffers)| {
            buffers.store_records(cx, shard, lane);
            buffers.unused = buffers.spare.len();
            buffers.end_instances(cx, &units, shard, lane);
        });
        for (shard, lane) in self.shards.iter_mut().zip(found.lanes) {
            let reserve = lane.records.len().min(ShardBuffers::RESERVE);
            let (from, to) = match shard.unused > reserve {
                true => (&mut shard.spare, &mut self.spare),
                false => (&mut self.spare, &mut shard.spare),
            };
            to.extend(from.drain(from.len().saturating_sub(shard.unused.abs_diff(reserve))..));
        }
        self.spare.truncate(ShardBuffers::MOST_SPARE);
    }

    /// Lists the `on_end` of those that have ended.
    pub fn list_ends(&mut self, cx: &Context, causes: &mut Causes, docket: &mut Docket) {
        self.shards.iter_mut().for_each(|shard| self.ended.append(&mut shard.ended));
        self.ended.sort_unstable_by_key(|ended| ended.0.key());
        for (instance, here) in self.ended.drain(..) {
            let Instance { attack, by, .. } = instance;
            let cause = causes.extend(by.cause, Link::Attack(attack), cx.now, by.unit);
            let parties =
                Parties { by: Agent { cause, ..by }, target: by.unit, origin: Origin::End(attack) };
            let dice = instance.dice(cx.plan).at(Tick::NEVER, by.unit);
            let (effects, moment) = (cx.model.attacks[attack].on_end, Moment::of(dice));
            docket.push(Occasion { effects, parties, moment, event: 0.0, here: Some(here) });
        }
    }
}

/// An instance that lasts remembers all that it has struck, the dead too.
pub fn check_records(cx: &Context, instances: &Instances) -> Result<(), Overrun> {
    /// In ticks. Counting reads every instance.
    const PERIOD: u32 = 16;
    let records = || instances.iter().map(|it| it.record.0.len() as u64).sum::<u64>();
    match cx.now.0.is_multiple_of(PERIOD) && records() > cx.model.limits.records {
        true => Err(Overrun::Records),
        false => Ok(()),
    }
}

impl ShardBuffers {
    const USUAL_RECORD: usize = 24;
    const MOST_SPARE: usize = 1024;
    const RESERVE: usize = 64;

    #[inline(never)]
    fn store_records(&mut self, cx: &Context, shard: &mut [Instance], lane: &Lane) {
        let mut struck = &lane.struck[..];
        for [far, coming, current] in far_ahead(&lane.records) {
            far.inspect(|far| fetch(shard, far.0.into()));
            coming.inspect(|coming| fetch(&shard[usize::from(coming.0)].record.0, 0));
            let Some(&(nth, count)) = current else { continue };
            let Instance { record, attack, .. } = &mut shard[usize::from(nth)];
            if record.0.capacity() == 0 {
                record.0 =
                    self.spare.pop().unwrap_or_else(|| Vec::with_capacity(Self::USUAL_RECORD));
                self.spare.last().inspect(|next| fetch(next, 0));
            }
            let targets = struck.split_off(..count as usize).unwrap_or_default();
            record.add(targets, &cx.model.attacks[*attack], cx.now);
        }
    }

    #[inline(never)]
    fn end_instances(
        &mut self,
        cx: &Context,
        units: &Combatants,
        shard: &mut Vec<Instance>,
        lane: &Lane,
    ) {
        // One that comes to rest may end before its time.
        self.rests.clear();
        self.rests.resize(if lane.rests.is_empty() { 0 } else { shard.len() }, None);
        lane.rests.iter().for_each(|&(nth, rest)| self.rests[usize::from(nth)] = Some(rest));
        let mut ending = std::mem::take(&mut self.ending);
        ending.clone_from(&lane.ending);
        if !lane.rests.is_empty() {
            ending.extend(lane.rests.iter().map(|rest| rest.0));
            ending.sort_unstable();
            ending.dedup();
        }
        // From the back, so that the one that fills a gap has been seen.
        ending.reverse();
        for [coming, near, current] in far_ahead(&ending) {
            coming.inspect(|&&nth| fetch(shard, nth.into()));
            let near = near.map(|&nth| &shard[usize::from(nth)]);
            if let Some(row) = near.filter(|it| !it.brief).map(|it| it.row_hint as usize) {
                fetch(units.identity, row);
                fetch(units.condition, row);
                fetch(units.playing, row);
                units.timers.fetch(row);
            }
            let Some(nth) = current.map(|&nth| usize::from(nth)) else { continue };
            let (instance, rest) = (&mut shard[nth], self.rests.get(nth).copied().flatten());
            let attack = &cx.model.attacks[instance.attack];
            if !instance.brief && goes_on(cx, units, instance, attack, rest.is_some()) {
                if matches!(instance.delivery(attack), Delivery::Jumps { .. }) {
                    instance.position = rest.unwrap_or(instance.position);
                }
                continue;
            }
            if instance.record.0.capacity() > 0 {
                let HitRecord(mut list) = std::mem::take(&mut instance.record);
                if self.spare.len() < Self::MOST_SPARE && list.capacity() <= 4 * Self::USUAL_RECORD
                {
                    list.clear();
                    self.spare.push(list);
                }
            }
            if instance.playing.is_none() && !attack.on_end.is_empty() {
                let here = rest.or(instance.path_end(attack)).unwrap_or(instance.position);
                self.ended.push((instance.clone(), here));
            }
            if nth + 1 == shard.len() {
                shard.truncate(nth);
            } else {
                shard.swap_remove(nth);
            }
        }
        self.ending = ending;
    }
}

/// Whether it can still hit on a later tick.
#[inline(always)]
fn goes_on(
    cx: &Context,
    units: &Combatants,
    instance: &Instance,
    attack: &AttackDef,
    is_at_rest: bool,
) -> bool {
    let source_row = || units.row_near(instance.by.unit, instance.row_hint);
    if let Some(number) = instance.playing {
        return source_row()
            .is_some_and(|row| has_frames_left(cx, units, row, number, instance.attack));
    }
    let ticks = cx.now.since(instance.born) + 1;
    match attack.delivery {
        Delivery::Still | Delivery::Ray { .. } => ticks < attack.duration,
        Delivery::Follow | Delivery::Orbit { .. } => {
            ticks < attack.duration && source_row().is_some()
        }
        Delivery::Flight { speed, range, .. } => {
            !has_flown(cx.model, speed, range, ticks)
                && instance.to_wall.is_none()
                && !instance.has_arrived
                && !instance.is_spent(attack)
        }
        Delivery::Jumps { jumps, .. } => is_at_rest && ticks <= jumps,
    }
}

fn has_frames_left(
    cx: &Context,
    units: &Combatants,
    row: usize,
    number: u32,
    attack: AttackId,
) -> bool {
    let playing = &units.playing[row];
    let (action, frame) = (&cx.model.actions[playing.action], playing.elapsed(cx.now));
    let may_hold = || {
        units.timers[row].frozen_until > cx.now.next()
            || action.hold.is_some()
            || playing.rate.0 < 1.0
    };
    let is_ahead = |window: &Window| window.last > frame || (window.last == frame && may_hold());
    playing.number == number
        && action.windows.iter().any(|w| w.attack == Some(attack) && is_ahead(w))
}
