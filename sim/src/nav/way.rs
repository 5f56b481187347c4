//! Whether a body walks straight to a goal, has to look for a way, or has none. Nothing here searches.

use glam::{IVec2, Vec2};

use super::floor::FloorId;
use super::grid::Cell;
use super::map::{Map, RegionId, ring};
use super::walls::{cell_of, coordinates};

/// The rays that look for a place near a goal run to the cells this many king's moves around it.
const FAN: i32 = 8;

pub enum Way {
    Straight,
    Around(Trip),
}

/// Two points of a floor, and a way between them that is yet to be found.
#[derive(Clone, Copy, Debug)]
pub struct Trip {
    pub floor: FloorId,
    /// The body's own place, or the nearest that the floor has.
    pub from: Vec2,
    pub to: Vec2,
    /// The floor's cell under `to`.
    pub goal: Cell,
}

/// A body on a map.
#[derive(Clone, Copy)]
pub struct Wayfinder<'a> {
    map: &'a Map,
    position: Vec2,
    radius: f32,
    floor: FloorId,
    footing: Vec2,
}

impl<'a> Wayfinder<'a> {
    /// One that is wedged where it does not fit takes the ways of a point, as far as it gets.
    #[inline]
    pub fn new(map: &'a Map, position: Vec2, radius: f32) -> Self {
        let (point, floor) = (FloorId::WHOLE, map.floor_of(radius));
        let footing = if floor == point { None } else { footing(map, map.floor(floor), position) };
        let (floor, footing) = footing.map_or((point, position), |footing| (floor, footing));
        Self { map, position, radius, floor, footing }
    }

    /// The way to `goal`. A wide body that cannot stand there makes for the nearest place from
    /// which it sees it, within `reach` or as near as the corner of a room lets it come.
    #[inline]
    pub fn way_to(&self, goal: Vec2, reach: f32) -> Option<Way> {
        if self.floor != FloorId::WHOLE {
            self.wide_way_to(goal, reach)
        } else if self.map.is_direct(self.position, goal) {
            Some(Way::Straight)
        } else {
            self.trip_to(goal)
        }
    }

    /// Whether it can come within `reach` of `goal`, and see it from there.
    #[inline]
    pub fn can_close_on(&self, goal: Vec2, reach: f32) -> bool {
        self.map.connected(self.position, goal)
            && (self.floor == FloorId::WHOLE || self.can_squeeze_up_to(goal, reach))
    }

    /// The `reach` within which it can come to any point of a room that it fits.
    pub fn cornering_reach(&self) -> f32 {
        std::f32::consts::SQRT_2 * (self.radius + self.map.cell_size() / 2.0)
    }

    fn can_squeeze_up_to(&self, goal: Vec2, reach: f32) -> bool {
        let is_near = |at: Vec2| at.distance(goal) <= reach && self.map.line_of_sight(at, goal);
        // The floor's points may lie a little farther from the walls than the body has to.
        let pressed = |place| self.map.slide(place, goal - place, self.radius);
        is_near(self.position)
            || (self.place_near(goal, reach + self.map.cell_size()))
                .is_some_and(|place| is_near(place) || is_near(pressed(place)))
    }

    fn wide_way_to(&self, goal: Vec2, reach: f32) -> Option<Way> {
        let (map, floor, distance) =
            (self.map, self.map.floor(self.floor), self.position.distance(goal));
        let sees = map.line_of_sight(self.position, goal);
        let in_reach = || goal.lerp(self.footing, reach / distance);
        if sees && (distance <= reach || floor.is_direct(self.footing, in_reach())) {
            return Some(Way::Straight);
        }
        if !map.connected(self.position, goal) {
            return None;
        }
        let place = self.place_near(goal, self.cornering_reach().max(reach + map.cell_size()))?;
        if sees && self.footing.distance(place) <= map.cell_size() {
            return Some(Way::Straight);
        }
        self.trip_to(place)
    }

    fn trip_to(&self, to: Vec2) -> Option<Way> {
        let floor = self.map.floor(self.floor);
        let goal = floor.cell_at(to).filter(|_| floor.connected(self.footing, to))?;
        Some(Way::Around(Trip { floor: self.floor, from: self.footing, to, goal }))
    }

    /// About the nearest point to `goal` that it can walk to and see it from. Walls end the rays
    /// that look for it, so a goal in a small room costs little however long the reach.
    fn place_near(&self, goal: Vec2, within: f32) -> Option<Vec2> {
        let (map, floor) = (self.map, self.map.floor(self.floor));
        let region: RegionId = floor.region(floor.cell_at(self.footing)?)?;
        let cell_of_own =
            |point| floor.cell_at(point).filter(|&it| floor.region(it) == Some(region));
        if cell_of_own(goal).is_some() {
            return Some(goal);
        }
        let hop = |end: IVec2| end.as_vec2() / end.as_vec2().length() * floor.cell_size();
        let mut rays: Vec<_> = ring(IVec2::ZERO, FAN).map(hop).collect();
        let mut hops = 0.0;
        while !rays.is_empty() && hops * floor.cell_size() < within {
            hops += 1.0;
            rays.retain(|&ray| map.is_open_at(goal + ray * hops));
            let cells = rays.iter().filter_map(|&ray| cell_of_own(goal + ray * hops));
            let places = cells.map(|cell| floor.center_of(cell));
            if let Some(place) = nearest_in_sight(map, goal, places) {
                return Some(place);
            }
        }
        None
    }
}

/// `position` if the floor has it. A body that leans on a wall may stand a little off the floor.
fn footing(map: &Map, floor: &Map, position: Vec2) -> Option<Vec2> {
    if floor.is_open_at(position) {
        return Some(position);
    }
    let own = coordinates(floor.cell_at(position)?);
    (1..=2).find_map(|radius| {
        let open = ring(own, radius).map(cell_of).filter(|&cell| !floor.is_wall(cell));
        nearest_in_sight(map, position, open.map(|cell| floor.center_of(cell)))
    })
}

fn nearest_in_sight(map: &Map, of: Vec2, points: impl Iterator<Item = Vec2>) -> Option<Vec2> {
    points.fold(None, |best: Option<Vec2>, point| {
        let is_nearer =
            best.is_none_or(|best| point.distance_squared(of) < best.distance_squared(of));
        if is_nearer && map.line_of_sight(point, of) { Some(point) } else { best }
    })
}
