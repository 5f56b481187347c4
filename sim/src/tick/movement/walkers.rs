//! Live steering: walkers' steps stand in for those that `act` left for as long as units move.

use crate::base::ids::UnitId;
use crate::base::prefetch::{ahead, fetch};
use crate::base::simd::dispatch;
use crate::base::workers::Workers;
use crate::model::Model;
use crate::rules::detour::{Obstacle, StepOutcome, is_blocked};
use crate::rules::lanes::LANES;
use crate::rules::pursuit::Pursuits;
use crate::rules::steering::{Leg, Target};
use crate::rules::wish::Wish;
use crate::tick::shared::context::Context;
use crate::world::access::{Landmarks, Movers, Walkers};
use crate::world::units::Units;
use glam::Vec2;
use std::ops::Range;

/// In radii: a walker with less room than this is in a narrow place.
const ELBOW_ROOM: f32 = 4.0;

/// Few enough rows that their walkers stay in the nearest cache from one pass to the next.
const STRETCH: usize = 256;

/// One block's walkers on this tick.
#[derive(Default)]
pub struct Strides(Vec<Stride>);

/// One thread's working memory, for the walkers of a stretch.
#[derive(Default)]
#[repr(align(128))]
pub struct Wishes {
    /// The offset of each, and the unit that its goal names.
    goals: Vec<(u16, Option<UnitId>)>,
    /// That unit's row.
    target_rows: Vec<Option<u32>>,
    wishes: Vec<Wish>,
    /// The places in `wishes` of those that are after a unit, and their pursuits.
    pursuers: Vec<u16>,
    pursuits: [Pursuits; STRETCH / LANES],
}

#[derive(Clone, Copy)]
struct Stride {
    offset: u16,
    /// What comes of the step tells what is in the way.
    is_telling: bool,
    is_detouring: bool,
    has_waypoint: bool,
    /// The step that `act` left.
    own: Vec2,
    tried: Vec2,
    from: Vec2,
    /// How far it had yet to go.
    left: f32,
}

/// Gives each walker its step, from where everybody stands as the stage begins.
pub fn steer<'a>(
    cx: &Context,
    units: &mut Units,
    workers: Workers,
    blocks: impl Iterator<Item = &'a mut Strides>,
    threads: &mut Vec<Wishes>,
) {
    let (units, size) = (units.exclusive(), cx.blocks.size());
    let (landmarks, mut walkers) = (Landmarks::lock(&units), Walkers::lock(units));
    let all = landmarks.columns();
    let tasks = blocks.zip(walkers.columns().blocks(size)).zip((0..).step_by(size));
    threads.resize_with(threads.len().max(workers.threads()), Wishes::default);
    workers.each_with(threads, tasks, |wishes, ((strides, mut walkers), first)| {
        let rows = walkers.step.len();
        for start in (0..rows).step_by(STRETCH) {
            wishes.find_goals(all, &walkers, first, start..rows.min(start + STRETCH));
            wishes.make(cx, all, &mut walkers, first);
            strides.take(wishes, all, &mut walkers, first);
        }
    });
}

impl Wishes {
    /// Short loops with few branches, so that the CPU waits for many rows at once.
    fn find_goals(&mut self, all: Landmarks, units: &Walkers, first: usize, offsets: Range<usize>) {
        /// Pages lie anywhere in memory, so they are asked for so many rows ahead.
        const AHEAD: usize = 24;
        let walkers = units.walker.shared();
        self.goals.resize(offsets.len(), (0, None));
        let mut count = 0;
        for offset in offsets {
            walkers.fetch(offset + AHEAD);
            let (walker, unit) = (&walkers[offset], walkers[offset].goal.unit());
            all.rows.fetch(unit.unwrap_or(UnitId(0)));
            self.goals[count] = (offset as u16, unit);
            count += usize::from(walker.has_goal() & !all.condition[first + offset].dead);
        }
        self.goals.truncate(count);
        self.target_rows.clear();
        self.target_rows.extend(self.goals.iter().map(|&(_, unit)| {
            let row = all.rows.of(unit?)?;
            fetch(all.identity, row);
            fetch(all.position, row);
            Some(row as u32)
        }));
    }

    fn make(&mut self, cx: &Context, all: Landmarks, units: &mut Walkers, first: usize) {
        let Self { goals, target_rows, wishes, pursuers, pursuits } = self;
        let body =
            |row: usize| (all.position[row].0, cx.model.units[all.identity[row].kind].radius);
        wishes.clear();
        pursuers.clear();
        wishes.extend((0..).zip(goals.iter().zip(&*target_rows)).map(|(place, (goal, row))| {
            let target = row.map(|row| body(row as usize));
            let target = target.map(|(position, radius)| Target { position, radius });
            let at = usize::from(goal.0);
            units.walker[at].wish(body(first + at), target, |pursuit| {
                pursuits[pursuers.len() / LANES].set(pursuers.len() % LANES, pursuit);
                pursuers.push(place);
            })
        }));
        let tick_rate = cx.model.tick_rate as f32;
        dispatch!(cx.level, simd => for (places, batch) in pursuers.chunks(LANES).zip(&*pursuits) {
            for (&place, wish) in places.iter().zip(batch.wishes(simd, tick_rate)) {
                wishes[usize::from(place)] = wish;
            }
        });
    }
}

impl Strides {
    fn take(&mut self, made: &Wishes, all: Landmarks, units: &mut Walkers, first: usize) {
        for (&(offset, _), &wish) in made.goals.iter().zip(&made.wishes) {
            let (at, row) = (usize::from(offset), first + usize::from(offset));
            let (from, walker) = (all.position[row].0, &mut units.walker[at]);
            let (walk, gait) = (walker.step(wish), walker.gait);
            let (has_waypoint, is_detouring) =
                (matches!(walker.leg, Leg::Via(_)), walker.detour.is_on());
            let tried = walk.map_or(Vec2::ZERO, |(_, step)| step);
            let own = std::mem::replace(&mut units.step[at].0, tried + gait.root_motion);
            let has_root_motion = gait.root_motion != Vec2::ZERO;
            if let Some((way, _)) = walk.filter(|_| gait.turns) {
                units.face(at, way, has_root_motion);
            }
            let is_telling =
                walk.is_some() & !wish.is_content & !has_root_motion & !all.shoved[row].0;
            let left = wish.most;
            self.0.push(Stride {
                offset,
                is_telling,
                is_detouring,
                has_waypoint,
                own,
                tried,
                from,
                left,
            });
        }
    }

    /// To be called once the units have moved. `separated` has what other bodies made of a step.
    pub fn finish(
        &mut self,
        model: &Model,
        units: &mut Movers,
        separated: impl Fn(usize) -> Option<(Vec2, Obstacle)>,
    ) {
        // Most walk freely. The others are set aside without a branch, which the CPU could not guess.
        let mut count = 0;
        for nth in 0..self.0.len() {
            let stride = self.0[nth];
            let row = usize::from(stride.offset);
            units.step[row].0 = stride.own;
            let is_hindered = is_blocked(stride.tried, units.position[row].0 - stride.from);
            self.0[count] = stride;
            count += usize::from(
                stride.is_telling & (stride.is_detouring | is_hindered) | stride.has_waypoint,
            );
        }
        for (coming, current) in ahead(&self.0[..count]) {
            coming.inspect(|stride| units.walker.shared().fetch(stride.offset.into()));
            let Some(&Stride {
                offset,
                is_telling,
                is_detouring,
                has_waypoint,
                tried,
                from,
                left,
                ..
            }) = current
            else {
                continue;
            };
            let row = usize::from(offset);
            let position = units.position[row].0;
            let (allowed, obstacle) = separated(row).unwrap_or((tried, Obstacle::None));
            // Far from the origin, rounding takes much of a short step, and is no obstacle.
            let taken = if position == from + allowed { allowed } else { position - from };
            let is_walled = 4.0 * allowed.distance_squared(taken) > tried.length_squared();
            let radius = |units: &Movers| model.units[units.identity[row].kind].radius;
            if is_telling && (is_detouring || is_blocked(tried, taken)) {
                let radius = radius(units);
                let is_narrow = obstacle == Obstacle::Walking
                    && !has_waypoint
                    && is_narrow(model, position, tried, radius);
                let outcome = StepOutcome { tried, taken, obstacle, is_walled };
                units.walker[row].learn(outcome, radius, left, is_narrow);
            }
            if has_waypoint && let Leg::Via(waypoint) = units.walker[row].leg {
                // A waypoint may lie nearer to a wall than a body can come.
                let leeway = if is_walled { 2.0 * radius(units) } else { 0.0 };
                if position.distance(waypoint) <= units.walker[row].stride() + leeway {
                    units.end_leg(row);
                }
            }
        }
        self.0.clear();
    }
}

/// Whether a wall is near on either side, ahead.
fn is_narrow(model: &Model, position: Vec2, step: Vec2, radius: f32) -> bool {
    let Some(map) = &model.world.map else { return false };
    let ahead = step.normalize_or_zero() * (ELBOW_ROOM * radius);
    [ahead.perp(), -ahead.perp()]
        .iter()
        .any(|&aside| !map.line_of_sight(position, position + ahead + aside))
}
