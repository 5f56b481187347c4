//! Units that a host has sent to a point. They are steered on each tick, and their brains rest.

use super::routes::{PathRequest, Router};
use super::thinker::ticks_to_turn;
use crate::base::ids::UnitId;
use crate::base::prefetch::{FAR, fetch};
use crate::model::{AttributeId, Brain, Limits};
use crate::nav::{Way, Wayfinder};
use crate::rules::modifiers::{at_most, positive};
use crate::rules::steering::{Goal, Leg, Walker};
use crate::tick::shared::context::Context;
use crate::tick::shared::view::View;
use crate::world::World;
use crate::world::access::{Actors, Combatants};
use crate::world::host::Journey;
use crate::world::units::Columns;
use glam::Vec2;

/// In ticks. A unit looks for its way so often, and at each waypoint.
const ROUTE_INTERVAL: u32 = 8;
/// A smaller change of heading is not worth waking a unit for.
const LEAST_TURN: f32 = 1e-4;

struct Traveller {
    id: UnitId,
    row: usize,
    position: Vec2,
    /// How far it walks on a tick.
    stride: f32,
    brain: Option<Brain>,
    heading: Vec2,
    /// Only under live steering.
    course: Option<(Goal, Leg)>,
}

pub fn run(cx: &Context, world: &mut World, router: &mut Router) {
    let travellers = find_ways(cx, world, router);
    let mut guard = Actors::lock(world.units.exclusive());
    let mut units = guard.columns();
    for traveller in travellers {
        let (Traveller { row, brain, .. }, journey) =
            (&traveller, world.host.journeys.get(&traveller.id));
        if let Some(Brain::Tree(_)) = brain {
            units.next_thought[*row] = cx.now.next().into();
        }
        let Some(&Journey { point, within, waypoint }) = journey else {
            units.unit(*row).walk(Vec2::ZERO);
            continue;
        };
        let waypoint = waypoint.unwrap_or(point);
        // It slows so as not to pass the waypoint.
        let way = waypoint - traveller.position;
        let heading = way / way.length().max(traveller.stride).max(f32::MIN_POSITIVE);
        let leg = if waypoint == point { Leg::Straight } else { Leg::Via(waypoint) };
        let goal = Goal::Point { point, within };
        let is_on_course = traveller.course.is_none_or(|course| course == (goal, leg));
        let drifts = *brain == Some(Brain::Drift);
        if is_on_course && !drifts && heading.distance(traveller.heading) <= LEAST_TURN {
            continue;
        }
        let mut unit = units.unit(*row);
        unit.intent.heading = heading;
        if drifts {
            unit.facing.0 = heading.normalize_or(unit.facing.0);
        } else if !is_on_course {
            unit.walker.set_goal(goal, 1.0);
            unit.walker.leg = leg;
        }
    }
}

/// Lists the living, in no order that matters. Those who have arrived or have no way lose their
/// journeys.
fn find_ways(cx: &Context, world: &mut World, router: &mut Router) -> Vec<Traveller> {
    let World { units, sheets, graves, host, extents, .. } = world;
    let (combatants, columns) = (Combatants::lock(units), Columns::lock(units));
    let (view, columns) = (View::of(cx, combatants.columns(), sheets, graves), columns.columns());
    let (mut travellers, mut requests) = (Vec::with_capacity(host.journeys.len()), Vec::new());
    // The table lists them in no order, so each one's rows are asked for some way ahead.
    let rows = Vec::from_iter(host.journeys.keys().filter_map(|&id| columns.rows.of(id)));
    host.journeys.retain(|&id, journey| {
        if let Some(&row) = rows.get(travellers.len() + FAR) {
            fetch(view.units.identity, row);
            fetch(view.units.position, row);
            fetch(view.units.condition, row);
            columns.intent.fetch(row);
            columns.walker.fetch(row);
        }
        let Some(row) = columns.rows.of(id) else { return false };
        let traveller =
            Traveller::new(&view, row, columns.intent[row].heading, columns.walker.get(row));
        let goes_on = !traveller.has_arrived(&view, journey)
            && traveller.plan(&view, journey, &mut requests).is_some();
        travellers.push(traveller);
        goes_on
    });
    if let Some(map) = &cx.model.world.map {
        for (row, _, waypoint) in router.route(map, requests.into_iter(), extents, cx.workers) {
            let journey = host.journeys.entry(columns.identity[row].id);
            journey.and_modify(|journey| journey.waypoint = Some(waypoint));
        }
    }
    travellers
}

impl Traveller {
    fn new(view: &View, row: usize, heading: Vec2, walker: &Walker) -> Self {
        let (identity, position) = (view.units.identity[row], view.units.position[row].0);
        let brain = view.model.units[identity.kind].brain;
        let speed = view.stats(row).get(AttributeId::MOVE_SPEED) / f64::from(view.model.tick_rate);
        let ground = view.model.world.map.as_ref().map_or(1.0, |map| map.speed_at(position));
        let stride = at_most(positive(speed), Limits::FARTHEST.into()) as f32 * ground;
        let is_steered = view.plan.has_walkers && matches!(brain, Some(Brain::Tree(_)));
        let course = is_steered.then_some((walker.goal, walker.leg));
        Self { id: identity.id, row, position, stride, brain, heading, course }
    }

    fn has_arrived(&self, view: &View, &Journey { point, within, .. }: &Journey) -> bool {
        let rounding = 1e-3 + point.abs().element_sum() * f32::EPSILON;
        // One that drifts cannot slow.
        let slack =
            if self.brain == Some(Brain::Drift) { self.stride + rounding } else { rounding };
        let map = view.model.world.map.as_ref();
        self.position.distance(point) <= within + slack
            && map.is_none_or(|map| map.line_of_sight(self.position, point))
    }

    /// Absent where there is no way.
    fn plan(
        &self,
        view: &View,
        journey: &mut Journey,
        requests: &mut Vec<PathRequest>,
    ) -> Option<()> {
        let Some(map) = &view.model.world.map else { return Some(()) };
        let is_reached =
            |it: Vec2| it != journey.point && self.position.distance(it) <= self.stride;
        let is_due = journey.waypoint.is_none_or(is_reached)
            || self.course.is_some_and(|(_, leg)| leg == Leg::Done)
            || ticks_to_turn(self.id, ROUTE_INTERVAL, view.now) == 0;
        if !is_due {
            return Some(());
        }
        let radius = view.model.units[view.units.identity[self.row].kind].radius;
        let way =
            Wayfinder::new(map, self.position, radius).way_to(journey.point, journey.within)?;
        journey.waypoint = Some(journey.point);
        if let Way::Around(trip) = way {
            let request = PathRequest::ordered(view, self.row, trip, ROUTE_INTERVAL);
            requests.push(request.looking_ahead(2.0 * ROUTE_INTERVAL as f32 * self.stride));
        }
        Some(())
    }
}
