//! One unit's thought: what the leaves of its tree do.

use super::find::{SearchBuffers, find_target, ordered_target};
use super::routes::PathRequest;
use crate::base::ids::{Tick, UnitId};
use crate::brain::{Host, NodeId, Status};
use crate::model::{
    ActionId, AttributeId, BrainDef, Distance, Find, FormulaId, Input, Leaf, Party, Predicate,
    Walk, Whose,
};
use crate::nav::{Way, Wayfinder};
use crate::rules::actor::{Intent, Request};
use crate::rules::choice::{Refusal, admit, afford};
use crate::rules::dice::{Dice, Purpose};
use crate::rules::formulas::Facts;
use crate::rules::outcome::Relation;
use crate::rules::reach::Arsenal;
use crate::rules::steering::Goal;
use crate::tick::shared::event_set::EventSet;
use crate::tick::shared::filter::health_share;
use crate::tick::shared::log::Record;
use crate::tick::shared::scope::{Scope, Side};
use crate::tick::shared::seeking::Seeker;
use crate::tick::shared::view::View;
use crate::world::components::Mind;
use glam::Vec2;
use std::cell::OnceCell;

/// How a thought leaves the unit walking.
pub enum Course {
    Same,
    Straight(Vec2),
    /// A wall or slow ground is in the way, and there is a way around it.
    Around(PathRequest),
}

#[derive(Clone, Copy)]
pub struct Target<'a> {
    row: usize,
    pub position: Vec2,
    /// From the thinker's center to its edge.
    pub gap: f32,
    pub arsenal: &'a Arsenal,
}

pub struct Thinker<'a> {
    view: &'a View<'a>,
    seeker: Seeker<'a>,
    buffers: &'a mut SearchBuffers,
    brain: &'a BrainDef,
    row: usize,
    position: Vec2,
    intent: &'a mut Intent,
    pub target_id: Option<UnitId>,
    /// Looked up on first use, since most thoughts begin by finding another.
    target: OnceCell<Option<Target<'a>>>,
    pub course: Course,
    /// What live steering follows, and at what pace. Absent where no node has set a course.
    pub goal: Option<(Goal, f32)>,
}

impl Host<Leaf> for Thinker<'_> {
    #[inline]
    fn perform(&mut self, leaf: &Leaf, node: NodeId) -> Status {
        match *leaf {
            Leaf::Predicate(check) => self.holds(check, node).unwrap_or(false).into(),
            Leaf::Find(ref find) => self.find(find).into(),
            Leaf::Walk(walk, pace) => self.walk(walk, pace, node).unwrap_or(Status::Failure),
            Leaf::Stop => self.stop(),
            Leaf::Aim => self.aim().into(),
            Leaf::Use(action) => self.request(action).into(),
            Leaf::UseAny => self.use_any().into(),
        }
    }

    fn passes(&self, chance: f64, node: NodeId) -> bool {
        self.dice(node).passes(Purpose::Fire, chance)
    }
}

impl<'a> Thinker<'a> {
    pub fn new(
        seeker: Seeker<'a>,
        buffers: &'a mut SearchBuffers,
        brain: &'a BrainDef,
        row: usize,
        intent: &'a mut Intent,
    ) -> Self {
        let view = seeker.view;
        let (position, target) = (view.units.position[row].0, OnceCell::new());
        let course = Course::Same;
        Self {
            view,
            seeker,
            buffers,
            brain,
            row,
            position,
            intent,
            target_id: None,
            target,
            course,
            goal: None,
        }
    }

    pub fn think(&mut self, mind: &mut Mind) {
        self.target_id = mind.target;
        self.brain.tree.think(&mut mind.memory, self.view.now, self);
        mind.target = self.target_id;
    }

    /// Finds the next leg of the way to a goal, unless a thought has just set another course.
    pub fn walk_on(&mut self, goal: Goal, pace: f32) {
        let units = self.view.units;
        let point = match goal {
            _ if self.goal.is_some() => return,
            Goal::Point { point, within } => Some((point, within)),
            Goal::Approach { unit, distance, .. } => units
                .rows
                .of(unit)
                .map(|row| (units.position[row].0, self.radius_of(row) + distance)),
            _ => None,
        };
        match point.and_then(|point| self.go_to(point, false, pace)) {
            Some(_) => self.goal = Some((goal, pace)),
            None => _ = self.stop(),
        }
    }

    fn dice(&self, node: NodeId) -> Dice {
        let id = self.view.units.identity[self.row].id;
        Dice::new(self.view.model.seed, self.brain.salt).at(self.view.now, id).with(node.into())
    }

    pub fn target(&self) -> Option<Target<'a>> {
        *self.target.get_or_init(|| {
            let row = self.view.units.rows.of(self.target_id?)?;
            self.describe(row, self.view.units.position[row].0)
        })
    }

    fn describe(&self, row: usize, position: Vec2) -> Option<Target<'a>> {
        let View { model, plan, units, .. } = self.view;
        let (own, other) = (units.identity[self.row], units.identity[row]);
        let relation = Relation::between((own.id, own.faction), (other.id, other.faction));
        Some(Target {
            row,
            position,
            gap: position.distance(self.position) - model.units[other.kind].radius,
            arsenal: plan.kinds[own.kind].arsenals.as_ref()?.against(relation),
        })
    }

    /// Makes its target the living unit that taunts it, if there is one.
    fn heeds_taunt(&mut self) -> bool {
        let taunter = self.view.actor(self.row).taunter();
        let Some(row) = taunter.and_then(|id| self.view.units.rows.of(id)) else { return false };
        self.target_id = taunter;
        self.target = self.describe(row, self.view.units.position[row].0).into();
        true
    }

    fn find(&mut self, find: &Find) -> bool {
        if self.view.plan.has_taunts && find.of.enemy && self.heeds_taunt() {
            return true;
        }
        if self.view.plan.has_ordered_targets
            && let Some(row) = ordered_target(self.view, self.row, find)
        {
            self.target_id = Some(self.view.units.identity[row].id);
            self.target = self.describe(row, self.view.units.position[row].0).into();
            return true;
        }
        let best = find_target(self.seeker, self.row, find, self.buffers);
        self.target_id = best.map(|best| UnitId(best.id));
        self.target = best.and_then(|best| self.describe(best.row as usize, best.position)).into();
        best.is_some()
    }

    /// Absent where it asks about a target that is not there.
    fn holds(&self, check: Predicate, node: NodeId) -> Option<bool> {
        let view = self.view;
        let row_of = |whose| match whose {
            Whose::Own => Some(self.row),
            Whose::Target => self.target().map(|target| target.row),
        };
        Some(match check {
            Predicate::HasTarget => self.target().is_some(),
            Predicate::TargetWithin(distance) => self.target()?.is_within(distance),
            Predicate::LineOfSight => self.sees(self.target()?.position),
            Predicate::Idle => view.actor(self.row).is_idle() || self.is_finishing(),
            Predicate::Ready(action) => self.refusal(action).is_none(),
            Predicate::When(when) => self.scope(when, node)?.holds(Some(when)),
            Predicate::HealthBelow(whose, share) => health_share(view, row_of(whose)?) < share,
            Predicate::HasBuff(whose, buff, stacks) => view.stacks(row_of(whose)?, buff) >= stacks,
            Predicate::HasStatus(whose, status) => {
                view.actor(row_of(whose)?).grants().statuses.contains(status)
            }
        })
    }

    pub fn sees(&self, point: Vec2) -> bool {
        self.view.model.world.map.as_ref().is_none_or(|map| map.line_of_sight(self.position, point))
    }

    /// Absent where the formula reads a target that is not there.
    pub fn scope(&self, formula: FormulaId, node: NodeId) -> Option<Scope<'a>> {
        let is_of_target = |input| matches!(input, Input::Unit(Party::Target, _) | Input::Distance);
        let needs_target = self.view.model.formulas[formula].program.inputs().any(is_of_target);
        let target = if needs_target { self.target()?.row } else { self.row };
        let [source, target] = [self.row, target].map(|row| Side::at(self.view, row));
        Some(Scope::between(self.view, source, target, self.dice(node)))
    }

    #[inline]
    pub fn refusal(&self, action: ActionId) -> Option<Refusal> {
        let actor = self.view.actor(self.row);
        match admit(&actor, actor.grants().statuses, Request { action, forced: false }) {
            Err(Refusal::Busy(_)) if self.is_finishing() => {
                afford(&actor, actor.sheet.swapped(action)).err()
            }
            verdict => verdict.err(),
        }
    }

    /// This tick's `act` will return the unit to its idle action before it looks at requests.
    fn is_finishing(&self) -> bool {
        let actor = self.view.actor(self.row);
        let def = &actor.model.actions[actor.playing.action];
        actor.playing.elapsed(actor.now) >= def.frames
            && def.next.is_none_or(|next| next == actor.def().idle)
            && def.hold.is_none()
            && actor.timers.frozen_until <= actor.now
    }

    /// `act` reads the aim only on ticks on which it is awake anyway.
    fn aim(&mut self) -> bool {
        self.target().inspect(|target| self.intent.aim = Some(target.position)).is_some()
    }

    fn request(&mut self, action: ActionId) -> bool {
        let refusal = self.refusal(action);
        match refusal {
            None => {
                self.aim();
                self.intent.request(action, false);
            }
            Some(Refusal::Lacks { pool, .. }) if self.view.events.contains(EventSet::REFUSED) => {
                let unit = self.view.units.identity[self.row].id;
                let action = self.view.sheet(self.row).swapped(action);
                self.buffers.refusals.push(Record::Refusal { unit, action, pool });
            }
            Some(_) => {}
        }
        refusal.is_none()
    }

    fn use_any(&mut self) -> bool {
        let near = self.target().filter(|target| target.gap <= target.arsenal.longest);
        let Some(target) = near.filter(|target| self.sees(target.position)) else { return false };
        let in_reach = target.arsenal.actions.iter().filter(|(_, reach)| target.gap <= *reach);
        in_reach.fold(false, |any, &(action, _)| self.request(action) | any)
    }

    fn stop(&mut self) -> Status {
        self.course = Course::Straight(Vec2::ZERO);
        self.goal = Some((Goal::None, 0.0));
        Status::Success
    }

    /// Absent where there is no target, or no way.
    fn walk(&mut self, walk: Walk, pace: f32, node: NodeId) -> Option<Status> {
        let anywhere = || self.dice(node).direction(Purpose::Facing);
        let (status, goal) = match walk {
            Walk::Approach(distance) => {
                let target = self.target()?;
                let reach = self.radius_of(target.row) + target.length_of(distance);
                let status =
                    self.go_to((target.position, reach), target.is_within(distance), pace)?;
                let (unit, distance) = (self.target_id?, target.length_of(distance));
                (status, Goal::Approach { unit, distance, seen: target.position })
            }
            Walk::GoTo { point, within } => {
                match self.go_to((point, within), point.distance(self.position) <= within, pace)? {
                    Status::Running => (Status::Running, Goal::Point { point, within }),
                    status => return Some(status),
                }
            }
            Walk::Retreat(distance) => {
                let target = self.target()?;
                if target.gap >= target.length_of(distance) {
                    return Some(self.stop());
                }
                let away = (self.position - target.position).try_normalize();
                self.course = Course::Straight(away.unwrap_or_else(anywhere) * pace);
                let (unit, distance) = (self.target_id?, target.length_of(distance));
                (Status::Running, Goal::Retreat { unit, distance })
            }
            Walk::Wander => {
                let way = anywhere();
                self.course = Course::Straight(way * pace);
                (Status::Success, Goal::Heading(way))
            }
        };
        self.goal = Some((goal, pace));
        Some(status)
    }

    /// `reach` is how near to the goal's center it has to come.
    fn go_to(&mut self, (goal, reach): (Vec2, f32), is_near: bool, pace: f32) -> Option<Status> {
        if is_near && self.sees(goal) {
            return Some(self.stop());
        }
        if let Way::Around(trip) = self.way_to(goal, reach)? {
            let request = PathRequest::new(self.view, self.row, trip, pace)?;
            let ahead = if self.view.plan.has_walkers { 2.0 * self.stride() * pace } else { 0.0 };
            self.course = Course::Around(request.looking_ahead(ahead));
        } else {
            // It slows so as not to pass the goal before it thinks again.
            let (way, stride) = (goal - self.position, self.stride() * pace);
            let share = pace / way.length().max(stride).max(f32::MIN_POSITIVE);
            self.course = Course::Straight(way * share);
        }
        Some(Status::Running)
    }

    fn way_to(&self, goal: Vec2, reach: f32) -> Option<Way> {
        let Some(map) = &self.view.model.world.map else { return Some(Way::Straight) };
        Wayfinder::new(map, self.position, self.radius_of(self.row)).way_to(goal, reach)
    }

    fn radius_of(&self, row: usize) -> f32 {
        self.view.model.units[self.view.units.identity[row].kind].radius
    }

    /// How far it walks from one thought to the next.
    fn stride(&self) -> f32 {
        let speed = self.view.stats(self.row).get(AttributeId::MOVE_SPEED);
        (speed * f64::from(self.brain.think) / f64::from(self.view.model.tick_rate)) as f32
    }
}

impl Target<'_> {
    pub fn length_of(&self, distance: Distance) -> f32 {
        match distance {
            Distance::Length(length) => length,
            Distance::OfReach(share) => self.arsenal.longest * share,
            Distance::ShortestReach => self.arsenal.shortest,
        }
    }

    fn is_within(&self, distance: Distance) -> bool {
        self.gap <= self.length_of(distance)
    }
}

/// A unit thinks where the tick and its id leave the same remainder by the interval.
pub fn ticks_to_turn(id: UnitId, interval: u32, now: Tick) -> u32 {
    let (turn, phase) = (id.0 % interval, now.0 % interval);
    if turn >= phase { turn - phase } else { turn + interval - phase }
}
