//! `query`: in parallel over instances, attack boxes against hurtboxes give candidates.
//!
//! It settles `filtered`, `duplicate` and `capped`, and hands on the rest as runs of rows.

use super::context::Context;
use super::limits::{Allowance, Overrun};
use super::probe::{Probe, Touch, search_along};
use super::scratch::Scratch;
use super::searches::Searches;
use super::view::View;
use crate::base::ids::{Tick, UnitId};
use crate::base::prefetch::fetch;
use crate::model::{AttackId, Delivery, Targets};
use crate::rules::agent::Agent;
use crate::rules::dice::Dice;
use crate::spatial::{Circle, Found, Index};
use crate::world::World;
use crate::world::instance::Instance;
use glam::Vec2;

const INSTANCES_PER_THREAD: usize = 1024;
/// More lanes than threads even out a crowd that is denser on one side.
const LANES_PER_THREAD: usize = 8;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(align(8))]
pub struct Candidate {
    pub instance: u32,
    /// The target's row within its block.
    pub offset: u16,
    pub hurtbox: u8,
    flags: u8,
}

impl Candidate {
    const GUARD_COVERS: u8 = 1;
    const OUTCLASHED: u8 = 2;

    #[inline(always)]
    fn new(instance: u32, hurtbox: u8, guard_covers: bool) -> Self {
        let flags = if guard_covers { Self::GUARD_COVERS } else { 0 };
        Self { instance, offset: 0, hurtbox, flags }
    }

    /// The same contact with the unit at `offset`.
    #[inline(always)]
    pub fn with(self, offset: u16) -> Self {
        Self { offset, ..self }
    }

    pub fn guard_covers(self) -> bool {
        self.flags & Self::GUARD_COVERS != 0
    }

    pub fn is_outclashed(self) -> bool {
        self.flags & Self::OUTCLASHED != 0
    }

    /// On the first hurtbox, and in no clash that it lost.
    pub fn is_plain(self) -> bool {
        self.hurtbox | self.flags & Self::OUTCLASHED == 0
    }

    pub fn lose_clash(&mut self) {
        self.flags |= Self::OUTCLASHED;
    }
}

/// Candidates of one instance that differ only in their target.
#[derive(Clone, Copy)]
pub struct Run {
    /// Its offset is still to be set.
    pub candidate: Candidate,
    /// The start of the instance's key.
    pub born: Tick,
    pub source: UnitId,
    /// Where the targets lie in their lane's rows.
    pub first: usize,
    pub count: u32,
    pub lane: u32,
}

/// What the later stages read of an instance for each of its candidates, in half a cache line.
#[derive(Clone, Copy)]
#[repr(align(32))]
pub struct Strike {
    pub by: Agent,
    pub dice: Dice,
    pub attack: AttackId,
    /// Commit has more to do for a hit than its effects.
    pub lists_hits: bool,
    /// Its damage follows from the two sheets and the rolls, and nobody asks how.
    pub has_fixed_amounts: bool,
}

impl Strike {
    #[inline]
    fn of(cx: &Context, instance: &Instance) -> Self {
        let Instance { by, attack, .. } = *instance;
        let plan = &cx.plan.attacks[attack];
        let lists_hits = (plan.reads_record && !instance.brief) || plan.hits_matter || cx.logging;
        let has_fixed_amounts = plan.has_fixed_amounts && !cx.explaining;
        Self { by, dice: instance.dice(cx.plan), attack, lists_hits, has_fixed_amounts }
    }
}

/// What one stretch of the instances found.
#[derive(Default)]
// Aligned, so that threads working on neighbors share no cache line.
#[repr(align(128))]
pub struct Lane {
    /// In no order that matters.
    pub runs: Vec<Run>,
    /// It holds the rows of the runs.
    pub found: Found,
    number: u32,
    /// Instances that come to rest at a target, and where.
    pub rests: Vec<(u32, Vec2)>,
    pub searches: Searches,
    queries: u64,
    tested: u64,
    /// Those not yet counted against their limit.
    bystanders: u64,
    touches: Vec<Touch>,
}

pub fn run(cx: &Context, world: &mut World, scratch: &mut Scratch) -> Result<(), Overrun> {
    let guard = world.units.read();
    let view = View::new(cx, guard.columns(), &world.sheets);
    let instances = &world.instances.list;
    // A few wide instances can be as much work as many small ones.
    let last_found: usize = scratch.candidates.iter().map(Vec::len).sum();
    let workers = cx.workers.for_work(instances.len().max(last_found / 8), INSTANCES_PER_THREAD);
    let lanes = if workers.threads() == 1 { 1 } else { workers.threads() * LANES_PER_THREAD };
    let per_lane = instances.len().div_ceil(lanes).max(1);
    scratch.lanes.resize_with(lanes.max(scratch.lanes.len()), Lane::default);
    scratch.lanes.iter_mut().zip(0..).for_each(|(lane, number)| lane.reset(number));

    let allowance = Allowance::new(cx.model.limits.candidates);
    let bystanders = Allowance::new(cx.model.limits.bystanders);
    if let Some(any) = instances.first() {
        scratch.strikes.resize(instances.len(), Strike::of(cx, any));
    }
    let stretches = instances.chunks(per_lane).zip(scratch.strikes.chunks_mut(per_lane));
    workers.each(
        stretches.zip(&mut scratch.lanes).enumerate(),
        |(nth, ((instances, strikes), lane))| {
            let mut unreported = 0;
            for (number, (instance, strike)) in
                ((nth * per_lane) as u32..).zip(instances.iter().zip(strikes))
            {
                fetch(instances, (number as usize - nth * per_lane) + 8);
                *strike = Strike::of(cx, instance);
                if instance.active {
                    let before = lane.tested;
                    let found = lane.query(&view, &scratch.index, instance, number) as u64;
                    unreported += found;
                    if cx.counting {
                        let tested = lane.tested - before;
                        lane.searches.note((number, instance), tested, found, &mut lane.touches);
                    }
                }
                if unreported + lane.bystanders >= Allowance::BATCH
                    && !(allowance.spend(std::mem::take(&mut unreported))
                        & bystanders.spend(std::mem::take(&mut lane.bystanders)))
                {
                    return;
                }
            }
            allowance.spend(unreported);
            bystanders.spend(std::mem::take(&mut lane.bystanders));
        },
    );
    world.work.candidates += allowance.total(Overrun::Candidates)?;
    bystanders.total(Overrun::Bystanders)?;
    for lane in &scratch.lanes {
        world.work.queries += lane.queries;
        world.work.tested += lane.tested;
    }
    Ok(())
}

impl Lane {
    fn reset(&mut self, number: u32) {
        self.runs.clear();
        self.found.release();
        self.rests.clear();
        (self.number, self.queries, self.tested) = (number, 0, 0);
    }

    /// Makes a run of the rows last found.
    #[inline(always)]
    fn hand_on(&mut self, instance: &Instance, candidate: Candidate) {
        let rows = self.found.hold();
        self.runs.push(Run {
            candidate,
            born: instance.born,
            source: instance.by.unit,
            first: rows.start,
            count: rows.len() as u32,
            lane: self.number,
        });
    }

    /// Returns how many overlaps were not filtered.
    #[inline(always)]
    fn query(&mut self, view: &View, index: &Index, instance: &Instance, number: u32) -> usize {
        let attack = &view.model.attacks[instance.attack];
        let (groups, only_targets) = view.plan.groups(attack.targets, instance.by.faction);
        self.queries += 1;

        let is_for_itself = attack.targets == Targets { own: true, ..Targets::default() };
        let delivery = instance.delivery(attack);
        // One circle needs no probe until the index has found somebody.
        let radius = (view.plan.attacks[instance.attack].plain_radius)
            .filter(|_| !is_for_itself && !matches!(delivery, Delivery::Jumps { .. }));
        // Circle against circle, the index's own test is the exact one.
        let is_exact = radius.is_some()
            && view.plan.plain_bodies
            && matches!(delivery, Delivery::Still | Delivery::Follow);
        if let Some(radius) = radius {
            let circle =
                Circle { center: instance.from, radius: radius * view.offense(instance).size };
            let sweep = instance.path_end(attack).map(|end| end - instance.from);
            self.tested += u64::from(search_along(index, circle, sweep, groups, &mut self.found));
            let needs_screening =
                attack.max_targets.is_some() || !instance.record.entries.is_empty();
            let count = self.found.rows().len();
            if count == 0 {
                return 0;
            }
            if is_exact && only_targets && !needs_screening {
                self.hand_on(instance, Candidate::new(number, 0, true));
                return count;
            }
        }

        let probe = Probe::new(view, instance);
        self.touches.clear();
        if is_for_itself {
            let own_row = view.units.row_of(instance.by.unit);
            self.tested += u64::from(own_row.is_some());
            self.touches.extend(own_row.and_then(|row| probe.touch(row)));
        } else {
            if radius.is_none() {
                self.tested += u64::from(probe.search(index, groups, &mut self.found));
            }
            let is_target = |row: &usize| {
                only_targets || view.relation(&instance.by, *row).is_in(attack.targets)
            };
            let rows = self.found.rows().iter().map(|&row| row as usize).filter(is_target);
            if is_exact {
                self.touches.extend(rows.map(|row| probe.known_touch(row)));
            } else {
                self.touches.extend(rows.filter_map(|row| probe.touch(row)));
            }
            self.bystanders += (self.found.rows().len() - self.touches.len()) as u64;
        }
        if let Some(rest) = probe.screen(&mut self.touches) {
            self.rests.push((number, rest));
        }
        self.hand_on_touches(instance, number);
        self.touches.len()
    }

    fn hand_on_touches(&mut self, instance: &Instance, number: u32) {
        self.found.clear();
        let touches = std::mem::take(&mut self.touches);
        let candidate = |touch: &Touch| Candidate::new(number, touch.hurtbox, touch.guard_covers);
        for alike in touches.chunk_by(|a, b| candidate(a) == candidate(b)) {
            alike.iter().for_each(|touch| self.found.push_if(touch.row, touch.refused.is_none()));
            if !self.found.rows().is_empty() {
                self.hand_on(instance, candidate(&alike[0]));
            }
        }
        self.touches = touches;
    }
}
