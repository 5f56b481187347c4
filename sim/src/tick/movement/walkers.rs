//! Live steering: walkers' steps stand in for those that `act` left for as long as units move.

use crate::base::ids::UnitId;
use crate::base::prefetch::ahead;
use crate::base::workers::Workers;
use crate::model::Model;
use crate::rules::detour::{Obstacle, StepOutcome, is_blocked};
use crate::rules::steering::{Leg, Target, Wish};
use crate::tick::shared::context::Context;
use crate::world::access::{Landmarks, Movers, Walkers};
use crate::world::units::Units;
use glam::Vec2;

/// In radii: a walker with less room than this is in a narrow place.
const ELBOW_ROOM: f32 = 4.0;

/// One block's walkers on this tick.
#[derive(Default)]
pub struct Strides {
    /// The offset of each, and the unit that its goal names; then that unit's row, and its body.
    goals: Vec<(u16, Option<UnitId>)>,
    target_rows: Vec<Option<usize>>,
    targets: Vec<Option<Target>>,
    wishes: Vec<Wish>,
    strides: Vec<Stride>,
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
) {
    let (units, size) = (units.exclusive(), cx.blocks.size());
    let (landmarks, mut walkers) = (Landmarks::lock(&units), Walkers::lock(units));
    let all = landmarks.columns();
    let tasks = blocks.zip(walkers.columns().blocks(size)).zip((0..).step_by(size));
    workers.each(tasks, |((strides, walkers), first)| strides.steer(cx.model, all, walkers, first));
}

impl Strides {
    /// Short loops with few branches, so that the CPU waits for many rows at once.
    fn find_targets(&mut self, model: &Model, all: Landmarks, units: &Walkers, first: usize) {
        /// Pages lie anywhere in memory, so they are asked for so many rows ahead.
        const AHEAD: usize = 24;
        let (walkers, rows) = (units.walker.shared(), units.step.len());
        self.goals.resize(rows, (0, None));
        let mut count = 0;
        for offset in 0..rows {
            walkers.fetch(offset + AHEAD);
            let walker = &walkers[offset];
            self.goals[count] = (offset as u16, walker.goal.unit());
            count += usize::from(walker.has_goal() & !all.condition[first + offset].dead);
        }
        self.goals.truncate(count);
        self.target_rows.clear();
        self.target_rows.extend(self.goals.iter().map(|&(_, unit)| all.rows.of(unit?)));
        self.targets.clear();
        self.targets.extend(self.target_rows.iter().map(|&row| {
            let radius = model.units[all.identity[row?].kind].radius;
            Some(Target { position: all.position[row?].0, radius })
        }));
    }

    fn steer(&mut self, model: &Model, all: Landmarks, mut units: Walkers, first: usize) {
        self.find_targets(model, all, &units, first);
        let tick_rate = model.tick_rate as f32;
        // A wish takes long to work out. In a loop of their own, no branch waits for one.
        self.wishes.clear();
        self.wishes.extend(self.goals.iter().zip(&self.targets).map(|(&(offset, _), &target)| {
            let row = first + usize::from(offset);
            let body = (all.position[row].0, model.units[all.identity[row].kind].radius);
            units.walker[usize::from(offset)].wish(body, tick_rate, target)
        }));
        for (&(offset, _), &wish) in self.goals.iter().zip(&self.wishes) {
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
            self.strides.push(Stride {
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
        for nth in 0..self.strides.len() {
            let stride = self.strides[nth];
            let row = usize::from(stride.offset);
            units.step[row].0 = stride.own;
            let is_hindered = is_blocked(stride.tried, units.position[row].0 - stride.from);
            self.strides[count] = stride;
            count += usize::from(
                stride.is_telling & (stride.is_detouring | is_hindered) | stride.has_waypoint,
            );
        }
        for (coming, current) in ahead(&self.strides[..count]) {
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
        self.strides.clear();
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
